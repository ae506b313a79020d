# Stops the last job on a folder. The same command later finishes the rest.
include job.praat
@onFiles: "stop_job"
