"""What the coders share: grouping symbols into units, and drawing a track through points."""

from bisect import bisect
from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike

from praatprosody import (
    TIME_STEP,
    Coding,
    Floats,
    PitchTrack,
    Spans,
    Symbol,
    Unit,
    interpausal_units,
    option,
)

# Synthetic contours sit exactly on thresholds, where rounding error must not choose the side.
TIE = 1e-4


def pause_option(default: float = 0.25) -> float:
    return option(default, "seconds without voicing that end a unit", least=0.01)


def clean_option(default: bool = True) -> bool:
    return option(default, "remove octave errors and other leaps first")


def frame_times(track: PitchTrack, frames: ArrayLike) -> list[float]:
    times: list[float] = (track.start + np.asarray(frames) * TIME_STEP).tolist()
    return times


def coding_of(
    track: PitchTrack,
    units: Spans,
    symbols: Sequence[Symbol],
    owners: ArrayLike,
    *,
    points: bool = False,
) -> Coding:
    """Give each symbol to the unit that `owners` names. A unit with no symbol is left out."""
    edges = np.searchsorted(np.asarray(owners), np.arange(len(units.first) + 1)).tolist()
    starts, ends = frame_times(track, units.first), frame_times(track, units.stop - 1)
    return Coding(
        tuple(
            Unit(
                min(start, symbols[first].start),
                max(end, symbols[stop - 1].end),
                tuple(symbols[first:stop]),
            )
            for start, end, first, stop in zip(starts, ends, edges, edges[1:], strict=False)
            if first < stop
        ),
        points,
    )


def coding_by_time(
    track: PitchTrack, symbols: Sequence[Symbol], pause: float, *, points: bool = False
) -> Coding:
    """Group symbols that come from a tier by the interpausal unit nearest to their middles."""
    units = interpausal_units(track, pause=pause)
    pauses = frame_times(track, (units.stop[:-1] - 1 + units.first[1:]) / 2 + TIE)
    groups = groupby(symbols, lambda symbol: bisect(pauses, (symbol.start + symbol.end) / 2))
    members = [tuple(group) for _, group in groups]
    return Coding(tuple(Unit(group[0].start, group[-1].end, group) for group in members), points)


def drawn(coding: Coding, draw: Callable[[Unit, Floats], Floats]) -> PitchTrack:
    """Build a track from the F0 that `draw` gives for each unit at its frame times."""
    if not coding.units:
        return PitchTrack(0.0, np.empty(0))
    start = coding.units[0].start
    count = int((coding.units[-1].end - start) / TIME_STEP + TIE) + 1
    track = PitchTrack(start, np.full(count, np.nan))
    times = track.times
    margin = TIE * TIME_STEP
    firsts = np.searchsorted(times, [unit.start - margin for unit in coding.units])
    stops = np.searchsorted(times, [unit.end + margin for unit in coding.units])
    for unit, first, stop in zip(coding.units, firsts, stops, strict=True):
        if first < stop and unit.symbols:
            track.f0[first:stop] = draw(unit, times[first:stop])
    return track


def eased(share: Floats) -> Floats:
    """Go from 0 to 1 along two parabolas that are flat at the ends and meet midway."""
    return np.where(share < 0.5, 2 * share**2, 1 - 2 * (1 - share) ** 2)


def spline(times: Floats, corners: Sequence[float], heights: ArrayLike) -> Floats:
    """Join points by the quadratic spline of Momel and Tilt. It is level beyond its ends."""
    numbers = np.arange(len(corners))
    share, before = np.modf(np.interp(times, corners, numbers))
    return np.asarray(np.interp(before + eased(share), numbers, np.asarray(heights)))
