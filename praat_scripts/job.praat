# Included by every command: gathers the form's answers as lines of text for the runner.
job$ = ""

procedure set: .name$, .value$
    job$ = job$ + .name$ + tab$ + replace$ (.value$, newline$, " ", 0) + newline$
endproc

# In a menu, what follows the colon only explains the choice.
procedure choice: .name$, .value$
    @set: .name$, replace_regex$ (.value$, ": .*", "", 1)
endproc

# Praat turns an empty field that has a Browse button into its working folder, with a final slash.
procedure folder: .name$, .value$, .question$
    .bare$ = replace_regex$ (.value$, "[/\\]$", "", 1)
    .isWorking = .bare$ = defaultDirectory$ or .bare$ = shellDirectory$ or .bare$ = homeDirectory$
    if .value$ = "" or endsWith (.value$, "(click Browse)") or .isWorking and .bare$ <> .value$
        .value$ = "?"
    endif
    @otherFolder: .name$, .value$, .question$
endproc

procedure otherFolder: .name$, .value$, .question$
    if .value$ = "?"
        .value$ = chooseDirectory$: .question$
        if .value$ = ""
            exitScript ()
        endif
    endif
    @set: .name$, .value$
endproc

procedure file: .name$, .value$, .question$
    if .value$ = "?"
        .value$ = chooseReadFile$: .question$
        if .value$ = ""
            exitScript ()
        endif
    endif
    @set: .name$, .value$
endproc

procedure onObjects: .command$
    runScript: "runner.praat", .command$, job$, 1
    @showError
endproc

procedure onFiles: .command$
    runScript: "runner.praat", .command$, job$, 0
    @showError
endproc

procedure showError
    .selection# = selected# ()
    if size (.selection#) > 0
        if selected$ (-1) = "Strings praatprosody_error"
            selectObject: selected (-1)
            .count = Get number of strings
            .message$ = ""
            for .i to .count
                .line$ = Get string: .i
                .message$ = .message$ + .line$ + newline$
            endfor
            Remove
            for .i to size (.selection#) - 1
                plusObject: .selection# [.i]
            endfor
            exitScript: .message$
        endif
    endif
endproc
