# Gives one editor a speaker's pitch range. Praat would keep that range for all later editors, so
# the user's own settings are put back through an editor that is opened for a moment.
form Pitch range
    natural Editor_number
    positive Low
    positive High
endform
editor: editor_number
    info$ = Editor info
    @settings: 1
endeditor
scratch = Create Sound from formula: "scratch", 1, 0, 0.0123, 8000, "0"
View & Edit
editor: scratch
    @settings: 0
endeditor
removeObject: scratch

# These forms have changed between versions. Where one does not fit, the range stays as it was.
procedure settings: .ours
    .method$ = extractLine$ (info$, "Pitch method: ")
    .key$ = "Pitch (" + .method$ + ") "
    if not index (info$, .key$)
        nocheck Pitch settings: if .ours then low else extractNumber (info$, "Pitch floor: ") fi,
        ... if .ours then high else extractNumber (info$, "Pitch ceiling: ") fi,
        ... extractLine$ (info$, "Pitch unit: "), .method$, extractLine$ (info$, "Pitch drawing method: ")
    else
        .filtered = startsWith (.method$, "filtered")
        .floor = extractNumber (info$, .key$ + "floor: ")
        .top = extractNumber (info$, .key$ + if .filtered then "top: " else "ceiling: " fi)
        .unit$ = extractLine$ (info$, .key$ + "unit: ")
        .from = extractNumber (info$, .key$ + "view from: ")
        .to = extractNumber (info$, .key$ + "view to: ")
        if .ours
            .floor = min (.floor, low)
            .top = max (.top, high * (1 + .filtered))
            .unit$ = "Hertz (logarithmic)"
            .from = low
            .to = high
        endif
        .drawing$ = extractLine$ (info$, .key$ + "drawing method: ")
        .candidates = extractNumber (info$, .key$ + "max. number of candidates: ")
        .accurate = extractNumber (info$, .key$ + "very accurate: ")
        .attenuation = extractNumber (info$, .key$ + "attenuation at top: ")
        .silence = extractNumber (info$, .key$ + "silence threshold: ")
        .voicing = extractNumber (info$, .key$ + "voicing threshold: ")
        .octave = extractNumber (info$, .key$ + "octave cost: ")
        .jump = extractNumber (info$, .key$ + "octave jump cost: ")
        .switch = extractNumber (info$, .key$ + "voiced/unvoiced cost: ")
        if .filtered
            nocheck Pitch settings ('.method$'): .floor, .top, .unit$, .from, .to, .drawing$,
            ... .candidates, .accurate, .attenuation, .silence, .voicing, .octave, .jump, .switch
        else
            nocheck Pitch settings ('.method$'): .floor, .top, .unit$, .from, .to, .drawing$,
            ... .candidates, .accurate, .silence, .voicing, .octave, .jump, .switch
        endif
    endif
endproc
