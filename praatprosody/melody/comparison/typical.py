"""Each group's most typical contours, with examples."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from praatprosody.melody.coded_speech import CodedSpeech
from praatprosody.melody.comparison.features import count_ngrams, ngrams_of
from praatprosody.melody.comparison.speakers import Speakers
from praatprosody.speech.coding import Ngram
from praatprosody.speech.units import Floats, Seconds

SHOWN = 4
LENGTHS = (1, 2, 3)
FEWEST_SPEAKERS, FEWEST_TIMES = 3, 4  # in the group, for anything to be typical of it

_CAUTION = 0.1  # of the variance of a usual contour, added to that of each
_AROUND: Seconds = 1.0
_UNITS_AT_ONCE = 500


class Typical(NamedTuple):
    """Rates are per 1000 symbols. `score` is their difference over a cautious standard error."""

    group: int
    ngram: Ngram
    rate: float
    others: float
    score: float


class Occurrence(NamedTuple):
    """A contour in a recording, and the part of its unit that is worth hearing with it.

    `talk` is a number among the speech's talks.
    """

    talk: int
    start: Seconds
    end: Seconds
    around: tuple[Seconds, Seconds]


def typical_contours(speech: CodedSpeech, speakers: Speakers) -> Iterator[Typical]:
    """Rank what a group has more of than the mean of the other groups, speaker by speaker."""
    found = [count_ngrams(speech, speakers.of_unit, length) for length in LENGTHS]
    ngrams = [ngram for counts in found for ngram in counts.names]
    table = sparse.csr_array(sparse.hstack([counts.table for counts in found]))
    symbols = np.bincount(speakers.of_unit, speech.lengths)
    rates, weights = sparse.diags_array(1000 / symbols) @ table, speakers.weights
    variance = (weights @ rates.power(2) - (weights @ rates) ** 2 / weights.sum()) / len(weights)
    # Of thousands of rare contours some always fall to one group, so they need more to show.
    variance += _CAUTION * (variance @ (weights @ rates)) / max((weights @ rates).sum(), 1e-12)
    sizes = np.array([weights[members].sum() for members in speakers.members])
    means: Floats = (
        np.array([weights[own] @ rates[own] for own in speakers.members]) / sizes[:, None]
    )
    for group, members in enumerate(speakers.members):
        others = np.delete(means, group, axis=0).mean(axis=0)
        noise = 1 / sizes[group] + np.delete(1 / sizes, group).sum() / (len(sizes) - 1) ** 2
        scores = (means[group] - others) / np.sqrt(np.maximum(variance * noise, 1e-12))
        widespread = (table[members] > 0).sum(axis=0) >= min(FEWEST_SPEAKERS, len(members))
        scores *= widespread & (table[members].sum(axis=0) >= FEWEST_TIMES)
        for best in np.argsort(-scores.round(9), kind="stable")[:SHOWN]:
            if scores[best] > 1e-6:
                yield Typical(group, ngrams[best], means[group, best], others[best], scores[best])


def find_examples(
    speech: CodedSpeech, speakers: Speakers, group: int, ngram: Ngram, count: int, seed: int
) -> list[Occurrence]:
    """Draw examples at random, from as many speakers as possible."""
    units = np.random.default_rng(seed).permutation(speakers.units(speakers.members[group]))
    wanted = np.array([speech.tokens.index(token) for token in ngram])[:, None]
    by_speaker: dict[int, list[tuple[int, int]]] = {}
    for first in range(0, len(units), _UNITS_AT_ONCE):
        owners, starts, tokens = ngrams_of(
            speech, units[first : first + _UNITS_AT_ONCE], len(ngram)
        )
        hits = (tokens == wanted).all(axis=0)
        for unit, start in dict(
            zip(owners[hits].tolist(), starts[hits].tolist(), strict=True)
        ).items():
            by_speaker.setdefault(int(speakers.of_unit[unit]), []).append((unit, start))
        if len(by_speaker) >= count:
            break
    turns = [own[turn] for turn in range(count) for own in by_speaker.values() if turn < len(own)]
    examples = []
    for unit, symbol in turns[:count]:
        start, end = speech.times[symbol, 0] / 1000, speech.times[symbol + len(ngram) - 1, 1] / 1000
        earliest, latest = speech.unit_times[unit] / 1000
        around = max(earliest, start - _AROUND), min(latest, end + _AROUND)
        examples.append(Occurrence(int(speech.unit_talks[unit]), start, end, around))
    return examples
