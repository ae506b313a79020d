"""The pitch features of Rosenberg, Cooper, Levitan and Hirschberg (2012, section 3)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from praatprosody import Floats, PitchTrack, Recording, Spans, Speaker, Word
from praatprosody_features.contour import ContourFeatures, describe

_LOG_SEMITONE = np.log(2) / 12


@dataclass(frozen=True)
class PitchFeatures(ContourFeatures):
    """Log F0 and its slope, in the word and against its neighbours (Rosenberg et al. 2012)."""

    name: ClassVar[str] = "pitch"

    def measure(
        self, recording: Recording, track: PitchTrack, speaker: Speaker, words: Sequence[Word]
    ) -> dict[str, Floats]:
        spans = Spans.of(words, track.start, len(track.f0))
        mean, sd = np.log(speaker.f0_mean), speaker.f0_sd * _LOG_SEMITONE
        return describe(self.name, np.log(track.f0, dtype=np.float64), spans, mean, sd)
