"""Rises and falls fitted to F0, on which Tilt rests (Taylor 2000). Times here are in frames."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from praatprosody import Floats, semitones
from praatprosody_coders.assembly import TIE, eased

MEDIAN_FRAMES = 11
HANN = np.hanning(7)[1:-1] / 3
SHORTEST_MOVEMENT = 3
LONGEST_PEAK = 10
MOST_TRIALS = 40


class Event(NamedTuple):
    """A rise from `start` to `peak`, and a fall from there to `end`. Either may have no length."""

    start: int
    peak: int
    end: int


def bridged(f0: Floats) -> Floats:
    """Smooth one unit's voiced parts and interpolate, as the reference program does.

    The result is all NaN if voicing is too sparse to pass the median filter.
    """
    # Unvoiced frames count as 0 Hz, so the median removes short islands of voicing.
    medians = np.median(_windows(np.nan_to_num(f0.astype(np.float64)), MEDIAN_FRAMES, True), axis=1)
    windows = _windows(medians, len(HANN), True)
    counts = (windows > 0).sum(axis=1)
    frames = np.flatnonzero(counts > len(HANN) // 2)
    if not len(frames):
        return np.full(len(f0), np.nan)
    windows, counts = windows[frames], counts[frames]
    means = np.where(counts == len(HANN), windows @ HANN, windows.sum(axis=1) / counts)
    return np.asarray(np.interp(np.arange(len(f0)), frames, means))


def smoothed(f0: Floats) -> Floats:
    """Filter a continuous contour by a running median and then a Hann window."""
    medians = np.median(_windows(f0, MEDIAN_FRAMES, False), axis=1)
    return np.asarray(_windows(medians, len(HANN), False) @ HANN)


def event_in(f0: Floats, first: int, last: int, search: float) -> Event | None:
    """Fit the highest peak between two frames, or else the one rise or fall that is there."""
    if last - first < SHORTEST_MOVEMENT:
        return None
    pitch = semitones(f0[first : last + 1])
    steps = np.diff(pitch)
    moving = np.flatnonzero(np.abs(steps) > TIE)
    if not len(moving):
        return None
    rising = steps[moving] > 0
    peaks = moving[:-1][rising[:-1] & ~rising[1:]] + 1
    if len(peaks):
        peak = int(peaks[np.argmax(pitch[peaks] >= pitch[peaks].max() - TIE)])
    else:
        peak = 0 if pitch[0] > pitch[-1] + TIE else last - first
    return fitted(f0, Event(first, first + peak, last), search)


def own_events(f0: Floats, smallest: float) -> list[Event]:
    """Find where to fit each rise or fall of at least `smallest` semitones.

    A rise and the next fall are one event, unless a plateau parts them.
    """
    pitch = semitones(f0)
    regions: list[Event] = []
    for turn, next_turn in pairwise(_turns(pitch.tolist(), smallest)):
        first, last = _without_plateaus(pitch, turn, next_turn)
        if pitch[next_turn] > pitch[turn]:
            regions.append(Event(first, last, last))
        elif regions and first - regions[-1].end <= LONGEST_PEAK:
            regions[-1] = Event(regions[-1].start, turn, last)
        else:
            regions.append(Event(first, first, last))
    return regions


def fitted(f0: Floats, region: Event, search: float) -> Event | None:
    """Move a region's edges inwards, by up to a share `search`, to where the shapes fit best."""
    first, peak, last = region
    rises, falls = peak - first >= SHORTEST_MOVEMENT, last - peak >= SHORTEST_MOVEMENT
    starts, ends = _trials(first, peak, search), _trials(last, peak, search)
    if rises and falls:
        return Event(_best(f0, starts, [peak])[0], peak, _best(f0, [peak], ends)[1])
    if rises:
        start, peak = _best(f0, starts, _trials(peak, first, search))
        return Event(start, peak, peak)
    if falls:
        peak, end = _best(f0, _trials(peak, last, search), ends)
        return Event(peak, peak, end)
    return None


def _turns(pitch: list[float], smallest: float) -> list[int]:
    """Return the frames of alternate peaks and valleys."""
    turns: list[int] = []
    direction = low = high = 0
    for frame, height in enumerate(pitch):
        low = frame if height < pitch[low] - TIE else low
        high = frame if height > pitch[high] + TIE else high
        if direction <= 0 and height - pitch[low] >= smallest - TIE:
            turns.append(low)
            direction, high = 1, frame
        elif direction >= 0 and pitch[high] - height >= smallest - TIE:
            turns.append(high)
            direction, low = -1, frame
    return [*turns, high if direction > 0 else low]


def _without_plateaus(pitch: Floats, first: int, last: int) -> tuple[int, int]:
    """Find when a movement covers 5% to 95% of its size, and add half that time on each side."""
    done = (pitch[first : last + 1] - pitch[first]) / (pitch[last] - pitch[first])
    arrives = first + int(np.argmax(done >= 0.95))
    leaves = first + int(np.flatnonzero(done[: arrives - first] <= 0.05)[-1])
    margin = (arrives - leaves + 1) // 2
    return max(first, leaves - margin), min(last, arrives + margin)


def _windows(values: Floats, width: int, unvoiced_beyond: bool) -> Floats:
    before, after = (0.0, 0.0) if unvoiced_beyond else (values[0], values[-1])
    padded = np.concatenate([np.full(width // 2, before), values, np.full(width // 2, after)])
    return sliding_window_view(padded, width)


def _trials(edge: int, towards: int, search: float) -> list[int]:
    count = max(int(abs(towards - edge) * search + TIE), 1)
    inwards = 1 if towards > edge else -1
    return [edge + inwards * step for step in range(0, count, count // MOST_TRIALS + 1)]


def _best(f0: Floats, starts: list[int], ends: list[int]) -> tuple[int, int]:
    """Return the start and end between which the shape has the least mean squared error."""
    pairs = [(start, end) for start in starts for end in ends if end - start >= SHORTEST_MOVEMENT]
    start, end = np.array(pairs).T[..., None]
    frames = np.arange(starts[0], ends[0] + 1, (ends[0] - starts[0]) // 200 + 1)
    share = (frames - start) / (end - start)
    inside = (share >= 0) & (share <= 1)
    misses = (f0[start] + (f0[end] - f0[start]) * eased(share) - f0[frames]) / f0[starts[0]]
    errors = (misses**2 * inside).sum(axis=1) / np.maximum(inside.sum(axis=1), 1)
    return pairs[int(np.argmax(errors <= errors.min() + 1e-12))]
