# Hands a job and the selected objects to Python, and runs the reply. Everything that saves,
# deletes or starts something is here, so that Praat 7 asks for trust only once.
form praatprosody
    sentence Command
    text Settings
    boolean With_objects 0
endform
if praatVersion >= 7000
    askForTrust ()
endif
if windows and praatVersion < 6317
    exitScript: "On Windows, praatprosody needs Praat 6.3.17 or later. Please update Praat.", newline$
endif

repeat
    folder$ = temporaryDirectory$ + "/.praatprosody-job-" + string$ (randomInteger (1, 1e9))
until not fileReadable (folder$ + "/job.txt")
createDirectory: folder$
job$ = "command" + tab$ + command$ + newline$ + "plugin" + tab$ + defaultDirectory$ + newline$ + settings$

count = numberOfSelected () * with_objects
for i to count
    chosen [i] = selected (i)
endfor
for i to count
    selectObject: chosen [i]
    job$ = job$ + "object" + tab$ + selected$ () + tab$ + string$ (chosen [i])
    if numberOfSelected ("LongSound")
        info$ = Info
        job$ = job$ + tab$ + extractLine$ (info$, "File name: ")
    else
        Save as binary file: folder$ + "/" + string$ (i)
    endif
    job$ = job$ + newline$
endfor
for i to count
    plusObject: chosen [i]
endfor
writeFile: folder$ + "/job.txt", job$

python$ = readFile$ ("python.txt")
if windows and praatVersion < 6444
    # Here runSubprocess goes through cmd.exe, which drops the outermost pair of quotes.
    nocheck runSystem: readFile$ ("command.txt"), " """, folder$, """"""
else
    nocheck runSubprocess: python$, "-E", "-P", "-X", "utf8", "-m", "praatprosody.praat.bridge", folder$
endif

if fileReadable (folder$ + "/reply.praat")
    runScript: folder$ + "/reply.praat"
else
    writeFileLine: folder$ + "/error.txt",
    ... "praatprosody gave no answer. Python may have been moved or removed; it was at ", python$, newline$,
    ... "In a terminal, run: praatprosody praat install", newline$,
    ... "If that does not help, run: praatprosody praat doctor"
endif
# An error raised here would add this script's path to the dialog, so job.praat raises it.
if fileReadable (folder$ + "/error.txt")
    results# = selected# ()
    Read Strings from raw text file: folder$ + "/error.txt"
    Rename: "praatprosody_error"
    for i to size (results#)
        plusObject: results# [i]
    endfor
endif

for i to count
    deleteFile: folder$ + "/" + string$ (i)
endfor
deleteFile: folder$ + "/job.txt"
deleteFile: folder$ + "/reply.praat"
deleteFile: folder$ + "/error.txt"
deleteFile: folder$
