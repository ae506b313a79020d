"""The few measures of the default model. None depends on the speaker's other recordings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from praatprosody import Floats, PitchTrack, Recording, Spans, Speaker, Word, loudness, smooth
from praatprosody_features.duration import word_edges
from praatprosody_features.movement import Movement, pitch_movement
from praatprosody_features.neighbours import Neighbours, links_after

TYPICAL_DURATION = 0.25  # seconds
FINAL_LENGTHENING = 0.1  # the share of a word's length that a following pause explains
TYPICAL_MOVEMENT = 1.5  # semitones
SMALL_MOVEMENT = 3.0  # semitones; above this, ratios matter rather than differences
NUCLEUS, FOOT = 0.04, 0.2  # seconds; the scales between which a peak of loudness stands out


@dataclass(frozen=True)
class AccentFeatures:
    """A few cues to pitch accent that carry over between languages; the default model's set."""

    name: ClassVar[str] = "accent"
    uses_speaker: ClassVar[bool] = False

    def measure(
        self, recording: Recording, track: PitchTrack, speaker: Speaker, words: Sequence[Word]
    ) -> dict[str, Floats]:
        spans = Spans.of(words, recording.start, recording.frame_count)
        starts, ends = word_edges(words)
        durations = np.maximum(ends - starts, 0.01)
        links = links_after(starts, ends)
        around = Neighbours.of(links)
        later = around.later

        whole, upper = loudness(recording)
        peaks, usual = _peaks(whole, spans, durations, around)
        upper_peaks, upper_usual = _peaks(upper, spans, durations, around)
        loud = np.zeros_like(whole)
        loud[spans.frames] = whole[spans.frames] / usual[spans.owners]
        movement = pitch_movement(track, loud, spans, links, around)
        spill = np.log1p(movement.rise) * links
        length = np.log(durations) - FINAL_LENGTHENING * (1 - links)
        size = np.log1p((movement.rise + movement.fall) / SMALL_MOVEMENT)
        typical_size = np.log1p(TYPICAL_MOVEMENT / SMALL_MOVEMENT)
        lead = later.greatest_lead(peaks) / usual + later.greatest_lead(upper_peaks) / upper_usual
        return {
            "accent_duration": around.excess(length, typical=np.log(TYPICAL_DURATION), trust=5),
            "accent_movement": around.excess(size, typical=typical_size, trust=1),
            "accent_height": _height(movement, later),
            "accent_higher_later": np.arcsinh(later.greatest_lead(movement.peak) / 3),
            "accent_rise_before": np.append(0, spill)[:-1],
            "accent_loudness": spans.max(smooth(loud, NUCLEUS) - smooth(loud, FOOT)),
            "accent_louder_later": lead / 2,
        }


def _peaks(
    contour: Floats, words: Spans, durations: Floats, around: Neighbours
) -> tuple[Floats, Floats]:
    """Return each word's peak of loudness, and the usual peak of the words around it."""
    peaks = np.fmax(words.max(smooth(contour, 0.02)), 0)
    return peaks, np.maximum(around.mean(peaks, durations), 1e-9)


def _height(movement: Movement, later: Neighbours) -> Floats:
    """Return how far a word's pitch lies above what follows. Below is no evidence: L* is low."""
    following = later.total(movement.heard)
    drop = movement.level * following - later.total(movement.level * movement.heard)
    # Where next to nothing follows, there is next to nothing to compare with.
    height = np.maximum(drop, 0) / (following + 0.015) * (movement.heard > 0)
    return np.asarray(np.arcsinh(height / 3))
