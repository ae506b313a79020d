"""F0 contours of labelled intervals: their shapes, means, likeness and groups."""
