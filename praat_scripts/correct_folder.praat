form Correct annotated folder
    comment Give the results of Annotate folder, or leave this empty to browse.
    sentence Folder
endform
include job.praat
include review.praat
@folder: "inputs", folder$, "Choose the annotated folder"
@selectOpenFile
@onObjects: "review_start"
