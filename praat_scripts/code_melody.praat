form Code melody
    comment Leave the word tier empty to find it by its usual names.
    sentence Word_tier
    optionmenu Melody_coder 1
        option @coders
    comment Options go as name=value, name=value. For example: silence=0.3
    sentence Coder_options
    optionmenu Pitch 1
        option automatic
        option @trackers
endform
include job.praat
@set: "tier", word_tier$
@set: "coder", melody_coder$
@set: "coder_options", coder_options$
@set: "tracker", pitch$
@onObjects: "code_melody"
