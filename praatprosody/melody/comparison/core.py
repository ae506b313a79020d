"""The distance of Kocharov and Menshikova, "Language-Dependent Melody Embeddings", 3.2."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Self

import numpy as np
from numpy.typing import NDArray

from praatprosody.errors import ProsodyError
from praatprosody.melody.coded_speech import CodedSpeech
from praatprosody.melody.comparison.speakers import Side, Speakers
from praatprosody.melody.model import MelodyModel
from praatprosody.melody.segmentation import random_segmentations
from praatprosody.speech.coding import Ngram
from praatprosody.speech.units import Floats

WINDOW = 3
CONTEXTS = 10  # rarer ones add more noise than they tell
FEWEST_CORE = 3

_FEWEST_NEIGHBOURS = 100  # pairs of contours side by side in a group, in all its segmentations
_RANKED = 5_000
_UNITS_AT_ONCE = 2_000

Core = dict[Ngram, list[int]]


def choose_core(ranks: Sequence[Mapping[Ngram, int]], size: int) -> Core:
    """Return the contours of best mean rank among those in every group, with their ranks."""
    shared = {
        ngram: [own[ngram] for own in ranks]
        for ngram in ranks[0]
        if all(ngram in own for own in ranks)
    }
    if len(shared) < FEWEST_CORE:
        raise ProsodyError(
            f"The groups have fewer than {FEWEST_CORE} contours in common, too few for the paper's "
            "method. Add speech, or choose a coder with fewer symbols."
        )
    return {n: shared[n] for n in sorted(shared, key=lambda n: (sum(shared[n]), n))[:size]}


def mutual_distances(vectors: Floats) -> Floats:
    """Return the cosine distance of each pair of vectors, which lie along the last axis."""
    directions = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    rows, columns = np.triu_indices(vectors.shape[-2], 1)
    return np.asarray(1 - (directions @ directions.swapaxes(-1, -2))[..., rows, columns])


def model_signature(model: MelodyModel, core: Core) -> Floats:
    rows = [model.ranks[ngram] - 1 for ngram in core]
    return mutual_distances(model.vectors[rows].astype(np.float64))


@dataclass(frozen=True, eq=False)
class Contexts:
    """How often each speaker has each common contour near each core contour, and in all.

    Skip-gram factorises the pointwise mutual information of such counts (Levy and Goldberg 2014).
    Taken as it is, that needs no training, and counts add up over speakers. So the paper's
    distance can be resampled thousands of times.
    """

    core: Core
    counts: NDArray[np.float32]

    @classmethod
    def of(cls, speech: CodedSpeech, speakers: Speakers, size: int, seed: int) -> Self:
        ngrams, texts = _segmented(speech, speakers, seed)
        totals = np.zeros((len(speech.groups), len(ngrams)))
        neighbours = np.zeros(len(speech.groups))
        for speaker, text in texts:
            np.add.at(totals[speakers.groups[speaker]], text[text >= 0], 1)
            neighbours[speakers.groups[speaker]] += np.sum((text[1:] >= 0) & (text[:-1] >= 0))
        if neighbours.min() < _FEWEST_NEIGHBOURS:
            raise ProsodyError(
                "The paper's method was left out: the recordings have too few symbols each to "
                "show what stands next to what. Code shorter stretches, as with "
                "`coder='slam:tier=words'`, or give longer recordings."
            )
        core = choose_core([_ranks(ngrams, own) for own in totals], size)
        # The last place of each table serves the gaps between units, which are -1.
        rows, columns = np.full((2, len(ngrams) + 1), -1)
        rows[[ngrams.index(ngram) for ngram in core]] = range(len(core))
        shares = (totals / totals.sum(axis=1, keepdims=True)).sum(axis=0)
        common = np.argsort(-shares, kind="stable")[:CONTEXTS]
        columns[common] = range(len(common))
        counts = np.zeros((len(speakers.names), len(core) + 1, len(common)), np.float32)
        for speaker, text in texts:
            counts[speaker] += _near(rows[text], columns[text], len(core), len(common))
        return cls(core, counts)

    def between(self, first: Side, second: Side) -> tuple[Floats, Floats]:
        """Return the squared distance, and how far it exceeds what the amounts of speech explain.

        Less speech means a larger distance, and the amounts change when speakers are dealt anew.
        """
        (one, size), (other, other_size) = self._signatures(first), self._signatures(second)
        squared = ((one - other) ** 2).sum(axis=1)
        scarcity = np.log(1 / (size + 1.0) + 1 / (other_size + 1.0)).astype(np.float64)
        scarcity -= scarcity.mean()
        logarithm = np.log(squared + 1e-9)
        slope = np.clip(scarcity @ logarithm / (scarcity @ scarcity + 1e-9), 0, 1)
        return squared, logarithm - slope * scarcity

    def _signatures(self, side: Side) -> tuple[Floats, Floats]:
        own = self.counts[side.members].reshape(len(side.members), -1)
        counts = (side.shares.astype(np.float32) @ own).reshape(-1, *self.counts.shape[1:])
        near, overall = counts[:, :-1], counts[:, -1:]
        # One count each keeps a context that a small group lacks from deciding the cosine.
        noise = (overall + 1) ** 0.75
        expected = near.sum(axis=2, keepdims=True) * noise / noise.sum(axis=2, keepdims=True)
        information = np.log((near + 1) / (expected + 1))
        return mutual_distances(information).astype(np.float64), overall.sum(axis=(1, 2))


def _segmented(
    speech: CodedSpeech, speakers: Speakers, seed: int
) -> tuple[list[Ngram], list[tuple[int, NDArray[np.int32]]]]:
    """Cut each speaker's units, and number the contours. A window's length of -1 ends a unit."""
    numbers: dict[Ngram, int] = defaultdict(count().__next__, {(): -1})
    order = np.argsort(speakers.of_unit, kind="stable")
    owners, gap = speakers.of_unit[order], [()] * WINDOW
    new = (np.diff(owners, prepend=-1) != 0) | (np.arange(len(order)) % _UNITS_AT_ONCE == 0)
    texts = []
    for number, units in enumerate(np.split(order, np.flatnonzero(new)[1:])):
        cuts = random_segmentations(speech.sequences(units), seed=seed + number)
        words = chain.from_iterable(pieces + gap for pieces in cuts)
        text = np.fromiter(map(numbers.__getitem__, words), np.int32)
        texts.append((int(speakers.of_unit[units[0]]), text))
    return list(numbers)[1:], texts


def _ranks(ngrams: Sequence[Ngram], counts: Floats) -> dict[Ngram, int]:
    order = np.argsort(-counts, kind="stable")[:_RANKED].tolist()
    return {ngrams[number]: rank for rank, number in enumerate(order, 1) if counts[number]}


def _near(rows: NDArray[np.int_], columns: NDArray[np.int_], core: int, contexts: int) -> Floats:
    """Count contexts with word2vec's weights, which fall with the distance."""
    places = np.flatnonzero(rows >= 0)
    steps = np.array([step for step in range(-WINDOW, WINDOW + 1) if step])[:, None]
    found = columns[places + steps]
    weights = np.broadcast_to((WINDOW + 1 - abs(steps)) / WINDOW, found.shape)
    cells = rows[places] * contexts + found
    near = np.bincount(cells[found >= 0], weights[found >= 0], core * contexts)
    overall = np.bincount(columns[columns >= 0], minlength=contexts)
    return np.vstack([near.reshape(core, contexts), overall])
