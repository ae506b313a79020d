"""Stretches of speech between pauses."""

import numpy as np
from numpy.typing import NDArray

from praatprosody.speech.pitch import PitchTrack
from praatprosody.speech.spans import Indices, Spans
from praatprosody.speech.units import FRAMES_PER_SECOND, Floats, Seconds

PAUSE: Seconds = 0.25
# Consonants and untracked creak seldom last longer, so a longer gap is a pause in any noise.
LONGEST_VOICELESS: Seconds = 0.4
NEARBY = 50  # voiced frames on each side of a gap that show how loud the voice is there
# Silence lies this many dB below the voice. In a noisy recording it is whatever lies near the
# noise, if that is still clearly below the voice.
BELOW_THE_VOICE, NEAR_THE_NOISE, CLEARLY_BELOW = 17.0, 3.0, 8.0


def interpausal_units(
    track: PitchTrack, *, silence: Seconds = PAUSE, pause: Seconds | None = None
) -> Spans:
    """Return the frames of each unit, from its first voiced frame to its last.

    A unit ends where a gap in voicing holds `silence` seconds of silence. In a track without
    `intensity`, every unvoiced frame counts as silent. If `pause` is given, a unit ends after that
    many seconds without voicing, whether they are silent or not.

    Unit `i` has the F0 ``track.f0[units.first[i] : units.stop[i]]``.

    Examples
    --------
    >>> recording = pp.read_recording("examples/english/austen_0880.wav")
    >>> track = pp.tracker().track(recording)
    >>> seconds = pp.interpausal_units(track).lengths * pp.TIME_STEP
    """
    frames = track.voiced.nonzero()[0]
    return parted(frames, pauses_between(frames, track.intensity, silence, pause))


def units_of_frames(voiced: Indices, pause: Seconds) -> Spans:
    """Group the numbers of the voiced frames into units, by voicing alone."""
    return parted(voiced, pauses_between(voiced, None, pause))


def parted(voiced: Indices, pauses: NDArray[np.bool_]) -> Spans:
    """Group the numbers of the voiced frames, given which neighbours have a pause between them."""
    breaks = pauses.nonzero()[0]
    return Spans(
        np.concatenate([voiced[:1], voiced[breaks + 1]]),
        np.concatenate([voiced[breaks], voiced[-1:]]) + 1,
    )


def pauses_between(
    voiced: Indices,
    intensity: Floats | None,
    silence: Seconds,
    pause: Seconds | None = None,
    *,
    known: NDArray[np.bool_] | bool = False,
) -> NDArray[np.bool_]:
    """Tell for each of the frames `voiced`, but the last, whether a pause follows it.

    Pauses that are `known` already are not measured again.
    """
    shortest = max(round((silence if pause is None else pause) * FRAMES_PER_SECOND), 1)
    unvoiced = voiced[1:] - voiced[:-1] - 1
    pauses = unvoiced >= shortest
    if intensity is None or pause is not None:
        return pauses
    longest = shortest + round(LONGEST_VOICELESS * FRAMES_PER_SECOND)
    gaps = (pauses & (unvoiced < longest) & np.logical_not(known)).nonzero()[0]
    if len(gaps):
        pauses[gaps] = _silent_frames(voiced, gaps, intensity) >= shortest
    return pauses


def _silent_frames(voiced: Indices, gaps: Indices, intensity: Floats) -> Indices:
    """Count the silent frames after each of the frames ``voiced[gaps]``, up to the next voicing."""
    totals = intensity[voiced].cumsum(dtype=np.float64)
    low, high = np.maximum(gaps - NEARBY, 0), np.minimum(gaps + NEARBY, len(voiced) - 1)
    voice = (totals[high] - totals[low]) / (high - low)
    first, stop = voiced[gaps, None] + 1, voiced[gaps + 1, None]
    frames = first + np.arange((stop - first).max())
    inside = np.where(frames < stop, intensity.take(frames, mode="clip"), np.inf)
    noise = np.minimum(inside.min(axis=1) + NEAR_THE_NOISE, voice - CLEARLY_BELOW)
    return np.asarray((inside < np.maximum(voice - BELOW_THE_VOICE, noise)[:, None]).sum(axis=1))
