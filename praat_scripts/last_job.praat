# Shows how far the last job on a folder has come, and loads its results.
include job.praat
@onFiles: "last_job"
