"""A contour coder: high, mid and low stretches of the speaker's range."""

import math
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean
from typing import ClassVar

import praatprosody as pp


@dataclass(frozen=True)
class Levels:
    """High (H), mid (M) and low (L) stretches, around the speaker's median."""

    name: ClassVar[str] = "levels"
    band: float = pp.option(2.0, "semitones from the median that still count as mid", least=0)

    def code(self, track: pp.PitchTrack, speaker: pp.Speaker, tier: pp.Tier | None) -> pp.Coding:
        contour = pp.clean_contour(track)  # continuous within each unit, NaN between units
        frames = zip(contour.times, pp.semitones(contour.f0, speaker.f0_median), strict=True)
        units = []
        for in_pause, unit in groupby(frames, key=lambda frame: math.isnan(frame[1])):
            if in_pause:
                continue
            symbols = []
            for token, stretch in groupby(unit, key=lambda frame: self.level(frame[1])):
                times, pitch = zip(*stretch, strict=True)
                end = times[-1] + pp.TIME_STEP
                symbols.append(pp.Symbol(times[0], end, token, {"height": fmean(pitch)}))
            units.append(pp.Unit(symbols[0].start, symbols[-1].end, tuple(symbols)))
        return pp.Coding(tuple(units))

    def level(self, pitch: float) -> str:
        return "H" if pitch > self.band else "L" if pitch < -self.band else "M"


@pp.hookimpl
def praatprosody_contour_coders() -> list[type[pp.ContourCoder]]:
    return [Levels]
