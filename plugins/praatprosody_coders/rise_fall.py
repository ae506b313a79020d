"""Rises and falls fitted to F0, on which Tilt rests (Taylor 2000). Times here are in frames."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from praatprosody import Floats, semitones
from praatprosody_coders.assembly import TIE, eased

MEDIAN_FRAMES = 11
HANN = np.hanning(7)[1:-1] / 3
SHORTEST_MOVEMENT = 3
MOST_TRIALS = 40


class Event(NamedTuple):
    """A rise from `start` to `peak`, and a fall from there to `end`. Either may have no length."""

    start: int
    peak: int
    end: int


def smoothed(f0: Floats) -> Floats:
    """Smooth one unit, interpolate, and smooth again, with the reference program's filters.

    The result is all NaN if voicing is too sparse to pass the median filter.
    """
    # Unvoiced frames count as the lowest, so that short islands of voicing vanish.
    medians = np.median(_windows(np.nan_to_num(f0.astype(np.float64)), MEDIAN_FRAMES, True), axis=1)
    windows = _windows(medians, len(HANN), True)
    counts = (windows > 0).sum(axis=1)
    frames = np.flatnonzero(counts > len(HANN) // 2)
    if not len(frames):
        return np.full(len(f0), np.nan)
    windows, counts = windows[frames], counts[frames]
    means = np.where(counts == len(HANN), windows @ HANN, windows.sum(axis=1) / counts)
    continuous = np.interp(np.arange(len(f0)), frames, means)
    medians = np.median(_windows(continuous, MEDIAN_FRAMES, False), axis=1)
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
    """Cut a contour at its valleys, ignoring movements of less than `smallest` semitones."""
    pitch = semitones(f0).tolist()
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
    if not turns:
        return []
    turns += [high, high] if direction > 0 else [low]
    if pitch[turns[0]] > pitch[turns[1]]:
        turns.insert(0, turns[0])
    return [Event(*turns[place : place + 3]) for place in range(0, len(turns) - 2, 2)]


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
