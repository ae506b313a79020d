form Correct annotated folder
    comment Give the results of Annotate folder, or leave this empty to browse.
    sentence Folder
endform
include job.praat
@folder: "inputs", folder$, "Choose the annotated folder"
@onFiles: "review_queue"
queue = selected ("Table")
files = Get number of rows
row = 0
clicked = 0
while row < files and clicked <> 1
    row += 1
    job$ = ""
    @set: "row", string$ (row)
    selectObject: queue
    @onObjects: "review_open"
    grid = selected ("TextGrid")
    sound = selected (1)
    repeat
        beginPause: "Correct prominence"
            comment: "File " + string$ (row) + " of " + string$ (files) + ". Fix the stars on the tier " + object$ [queue, row, "tier"] + "."
            comment: "Every button saves. The last two mark what you have checked."
        clicked = endPause: "Stop", "Next", "Selection", "Whole file", 4, 1
        job$ = ""
        @set: "path", object$ [queue, row, "textgrid"]
        @set: "checked", if clicked = 4 then "file" else if clicked = 3 then "selection" else "" fi fi
        if clicked = 3
            # The editor may have been closed, and the corrections must be saved all the same.
            nocheck editor: grid
                selectionStart = nocheck Get start of selection
                selectionEnd = nocheck Get end of selection
            endeditor
            @set: "start", string$ (selectionStart)
            @set: "end", string$ (selectionEnd)
        endif
        selectObject: grid
        @onObjects: "review_save"
    until clicked <> 3
    removeObject: grid, sound
endwhile
removeObject: queue
appendInfoLine: "Your corrections are saved. Run this again to go on, or choose New > Prosody > Adapt prominence model."
