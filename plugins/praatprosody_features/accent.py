"""The few measures of the default model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from praatprosody import (
    Floats,
    PitchTrack,
    Recording,
    Spans,
    Speaker,
    Word,
    loudness,
    semitones,
    smooth,
)
from praatprosody_features.duration import word_edges


@dataclass(frozen=True)
class AccentFeatures:
    """A few cues to pitch accent that carry over between languages; the default model's set."""

    name: ClassVar[str] = "accent"

    def measure(
        self, recording: Recording, track: PitchTrack, speaker: Speaker, words: Sequence[Word]
    ) -> dict[str, Floats]:
        spans = Spans.of(words, recording.start, recording.frame_count)
        starts, ends = word_edges(words)
        loud, voiced = loudness(recording).astype(np.float64), track.voiced
        pitch = np.zeros(len(loud))
        if voiced.any():
            loud /= loud[voiced].mean() + 1e-12
            frames = np.arange(len(loud))
            pitch = np.interp(
                frames, frames[voiced], semitones(track.f0[voiced], speaker.f0_median)
            )
        step = np.diff(smooth(pitch, 0.02), prepend=0) * loud * voiced
        return {
            "accent_duration": np.log(ends - starts + 0.02),
            "accent_loudness_sum": np.log(spans.sum(loud) + 1),
            "accent_loudness_peak": spans.max(loud),
            "accent_loudness_bump": spans.max(smooth(loud, 0.04) - smooth(loud, 0.3)),
            "accent_pitch_bump": spans.max((smooth(pitch, 0.04) - smooth(pitch, 0.3)) * loud),
            "accent_pitch_movement": np.log1p(spans.sum(np.abs(step))),
            "accent_pitch_rise": np.log1p(spans.sum(np.maximum(step, 0))),
            "accent_pause": (np.r_[starts, np.inf][1:] - ends > 0.1).astype(np.float64),
        }
