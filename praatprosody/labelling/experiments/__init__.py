"""The experiments of Rosenberg et al. (2012), for any task."""
