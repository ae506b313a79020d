"""Fresh examples for each step of training, heard by the code that hears users' speech."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from praatprosody_features.steps import LONG_PAUSE, Contours, Steps, hear

from praatprosody import Floats, hertz, semitones
from praatprosody.labelling.model import probability
from training import mishaps
from training.carriers import Carrier, carriers_of
from training.simulator import simulate
from training.speech import Sentence
from training.teacher import corrected_guesses, fit_teacher
from training.utterance import ACCENT, EMPHASIS, STRENGTH, Utterance

REAL = 0.32  # the share of utterances that keep their own pitch
SYLLABIC = 0.3  # the share of simulated ones that are heard by syllables
SCRIPTED = 0.7  # the share of simulated ones on SP2, whose words are real

_SILENCE = 20  # frames that are kept after an utterance, where a word may overhang


class Example(NamedTuple):
    utterance: Utterance
    units: Floats
    labels: Floats
    syllabic: bool


class Examples:
    """An endless, seeded supply."""

    def __init__(self, sentences: Sequence[Sentence], seed: int) -> None:
        self.random, self.noise = Random(seed), np.random.default_rng(seed)
        teacher = fit_teacher(sentences)
        guessed = [(s, corrected_guesses(s, teacher(s))) for s in sentences]
        self.real = guessed + [each for each in guessed if each[0].scripted] * 2
        by_speaker: dict[str, list[Carrier]] = defaultdict(list)
        for sentence in sentences:
            by_speaker[sentence.speaker] += carriers_of(sentence, teacher(sentence))
        # A speaker stands once for each sentence, and so is drawn by how much they said.
        self.scripted, self.unscripted = (
            [
                by_speaker[s.speaker]
                for s in sentences
                if s.scripted == own and by_speaker[s.speaker]
            ]
            for own in (True, False)
        )

    def batch(self, size: int) -> tuple[Steps, Floats]:
        """Return the steps of `size` utterances, one after another, and their units' labels."""
        examples = [
            self.recorded() if self.random.random() < REAL else self.simulated()
            for _ in range(size)
        ]
        lengths = [len(each.utterance.pitch) + 2 * LONG_PAUSE for each in examples]
        offsets = np.cumsum([0, *lengths])
        contours = np.zeros((3, offsets[-1]))
        contours[0] = np.nan
        for (utterance, *_), first in zip(examples, offsets, strict=False):
            stop = first + len(utterance.pitch)
            contours[0, first:stop], contours[1:, first:stop] = utterance.pitch, utterance.loudness
            contours[1:, stop : stop + _SILENCE] = utterance.loudness.min(axis=1, keepdims=True)
        counts = [len(each.units) for each in examples]
        units = (
            np.concatenate([each.units for each in examples]) + offsets[:-1].repeat(counts)[:, None]
        )
        syllabic = np.repeat([float(each.syllabic) for each in examples], counts)
        steps = hear(
            Contours(hertz(contours[0]), *contours[1:]), units[:, 0], units[:, 1], syllabic
        )
        return steps, np.concatenate([each.labels for each in examples])

    def simulated(self) -> Example:
        random, noise = self.random, self.noise
        scripted = random.random() < SCRIPTED or not self.unscripted
        speaker = random.choice(self.scripted if scripted else self.unscripted)
        utterance = simulate(speaker, random, noise)
        if random.random() < 0.15:
            mishaps.hesitate(utterance, random)
        mishaps.record(utterance, random, noise)
        syllabic = random.random() < SYLLABIC
        units = (
            mishaps.found_syllables(utterance, noise)
            if syllabic
            else mishaps.aligned_words(utterance, random, noise)
        )
        if not len(units):
            return self.simulated()
        return Example(utterance, units, utterance.labels(units), syllabic)

    def recorded(self) -> Example:
        """Return a sentence with its own melody, at another tempo and range."""
        random = self.random
        sentence, logits = random.choice(self.real)
        f0, *loudness = sentence.contours
        tempo = random.uniform(0.75, 1.15)
        frames = (np.arange(int(len(f0) * tempo)) / tempo).astype(np.intp)
        level = np.array(loudness, np.float64)[:, frames]
        utterance = Utterance(
            semitones(f0[frames]) * random.uniform(0.6, 1.4),
            level / np.quantile(level, 0.9, axis=1, keepdims=True),
            sentence.words * tempo,
            sentence.syllables * tempo,
        )
        mishaps.record(utterance, random, self.noise)
        labels = np.full((len(logits), 5), np.nan)
        labels[:, ACCENT] = probability(logits)
        labels[:, STRENGTH] = logits + EMPHASIS * sentence.emphasised
        return Example(
            utterance, mishaps.aligned_words(utterance, random, self.noise), labels, False
        )
