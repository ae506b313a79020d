"""Give real phrases the pitch of random tunes, and the length and loudness that go with it."""

from collections.abc import Sequence
from itertools import pairwise
from math import exp, log
from random import Random
from typing import NamedTuple

import numpy as np
from praatprosody_features.steps import Indices

from praatprosody import Floats, smooth
from training.carriers import Carrier, Vowel
from training.tunes import EARLY_ACCENTS, NUCLEAR_TUNES, Accent, Tune
from training.utterance import EMPHASIS, Mark, Utterance

DECIBEL = log(10) / 30  # as a change in the log of loudness


class Style(NamedTuple):
    """What holds for a whole utterance.

    `span` is the pitch range in semitones, and `tempo` a factor on durations. `density` is added to
    each word's logit of an accent. `chopping` is the chance of a phrase end after a likely word.
    """

    span: float
    tempo: float
    density: float
    chopping: float


class Stress(NamedTuple):
    vowel: Vowel
    word: int
    kind: str
    height: float
    emphatic: bool


class Phrase(NamedTuple):
    """`contours` is as in a carrier, with the tune as a fifth row."""

    contours: Floats
    words: Floats
    syllables: Floats
    accents: list[Mark]
    tone: str


def simulate(carriers: Sequence[Carrier], random: Random, noise: np.random.Generator) -> Utterance:
    """Make an utterance of one phrase or more, on carriers that one speaker said."""
    style = Style(
        span=exp(random.uniform(log(4), log(16))),
        tempo=exp(random.gauss(-0.08, 0.15)),
        density=random.gauss(0.3, 0.9),
        chopping=random.choice([0, 0.2, 0.35, 0.6, 0.9]),
    )
    phrases, pauses = [], []
    for carrier in random.choices(carriers, k=random.choice([1, 1, 1, 2, 2, 3])):
        cuts = _cuts(carrier, style, random)
        for first, stop in pairwise(cuts):
            if any(carrier.vowels[first:stop]):
                phrases.append(_phrase(carrier, first, stop, style, random))
                pauses.append(0 if random.random() < 0.72 else random.randrange(3, 50))
    if not phrases:
        return simulate(carriers, random, noise)
    return _joined(phrases, pauses, random, noise)


def _cuts(carrier: Carrier, style: Style, random: Random) -> list[int]:
    """Choose some of a carrier's words, and where phrases end among them."""
    count = len(carrier.words)
    first = random.randrange(count) if random.random() < 0.35 else 0
    cuts = [first]
    for word in range(first, count - 1):
        start, end = carrier.words[word]
        if (
            carrier.leanings[word] > -1
            and random.random() < style.chopping * ((end - start) / 42) ** 2
        ):
            cuts.append(word + 1)
    return cuts if len(cuts) > 1 and random.random() < 0.3 else [*cuts, count]


def _stresses(
    carrier: Carrier, first: int, stop: int, style: Style, random: Random
) -> tuple[list[Stress], str]:
    """Choose a phrase's accents and its boundary tone."""
    able = [word for word in range(first, stop) if carrier.vowels[word]]
    odds = {word: exp(1.5 * carrier.leanings[word] + style.density) for word in able}
    words = [word for word in able if random.random() * (1 + odds[word]) < odds[word]]
    narrow = random.random() < 0.48
    if narrow or not words:
        # Nothing after a narrow focus has an accent, and often nothing before it.
        weights = [min(odds[word], 3) * (0.5 if word == able[-1] else 1) for word in able]
        focus = random.choices(able, weights)[0]
        kept = random.choice([0, 0.5, 1])
        words = [word for word in words if word < focus and random.random() < kept] + [focus]
    emphatic = narrow and random.random() < 0.5

    last, tone = random.choices(list(NUCLEAR_TUNES), list(NUCLEAR_TUNES.values()))[0]
    kinds = random.choices(list(EARLY_ACCENTS), list(EARLY_ACCENTS.values()), k=len(words))
    if random.random() < 0.4:
        kinds = kinds[:1] * len(words)
    if last.startswith("L*") and random.random() < 0.8:
        # A low nucleus is mostly reached from above, not along the floor.
        kinds = [kind if kind == "L*+H" else "H*" for kind in kinds]
    kinds[-1] = last
    step = random.uniform(0.45, 0.85) if random.random() < 0.55 and not narrow else 1
    stresses = []
    for number, (word, kind) in enumerate(zip(words, kinds, strict=True)):
        height = max(step**number, 0.2) * random.uniform(0.65, 1.1)
        if number and word == words[-1] and step < 1 and tone == "L%":
            height *= random.uniform(0.4, 1)
        strong = emphatic and word == words[-1]
        if emphatic:
            height *= random.uniform(1.1, 1.5) if strong else random.uniform(0.5, 0.9)
        vowels = carrier.vowels[word]
        vowel = random.choices(vowels, [each.weight for each in vowels])[0]
        stresses.append(Stress(vowel, word, kind, height, strong))
    return stresses, tone


def _phrase(carrier: Carrier, first: int, stop: int, style: Style, random: Random) -> Phrase:
    draw = random.uniform
    stresses, tone = _stresses(carrier, first, stop, style, random)
    start, end = carrier.words[first, 0], carrier.words[stop - 1, 1]

    # Accents and phrase ends change the length and the loudness of each frame.
    length, gain = np.zeros((2, carrier.contours.shape[1]))
    for stress in stresses:
        more = 2 if stress.emphatic else 1
        word = slice(*carrier.words[stress.word])
        syllable = slice(max(stress.vowel.start - 5, word.start), stress.vowel.end + 2)
        length[word] += more * draw(-0.03, 0.13)
        length[syllable] += more * draw(0, 0.25)
        gain[syllable] += more * (draw(-2, 2) if "L*" in stress.kind else draw(-0.5, 3))
    tail = carrier.words[stresses[-1].word, 1]
    length[tail:] -= draw(0, 0.15)
    gain[tail:] -= draw(-1, 4)
    rhyme = max(max(carrier.vowels[first:stop])[-1].start, end - 25)
    if stop < len(carrier.words):
        weight = draw(0, 1) ** 1.5  # most phrase ends without a pause are slight
        length[rhyme:] += 0.6 * weight
        gain[rhyme:end] -= np.linspace(0, weight * draw(0, 10), end - rhyme)
    else:
        length[rhyme:] += draw(-0.2, 0.35)
        gain[rhyme:] += draw(-2, 2) if tone == "L%" else draw(0, 5)

    old = np.arange(start, end + 1)
    new = np.append(0, np.exp(length[start:end]).cumsum() * style.tempo * draw(0.92, 1.08))
    frames = np.arange(max(round(new[-1]), 2))
    sources = np.minimum(np.interp(frames + 0.5, new, old).astype(np.intp), end - 1)
    contours = np.empty((5, len(frames)))
    contours[:4] = carrier.contours[:, sources]
    contours[2:4] *= np.exp(DECIBEL * smooth(gain[sources], 0.02))

    def moved(times: Indices | Sequence[Sequence[int]]) -> Floats:
        return np.asarray(np.interp(times, old, new))

    vowels = moved([stress.vowel[:2] for stress in stresses]).tolist()
    accents = [
        Accent(stress.kind, on, off, stress.height)
        for stress, (on, off) in zip(stresses, vowels, strict=True)
    ]
    last_voiced = len(frames) - 1 - int(np.isfinite(contours[1, ::-1]).argmax())
    span = style.span * draw(0.8, 1.2)
    tune = Tune(accents, tone, last_voiced, span, random)
    declination = min(draw(-0.2, 1.6 if len(accents) < 3 else 3) / 100, 6 / len(frames))
    contours[4] = span * np.interp(frames, tune.times, tune.levels)
    contours[4] += declination * frames[::-1] + draw(-1, 1)
    _lose_voicing(contours[1], accents, tone, last_voiced, random)

    middles = carrier.syllables.sum(axis=1) / 2
    return Phrase(
        contours,
        moved(carrier.words[first:stop]),
        moved(carrier.syllables[(middles >= start) & (middles < end)]),
        [
            Mark(
                (accent.start + accent.end) / 2,
                accent.kind,
                _strength(stress, span, stress is stresses[-1]),
            )
            for accent, stress in zip(accents, stresses, strict=True)
        ],
        tune.tone,
    )


def _strength(stress: Stress, span: float, nuclear: bool) -> float:
    """Large movements and emphasis make an accent stand out. An early low one does so least."""
    size = 1.5 * log(stress.height * span / 5)
    return size + EMPHASIS * stress.emphatic - 3 * ("L*" in stress.kind and not nuclear)


def _lose_voicing(
    detail: Floats, accents: Sequence[Accent], tone: str, end: int, random: Random
) -> None:
    """The voice creaks at its floor, where a tracker loses it or halves its F0."""
    last = accents[-1]
    spans: list[tuple[float, float]] = []
    if tone == "L%" and random.random() < 0.4:
        spans.append((max(end - random.uniform(4, 35), last.start + 7), end + 1))
    elif tone == "H%" and last.kind in ("H*+L", "L+H*") and random.random() < 0.25:
        spans.append((max(end - random.uniform(15, 30), last.end), end - random.uniform(5, 10)))
    for accent in accents:
        if "L*" in accent.kind and random.random() < 0.12:
            spans.append((accent.start + random.uniform(0, 5), min(accent.end, end - 6)))
    for first, stop in spans:
        creak = detail[int(first) : max(int(stop), 0)]
        creak -= np.nan if random.random() < 0.8 else random.uniform(4, 12)


def _joined(
    phrases: Sequence[Phrase], pauses: Sequence[int], random: Random, noise: np.random.Generator
) -> Utterance:
    offsets = np.cumsum([0, *(each.contours.shape[1] for each in phrases)]) + np.cumsum(
        [0, *pauses]
    )
    contours = np.zeros((5, offsets[-1]))
    contours[1] = np.nan
    accents: list[Mark] = []
    ends: list[Mark] = []
    for phrase, offset in zip(phrases, offsets, strict=False):
        stop = offset + phrase.contours.shape[1]
        contours[:, offset:stop] = phrase.contours
        if ends and ends[-1].time == offset and random.random() < 0.7:
            # Without a reset, the pitch glides from where the last phrase left it.
            glide = np.exp(-np.arange(stop - offset) / random.uniform(5, 30))
            contours[4, offset:stop] += (contours[4, offset - 1] - contours[4, offset]) * glide
        contours[::4, stop:] = phrase.contours[::4, -1:]
        accents += [mark._replace(time=mark.time + offset) for mark in phrase.accents]
        ends.append(Mark(stop, phrase.tone))
    melody, detail, _, _, tune = contours

    # The smoothing takes what lies beyond the ends as zero, so it is weighted.
    width = random.choice([0.015, 0.02, 0.03, 0.04])
    tune = smooth(tune, width) / smooth(np.ones(len(tune)), width)
    tune += smooth(noise.normal(0, random.uniform(0.5, 2.5), len(tune)), 0.06)
    # Some of the real melody stays, as the small movements that no tone accounts for.
    tune += random.uniform(0, 0.15) * melody
    change = tune - melody
    change = (change - change.mean()).clip(-10, 10)
    return Utterance(
        tune + detail * random.uniform(0.6, 1.3),
        contours[2:4] * np.exp(DECIBEL * random.uniform(0, 0.6) * change),
        np.concatenate([each.words + at for each, at in zip(phrases, offsets, strict=False)]),
        np.concatenate([each.syllables + at for each, at in zip(phrases, offsets, strict=False)]),
        accents,
        ends,
    )
