"""INTSINT (Hirst, Di Cristo and Espesser 2000) on Momel's targets. Pitch here is in octaves."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from praatprosody import (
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
from praatprosody_coders.momel import momel_targets

# A tone keeps a share of the estimate before it, and moves the rest of the way to the top of the
# range (1), to the key (0) or to the bottom (-1).
TONES = {
    "T": (0.0, 1),
    "M": (0.0, 0),
    "B": (0.0, -1),
    "H": (0.5, 1),
    "L": (0.5, -1),
    "U": (0.75, 1),
    "D": (0.75, -1),
    "S": (1.0, 0),
}
AFTER_A_GAP = "TMB"
OTHERWISE = "TBHLUDS"
GAP = 0.5  # seconds
LOWEST = 60.0  # Hz
SILENCE_IN_REACH = 25  # frames
SKETCH_OCTAVES = 1.0


class Tones(NamedTuple):
    """A tone for each target, and the key in Hz and range in octaves that they refer to."""

    tokens: list[str]
    key: float
    octaves: float


@dataclass(frozen=True)
class Intsint:
    """Momel's target points as INTSINT tones: Top, Mid, Bottom, Higher, Lower, Up, Down, Same."""

    name: ClassVar[str] = "intsint"
    label: ClassVar[str] = "tones such as T, M, B"

    floor: float = option(50.0, "lowest target in Hz", least=1)
    ceiling: float = option(600.0, "highest target in Hz", least=100)
    reach: float = option(
        15.0, "only targets within these semitones of the median set key and range", least=1
    )
    clean: bool = clean_option(False)
    pause: float | None = pause_option()
    silence: float = silence_option()

    def __post_init__(self) -> None:
        if self.floor >= self.ceiling:
            raise ValueError("the floor must be below the ceiling.")

    def code(self, track: PitchTrack, speaker: Speaker, tier: Tier | None = None) -> Coding:
        contour = cleaned(track, self, leaps_only=True) if self.clean else track
        targets = self._targets(contour, units_of(track, self))
        if not targets:
            return Coding((), points=True)
        frames, f0 = zip(*targets, strict=True)
        times = frame_times(track, frames)
        # A few stray targets would move the key and the range, and with them every tone.
        strays = np.abs(semitones(f0, speaker.f0_median)) > self.reach
        tokens, key, octaves = intsint_tones(times, f0, ceiling=self.ceiling, strays=strays)
        estimates = (key * np.exp2(_heights(tokens) * octaves / 2)).tolist()
        scale = {"key": key, "octaves": octaves}
        symbols = [
            Symbol(time, time, token, {"f0": target, "estimate": estimate, **scale})
            for time, token, target, estimate in zip(times, tokens, f0, estimates, strict=True)
        ]
        return coding_of(track, symbols, self, points=True)

    def decode(self, coding: Coding, speaker: Speaker) -> PitchTrack:
        """Join the estimates, which follow from the tones, the key and the range alone."""

        def draw(unit: Unit, times: Floats) -> Floats:
            estimates = [symbol.values["estimate"] for symbol in unit.symbols]
            return spline(times, [symbol.start for symbol in unit.symbols], estimates)

        return drawn(coding, draw)

    def sketch(self, tokens: Sequence[str]) -> list[tuple[float, float]]:
        """Start from the key, in a range of one octave."""
        heights = (_heights(tokens) * 6 * SKETCH_OCTAVES).tolist()
        return [(float(time), height) for time, height in enumerate([0.0, *heights])]

    def _targets(self, track: PitchTrack, units: Spans) -> list[tuple[float, float]]:
        """Return each target's frame and F0. No target lies beyond the middle of a pause."""
        count = len(track.f0)
        middles = (units.stop[:-1] - 1 + units.first[1:]) / 2
        earliest, latest = np.r_[0, middles + 0.5], np.r_[middles - 0.5, count - 1]
        # As in the reference program, the start of a pause belongs to the unit before it.
        free = units.first - np.r_[0, units.stop[:-1] + SILENCE_IN_REACH]
        found: list[tuple[float, float]] = []
        for unit, (first, stop) in enumerate(zip(units.first, units.stop, strict=True)):
            before, earlier = min(max(free[unit], 0), SILENCE_IN_REACH), len(found)
            f0 = np.zeros(before + stop - first + min(count - stop, SILENCE_IN_REACH))
            f0[before : before + stop - first] = track.f0[first:stop]
            for target in momel_targets(f0, floor=self.floor, ceiling=self.ceiling):
                frame = min(max(first - before + target.frame, earliest[unit]), latest[unit])
                if not found or frame > found[-1][0]:
                    found.append((float(frame), target.f0))
            if len(found) == earlier and np.count_nonzero(f0 > 0) >= SHORTEST_WORD:
                # A straight contour has no vertex for Momel to find, so its middle is the target.
                found.append((float(first + stop - 1) / 2, float(np.median(f0[f0 > 0]))))
        return found


def intsint_tones(
    times: Sequence[float],
    f0: Sequence[float],
    *,
    ceiling: float = 600.0,
    strays: ArrayLike = False,
) -> Tones:
    """Label targets, with the key and range that leave the least squared error.

    Targets marked in `strays` get a tone too, but their errors do not count.
    """
    pitch = np.log2(np.clip(f0, LOWEST, ceiling))
    after_gap = (np.diff(times, prepend=-np.inf) > GAP).tolist()
    weights = np.ones(len(pitch)) if np.all(strays) else np.where(strays, 0, np.ones(len(pitch)))
    mean = round(2 ** float(np.average(pitch, weights=weights)))
    keys, ranges = (
        grid.ravel() for grid in np.meshgrid(mean + np.arange(-50, 50), np.arange(5, 25) / 10)
    )
    errors, _ = _follow(pitch, weights, after_gap, np.log2(keys), ranges / 2)
    best = [int(errors.argmin())]
    _, tokens = _follow(pitch, weights, after_gap, np.log2(keys[best]), ranges[best] / 2)
    return Tones(tokens, float(keys[best[0]]), float(ranges[best[0]]))


def _follow(
    pitch: Floats, weights: Floats, after_gap: list[bool], keys: Floats, half_ranges: Floats
) -> tuple[Floats, list[str]]:
    """Choose the nearest tones for every key. Return each key's error and the first key's tones."""
    choices = {
        gap: (names, np.array([TONES[name] for name in names]).T[..., None])
        for gap, names in ((True, AFTER_A_GAP), (False, OTHERWISE))
    }
    columns = np.arange(len(keys))
    heights, errors, tokens = np.zeros(len(keys)), np.zeros(len(keys)), []
    for target, weight, gap in zip(pitch.tolist(), weights.tolist(), after_gap, strict=True):
        names, (kept, goal) = choices[gap]
        reached = kept * heights + (1 - kept) * goal
        misses = np.abs(reached - (target - keys) / half_ranges)
        nearest = misses.argmin(axis=0)
        heights = reached[nearest, columns]
        errors += weight * misses[nearest, columns] ** 2
        tokens.append(names[nearest[0]])
    return errors * half_ranges**2, tokens


def _heights(tokens: Sequence[str]) -> Floats:
    """Return each tone's estimate, from -1 at the bottom of the range to 1 at its top."""
    heights = [0.0]
    for token in tokens:
        if token not in TONES:
            raise ProsodyError(f'"{token}" is not an INTSINT tone. Use {", ".join(TONES)}.')
        kept, goal = TONES[token]
        heights.append(kept * heights[-1] + (1 - kept) * goal)
    return np.array(heights[1:])
