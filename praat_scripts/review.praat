# Included by the commands that go through an annotated folder. Each is a whole script, since
# Praat 7 drops a paused script at any other form. A Table says which file is open.

# Selects that Table, and the open file's TextGrid and Pitch objects.
procedure selectOpenFile
    select all
    .all# = selected# ()
    .table = 0
    for .i to numberOfSelected ("Table")
        if selected$ ("Table", .i) = "files_to_correct"
            .table = selected ("Table", .i)
        endif
    endfor
    .open$ = ""
    if .table
        .open$ = object$ [.table, 1, "open_objects"]
    endif
    # The numbers in a Table that was read from a file belong to other objects.
    if not index (.open$, " " + string$ (.table) + " ")
        .open$ = ""
    endif
    for .i to size (.all#)
        if not index (.open$, " " + string$ (.all# [.i]) + " ")
            minusObject: .all# [.i]
        endif
    endfor
    for .i to numberOfSelected ("Sound")
        minusObject: selected ("Sound")
    endfor
endproc

procedure review: .step$
    .info$ = Editor info
    .start = Get start of selection
    .end = Get end of selection
    endeditor
    @selectOpenFile
    if not index (selectOpenFile.open$, " " + string$ (extractNumber (.info$, "Editor name: ")) + " ")
        exitScript: "This window was not opened by ""New > Prosody > Correct annotated folder"", ",
        ... "so nothing was saved. Save it with the first commands of the File menu.", newline$
    endif
    @set: "step", .step$
    @set: "start", string$ (.start)
    @set: "end", string$ (.end)
    @onObjects: "review_step"
endproc
