"""Aligning a set of speech from nothing, with Gaussian mixtures, to give the network its labels."""

from collections.abc import Sequence

import numpy as np
from sklearn.mixture import GaussianMixture

from praatprosody.alignment.sounds import COLUMNS, SILENCE, STATES, sounds_of
from praatprosody.alignment.spectra import RATE, Matrix, Spectra, cepstra, levelled, mel_spectra
from praatprosody.alignment.viterbi import Trellis, best_routes
from praatprosody.speech.recording import Recording, Samples
from praatprosody.speech.spans import Indices
from praatprosody.speech.units import Floats
from training.alignment.speech import Spoken

MIXTURES = (1,) * 9 + (2, 3, 4)  # Gaussians a state, in each pass
PAUSE_COST, SKIP_COST = 15, 25
LOUD = -1.2  # in levelled spectra


def spectra_of(samples: Samples) -> Spectra:
    spectra = mel_spectra(Recording.from_samples(samples, RATE))
    return levelled(spectra, spectra)


def align_from_nothing(utterances: Sequence[Spoken]) -> list[Indices]:
    """Return each frame's column, starting from phones spread evenly over the loud frames."""
    spectra = [spectra_of(samples) for samples, _ in utterances]
    chains = [_columns(words) for _, words in utterances]
    jumps = [np.where(own == SILENCE, PAUSE_COST, -SKIP_COST).astype(np.float32) for own in chains]
    frames = np.vstack([cepstra(own) for own in spectra]).astype(float)
    terms = np.c_[frames**2, frames, np.ones(len(frames))].astype(np.float32)
    labels = []
    for own, columns in zip(spectra, chains, strict=True):
        loud, spoken = own.mean(axis=1) > LOUD, columns[columns != SILENCE]
        labels.append(np.full(len(own), SILENCE))
        labels[-1][loud] = spoken[np.arange(loud.sum()) * len(spoken) // loud.sum()]
    edges = np.cumsum([len(own) for own in spectra])[:-1]
    for size in MIXTURES:
        flat, scores = np.concatenate(labels), np.empty((len(frames), COLUMNS), np.float32)
        for column in range(COLUMNS):
            enough = (flat == column).sum() > 30
            factors = _mixture(frames[flat == column] if enough else frames, size)
            scores[:, column] = (factors @ terms.T).max(axis=0)
        routes = best_routes(list(map(Trellis, np.split(scores, edges), chains, jumps)))
        labels = [columns[route.states] for columns, route in zip(chains, routes, strict=True)]
    return labels


def _columns(words: Sequence[Sequence[str]]) -> Indices:
    columns = [SILENCE]
    for word in words:
        for phone in word:
            columns += [STATES * sound + state for state, sound in enumerate(sounds_of(phone))]
        columns.append(SILENCE)
    return np.array(columns)


def _mixture(frames: Floats, size: int) -> Matrix:
    """Return each Gaussian's log density, as factors of a frame's squares, its values and a 1."""
    count = min(size, 1 + len(frames) // 150)
    mixture = GaussianMixture(
        count, covariance_type="diag", tol=0.1, reg_covar=1e-3, random_state=0
    )
    mixture.fit(frames[:: 1 + len(frames) // 3000])
    means, precisions = mixture.means_, mixture.precisions_
    constants = (np.log(precisions) - means**2 * precisions).sum(axis=1) / 2
    factors = np.c_[-precisions / 2, means * precisions, constants + np.log(mixture.weights_)]
    return np.asarray(factors, np.float32)
