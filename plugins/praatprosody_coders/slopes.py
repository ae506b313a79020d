"""The code of Kocharov and Menshikova, "Language-Dependent Melody Embeddings", 2.1 and 2.2."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase
from typing import ClassVar

import numpy as np

from praatprosody import (
    TIME_STEP,
    Coding,
    Floats,
    PitchTrack,
    ProsodyError,
    Speaker,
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
    pause_option,
    silence_option,
    symbols_of,
    units_of,
)
from praatprosody_coders.audible import audible
from praatprosody_coders.frames import Frames, Indices

LARGEST = 26
LETTERS = f"{ascii_uppercase[::-1]}={ascii_lowercase}"
SIZES = {letter: place - LARGEST for place, letter in enumerate(LETTERS)}


@dataclass(frozen=True)
class Slopes:
    """Rises (a-z), falls (A-Z) and levels (=) by their size in semitones: 2, 0, -3 is b=C."""

    name: ClassVar[str] = "slopes"
    label: ClassVar[str] = "dbD = up 4, up 2, down 4 st"
    uses_speaker: ClassVar[bool] = False
    movements: ClassVar[bool] = True
    letters: ClassVar[bool] = True
    companion: ClassVar[str] = "scales"

    frame: float = option(0.05, "length of a frame in seconds", least=0.01, most=1)
    level: float = option(0.6, "a frame that moves fewer semitones than this is level", least=0)
    glides: bool = option(True, "count slow, steady movement, and the gentle ends of a slope")
    # Every spec that release 0.1.0 saved has a number here, and so keeps that release's slopes.
    shortest: int | None = option(
        None, "if given, slopes of fewer frames are dropped; the paper has 2", least=1
    )
    merge: bool = option(False, "join like slopes when the one between them is left out")
    pause: float | None = pause_option()
    silence: float = silence_option()

    def code(self, track: PitchTrack, speaker: Speaker, tier: Tier | None = None) -> Coding:
        contour = cleaned(track, self)
        frames = Frames.of(units_of(contour, self), round(self.frame / TIME_STEP))
        if not len(frames.units):
            return Coding(())
        pitch = semitones(contour.f0)
        if self.shortest is None:
            runs = frames.runs(pitch[frames.last] - pitch[frames.first], self.level, self.glides)
            slopes = audible(runs, pitch, track.intensity, frames.steps, merge=self.merge)
        else:
            runs = frames.runs(frames.ranges(pitch), self.level, self.glides)
            slopes = runs.long_enough(self.shortest, merge=self.merge)
        sizes = np.minimum(np.abs(slopes.sizes) + 0.5 + TIE, LARGEST).astype(np.intp)
        letters = [LETTERS[place] for place in (sizes * slopes.directions + LARGEST).tolist()]
        values = [{"range": size} for size in slopes.sizes.tolist()]
        tokens = self._tokens(letters, slopes.frames)
        return coding_of(track, symbols_of(track, slopes.first, slopes.last, tokens, values), self)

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


@dataclass(frozen=True)
class TimedSlopes(Slopes):
    """Slopes with their length in frames: b2 =1 C5."""

    name: ClassVar[str] = "slopes-timed"
    label: ClassVar[str] = "with their lengths"
    letters: ClassVar[bool] = False
    companion: ClassVar[str] = ""

    def _tokens(self, letters: list[str], counts: Indices) -> list[str]:
        return [f"{letter}{count}" for letter, count in zip(letters, counts.tolist(), strict=True)]


def _size(token: str) -> int:
    if token[:1] not in SIZES or not (token[1:] or "1").isdecimal():
        raise ProsodyError(f'"{token}" is not a slope. Use a-z to rise, A-Z to fall, = for level.')
    return SIZES[token[0]]
