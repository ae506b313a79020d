form Train prominence model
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
    sentence Model_name my-model
    boolean Wait_for_the_result 0
endform
include job.praat
@folder: "inputs", folder$, "Choose the corrected or labelled folder"
@set: "out", results_folder$
@set: "labels", label_tier$
@set: "tier", word_tier$
@set: "fields", fields$
@set: "name", model_name$
@set: "wait", string$ (wait_for_the_result)
@onFiles: "train_prominence"
