"""The Praat plugin: its installer, and the bridge that its scripts call."""
