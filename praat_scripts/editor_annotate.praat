form Annotate prosody here
    sentence Word_tier_(empty_=_selected_tier)
    optionmenu Melody_coder 1
        option @coders
    #menu sentence Coder_options_(name=value,_...)
    optionmenu Model 1
        option @prominence_models
    #menu sentence Further_models_(name;_name)
endform
include job.praat
include editor.praat
@set: "tier", word_tier$
@choice: "coder", melody_coder$
#menu @set: "coder_options", coder_options$
@choice: "model", model$
#menu @set: "further_models", further_models$
@inEditor: "editor_annotate"
