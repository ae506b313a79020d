# Hands a job and the selected objects to Python, and runs the reply. Everything that saves,
# deletes or starts something is here, so that Praat 7 asks for trust only once.
form praatprosody
    sentence Command
    text Settings
    boolean With_objects 0
endform
if windows and praatVersion < 6317
    exitScript: "On Windows, praatprosody needs Praat 6.3.17 or later. Please update Praat.", newline$
endif

# The job's files share the start of their names. On Windows, Praat could not remove a folder,
# and its temporaryDirectory$ is the user's home.
folder$ = if windows and environment$ ("TEMP") <> "" then environment$ ("TEMP") else temporaryDirectory$ fi
repeat
    stem$ = folder$ + "/.praatprosody-job-" + string$ (randomInteger (1, 1e9))
until not fileReadable (stem$ + "-job.txt")
# Without trust Praat 7 stops here, before it has saved an object that would be left behind.
writeFile: stem$ + "-job.txt", ""
job$ = "command" + tab$ + command$ + newline$ + "plugin" + tab$ + defaultDirectory$ + newline$ + settings$
job$ = job$ + "version" + tab$ + string$ (praatVersion) + newline$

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
        Save as binary file: stem$ + "-" + string$ (i)
    endif
    job$ = job$ + newline$
endfor
for i to count
    plusObject: chosen [i]
endfor
if not with_objects
    # A figure must not cover what is drawn already.
    Save as praat picture file: stem$ + "-picture"
    info$ = Picture info
    job$ = job$ + "viewport_left" + tab$ + extractWord$ (info$, "Outer viewport left: ") + newline$
    job$ = job$ + "viewport_right" + tab$ + extractWord$ (info$, "Outer viewport right: ") + newline$
    job$ = job$ + "viewport_top" + tab$ + extractWord$ (info$, "Outer viewport top: ") + newline$
endif
writeFile: stem$ + "-job.txt", job$

python$ = readFile$ ("python.txt")
if windows and praatVersion < 6444
    # Here runSubprocess goes through cmd.exe, which drops the outermost pair of quotes.
    nocheck runSystem: readFile$ ("command.txt"), " """, stem$, """"""
else
    nocheck runSubprocess: python$, "-E", "-P", "-X", "utf8", "-m", "praatprosody.praat.bridge", stem$
endif

if fileReadable (stem$ + "-reply.praat")
    runScript: stem$ + "-reply.praat"
else
    writeFileLine: stem$ + "-error.txt",
    ... "praatprosody gave no answer. Python may have been moved or removed; it was at ", python$, newline$,
    ... "In a terminal, run: praatprosody praat install", newline$,
    ... "If that does not help, run: praatprosody praat doctor"
endif
# An error raised here would add this script's path to the dialog, so job.praat raises it.
if fileReadable (stem$ + "-error.txt")
    results# = selected# ()
    Read Strings from raw text file: stem$ + "-error.txt"
    Rename: "praatprosody_error"
    for i to size (results#)
        plusObject: results# [i]
    endfor
endif

for i to count
    deleteFile: stem$ + "-" + string$ (i)
endfor
deleteFile: stem$ + "-job.txt"
deleteFile: stem$ + "-picture"
deleteFile: stem$ + "-reply.praat"
deleteFile: stem$ + "-error.txt"
