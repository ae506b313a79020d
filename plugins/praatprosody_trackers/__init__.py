"""The built-in pitch trackers."""

from praatprosody import PitchTracker, hookimpl
from praatprosody_trackers.fast import Fast
from praatprosody_trackers.praat import Praat


@hookimpl
def praatprosody_pitch_trackers() -> list[type[PitchTracker]]:
    return [Fast, Praat]
