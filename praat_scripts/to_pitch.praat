form To Pitch (praatprosody)
    optionmenu Tracker 1
        option @trackers
    #menu comment Options are seldom needed. For example: floor=60, ceiling=300
    sentence Tracker_options
endform
include job.praat
@choice: "tracker", tracker$
@set: "tracker_options", tracker_options$
@onObjects: "to_pitch"
