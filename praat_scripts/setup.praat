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

Add menu command: "TextGridEditor", "Tier", "Annotate prosody here...", "", 0, "menu_editor_annotate.praat"
Add menu command: "TextGridEditor", "Tier", "Show melody of selection...", "", 0, "menu_editor_melody.praat"
# The installer writes these two.
include editor_menus.praat
include folder_menu.praat

procedure buttons: first$, second$, third$
    @button: "Prosody", 0, ""
    @button: "Annotate prosody...", 0, "menu_annotate.praat"
    @button: "More prosody -", 0, ""
    @button: "Mark prominence...", 1, "menu_mark_prominence.praat"
    @button: "Code melody...", 1, "menu_code_melody.praat"
    @button: "Stylise and resynthesise...", 1, "menu_stylise.praat"
    @button: "Draw prosody...", 1, "menu_draw_figure.praat"
    if second$ = ""
        @button: "To Pitch (praatprosody)...", 1, "menu_to_pitch.praat"
    endif
endproc

procedure button: .title$, .depth, .script$
    Add action command: first$, 0, second$, 0, third$, 0, .title$, "", .depth, .script$
endproc
