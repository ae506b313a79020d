"""Groups, folds, resampling, and estimates with their intervals."""
