form Show melody of selection
    optionmenu Melody_coder 1
        option @coders
    #menu sentence Coder_options_(name=value,_...)
    optionmenu Nearest_contours_in 1
        option this sound
        option @melody_models
endform
include job.praat
include editor.praat
@choice: "coder", melody_coder$
#menu @set: "coder_options", coder_options$
@choice: "model", nearest_contours_in$
@inEditor: "editor_melody"
