form To Pitch (praatprosody)
    optionmenu Tracker 1
        option @trackers
    comment Options go as name=value, name=value. For example: floor=60, ceiling=300
    sentence Tracker_options
endform
include job.praat
@set: "tracker", tracker$
@set: "tracker_options", tracker_options$
@onObjects: "to_pitch"
