"""What the coders share: grouping symbols into units, and drawing a track through points."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from praatprosody import TIME_STEP, Coding, Floats, PitchTrack, Spans, Symbol, Unit, option

# Synthetic contours sit exactly on thresholds, where rounding error must not choose the side.
TIE = 1e-4


def pause_option() -> float:
    return option(0.25, "seconds without voicing that end a unit", least=0.01)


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


def blank_track(coding: Coding) -> tuple[PitchTrack, list[tuple[Unit, Floats, Floats]]]:
    """Return an unvoiced track, and each unit with its frame times and its part of F0 to fill."""
    if not coding.units:
        return PitchTrack(0.0, np.empty(0)), []
    start = coding.units[0].start
    count = int((coding.units[-1].end - start) / TIME_STEP + TIE) + 1
    track = PitchTrack(start, np.full(count, np.nan))
    times = track.times
    margin = TIE * TIME_STEP
    firsts = np.searchsorted(times, [unit.start - margin for unit in coding.units])
    stops = np.searchsorted(times, [unit.end + margin for unit in coding.units])
    return track, [
        (unit, times[first:stop], track.f0[first:stop])
        for unit, first, stop in zip(coding.units, firsts, stops, strict=True)
        if first < stop and unit.symbols
    ]
