form Search contours
    comment Leave the folder empty to browse for it.
    sentence Folder
    comment Leave the results folder empty for one beside it.
    sentence Results_folder
    comment Type semitones, such as 3,0, or an example, such as FILE:1.2-1.8
    sentence Contour 3,0
    comment Leave the interval tier empty to search everywhere.
    sentence Interval_tier
    boolean Wait_for_the_result 0
endform
include job.praat
@folder: "inputs", folder$, "Choose the folder to search"
@set: "out", results_folder$
@set: "contour", contour$
@set: "tier", interval_tier$
@set: "wait", string$ (wait_for_the_result)
@onFiles: "search_contours"
