# Included by the editor commands: selects the editor's TextGrid and a copy of its sound, for one job.
procedure inEditor: .command$
    .info$ = Editor info
    .grid = extractNumber (.info$, "Editor name: ")
    .from = Get start of selection
    .to = Get end of selection
    .start = extractNumber (.info$, "Editor start: ")
    .end = extractNumber (.info$, "Editor end: ")
    @set: "selected_tier", string$ (extractNumber (.info$, "Selected tier: "))
    @set: "start", string$ (.from)
    @set: "end", string$ (.to)
    .path$ = ""
    if .end - .start > 300
        # A LongSound is read from its file, not copied.
        writeInfo: ""
        nocheck LongSound info
        .path$ = extractLine$ (info$ (), "File name: ")
        writeInfo: ""
    endif
    endeditor
    selectObject: .grid
    if .path$ = ""
        editor: .grid
            Select: .start, .end
            nocheck Extract selected sound (preserve times)
            Select: .from, .to
        endeditor
        if not numberOfSelected ("Sound")
            exitScript: "This editor has no sound. Select the TextGrid together with its Sound, and click View & Edit.", newline$
        endif
    else
        Open long sound file: .path$
    endif
    @set: "discard", string$ (selected ())
    plusObject: .grid
    @onObjects: .command$
endproc
