form Annotate prosody
    comment Leave the word tier empty to find it by its usual names.
    sentence Word_tier
    optionmenu Melody_coder 1
        option @coders
    optionmenu Prominence_model 1
        option @prominence_models
    optionmenu Pitch 1
        option automatic
        option @trackers
    boolean Also_a_table_of_words 0
endform
include job.praat
@set: "tier", word_tier$
@set: "coder", melody_coder$
@set: "model", prominence_model$
@set: "tracker", pitch$
@set: "table", string$ (also_a_table_of_words)
@onObjects: "annotate"
