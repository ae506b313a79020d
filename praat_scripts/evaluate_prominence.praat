form Evaluate prominence model
    comment Leave the folder empty to browse for it.
    sentence Folder
    comment Leave the results folder empty for one beside it.
    sentence Results_folder
    comment Leave the label tier empty to use the stars that you have checked.
    sentence Label_tier
    comment Leave the word tier empty to find it by its usual names.
    sentence Word_tier
    comment Fields read speakers and conditions from paths: {speaker}/{item}
    sentence Fields
    optionmenu Prominence_model 1
        option @prominence_models
    boolean Wait_for_the_result 0
endform
include job.praat
@folder: "inputs", folder$, "Choose the corrected or labelled folder"
@set: "out", results_folder$
@set: "labels", label_tier$
@set: "tier", word_tier$
@set: "fields", fields$
@set: "model", prominence_model$
@set: "wait", string$ (wait_for_the_result)
@onFiles: "evaluate_prominence"
