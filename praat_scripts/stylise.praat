form Stylise and resynthesise
    sentence Word_tier_(empty_=_find_it)
    optionmenu Melody_coder 1
        option @decoding_coders
    sentence Coder_options_(name=value,_...)
    optionmenu Pitch 1
        option automatic #scripts
        #menu option automatic: a selected Pitch, or ours
        option @trackers
endform
include job.praat
@set: "tier", word_tier$
@choice: "coder", melody_coder$
@set: "coder_options", coder_options$
@choice: "tracker", pitch$
@onObjects: "stylise"
