# Puts praatprosody into Praat's menus. `praatprosody praat install` writes this folder.

for kind to 2
    sound$ = if kind = 1 then "Sound" else "LongSound" fi
    @buttons: sound$, "", ""
    @buttons: sound$, "Pitch", ""
    @buttons: sound$, "PitchTier", ""
    @buttons: sound$, "TextGrid", ""
    @buttons: sound$, "TextGrid", "Pitch"
    @buttons: sound$, "TextGrid", "PitchTier"
endfor

Add menu command: "TextGridEditor", "Tier", "Annotate prosody here...", "", 0, "editor_annotate.praat"
Add menu command: "TextGridEditor", "Tier", "Show melody of selection...", "", 0, "editor_melody.praat"
include editor_menus.praat

Add menu command: "Objects", "New", "Prosody", "", 0, ""
# The installer writes this list from the commands' declarations.
include folder_menu.praat
@menu: "-- results --", ""
@menu: "Correct annotated folder...", "correct_folder.praat"
@menu: "Show neighbours of contour...", "neighbours.praat"
@menu: "Open search hit...", "open_hit.praat"
@menu: "-- jobs --", ""
@menu: "Show last job", "last_job.praat"
@menu: "Stop last job", "stop_job.praat"
@menu: "Refresh plugins and models", "refresh.praat"

procedure menu: .title$, .script$
    Add menu command: "Objects", "New", .title$, "", 1, .script$
endproc

procedure buttons: first$, second$, third$
    @button: "Prosody", 0, ""
    @button: "Annotate prosody...", 0, "annotate.praat"
    @button: "More prosody -", 0, ""
    @button: "Mark prominence...", 1, "mark_prominence.praat"
    @button: "Code melody...", 1, "code_melody.praat"
    @button: "Stylise and resynthesise...", 1, "stylise.praat"
    @button: "Draw prosody...", 1, "draw_figure.praat"
    if second$ = ""
        @button: "To Pitch (praatprosody)...", 1, "to_pitch.praat"
    endif
endproc

procedure button: .title$, .depth, .script$
    Add action command: first$, 0, second$, 0, third$, 0, .title$, "", .depth, .script$
endproc
