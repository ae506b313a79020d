"""A pitch track without tracking errors and microprosody, continuous inside each unit.

The steps work on the voiced frames alone: their numbers, and their pitch in semitones.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from praatprosody.melody.units import PAUSE, is_pause, units_of_frames
from praatprosody.speech.pitch import PitchTrack
from praatprosody.speech.spans import Indices, Spans
from praatprosody.speech.units import Floats, Seconds, hertz, semitones

Mask = NDArray[np.bool_]

# Lengths are in frames and sizes in semitones.
SHORTEST_ISLAND = 3
SHORTEST_UNIT = 5
LONGEST_ERROR = 25
LARGEST_STEP = 4.5
SMALLEST_LEAP = 6.5  # trackers err by a fifth or more
REACH_PER_UNVOICED_FRAME = 0.5
SURROUNDINGS = 100
SHORTEST_CONSONANT = 3
SHORTEST_SYLLABLE = 6
CREAK = 8.0
PERTURBED_FRAMES = 3
PERTURBATION = 0.55
# Synthetic contours sit exactly on thresholds, where rounding error must not choose the side.
TIE = 1e-4

# A parabola through five samples, read at each of them (Savitzky and Golay 1964).
_POWERS = np.vander(np.arange(-2.0, 3.0), 3)
_PARABOLA = _POWERS @ np.linalg.inv(_POWERS.T @ _POWERS) @ _POWERS.T


def clean_contour(
    track: PitchTrack, *, pause: Seconds = PAUSE, smooth: bool = True, leaps_only: bool = False
) -> PitchTrack:
    """Remove errors and microprosody, interpolate, and smooth (Kocharov and Menshikova, 2.1).

    The result has the frames of `track`. It is voiced throughout each interpausal unit and NaN
    between them. Interpolation is linear in semitones, and the filter is Savitzky and Golay's, of
    order 2 in 5 frames. With `leaps_only`, octave errors and the like become unvoiced and nothing
    else changes, for schemes that do their own smoothing.
    """
    frames = np.flatnonzero(track.voiced)
    pitch = semitones(track.f0[frames])
    leaps = partial(_leaps, pause=pause)
    for find in (leaps,) if leaps_only else (_islands, _perturbations, _islands, leaps):
        if len(frames):
            keep = ~find(frames, pitch)
            frames, pitch = frames[keep], pitch[keep]
    f0 = np.full(len(track.f0), np.nan)
    if leaps_only:
        f0[frames] = track.f0[frames]
        return PitchTrack(track.start, f0)
    units = units_of_frames(frames, pause)
    long_enough = units.lengths >= SHORTEST_UNIT
    units = Spans(units.first[long_enough], units.stop[long_enough])
    if long_enough.any():
        contour = np.interp(units.frames, frames, pitch)
        f0[units.frames] = hertz(_smoothed(contour, units.lengths) if smooth else contour)
    return PitchTrack(track.start, f0)


def _runs(breaks: Mask) -> tuple[Indices, Indices]:
    """Return where each run starts and how long it is, given which neighbours are parted."""
    edges = np.flatnonzero(np.concatenate([[True], breaks, [True]]))
    return edges[:-1], edges[1:] - edges[:-1]


def _stretches(frames: Indices, pitch: Floats) -> tuple[Indices, Indices]:
    """Find the runs of unbroken voicing with no jump inside."""
    return _runs((np.diff(frames) > 1) | (np.abs(np.diff(pitch)) > LARGEST_STEP + TIE))


def _islands(frames: Indices, pitch: Floats) -> Mask:
    _, lengths = _stretches(frames, pitch)
    return np.repeat(lengths < SHORTEST_ISLAND, lengths)


def _perturbations(frames: Indices, pitch: Floats) -> Mask:
    """Find the frames at either edge of voicing that move much faster than those further in.

    A steady movement is left whole, however steep.
    """
    first, lengths = _stretches(frames, pitch)
    depth = np.minimum(np.arange(PERTURBED_FRAMES + 3)[:, None], lengths - 1)
    places = np.hstack([first + depth, first + lengths - 1 - depth])
    steps = np.abs(np.diff(pitch[places], axis=0))
    steep = steps[:PERTURBED_FRAMES] > steps[PERTURBED_FRAMES:].mean(axis=0) + PERTURBATION + TIE
    outside_steep = np.logical_or.accumulate(steep[::-1])[::-1]
    found = np.zeros(len(frames), dtype=bool)
    found[places[:PERTURBED_FRAMES][outside_steep]] = True
    return found


def _leaps(frames: Indices, pitch: Floats, pause: Seconds) -> Mask:
    """Find short parts that the voice had no time to reach, such as octave errors.

    Of the two sides of a leap, the one further from the surrounding speech is the error. But a
    voice moves fast behind a voiceless consonant, and a high syllable there is an accent.
    """
    unvoiced = np.diff(frames) - 1
    pauses = is_pause(unvoiced, pause)
    reach = SMALLEST_LEAP + REACH_PER_UNVOICED_FRAME * unvoiced
    first, lengths = _runs(pauses | (np.abs(np.diff(pitch)) > reach + TIE))
    leaps, hidden = ~pauses[first[1:] - 1], unvoiced[first[1:] - 1] >= SHORTEST_CONSONANT
    if not leaps.any():
        return np.zeros(len(frames), dtype=bool)
    around = first[1:, None] + np.arange(-SURROUNDINGS, SURROUNDINGS, 4)
    inside = (around >= 0) & (around < len(pitch))
    usual = np.nanmedian(np.where(inside, pitch[around.clip(0, len(pitch) - 1)], np.nan), axis=1)
    means = np.add.reduceat(pitch, first) / lengths
    before, after = means[:-1] - usual, means[1:] - usual
    further = np.abs(after) > np.abs(before) - TIE
    height, length = np.where(further, after, before), np.where(further, lengths[1:], lengths[:-1])
    leaps &= ~hidden | (height < -CREAK - TIE) | (length < SHORTEST_SYLLABLE)
    wrong = np.zeros(len(first), dtype=bool)
    wrong[1:] = leaps & further
    wrong[:-1] |= leaps & ~further
    return np.repeat(wrong & (lengths <= LONGEST_ERROR), lengths)


def _smoothed(contour: Floats, lengths: Indices) -> Floats:
    """Filter units that lie end to end. Their edges come from their own first and last parabola."""
    result = np.convolve(contour, _PARABOLA[2], mode="same")
    stops = np.cumsum(lengths)
    heads, tails = stops - lengths + np.arange(5)[:, None], stops + np.arange(-5, 0)[:, None]
    result[heads[:2]] = _PARABOLA[:2] @ contour[heads]
    result[tails[3:]] = _PARABOLA[3:] @ contour[tails]
    return result
