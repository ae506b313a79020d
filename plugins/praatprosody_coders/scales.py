"""Movement at three time scales at once, after the idea of Šimko, Suni, Hiovain and Vainio (2017).

Differences of Gaussians stand in for their wavelets, so pauses need not be interpolated.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product, repeat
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
    smooth,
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
from praatprosody_coders.frames import frame_starts

SCALES = ("quick movements", "medium movements", "the slow trend")
MOVES = {"F": "steep fall", "f": "level or gentle fall", "r": "gentle rise", "R": "steep rise"}
TOKENS = ["".join(letters) for letters in product(MOVES, repeat=len(SCALES))]

USUAL_RANGE, NARROWEST_RANGE = 8.0, 1.5  # semitones from the 5th percentile to the 95th
# Each scale is four times as long as the one before, and its slopes are about half as steep.
WIDTHS = np.array([1.0, 4.0, 16.0])
STEEPNESS = WIDTHS**-0.5
TYPICAL = {"F": -1.7, "f": -0.45, "r": 0.45, "R": 1.7}  # in multiples of the steep limit


@dataclass(frozen=True)
class Scales:
    """Quick, medium and slow movement every 50 ms, as gentle (f, r) or steep (F, R): Rrf."""

    name: ClassVar[str] = "scales"
    label: ClassVar[str] = "slope of syllable to phrase"

    frame: float = option(0.05, "length of a frame in seconds", least=0.02, most=1)
    finest: float = option(0.02, "smoothing of the quickest scale in seconds", least=0.01, most=1)
    steep: float = option(
        14.0, "semitones a second that are steep at the quickest scale", least=0.1
    )
    normalise: float = option(
        0.5, "how far steepness follows the speaker's range, from 0 to 1", least=0, most=1
    )
    pause: float | None = pause_option()
    silence: float = silence_option()

    def code(self, track: PitchTrack, speaker: Speaker, tier: Tier | None = None) -> Coding:
        contour = cleaned(track, self)
        units, steps = units_of(contour, self), round(self.frame / TIME_STEP)
        if not len(units.first):
            return Coding(())
        counts = np.maximum((units.stop - units.first - 1 + steps // 2) // steps, 1)
        owners, first = frame_starts(units, counts, steps)
        last = np.minimum(first + steps, units.stop[owners] - 1)
        bands = self._bands(contour)
        slopes = (bands[:, last] - bands[:, first]) / ((last - first) * TIME_STEP)
        moves = np.digitize(slopes / self._limits(speaker)[:, None], [-1 + TIE, TIE, 1 + TIE])
        numbers = np.ravel_multi_index(tuple(moves), (len(MOVES),) * len(SCALES))
        tokens = [TOKENS[number] for number in numbers.tolist()]
        symbols = symbols_of(track, first, last, tokens, repeat({}))
        return coding_of(track, symbols, self)

    def decode(self, coding: Coding, speaker: Speaker) -> PitchTrack:
        """Add up a typical slope for each letter. Each unit is centred on the speaker's median."""

        def draw(unit: Unit, times: Floats) -> Floats:
            corners = [*(symbol.start for symbol in unit.symbols), unit.symbols[-1].end]
            pitch = np.interp(times, corners, self._heights(unit.tokens, self._limits(speaker)))
            return hertz(pitch - pitch.mean(), speaker.f0_median)

        return drawn(coding, draw)

    def sketch(self, tokens: Sequence[str]) -> list[tuple[float, float]]:
        return list(enumerate(self._heights(tokens, self.steep * STEEPNESS).tolist()))

    def parts(self, token: str) -> list[str]:
        """Name what each scale does, so that a comparison can count the scales apart."""
        return [
            f"{MOVES[move]} in {scale}" for scale, move in zip(SCALES, _moves(token), strict=True)
        ]

    def describe(self, token: str) -> str:
        return ", ".join(self.parts(token))

    def _bands(self, contour: PitchTrack) -> Floats:
        """Split the smoothed contour, in semitones, into a row for each scale."""
        inside = contour.voiced.astype(np.float64)
        pitch = np.nan_to_num(semitones(contour.f0))
        smoothed = [
            smooth(pitch, width) / np.maximum(smooth(inside, width), 1e-9)
            for width in self.finest * WIDTHS
        ]
        return np.array([*-np.diff(smoothed, axis=0), smoothed[-1]])

    def _limits(self, speaker: Speaker) -> Floats:
        # A range measured on a sentence or two is unreliable, so by default its root is used.
        own = np.fmax(semitones(speaker.f0_high, speaker.f0_low), NARROWEST_RANGE)
        return np.asarray(self.steep * STEEPNESS * (own / USUAL_RANGE) ** self.normalise)

    def _heights(self, tokens: Sequence[str], limits: Floats) -> Floats:
        slopes = np.reshape(
            [TYPICAL[move] for t in tokens for move in _moves(t)], (-1, len(SCALES))
        )
        return np.cumsum([0.0, *(slopes @ limits * self.frame)])


def _moves(token: str) -> str:
    if len(token) != len(SCALES) or not set(token) <= MOVES.keys():
        raise ProsodyError(f'"{token}" is not a symbol of scales. Use three of F, f, r and R.')
    return token
