form Open search hit
    comment Select the Table of hits first.
    natural Row 1
endform
include job.praat
@set: "row", string$ (row)
@onObjects: "open_hit"
