form Annotate prosody
    sentence Word_tier_(empty_=_find_it)
    optionmenu Melody_coder 1
        option @coders
    #menu sentence Coder_options_(name=value,_...)
    optionmenu Model 1
        option @prominence_models
    #menu sentence Further_models_(name;_name)
    optionmenu Pitch 1
        option automatic #scripts
        #menu option automatic: a selected Pitch, or ours
        option @trackers
    boolean Also_a_table_of_words 0
    #menu boolean Show_the_result 1
endform
include job.praat
@set: "tier", word_tier$
@choice: "coder", melody_coder$
#menu @set: "coder_options", coder_options$
@choice: "model", model$
#menu @set: "further_models", further_models$
@choice: "tracker", pitch$
@set: "table", string$ (also_a_table_of_words)
#menu @set: "show", string$ (show_the_result)
@onObjects: "annotate"
