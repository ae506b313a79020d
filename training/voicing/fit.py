"""Fit the network with which the `fast` tracker decides on voicing and creak.

Usage: python -m training.voicing.fit DATA

DATA has the SP2 corpus as prominence/sp2-*/SPEAKER/*.flac, and Common Voice clips as
melody/LANGUAGE/SPEAKER/*.mp3. No recording with a laryngograph is used.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator
from praatprosody_trackers.band import HOP
from praatprosody_trackers.fast import Fast
from praatprosody_trackers.signs import listen
from praatprosody_trackers.voicing import WEIGHTS, in_context
from sklearn.neural_network import MLPClassifier

from praatprosody import Floats
from training.voicing.conditions import record, rumble
from training.voicing.sentences import TICK, Sentence, analyse
from training.voicing.voices import Speech, between, notes, respeak, unvoiced, whisper

SOURCES = "prominence/sp2-*/*/*.flac", "melody/*/*/*.mp3"
FILES = 300  # from each source
VOICES = 2  # for each sentence
HIDDEN, EPOCHS, LEARNING_RATE = (32, 16), 10, 0.004
TOLERANCE = 0.12  # of an F0 that counts as right
BLUR = 0.12  # of the signs, so that nothing rests on details in which simulated speech differs


def fit_voicing(data: Path, out: Path = WEIGHTS, *, files: int = FILES, seed: int = 0) -> None:
    random = np.random.default_rng(seed)
    found = [sorted(data.glob(pattern)) for pattern in SOURCES]
    if min(map(len, found)) < files:
        raise SystemExit(f"{data} needs {files} recordings as each of {' and '.join(SOURCES)}.")
    paths = [each[i] for each in found for i in random.choice(len(each), files, replace=False)]
    sentences = list(filter(None, map(analyse, paths)))
    save(fit_network(*make_examples(sentences, seed), seed), out)


def make_examples(sentences: Sequence[Sentence], seed: int) -> tuple[Floats, Floats]:
    random = np.random.default_rng(seed)
    parts = [examples(list(simulate(sentence, random))) for sentence in sentences]
    signs, answers = map(np.concatenate, zip(*parts, strict=True))
    return signs + BLUR * random.standard_normal(signs.shape, np.float32), answers


def simulate(sentence: Sentence, random: Generator) -> Iterator[Speech]:
    """Yield new recordings of the sentence, other sounds, and clips cut from anywhere in them."""
    sounds = [respeak(sentence, random) for _ in range(VOICES)]
    kind = random.random()
    if kind < 0.5:
        sounds.append(notes(random))
    else:
        sounds.append(whisper(sentence, random) if kind < 0.7 else unvoiced(rumble(random)))
    for sound in sounds:
        yield sound._replace(samples=record(sound.samples, random, hum=0.12))
        frames = len(sound.samples) // HOP
        shortest, longest = (60, 100) if kind < 0.7 else (3, 60)
        length = min(round(between(random, shortest, longest)), frames)
        start = random.integers(frames - length + 1)
        # Hum cannot be found and subtracted in so short a clip, so the network must know it.
        samples = record(sound.samples, random, hum=0.5 * (length > 50))
        whole = sound._replace(samples=samples)
        clip = Speech._make(each.reshape(frames, -1)[start:][:length].ravel() for each in whole)
        if clip.samples.std() > samples.std() / 2:
            yield clip


def examples(sounds: Sequence[Speech]) -> tuple[Floats, Floats]:
    """Return what the network sees of each frame that may be voiced, and the two right answers."""
    bands = [sound.samples / abs(sound.samples).max() for sound in sounds]
    heard = listen(bands, floor=Fast.floor, ceiling=Fast.ceiling)
    truth = np.zeros((3, len(heard.signs)))
    for place, sound in zip(heard.bands.frames, sounds, strict=True):
        truth[:, place] = np.stack([sound.f0, sound.creaky, sound.doubled])[:, :: HOP // TICK]
    f0, creaky, doubled = truth[:, heard.frames]
    # A frame whose F0 would be wrong is better left unvoiced.
    right = abs(heard.f0 - f0) < TOLERANCE * f0
    right |= abs(2 * heard.f0 - f0) < TOLERANCE * f0 * doubled
    return in_context(heard.signs)[heard.frames], np.stack([right, creaky > 0], axis=1)


def fit_network(signs: Floats, answers: Floats, seed: int) -> MLPClassifier:
    random = np.random.RandomState(seed)
    network = MLPClassifier(HIDDEN, learning_rate_init=LEARNING_RATE, random_state=random)
    # Larger batches towards the end steady the weights, as a falling learning rate would.
    for size in np.geomspace(256, 16384, EPOCHS).astype(int):
        network.set_params(batch_size=min(size, len(signs)))
        network.partial_fit(signs, answers, classes=[0, 1])
    return network


def save(network: MLPClassifier, path: Path) -> None:
    def rounded(values: Floats) -> object:
        return values.astype(float).round(4).tolist()

    layers = [
        {"weights": rounded(weights), "biases": rounded(biases)}
        for weights, biases in zip(network.coefs_, network.intercepts_, strict=True)
    ]
    path.write_text(json.dumps({"layers": layers}, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    fit_voicing(Path(sys.argv[1]))
