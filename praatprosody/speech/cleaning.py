"""A pitch track without tracking errors and microprosody, continuous inside each unit.

The steps work on the voiced frames alone: their numbers, and their pitch in semitones.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from praatprosody.speech.interpausal import PAUSE, parted, pauses_between
from praatprosody.speech.pitch import PitchTrack
from praatprosody.speech.spans import Indices
from praatprosody.speech.units import Floats, Seconds, hertz, semitones

Mask = NDArray[np.bool_]

# Lengths are in frames and sizes in semitones.
SHORTEST_ISLAND = 3
SHORTEST_UNIT = 5
LONGEST_ERROR = 25
LARGEST_STEP = 4.5
SMALLEST_LEAP = 6.5  # a tracker's errors are a musical fifth or larger
REACH_PER_UNVOICED_FRAME = 0.5
SURROUNDINGS = 100
SHORTEST_CONSONANT = 3
SHORTEST_SYLLABLE = 6
CREAK = 8.0
NEAR_AN_OCTAVE = 2.5
MUCH_LONGER = 3  # times
PERTURBED_FRAMES = 3
PERTURBATION = 0.55
# Added to thresholds, so that rounding error does not decide a value that lies exactly on one.
TIE = 1e-4

# A parabola through five samples, read at each of them (Savitzky and Golay 1964).
_POWERS = np.vander(np.arange(-2.0, 3.0), 3)
_PARABOLA = _POWERS @ np.linalg.inv(_POWERS.T @ _POWERS) @ _POWERS.T


def clean_contour(
    track: PitchTrack,
    *,
    silence: Seconds = PAUSE,
    pause: Seconds | None = None,
    smooth: bool = True,
    leaps_only: bool = False,
) -> PitchTrack:
    """Remove errors and microprosody, interpolate, and smooth (Kocharov and Menshikova, 2.1).

    The result has the frames of `track`. It is voiced throughout each interpausal unit and NaN
    between them; `silence` and `pause` are those of `interpausal_units`. Interpolation is linear in
    semitones, and the filter is Savitzky and Golay's, of order 2 in 5 frames. With `leaps_only`,
    octave errors and the like become unvoiced and nothing else changes, for schemes that do their
    own smoothing.

    Examples
    --------
    >>> recording = pp.read_recording("examples/english/austen_0880.wav")
    >>> track = pp.tracker().track(recording)
    >>> contour = pp.clean_contour(track)
    """
    f0 = np.full(len(track.f0), np.nan)
    frames = track.voiced.nonzero()[0]
    if not len(frames):
        return PitchTrack(track.start, f0)
    pitch = semitones(track.f0[frames])
    pauses = pauses_between(frames, track.intensity, silence, pause)
    if leaps_only:
        frames = frames[~_leaps(frames, pitch, pauses)]
        f0[frames] = track.f0[frames]
        return replace(track, f0=f0, candidates=None, strengths=None)
    keep = ~_perturbations(frames, pitch, pauses)
    if keep.any():
        keep[keep] = ~_islands(frames[keep], pitch[keep])
    unit_numbers = np.concatenate([[0], pauses.cumsum()])
    if keep.any():
        keep[keep] = ~_leaps(frames[keep], pitch[keep], _steps(unit_numbers[keep]) > 0)
    _restore_short_units(keep, pitch, pauses)
    frames, pitch, pauses = frames[keep], pitch[keep], _steps(unit_numbers[keep]) > 0
    # Pauses are looked for again, because a click that has now been removed may have hidden one.
    units = parted(frames, pauses_between(frames, track.intensity, silence, pause, known=pauses))
    lengths = units.stop - units.first
    first, lengths = units.first[lengths >= SHORTEST_UNIT], lengths[lengths >= SHORTEST_UNIT]
    if len(first):
        stops = lengths.cumsum()
        inside = np.arange(stops[-1]) + (first + lengths - stops).repeat(lengths)
        contour = np.interp(inside, frames, pitch)
        f0[inside] = hertz(_smoothed(contour, lengths) if smooth else contour)
    return PitchTrack(track.start, f0)


def _steps(values: NDArray[Any]) -> NDArray[Any]:
    """Return the differences between neighbours. On short files `np.diff` is much slower."""
    return np.asarray(values[1:] - values[:-1])


def _runs(breaks: Mask) -> tuple[Indices, Indices]:
    """Return where each run starts and how long it is, given which neighbours are parted."""
    edges = np.concatenate([[True], breaks, [True]]).nonzero()[0]
    return edges[:-1], _steps(edges)


def _stretches(frames: Indices, pitch: Floats) -> tuple[Indices, Indices]:
    """Find the runs of unbroken voicing with no jump inside."""
    return _runs((_steps(frames) > 1) | (np.abs(_steps(pitch)) > LARGEST_STEP + TIE))


def _islands(frames: Indices, pitch: Floats) -> Mask:
    _, lengths = _stretches(frames, pitch)
    return (lengths < SHORTEST_ISLAND).repeat(lengths)


def _perturbations(frames: Indices, pitch: Floats, pauses: Mask) -> Mask:
    """Find the frames at either edge of voicing that move much faster than those further in.

    A steady movement is left whole, however steep. So is the end of a unit that speeds up in the
    direction it was going, as final rises and falls do.
    """
    first, lengths = _stretches(frames, pitch)
    last = first + lengths - 1
    depth = np.minimum(np.arange(PERTURBED_FRAMES + 3)[:, None], lengths - 1)
    places = np.concatenate([first + depth, last - depth], axis=1)
    steps = _steps(pitch[places])
    outer, inner = steps[:PERTURBED_FRAMES], steps[PERTURBED_FRAMES:]
    steep = np.abs(outer) > np.abs(inner).sum(axis=0) / len(inner) + PERTURBATION + TIE
    ends_unit = np.concatenate([pauses, [True]])[last]
    speeds_up = np.sign(outer) * inner.sum(axis=0) >= TIE
    steep[:, len(first) :] &= ~(ends_unit & speeds_up[:, len(first) :])
    # A very short last syllable has no frames further in, so it is kept if it goes one way.
    one_way = (steps >= 0).all(axis=0) | (steps <= 0).all(axis=0)
    short_end = ends_unit & (lengths < len(depth))
    steep &= ~(one_way & np.concatenate([short_end, short_end]))
    outside_steep = np.logical_or.accumulate(steep[::-1])[::-1]
    found = np.zeros(len(frames), dtype=bool)
    found[places[:PERTURBED_FRAMES][outside_steep]] = True
    return found


def _leaps(frames: Indices, pitch: Floats, pauses: Mask) -> Mask:
    """Find short parts that the voice had no time to reach, such as octave errors.

    Of the two sides of a leap, the one further from the surrounding speech is the error, unless it
    is much the longer. There are two exceptions. A voice moves fast during a voiceless consonant,
    so a high syllable after one is an accent. And a drop at the end of a unit is a fall into creak,
    unless it is a sudden octave, which is period doubling.
    """
    unvoiced = _steps(frames) - 1
    reach = SMALLEST_LEAP + REACH_PER_UNVOICED_FRAME * unvoiced
    leaping = ~pauses & (np.abs(_steps(pitch)) > reach + TIE)
    if not leaping.any():
        return np.zeros(len(frames), dtype=bool)
    first, lengths = _runs(pauses | leaping)
    leaps, hidden = leaping[first[1:] - 1], unvoiced[first[1:] - 1] >= SHORTEST_CONSONANT
    usual = _median_around(pitch, first[1:])
    means = np.add.reduceat(pitch, first) / lengths
    before, after = means[:-1] - usual, means[1:] - usual
    later = np.abs(after) > np.abs(before) - TIE
    far, near = np.where(later, [lengths[1:], lengths[:-1]], [lengths[:-1], lengths[1:]])
    later ^= (far > MUCH_LONGER * near) & (near < SHORTEST_SYLLABLE)
    height, length = np.where(later, after, before), np.where(later, lengths[1:], lengths[:-1])
    doubled = ~hidden & (np.abs(_steps(pitch)[first[1:] - 1] + 12) < NEAR_AN_OCTAVE)
    ends_low = later & (height < 0) & ~np.concatenate([leaps[1:], [False]]) & ~doubled
    leaps &= ~ends_low & (~hidden | (height < -CREAK - TIE) | (length < SHORTEST_SYLLABLE))
    wrong = np.zeros(len(first), dtype=bool)
    wrong[1:] = leaps & later
    wrong[:-1] |= leaps & ~later
    return (wrong & (lengths <= LONGEST_ERROR)).repeat(lengths)


def _median_around(pitch: Floats, places: Indices) -> Floats:
    """Return the median of the voicing around each place. `np.nanmedian` is many times slower."""
    around = places[:, None] + np.arange(-SURROUNDINGS, SURROUNDINGS, 4)
    inside = (around >= 0) & (around < len(pitch))
    ordered = np.sort(np.where(inside, pitch.take(around, mode="clip"), np.inf), axis=1)
    rows, counts = np.arange(len(places)), inside.sum(axis=1)
    return np.asarray((ordered[rows, (counts - 1) // 2] + ordered[rows, counts // 2]) / 2)


def _restore_short_units(keep: Mask, pitch: Floats, pauses: Mask) -> None:
    """Put back the frames of each unit that had enough voicing until it was cleaned.

    Such a unit is a short word. Its frames that are far from its median are moved there.
    """
    first, lengths = _runs(pauses)
    left = np.add.reduceat(keep, first, dtype=np.intp)
    for unit in ((lengths >= SHORTEST_UNIT) & (left < SHORTEST_UNIT)).nonzero()[0]:
        own = np.s_[first[unit] : first[unit] + lengths[unit]]
        median = np.sort(pitch[own])[lengths[unit] // 2]
        pitch[own][np.abs(pitch[own] - median) > LARGEST_STEP + TIE] = median
        keep[own] = True


def _smoothed(contour: Floats, lengths: Indices) -> Floats:
    """Filter units that lie end to end. Two frames at each edge come from the outermost window."""
    result = np.convolve(contour, _PARABOLA[2], mode="same")
    stops = lengths.cumsum()
    heads, tails = stops - lengths + np.arange(5)[:, None], stops + np.arange(-5, 0)[:, None]
    result[heads[:2]] = _PARABOLA[:2] @ contour[heads]
    result[tails[3:]] = _PARABOLA[3:] @ contour[tails]
    return result
