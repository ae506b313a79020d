form Train melody model
    comment Leave the folder empty to browse for it.
    sentence Folder
    comment Leave the results folder empty for one beside it.
    sentence Results_folder
    comment Fields read speakers and conditions from paths: {speaker}/{item}
    sentence Fields
    optionmenu Melody_coder 1
        option @coders
    optionmenu Backend 1
        option @backends
    sentence Model_name my-melodies
    boolean Wait_for_the_result 0
endform
include job.praat
@folder: "inputs", folder$, "Choose the folder of sounds"
@set: "out", results_folder$
@set: "fields", fields$
@set: "coder", melody_coder$
@set: "backend", backend$
@set: "name", model_name$
@set: "wait", string$ (wait_for_the_result)
@onFiles: "train_melody"
