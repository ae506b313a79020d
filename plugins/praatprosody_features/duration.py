"""The pause and duration features of Rosenberg, Cooper, Levitan and Hirschberg (2012)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from praatprosody import Floats, PitchTrack, Recording, Speaker, Word


@dataclass(frozen=True)
class DurationFeatures:
    """The length of the word and of the silence on each side (Rosenberg et al. 2012)."""

    name: ClassVar[str] = "duration"
    representative: ClassVar[tuple[str, ...]] = ("duration_word",)
    uses_speaker: ClassVar[bool] = False

    def measure(
        self, recording: Recording, track: PitchTrack, speaker: Speaker, words: Sequence[Word]
    ) -> dict[str, Floats]:
        starts, ends = word_edges(words)
        pauses = np.maximum(np.r_[starts, recording.end] - np.r_[recording.start, ends], 0)
        return {
            "duration_word": ends - starts,
            "duration_pause_before": pauses[:-1],
            "duration_pause_after": pauses[1:],
        }


def word_edges(words: Sequence[Word]) -> tuple[Floats, Floats]:
    starts, ends = np.array([word[:2] for word in words], dtype=np.float64).reshape(-1, 2).T
    return starts, ends
