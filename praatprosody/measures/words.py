"""The plain measurements in `words.csv`. None is normalised: that would hide effects of focus."""

from collections.abc import Sequence

import numpy as np

from praatprosody.corpus.analysis import Voice
from praatprosody.speech.tiers import Word, edges_of, seconds_covered
from praatprosody.speech.units import TIME_STEP, Floats


def measure_words(voice: Voice, words: Sequence[Word]) -> dict[str, Floats]:
    spans, f0 = voice.spans(words), voice.track.f0
    starts, ends = edges_of(voice.spoken(words))
    gaps = np.maximum(starts[1:] - ends[:-1], 0)
    others = [word for other in voice.analysis.voices if other is not voice for word in other.words]
    lowest, highest = spans.min(f0), spans.max(f0)
    # Praat's "Get mean" averages energy by default, not decibels.
    energy = spans.mean(10 ** (voice.intensity.astype(np.float64) / 10))
    return {
        "duration": (ends - starts).round(6),
        # Silence at a file's edge was cut by somebody, so it is not a pause of the speaker's.
        "pause_before": np.concatenate([[np.nan], gaps])[: len(words)].round(6),
        "pause_after": np.concatenate([gaps, [np.nan]])[: len(words)].round(6),
        "f0_min": lowest.round(2),
        "f0_mean": spans.mean(f0).round(2),
        "f0_max": highest.round(2),
        "f0_max_time": voice.track.start + spans.argmax(f0) * TIME_STEP,
        "f0_range": (12 * np.log2(highest / lowest)).round(2),
        "intensity_mean": (10 * np.log10(energy)).round(2),
        "intensity_max": spans.max(voice.intensity).round(2),
        "voiced_share": spans.mean(voice.track.voiced.astype(np.float64)).round(3),
        "overlap": seconds_covered(words, others).round(6),
    }
