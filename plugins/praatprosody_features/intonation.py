"""The feature set of the default models: what a small network hears in each word."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from praatprosody import TIME_STEP, Floats, PitchTrack, Recording, Speaker, Word, loudness
from praatprosody_features import network
from praatprosody_features.duration import word_edges
from praatprosody_features.steps import NEARBY, Contours, hear

ACCENT_TYPES = ("H*", "H*+L", "L+H*", "L*+H", "L*", "H+L*")
BOUNDARY_TONES = ("L%", "H%", "%")
EMBEDDING = 16
OUTPUTS = (
    "accent",
    "strength",
    "boundary",
    *(f"type_{name}" for name in ACCENT_TYPES),
    *(f"tone_{name}" for name in BOUNDARY_TONES),
)
COLUMNS = tuple(f"intonation_{name}" for name in (*OUTPUTS, *range(1, EMBEDDING + 1)))

_AT_ONCE = 400  # words
# No word further off than this can matter, even if each has only one step.
_REACH = sum(network.WORD_DISTANCES) + sum(network.STEP_DISTANCES) + NEARBY + 1


@dataclass(frozen=True)
class IntonationFeatures:
    """Accents, phrase ends and their tones, as a small network hears them; the default set."""

    name: ClassVar[str] = "intonation"
    representative: ClassVar[tuple[str, ...]] = COLUMNS[:3]
    uses_speaker: ClassVar[bool] = False
    version: ClassVar[int] = 1  # new weights need a new version, since users' models rest on them

    def measure(
        self, recording: Recording, track: PitchTrack, speaker: Speaker, words: Sequence[Word]
    ) -> dict[str, Floats]:
        starts, ends = ((edges - recording.start) / TIME_STEP for edges in word_edges(words))
        # The syllables that are found in a sound have no text.
        syllabic = not any(word.text for word in words)
        contours = Contours(track.f0, *loudness(recording))
        table = listen(network.shipped_weights(), contours, starts, ends, syllabic)
        return dict(zip(COLUMNS, table, strict=True))


def listen(
    weights: network.Weights, contours: Contours, starts: Floats, ends: Floats, syllabic: bool
) -> Floats:
    """Return a row for each of `COLUMNS`, for words whose edges are given in frames."""
    table = np.empty((len(COLUMNS), len(starts)))
    for first in range(0, len(starts), _AT_ONCE):
        part = slice(max(first - _REACH, 0), first + _AT_ONCE + _REACH)
        outputs = network.apply(weights, hear(contours, starts[part], ends[part], syllabic))
        table[:, first : first + _AT_ONCE] = outputs[first - part.start :][:_AT_ONCE].T
    return table
