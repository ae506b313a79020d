# Included by the commands that label the selected word. They need no Python, and so no waiting.
info$ = Editor info
grid = extractNumber (info$, "Editor name: ")
time = (extractNumber (info$, "Selection start: ") + extractNumber (info$, "Selection end: ")) / 2
endeditor
selectObject: grid
tiers = Get number of tiers
selected$ = Get tier name: extractNumber (info$, "Selected tier: ")
marked = 0

# Labels the selected speaker's tier of this role, or else the only such tier.
procedure mark: .role$, .label$
    .own = 0
    .only = 0
    .speakers = 0
    .last$ = newline$
    for .tier to tiers
        .name$ = Get tier name: .tier
        .isInterval = Is interval tier: .tier
        if .isInterval and index_regex (.name$, "(^| - )" + .role$ + "(-\d+)?$")
            .speaker$ = left$ (.name$, rindex (.name$, " - ") - 1)
            .speakers += .speaker$ <> .last$
            .last$ = .speaker$
            .only = .tier
            if startsWith (selected$ + " - ", .speaker$ + " - ")
                .own = .tier
            endif
        endif
    endfor
    if .speakers > 1 and not .own
        exitScript: "There are several speakers. Click the word on the speaker's tier """, .role$, """.", newline$
    elsif .speakers
        .tier = if .own then .own else .only fi
        .interval = Get interval at time: .tier, time
        Set interval text: .tier, .interval, .label$
        marked = 1
    endif
endproc

procedure requireMarked: .role$
    if not marked
        exitScript: "There is no tier """, .role$, """ here. Annotate the sound first.", newline$
    endif
endproc
