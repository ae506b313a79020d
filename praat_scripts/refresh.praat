# Rewrites the forms' menus of trackers, coders and models.
include job.praat
@onFiles: "refresh"
