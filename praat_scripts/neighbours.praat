form Show neighbours of contour
    comment Type semitones, such as 3,0, or symbols, such as c=
    sentence Contour 3,0
    optionmenu Melody_model 1
        option @melody_models
endform
include job.praat
@set: "contour", contour$
@set: "model", melody_model$
@onFiles: "neighbours"
