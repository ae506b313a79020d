"""The code of Kocharov and Menshikova, "Language-Dependent Melody Embeddings", 2.1 and 2.2."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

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
    clean_contour,
    hertz,
    interpausal_units,
    option,
    semitones,
)
from praatprosody_coders.assembly import TIE, coding_of, drawn, frame_times, pause_option

Indices = NDArray[np.intp]

SMALLEST_GLIDE = 1.0  # semitones
SLOWEST_GLIDE = 0.25  # of the level threshold
STEADY = 0.7  # of the glide's mean speed

LARGEST = 26
LETTERS = f"{ascii_uppercase[::-1]}={ascii_lowercase}"
SIZES = {letter: place - LARGEST for place, letter in enumerate(LETTERS)}


@dataclass(frozen=True)
class Slopes:
    """Rises (a-z), falls (A-Z) and levels (=) by their size in semitones: 2, 0, -3 is b=C."""

    name: ClassVar[str] = "slopes"
    movements: ClassVar[bool] = True
    letters: ClassVar[bool] = True
    companion: ClassVar[str] = "scales"

    frame: float = option(0.05, "length of a frame in seconds", least=0.01, most=1)
    level: float = option(0.6, "a frame that moves fewer semitones than this is level", least=0)
    glides: bool = option(True, "count slow, steady movement, and the gentle ends of a slope")
    shortest: int = option(2, "slopes of fewer frames are dropped", least=1)
    merge: bool = option(False, "join like slopes when the one between them is dropped")
    pause: float = pause_option()

    def code(self, track: PitchTrack, speaker: Speaker, tier: Tier | None = None) -> Coding:
        contour = clean_contour(track, pause=self.pause)
        units = interpausal_units(contour, pause=self.pause)
        owners, first, last = _frames(units, round(self.frame / TIME_STEP))
        if not len(owners):
            return Coding(())
        ranges = _ranges(contour.f0, first, last)
        directions = self._directions(ranges, owners)
        if self.glides:
            ranges = _with_gentle_ends(ranges, directions, owners)
        starts, counts = _runs(directions, owners)
        kept = np.flatnonzero(np.repeat(counts >= self.shortest, counts))
        if not len(kept):
            return Coding(())
        slope_of_frame = np.repeat(starts, counts)
        starts, counts = _runs((directions if self.merge else slope_of_frame)[kept], owners[kept])
        totals = np.add.reduceat(ranges[kept], starts)
        heads, tails = kept[starts], kept[starts + counts - 1]
        sizes = np.floor(np.abs(totals) + 0.5 + TIE).clip(max=LARGEST).astype(np.intp)
        letters = [LETTERS[place] for place in (sizes * directions[heads] + LARGEST).tolist()]
        symbols = [
            Symbol(start, end, token, {"range": total})
            for start, end, token, total in zip(
                frame_times(track, first[heads]),
                frame_times(track, last[tails]),
                self._tokens(letters, counts),
                totals.tolist(),
                strict=True,
            )
        ]
        return coding_of(track, units, symbols, owners[heads])

    def decode(self, coding: Coding, speaker: Speaker) -> PitchTrack:
        """Draw each token between its times. Each unit is centred on the speaker's median."""

        def draw(unit: Unit, times: Floats) -> Floats:
            heights = np.cumsum([0, *map(_size, unit.tokens)]).repeat(2)[1:-1]
            corners = [time for symbol in unit.symbols for time in symbol[:2]]
            pitch = np.interp(times, corners, heights)
            return hertz(pitch - pitch.mean(), speaker.f0_median)

        return drawn(coding, draw)

    def sketch(self, tokens: Sequence[str]) -> list[tuple[float, float]]:
        points = [(0.0, 0.0)]
        for token in tokens:
            time, height = points[-1]
            points.append((time + int(token[1:] or 1), height + _size(token)))
        return points

    def number(self, token: str) -> str:
        return f"{_size(token)}/{token[1:]}" if token[1:] else str(_size(token))

    def token(self, number: str) -> str:
        size, _, frames = number.partition("/")
        letter = next((letter for letter in SIZES if str(SIZES[letter]) == size), "")
        return letter and letter + frames

    def describe(self, token: str) -> str:
        size = _size(token)
        amount = f"of {abs(size)} semitone{'s' * (abs(size) > 1)}"
        length = f" for {int(token[1:]) * self.frame:g} s" if token[1:] else ""
        return (f"{'rise' if size > 0 else 'fall'} {amount}" if size else "level") + length

    def _tokens(self, letters: list[str], counts: Indices) -> list[str]:
        return letters

    def _directions(self, ranges: Floats, owners: Indices) -> Indices:
        """Return 1 for each rising frame, -1 for each falling one and 0 for each level one."""
        sizes = np.abs(ranges)
        signs = np.sign(ranges).astype(np.intp) * (sizes > TIE)
        moving = sizes >= self.level - TIE
        if self.glides:
            signs *= sizes >= self.level * SLOWEST_GLIDE - TIE
            starts, counts = _runs(signs, owners)
            totals = np.add.reduceat(sizes, starts)
            steady = sizes >= np.repeat(totals / counts * STEADY, counts) - TIE
            moving |= steady & np.repeat(totals >= SMALLEST_GLIDE - TIE, counts)
        return signs * moving


@dataclass(frozen=True)
class TimedSlopes(Slopes):
    """Slopes with their length in frames: b2 =1 C5."""

    name: ClassVar[str] = "slopes-timed"
    letters: ClassVar[bool] = False
    companion: ClassVar[str] = ""

    def _tokens(self, letters: list[str], counts: Indices) -> list[str]:
        return [f"{letter}{count}" for letter, count in zip(letters, counts.tolist(), strict=True)]


def _size(token: str) -> int:
    if token[:1] not in SIZES or not (token[1:] or "1").isdecimal():
        raise ProsodyError(f'"{token}" is not a slope. Use a-z to rise, A-Z to fall, = for level.')
    return SIZES[token[0]]


def _frames(units: Spans, steps: int) -> tuple[Indices, Indices, Indices]:
    """Return each frame's unit and its first and last sample. Neighbours share a sample."""
    counts = (units.lengths - 1 + (steps - 1) // 2) // steps
    places = Spans(np.zeros_like(counts), counts)
    first = units.first[places.owners] + places.frames * steps
    # The last frame stretches or shrinks to the unit's end, so that a final rise stays whole.
    is_last = places.frames == counts[places.owners] - 1
    return places.owners, first, np.where(is_last, units.stop[places.owners] - 1, first + steps)


def _ranges(f0: Floats, first: Indices, last: Indices) -> Floats:
    """Return each frame's range in semitones, negative if its maximum comes first."""
    samples = f0[np.minimum(first[:, None] + np.arange((last - first).max() + 1), last[:, None])]
    rows, highest, lowest = np.arange(len(first)), samples.argmax(axis=1), samples.argmin(axis=1)
    sizes = semitones(samples[rows, highest] / samples[rows, lowest], 1.0)
    return np.where(highest < lowest, -sizes, sizes)


def _with_gentle_ends(ranges: Floats, directions: Indices, owners: Indices) -> Floats:
    """Hand a level frame's range to the slope beside it that goes the same way.

    Slopes start and end inside frames, so they would otherwise lose up to a semitone.
    """
    ranges = ranges.copy()
    together = owners[1:] == owners[:-1]
    for level, slope in ((np.s_[1:], np.s_[:-1]), (np.s_[:-1], np.s_[1:])):
        joins = together & (directions[level] == 0) & (ranges[level] * directions[slope] > 0)
        handed = ranges[level] * joins
        ranges[slope] += handed
        ranges[level] -= handed
    return ranges


def _runs(kinds: Indices, owners: Indices) -> tuple[Indices, Indices]:
    """Return the start and the length of each run of one kind inside one unit."""
    changes = (kinds[1:] != kinds[:-1]) | (owners[1:] != owners[:-1])
    edges = np.flatnonzero(np.concatenate([[True], changes, [True]]))
    return edges[:-1], edges[1:] - edges[:-1]
