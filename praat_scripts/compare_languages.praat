form Compare languages
    comment The folder has a subfolder for each language. Leave it empty to browse.
    sentence Folder
    comment Leave the results folder empty for one beside it.
    sentence Results_folder
    comment Fields describe the paths inside each language: {speaker}/{item}
    sentence Fields
    optionmenu Melody_coder 1
        option automatic
        option @coders
    boolean Wait_for_the_result 0
endform
include job.praat
@folder: "inputs", folder$, "Choose the folder that has a subfolder for each language"
@set: "out", results_folder$
@set: "fields", fields$
@set: "coder", melody_coder$
@set: "wait", string$ (wait_for_the_result)
@onFiles: "compare_languages"
