"""An utterance with known labels, and the labels that its words or syllables get."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from praatprosody_features.intonation import ACCENT_TYPES, BOUNDARY_TONES

from praatprosody import Floats
from training.speech import owners_of

ACCENT, STRENGTH, BOUNDARY, TYPE, TONE = range(5)
EMPHASIS = 6.0  # what it adds to strength, which is on the scale of the teacher's logits


class Mark(NamedTuple):
    """An accent in the middle of its vowel, or a boundary tone at the end of its phrase."""

    time: float
    label: str
    strength: float = 0.0


@dataclass
class Utterance:
    """`pitch` is in semitones, NaN where unvoiced. `loudness` has a row for each of the two.

    `words` and `syllables` have a row of start and end, in frames, for each.
    """

    pitch: Floats
    loudness: Floats
    words: Floats
    syllables: Floats
    accents: list[Mark] = field(default_factory=list)
    ends: list[Mark] = field(default_factory=list)

    def labels(self, units: Floats) -> Floats:
        """Return a row for each unit, with columns `ACCENT` to `TONE`; NaN where none applies."""
        labels = np.zeros((len(units), 5))
        labels[:, TYPE:] = np.nan
        length = np.log(np.maximum(np.diff(units)[:, 0], 1) / 27)
        labels[:, STRENGTH] = 2 * length - 2.5
        owners = owners_of(np.array([mark.time for mark in self.accents]), units)
        for mark, owner in zip(self.accents, owners, strict=True):
            if owner >= 0:
                labels[owner, [ACCENT, TYPE]] = 1, ACCENT_TYPES.index(mark.label)
                labels[owner, STRENGTH] = 2 + length[owner] + mark.strength
        lasts = (units[:, 0] + 3).searchsorted([mark.time - 2 for mark in self.ends]) - 1
        for mark, last in zip(self.ends, lasts, strict=True):
            if last >= 0:
                labels[last, [BOUNDARY, TONE]] = 1, BOUNDARY_TONES.index(mark.label)
        return labels
