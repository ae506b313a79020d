form Draw prosody
    real From_time_(s) 0.0
    real To_time_(s) 0.0 (= all)
    comment Leave the word tier empty to find it by its usual names.
    sentence Word_tier
    optionmenu Melody_coder 1
        option @coders
    optionmenu Prominence_model 1
        option @prominence_models
endform
include job.praat
@set: "start", string$ (from_time)
@set: "end", string$ (to_time)
@set: "tier", word_tier$
@set: "coder", melody_coder$
@set: "model", prominence_model$
@onObjects: "draw"
