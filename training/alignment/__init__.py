"""Fitting the network that gives the aligner its start."""
