"""The measures in `words.csv`: those of any interval, and those that take the other words."""

from collections.abc import Sequence

import numpy as np

from praatprosody.corpus.voice import Voice
from praatprosody.measures.intervals import measure_intervals
from praatprosody.speech.tiers import Word, edges_of, seconds_covered
from praatprosody.speech.units import Floats


def measure_words(voice: Voice, words: Sequence[Word]) -> dict[str, Floats]:
    measures = measure_intervals(voice, words)
    starts, ends = edges_of(voice.spoken(words))
    gaps = np.maximum(starts[1:] - ends[:-1], 0)
    others = [word for other in voice.analysis.voices if other is not voice for word in other.words]
    return {
        "duration": measures["duration"],
        # Silence at a file's edge was cut by somebody, so it is not a pause of the speaker's.
        "pause_before": np.concatenate([[np.nan], gaps])[: len(words)].round(6),
        "pause_after": np.concatenate([gaps, [np.nan]])[: len(words)].round(6),
        **measures,
        "overlap": seconds_covered(words, others).round(6),
    }
