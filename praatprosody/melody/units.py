"""Stretches of speech between pauses."""

import numpy as np
from numpy.typing import NDArray

from praatprosody.speech.pitch import PitchTrack
from praatprosody.speech.spans import Indices, Spans
from praatprosody.speech.units import FRAMES_PER_SECOND, Seconds

PAUSE: Seconds = 0.25


def interpausal_units(track: PitchTrack, *, pause: Seconds = PAUSE) -> Spans:
    """Return the frames of each unit, from its first voiced frame to its last.

    A pause is at least `pause` seconds without voicing. Unit `i` has the F0
    ``track.f0[units.first[i] : units.stop[i]]``.
    """
    return units_of_frames(np.flatnonzero(track.voiced), pause)


def units_of_frames(voiced: Indices, pause: Seconds) -> Spans:
    """Group the numbers of the voiced frames into units."""
    breaks = np.flatnonzero(is_pause(np.diff(voiced) - 1, pause))
    return Spans(
        np.concatenate([voiced[:1], voiced[breaks + 1]]),
        np.concatenate([voiced[breaks], voiced[-1:]]) + 1,
    )


def is_pause(unvoiced: Indices, pause: Seconds) -> NDArray[np.bool_]:
    """Tell which counts of unvoiced frames are long enough to be a pause."""
    return unvoiced >= max(round(pause * FRAMES_PER_SECOND), 1)
