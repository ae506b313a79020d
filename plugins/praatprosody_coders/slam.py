"""SLAM (Obin, Beliao, Veaux and Lacheret 2014), with the valleys of SLAM+ as an option."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from praatprosody import (
    Coding,
    Floats,
    Interval,
    PitchTrack,
    ProsodyError,
    Spans,
    Speaker,
    Symbol,
    Tier,
    Unit,
    hertz,
    option,
    semitones,
)
from praatprosody_coders.assembly import (
    TIE,
    cleaned,
    coding_of,
    drawn,
    frame_times,
    pause_option,
    silence_option,
    units_of,
)
from praatprosody_coders.levels import CENTRES, level_of

SALIENT = 2.0  # semitones
EDGE = 0.1  # of a unit's length


@dataclass(frozen=True)
class Slam:
    """A label for each interval or unit: its first and last level, and any salient peak (mlh2)."""

    name: ClassVar[str] = "slam"
    label: ClassVar[str] = "levels at start, end, peak"

    tier: str = option("", "tier whose labelled intervals are coded; empty: interpausal units")
    key_tier: str = option("", "tier whose intervals set the key; empty: the speaker's mean")
    clean: bool = option(True, "remove tracking errors and microprosody first")
    span: float = option(0.2, "share of an interval to smooth over; 0: none", least=0, most=1)
    salience: Literal["ends", "key"] = option(
        "ends", "a peak is marked if it is 2 semitones beyond both ends, or beyond the key"
    )
    valleys: bool = option(False, "mark valleys as well as peaks")
    rounding: bool = option(False, "let rounding error place a peak that lies exactly on a third")
    pause: float | None = pause_option()
    silence: float = silence_option()

    def code(
        self,
        track: PitchTrack,
        speaker: Speaker,
        tier: Tier | None = None,
        key_tier: Tier | None = None,
    ) -> Coding:
        for given in (tier, key_tier):
            if given is not None and given.points:
                raise ProsodyError(f'slam needs an interval tier, and "{given.name}" has points.')
        contour = cleaned(track, self) if self.clean else track
        pitch, times = np.where(track.voiced, semitones(contour.f0), np.nan), track.times
        intervals, spans = self._stretches(contour, tier)
        keys = np.full(len(intervals), semitones(speaker.f0_mean))
        if key_tier is not None:
            local = _local_keys(pitch, track.start, key_tier, intervals)
            keys = np.where(np.isnan(local), keys, local)
        symbols = []
        for interval, first, stop, key in zip(
            intervals, spans.first, spans.stop, keys, strict=True
        ):
            frames = np.flatnonzero(~np.isnan(pitch[first:stop]))
            if len(frames) and not math.isnan(key):
                heights = _lowess(frames.astype(np.float64), pitch[first + frames] - key, self.span)
                clock = times[first + frames] if self.rounding else frames
                shares = (clock - clock[0]) / (clock[-1] - clock[0] or 1)
                values = {"key": hertz(key), "initial": heights[0], "final": heights[-1]}
                numbers = {name: float(value) for name, value in values.items()}
                symbols.append(Symbol(*interval[:2], self._label(shares, heights), numbers))
        return coding_of(track, symbols, self)

    def decode(self, coding: Coding, speaker: Speaker) -> PitchTrack:
        """Join the middles of each label's levels, around its key, with straight lines."""

        def draw(unit: Unit, times: Floats) -> Floats:
            points = [
                (start + share * (end - start), height + 12 * math.log2(values["key"]))
                for start, end, token, values in unit.symbols
                for share, height in _corners(token)
            ]
            return hertz(np.interp(times, *np.transpose(points)), 1.0)

        return drawn(coding, draw)

    def sketch(self, tokens: Sequence[str]) -> list[tuple[float, float]]:
        return [
            (place + share, height)
            for place, token in enumerate(tokens)
            for share, height in _corners(token)
        ]

    def _stretches(self, track: PitchTrack, tier: Tier | None) -> tuple[list[Interval], Spans]:
        if tier is not None:
            intervals = tier.labelled
            return intervals, Spans.of(intervals, track.start, len(track.f0))
        units = units_of(track, self)
        units = Spans(units.first[units.lengths > 1], units.stop[units.lengths > 1])
        times = zip(
            frame_times(track, units.first), frame_times(track, units.stop - 1), strict=True
        )
        return [Interval(start, end, "") for start, end in times], units

    def _label(self, shares: Floats, heights: Floats) -> str:
        """Label heights above the key, at times that run from 0 to 1."""
        eligible = (shares >= EDGE) & (shares <= 1 - EDGE)
        eligible[[0, -1]] = True
        shares, heights = shares[eligible], heights[eligible]
        marked = []
        for sign in (1, -1) if self.valleys else (1,):
            signed = sign * heights
            place = int(np.argmax(signed >= signed.max() - TIE / 100))
            base = max(signed[0], signed[-1]) if self.salience == "ends" else 0
            if 0 < place < len(heights) - 1 and signed[place] >= base + SALIENT - TIE:
                marked.append(place)
        extrema = (f"{level_of(heights[at])}{math.ceil(3 * shares[at])}" for at in sorted(marked))
        return "".join([level_of(heights[0]), level_of(heights[-1]), *extrema])


def _local_keys(pitch: Floats, start: float, key_tier: Tier, intervals: list[Interval]) -> Floats:
    """Return the mean pitch of the stretch of `key_tier` around each interval's middle."""
    means = Spans.of(key_tier.intervals, start, len(pitch)).mean(pitch)
    starts = [stretch.start for stretch in key_tier.intervals]
    places = np.searchsorted(starts, [(own.start + own.end) / 2 for own in intervals], "right")
    return np.asarray(np.r_[np.nan, means][places])


def _lowess(times: Floats, heights: Floats, span: float) -> Floats:
    """Fit a line to each point's nearest neighbours, with tricube weights (Cleveland 1979)."""
    count = len(times)
    width = math.ceil(span * count - TIE)
    if width < 4:
        return heights
    # The result is smooth, so a long unit needs fits at only some of its points.
    centres = times[np.r_[0 : count - 1 : max(width // 20, 1), count - 1]]
    firsts = np.searchsorted((times[:-width] + times[width:]) / 2, centres)
    near = firsts[:, None] + np.arange(width)
    offsets = times[near] - centres[:, None]
    weights = (1 - (np.abs(offsets) / np.abs(offsets).max(axis=1, keepdims=True)) ** 3) ** 3
    weights /= weights.sum(axis=1, keepdims=True)
    mean_offset = (weights * offsets).sum(axis=1)
    centred = offsets - mean_offset[:, None]
    spread = np.maximum((weights * centred**2).sum(axis=1), 1e-12)
    slopes = (weights * centred * heights[near]).sum(axis=1) / spread
    fitted = (weights * heights[near]).sum(axis=1) - slopes * mean_offset
    return np.asarray(np.interp(times, centres, fitted))


def _corners(token: str) -> list[tuple[float, float]]:
    """Return a label's points: times from 0 to 1, and semitones above the key."""
    if not re.fullmatch(r"[LlmhH]{2}([LlmhH][123]){0,2}", token):
        raise ProsodyError(f'"{token}" is not a SLAM label. Write one such as ml or mlh2.')
    levels, shares = token[2::2], [(int(third) - 0.5) / 3 for third in token[3::2]]
    if len(shares) == 2 and shares[0] == shares[1]:
        shares = [shares[0] - 1 / 18, shares[0] + 1 / 18]
    heights = [CENTRES[level] for level in (token[0], *levels, token[1])]
    return list(zip([0.0, *shares, 1.0], heights, strict=True))
