"""Syllables found from the sound alone."""

import numpy as np

from praatprosody.speech.loudness import loudness, smooth
from praatprosody.speech.pitch import PitchTrack
from praatprosody.speech.recording import Recording
from praatprosody.speech.tiers import Interval
from praatprosody.speech.units import TIME_STEP

_REACH = 20


def syllables(recording: Recording, track: PitchTrack) -> list[Interval]:
    """Return an unlabelled interval around each voiced peak of loudness, in order."""
    contour = smooth(loudness(recording).whole, 0.02)
    rising = np.diff(contour, prepend=0, append=0) > 0
    peaks = np.flatnonzero(rising[:-1] & ~rising[1:])
    dips = np.r_[0, np.flatnonzero(~rising[:-1] & rising[1:]), len(contour)]
    peaks = peaks[track.on_frames(recording.start, len(contour)).voiced[peaks]]
    after = np.searchsorted(dips, peaks, side="right")
    starts = recording.start + np.maximum(dips[after - 1], peaks - _REACH) * TIME_STEP
    ends = recording.start + np.minimum(dips[after], peaks + _REACH) * TIME_STEP
    return [
        Interval(start, min(end, recording.end), "")
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
    ]
