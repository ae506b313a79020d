"""Carriers: real phrases that lend their words, voicing and loudness to a simulated tune."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from praatprosody_features.steps import Indices

from praatprosody import Floats, semitones, smooth
from training.speech import Flags, Sentence

PAUSE = 15  # frames; one this long is taken to end a phrase
MELODY = 0.04  # seconds; what a smoothing this wide removes is microprosody or a tracker's error
VOWEL_EDGE = 0.65  # of a peak of loudness


class Vowel(NamedTuple):
    """The frames of a peak of loudness. The greater its `weight`, the likelier it is stressed."""

    start: int
    end: int
    weight: float


class Carrier(NamedTuple):
    """The speech between two pauses. `words` and `syllables` have a row of edges for each.

    `contours` has four rows: the melody and the fine detail of F0 in semitones (the second is NaN
    where unvoiced), and the two loudnesses. `leanings` are the words' logits of taking an accent.
    """

    contours: Floats
    words: Indices
    syllables: Indices
    vowels: list[list[Vowel]]
    leanings: list[float]


def carriers_of(sentence: Sentence, guesses: Floats) -> Iterator[Carrier]:
    """Cut a sentence at its pauses. `guesses` are the teacher's logits for its words."""
    f0, whole, upper = sentence.contours
    voiced = f0 > 0
    pitch = np.nan_to_num(semitones(f0))
    melody = smooth(pitch * whole * voiced, MELODY) / (smooth(whole * voiced, MELODY) + 1e-12)
    melody = np.interp(np.arange(len(f0)), np.flatnonzero(voiced), melody[voiced])
    whole, upper = (each / np.quantile(each[voiced], 0.8) for each in (whole, upper))
    contours = np.array([melody, np.where(voiced, pitch - melody, np.nan), whole, upper])
    sonority = smooth((whole + upper) * np.where(voiced, 0.5, 0.15), 0.015)

    words, syllables = (
        np.rint(edges).astype(np.intp).clip(0, len(f0))
        for edges in (sentence.words, sentence.syllables)
    )
    breaks = np.flatnonzero(words[1:, 0] - words[:-1, 1] >= PAUSE) + 1
    for chosen in np.split(np.arange(len(words)), breaks):
        start, end = words[chosen[0], 0], words[chosen[-1], 1]
        edges = words[chosen] - start
        vowels = [_vowels(sonority[start:end], voiced[start:end], *word) for word in edges]
        if not any(vowels) or voiced[start:end].mean() < 0.3 or np.diff(edges).min() < 1:
            continue
        leanings = _leanings(edges, guesses[chosen])
        leanings += 4 * sentence.emphasised[chosen] + 2 * sentence.contrasted[chosen]
        leanings -= 1.0 * sentence.short[chosen]
        inside = (syllables.mean(axis=1) >= start) & (syllables.mean(axis=1) < end)
        yield Carrier(
            contours[:, start:end], edges, syllables[inside] - start, vowels, leanings.tolist()
        )


def _leanings(words: Indices, guesses: Floats) -> Floats:
    """Long words take accents, and so do words that seem to have had one."""
    length = np.log(np.diff(words)[:, 0] / 27)
    length[-1] -= 0.3
    return np.asarray(1.6 * np.minimum(length, 0.6) + 0.4 * guesses.clip(-5, 4))


def _vowels(sonority: Floats, voiced: Flags, start: int, end: int) -> list[Vowel]:
    level = np.concatenate([[0], sonority[start:end], [0]])
    peaks = np.flatnonzero((level[1:-1] > level[:-2]) & (level[1:-1] >= level[2:])) + 1
    vowels = []
    for peak in peaks[voiced[start + peaks - 1]]:
        first = last = peak
        while VOWEL_EDGE * level[peak] < level[first - 1] <= level[first]:
            first -= 1
        while VOWEL_EDGE * level[peak] < level[last + 1] <= level[last]:
            last += 1
        if last - first >= 3 and level[peak] > 0.15:
            weight = float(level[peak] ** 3 * min(last - first, 15) ** 1.5)
            vowels.append(Vowel(int(start + first - 1), int(start + last), weight))
    return vowels
