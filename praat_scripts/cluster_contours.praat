form Cluster contours
    comment Leave the folder empty to browse for it.
    sentence Folder
    comment Leave the results folder empty for one beside it.
    sentence Results_folder
    sentence Interval_tier words
    comment Fields read speakers and conditions from paths: {speaker}/{item}
    sentence Fields
    integer Number_of_clusters 0 (= choose)
    boolean Wait_for_the_result 0
endform
include job.praat
@folder: "inputs", folder$, "Choose the folder of sounds and TextGrids"
@set: "out", results_folder$
@set: "tier", interval_tier$
@set: "fields", fields$
@set: "clusters", string$ (number_of_clusters)
@set: "wait", string$ (wait_for_the_result)
@onFiles: "cluster_contours"
