form Show melody of selection
    optionmenu Melody_coder 1
        option @coders
    optionmenu Nearest_contours_in 1
        option this sound
        option @melody_models
endform
include job.praat
include editor.praat
@set: "coder", melody_coder$
@set: "model", nearest_contours_in$
@inEditor: "editor_melody"
