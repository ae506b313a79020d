"""Fit the aligner's network: python -m training.alignment UNPACKED [OUT.npz]

UNPACKED holds the Debian packages that docs/evidence/alignment.md names. Each set is first aligned
from nothing. The network then learns those alignments from distorted copies of the speech.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soxr
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from praatprosody.alignment import network
from praatprosody.alignment.sounds import COLUMNS, SILENCE
from praatprosody.alignment.spectra import RATE, Matrix
from praatprosody.speech.degrading import in_band, in_noise, in_room
from praatprosody.speech.recording import Samples
from praatprosody.speech.spans import Indices
from training.alignment.first_alignment import align_from_nothing, spectra_of
from training.alignment.speech import sets

LAYERS = (256, 192, 192)
LEARNING_RATES = (2e-3, 2e-3, 1.5e-3, 1e-3, 1e-3, 5e-4, 3e-4, 1e-4)  # one for each epoch
UTTERANCES_A_STEP = 600

Labelled = tuple[Samples, Indices]


def distorted(
    utterance: Labelled, others: Sequence[Labelled], random: np.random.Generator
) -> tuple[Matrix, Indices]:
    """Return the utterance as another voice in another room might give it, with its labels."""
    before, after = random.integers(0, 40, 2)
    samples = np.pad(utterance[0], (before * RATE // 100, after * RATE // 100))
    labels = np.pad(utterance[1], (before, after), constant_values=SILENCE)
    speed = random.uniform(0.85, 1.18)
    samples = soxr.resample(samples, RATE * speed, RATE, "LQ")
    if random.random() < 0.5:
        rt60, direct = random.uniform(0.1, 0.7), random.uniform(0, 18)
        samples = in_room(samples, RATE, random, rt60=rt60, direct=direct)
    snr, kind = random.uniform(7, 40), random.random()
    if kind < 0.2:
        voices = [others[i][0] for i in random.integers(len(others), size=5)]
        babble = np.mean([np.resize(own / own.std(), len(samples)) for own in voices], axis=0)
        samples = samples + babble * samples.std() / babble.std() * 10 ** (-snr / 20)
    elif kind < 0.85:
        samples = in_noise(samples, RATE, random, snr=snr, tilt=random.uniform(0, 6))
    if random.random() < 0.25:
        samples = in_band(samples, RATE, 20, random.uniform(3300, 6500), order=10)
    spectra = spectra_of(samples)
    moments = ((np.arange(len(spectra)) + 0.5) * speed).astype(int).clip(0, len(labels) - 1)
    # Neighbouring frames say nearly the same, so every second one is enough.
    kept = slice(int(random.integers(2)), None, 2)
    return network.inputs(spectra)[kept], labels[moments][kept]


def fit(speech: Sequence[Labelled]) -> network.Network:
    random = np.random.default_rng(0)
    classifier = MLPClassifier(
        LAYERS, batch_size=512, alpha=0.01, random_state=np.random.RandomState(0)
    )
    counts = np.ones(COLUMNS, np.float32)
    for rate in LEARNING_RATES:
        steps = np.array_split(random.permutation(len(speech)), len(speech) // UTTERANCES_A_STEP)
        for step in steps:
            inputs, labels = zip(*(distorted(speech[i], speech, random) for i in step), strict=True)
            # scikit-learn has no public way to lower Adam's rate between steps.
            if hasattr(classifier, "_optimizer"):
                classifier._optimizer.learning_rate_init = rate
            columns = np.concatenate(labels)
            classifier.partial_fit(np.vstack(inputs), columns, classes=np.arange(COLUMNS))
            counts += np.bincount(columns, minlength=COLUMNS)
        print(f"Loss {classifier.loss_:.3f}", flush=True)
    return network.Network(classifier.coefs_, classifier.intercepts_, counts / counts.sum())


def main(root: Path, out: Path = network.SHIPPED) -> None:
    speech: list[Labelled] = []
    for name, utterances in sets(root):
        sounds = [samples for samples, _ in utterances]
        speech += zip(sounds, align_from_nothing(utterances), strict=True)
        print(f"{name}: {sum(map(len, sounds)) / RATE / 60:.1f} minutes", flush=True)
    fit(speech).save(out)


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*map(Path, sys.argv[1:]))
