"""The built-in pitch trackers."""

from praatprosody import PitchTracker, hookimpl


@hookimpl
def praatprosody_pitch_trackers() -> list[type[PitchTracker]]:
    return []
