"""What the coders share: grouping symbols into units, and drawing a track through points."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise, repeat
from operator import itemgetter
from typing import Protocol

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
    clean_contour,
    interpausal_units,
    option,
)

# Added to thresholds, so that rounding error does not decide a value that lies exactly on one.
TIE = 1e-4
SHORTEST_WORD = 5  # voiced frames; a unit with this many always gets a symbol


class Pausing(Protocol):
    """A coder with the two options that say where units end."""

    @property
    def silence(self) -> float: ...

    @property
    def pause(self) -> float | None: ...


def silence_option(default: float = 0.25) -> float:
    return option(default, "seconds of silence that end a unit", least=0.01)


def pause_option() -> float | None:
    # Every spec that release 0.1.0 saved has a number here, and so keeps that release's units.
    return option(None, "if given, seconds without voicing end a unit, silent or not", least=0.01)


def clean_option(default: bool = True) -> bool:
    return option(default, "remove octave errors and other leaps first")


def units_of(track: PitchTrack, coder: Pausing) -> Spans:
    return interpausal_units(track, silence=coder.silence, pause=coder.pause)


def cleaned(track: PitchTrack, coder: Pausing, *, leaps_only: bool = False) -> PitchTrack:
    return clean_contour(track, silence=coder.silence, pause=coder.pause, leaps_only=leaps_only)


def frame_times(track: PitchTrack, frames: ArrayLike) -> list[float]:
    times: list[float] = (track.start + np.asarray(frames) * TIME_STEP).tolist()
    return times


def symbols_of(
    track: PitchTrack,
    first: ArrayLike,
    last: ArrayLike,
    tokens: Iterable[str],
    values: Iterable[Mapping[str, float]],
) -> list[Symbol]:
    """Make symbols from their first and last frames, in half the time that `Symbol()` takes."""
    fields = zip(frame_times(track, first), frame_times(track, last), tokens, values, strict=False)
    return list(map(tuple.__new__, repeat(Symbol), fields))


def coding_of(
    track: PitchTrack, symbols: Sequence[Symbol], coder: Pausing, *, points: bool = False
) -> Coding:
    """Give each symbol to the interpausal unit nearest to its middle.

    `track` is the track before cleaning, so a unit also covers the voicing that cleaning took from
    its edges. A unit with no symbol is left out.
    """
    if not symbols:
        return Coding((), points)
    units = units_of(track, coder)
    starts, ends = frame_times(track, units.first), frame_times(track, units.stop - 1)
    if not starts:
        return Coding((Unit(symbols[0].start, symbols[-1].end, tuple(symbols)),), points)
    pauses = [(a + b) / 2 + TIE * TIME_STEP for a, b in zip(ends, starts[1:], strict=False)]
    edges = [0, *(_count_before(symbols, time) for time in pauses), len(symbols)]
    found: list[Unit] = []
    for start, end, (first, stop) in zip(starts, ends, pairwise(edges), strict=True):
        if first < stop:
            # A label from a tier may reach into the next unit's voicing, and units may not overlap.
            start = max(start, found[-1].end) if found else start
            end = min(end, symbols[stop].start) if stop < len(symbols) else end
            own = tuple(symbols[first:stop])
            found.append(Unit(min(start, own[0].start), max(end, own[-1].end), own))
    return Coding(tuple(found), points)


def _count_before(symbols: Sequence[Symbol], time: float) -> int:
    """Count the symbols whose middle lies before `time`."""
    count = bisect_left(symbols, time, key=itemgetter(0))
    if count and symbols[count - 1].start + symbols[count - 1].end >= 2 * time:
        return count - 1
    return count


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
