form Annotate prosody here
    comment Leave the word tier empty to use the selected tier.
    sentence Word_tier
    optionmenu Melody_coder 1
        option @coders
    optionmenu Prominence_model 1
        option @prominence_models
endform
include job.praat
include editor.praat
@set: "tier", word_tier$
@set: "coder", melody_coder$
@set: "model", prominence_model$
@inEditor: "editor_annotate"
