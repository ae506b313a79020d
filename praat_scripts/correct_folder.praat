form Correct annotated folder
    comment Choose the results of Annotate folder, or a blind sample.
    sentence Folder #scripts
#menu include last_folder.praat
endform
include job.praat
include review.praat
@folder: "inputs", folder$, "Choose the annotated folder"
#menu @set: "remember", "1"
@selectOpenFile
@onObjects: "review_start"
