"""The intensity features of Rosenberg, Cooper, Levitan and Hirschberg (2012, section 3)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from praatprosody import Floats, PitchTrack, Recording, Spans, Speaker, Word, intensity
from praatprosody_features.contour import ContourFeatures, describe


@dataclass(frozen=True)
class IntensityFeatures(ContourFeatures):
    """Intensity and its slope, in the word and against its neighbours (Rosenberg et al. 2012)."""

    name: ClassVar[str] = "intensity"

    def measure(
        self, recording: Recording, track: PitchTrack, speaker: Speaker, words: Sequence[Word]
    ) -> dict[str, Floats]:
        spans = Spans.of(words, recording.start, recording.frame_count)
        mean, sd = speaker.intensity_mean, speaker.intensity_sd
        return describe(self.name, intensity(recording), spans, mean, sd)
