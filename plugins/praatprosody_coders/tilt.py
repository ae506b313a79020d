"""The Tilt model (Taylor 2000)."""

import math
import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from praatprosody import (
    TIME_STEP,
    Coding,
    Floats,
    PitchTrack,
    ProsodyError,
    Spans,
    Speaker,
    Symbol,
    Tier,
    Unit,
    option,
    semitones,
)
from praatprosody_coders.assembly import (
    SHORTEST_WORD,
    TIE,
    clean_option,
    cleaned,
    coding_of,
    drawn,
    frame_times,
    pause_option,
    silence_option,
    spline,
    units_of,
)
from praatprosody_coders.levels import CENTRES, level_of
from praatprosody_coders.rise_fall import Event, bridged, event_in, fitted, own_events, smoothed

TILTS = {"F": -1.0, "rF": -0.5, "RF": 0.0, "Rf": 0.5, "R": 1.0}
TILT_EDGES = (-0.75, -0.25, 0.25, 0.75)
SIZES = {"1": 1.5, "2": 3.0, "3": 6.0, "4": 12.0}  # semitones, rise and fall together
SIZE_EDGES = (2, 4, 8)
AROUND_A_POINT = 0.1  # seconds


@dataclass(frozen=True)
class Tilt:
    """Rise-fall events by their shape (R, Rf, RF, rF, F), size (1-4) and peak level: RF2h."""

    name: ClassVar[str] = "tilt"
    label: ClassVar[str] = "shapes of rises and falls"

    tier: str = option("", "tier that marks the events; empty: the contour's own peaks")
    skip: str = option("c sil", "labels on that tier that are not events, parted by spaces")
    limit: float = option(0.1, "seconds to search beyond a marked event", least=0, most=1)
    search: float = option(0.3, "share of a rise or fall in which its edge lies", least=0, most=0.5)
    smallest: float = option(1.0, "smallest rise or fall in semitones, without a tier", least=0.1)
    clean: bool = clean_option()
    exact: bool = option(False, "decode from the continuous parameters, not from the symbols")
    pause: float | None = pause_option()
    silence: float = silence_option(0.3)

    def code(self, track: PitchTrack, speaker: Speaker, tier: Tier | None = None) -> Coding:
        # The reference program's first filter flattens rises at the edges of voicing. Marked
        # events can still be measured after it, but unmarked ones would be missed.
        as_reference = tier is not None or not self.clean
        contour = cleaned(track, self, leaps_only=as_reference) if self.clean else track
        units = units_of(contour, self)
        regions = None if tier is None else self._regions(track, units, tier)
        symbols = []
        for unit, (first, stop) in enumerate(zip(units.first, units.stop, strict=True)):
            own = contour.f0[first:stop]
            f0 = smoothed(bridged(own) if as_reference else own)
            events = []
            if not math.isnan(f0[0]):
                events = list(self._events(f0, None if regions is None else regions[unit]))
            for event in events:
                times = frame_times(track, np.add(event, first))
                symbols.append(_symbol(times, f0[list(event)].tolist(), speaker))
            if not events and tier is None and len(voiced := own[own > 0]) >= SHORTEST_WORD:
                start, end = frame_times(track, [first, stop - 1])
                symbols.append(_connection(start, end, float(np.median(voiced)), speaker))
        return coding_of(track, symbols, self)

    def decode(self, coding: Coding, speaker: Speaker) -> PitchTrack:
        """Draw each event between its times, and join it to the next."""

        def draw(unit: Unit, times: Floats) -> Floats:
            corners: list[float] = []
            heights: list[float] = []
            for start, end, token, values in unit.symbols:
                if self.exact:
                    shape = _shape(values["tilt"], values["amplitude"], values["f0"])
                else:
                    shape = [
                        (share, speaker.f0_median * 2 ** (height / 12))
                        for share, height in _corners(token)
                    ]
                corners += [start + share * (end - start) for share, _ in shape]
                heights += [max(height, 1) for _, height in shape]
            return spline(times, corners, heights)

        return drawn(coding, draw)

    def sketch(self, tokens: Sequence[str]) -> list[tuple[float, float]]:
        return [
            (1.25 * place + share, height)
            for place, token in enumerate(tokens)
            for share, height in _corners(token)
        ]

    def _regions(self, track: PitchTrack, units: Spans, tier: Tier) -> list[list[tuple[int, int]]]:
        """Return the frames in which to look for each event, in the unit that it overlaps most."""
        regions: list[list[tuple[int, int]]] = [[] for _ in units.first]
        skipped = self.skip.split()
        around = AROUND_A_POINT if tier.points else 0
        for start, end, label in tier.labelled:
            begin = (start - around - track.start) / TIME_STEP + TIE
            finish = (end + around - track.start) / TIME_STEP + TIE
            near = range(
                np.searchsorted(units.stop - 1, begin), np.searchsorted(units.first, finish)
            )
            if near and label not in skipped:
                overlaps = np.minimum(units.stop[near], finish) - np.maximum(
                    units.first[near], begin
                )
                unit = near[int(overlaps.argmax())]
                first, limit = units.first[unit], self.limit / TIME_STEP
                regions[unit].append((round(begin - limit - first), round(finish + limit - first)))
        return regions

    def _events(self, f0: Floats, regions: list[tuple[int, int]] | None) -> Iterator[Event]:
        if regions is None:
            found = (fitted(f0, region, self.search) for region in own_events(f0, self.smallest))
            yield from filter(None, found)
            return
        reached = 0
        for first, stop in regions:
            if event := event_in(f0, max(first, reached), min(stop, len(f0)) - 1, self.search):
                reached = event.end
                yield event


def _symbol(times: list[float], f0: list[float], speaker: Speaker) -> Symbol:
    """Describe an event by the time and F0 of its start, its peak and its end."""
    start, peak, end = times
    rise, fall = abs(f0[1] - f0[0]), abs(f0[1] - f0[2])
    by_duration = (2 * peak - start - end) / (end - start)
    by_amplitude = (rise - fall) / (rise + fall) if rise + fall else by_duration
    tilt = (by_amplitude + by_duration) / 2
    pitch = semitones(f0, speaker.f0_median)
    shape = list(TILTS)[bisect(TILT_EDGES, tilt + TIE)]
    size = list(SIZES)[bisect(SIZE_EDGES, np.abs(np.diff(pitch)).sum() + TIE)]
    values = {
        "peak": peak,
        "f0": f0[1],
        "amplitude": rise + fall,
        "duration": end - start,
        "tilt": tilt,
    }
    return Symbol(start, end, f"{shape}{size}{level_of(pitch[1])}", values)


def _connection(start: float, end: float, f0: float, speaker: Speaker) -> Symbol:
    """Describe a unit that has no event by its level alone."""
    values = {
        "peak": (start + end) / 2,
        "f0": f0,
        "amplitude": 0.0,
        "duration": end - start,
        "tilt": 0.0,
    }
    return Symbol(start, end, f"C{level_of(float(semitones(f0, speaker.f0_median)))}", values)


def _shape(tilt: float, amplitude: float, peak: float) -> list[tuple[float, float]]:
    """Return an event's start, peak and end, at times from 0 to 1."""
    rising = (1 + tilt) / 2
    return [
        (0.0, peak - amplitude * rising),
        (rising, peak),
        (1.0, peak - amplitude * (1 - rising)),
    ]


def _corners(token: str) -> list[tuple[float, float]]:
    """Return a token's shape in semitones from the speaker's median."""
    if token[:1] == "C" and token[1:] in CENTRES:
        return _shape(0.0, 0.0, CENTRES[token[1:]])
    parts = re.fullmatch(r"(F|rF|RF|Rf|R)([1-4])([LlmhH])", token)
    if parts is None:
        raise ProsodyError(f'"{token}" is not a Tilt symbol. Write one such as RF2h.')
    return _shape(TILTS[parts[1]], SIZES[parts[2]], CENTRES[parts[3]])
