"""The distance of Kocharov and Menshikova, "Language-Dependent Melody Embeddings", 3.2."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from praatprosody.errors import ProsodyError
from praatprosody.melody.coded_speech import CodedSpeech
from praatprosody.melody.comparison.rooms import Rooms
from praatprosody.melody.comparison.speakers import Side, Speakers
from praatprosody.melody.comparison.uncertainty import Core, Gap
from praatprosody.melody.model import MelodyModel
from praatprosody.speech.coding import Ngram
from praatprosody.speech.spans import Indices
from praatprosody.speech.units import Floats

WINDOW, LONGEST, SEGMENTATIONS = 3, 4, 20
CONTEXTS = 10  # rarer ones add more noise than they tell
FEWEST_CORE = 3

_FEWEST_NEIGHBOURS = 10  # pairs of symbols side by side, in each group
_RANKED = 5_000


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
    rooms: Rooms

    @classmethod
    def of(
        cls,
        speech: CodedSpeech,
        speakers: Speakers,
        size: int,
        seed: int,
        simulated: CodedSpeech | None = None,
    ) -> Self:
        cutter = _Cutter(speech, seed)
        owners = np.repeat(speakers.of_unit, speech.lengths)
        groups, kinds = speakers.groups[owners], len(cutter.ngrams)
        # Every symbol but the last of its sequence has a neighbour after it.
        followed = np.delete(groups, cutter.stops - 1)
        if np.bincount(followed, minlength=len(speech.groups)).min() < _FEWEST_NEIGHBOURS:
            raise ProsodyError(
                "The paper's method was left out: the recordings have too few symbols each to "
                "show what stands next to what. Code shorter stretches, as with "
                "`coder='slam:tier=words'`, or give longer recordings."
            )
        totals = np.zeros((len(speech.groups), kinds))
        for starts, contours in cutter.segmentations():
            np.add.at(totals, (groups[starts], contours), 1)
        core = choose_core([_ranks(cutter.ngrams, own) for own in totals], size)
        shares = (totals / totals.sum(axis=1, keepdims=True)).sum(axis=0)
        common = [cutter.ngrams[kind] for kind in np.argsort(-shares, kind="stable")[:CONTEXTS]]
        counts = cutter.count_contexts(owners, list(core), common)
        shifts = np.zeros((1, len(core) * (len(core) - 1) // 2))
        if simulated:
            conditions = np.repeat(simulated.unit_talks, simulated.lengths)
            changed = _Cutter(simulated, seed).count_contexts(conditions, list(core), common)
            # A condition changes each count by a factor.
            signatures = _signatures(counts.sum(axis=0) * (changed + 1) / (changed[0] + 1))
            shifts = signatures[1:] - signatures[0]
        return cls(core, counts, Rooms.of(shifts))

    def between(self, first: Side, second: Side) -> Gap:
        """Less speech means a larger distance, and the amounts change when speakers are shuffled.

        So the noise is the power of the scarcity of speech that fits these distances best.
        """
        one, other = self._pooled(first), self._pooled(second)
        parts = self.rooms.split(_signatures(one) - _signatures(other))
        kept, along = ((part**2).sum(axis=1) for part in parts)
        sizes = np.array([own[:, -1].sum(axis=1) for own in (one, other)], np.float64)
        scarcity = np.log((1 / (sizes + 1)).sum(axis=0))
        scarcity -= scarcity.mean()
        logarithm = np.log(kept + 1e-9)
        slope = np.clip(scarcity @ logarithm / (scarcity @ scarcity + 1e-9), 0, 1)
        noise = np.exp(logarithm.mean() + slope * scarcity)
        return Gap(self.rooms.left(kept, along), noise, kept + along)

    def _pooled(self, side: Side) -> Floats:
        own = self.counts[side.members].reshape(len(side.members), -1)
        return np.reshape(side.shares @ own, (-1, *self.counts.shape[1:]))


def _signatures(counts: Floats) -> Floats:
    near, overall = counts[:, :-1], counts[:, -1:]
    # One count each keeps a context that a small group lacks from deciding the cosine.
    noise = (overall + 1) ** 0.75
    expected = near.sum(axis=2, keepdims=True) * noise / noise.sum(axis=2, keepdims=True)
    return mutual_distances(np.log((near + 1) / (expected + 1))).astype(np.float64)


def _ranks(ngrams: Sequence[Ngram], counts: Floats) -> dict[Ngram, int]:
    order = np.argsort(-counts, kind="stable")[:_RANKED].tolist()
    return {ngrams[number]: rank for rank, number in enumerate(order, 1) if counts[number]}


class _Cutter:
    """Cuts speech as `random_segmentations` does, but all sequences at once and into numbers."""

    def __init__(self, speech: CodedSpeech, seed: int) -> None:
        self.seed, self.stops = seed, speech.sequence_stops(np.arange(len(speech.lengths)))
        self.ends = np.repeat(self.stops, np.diff(self.stops, prepend=0))
        tokens, count = np.array(speech.tokens, object), len(speech.symbols)
        # `kinds[length - 1, symbol]` numbers the one of `ngrams` that starts at a symbol.
        self.ngrams: list[Ngram] = []
        self.kinds = np.zeros((LONGEST, count), np.int32)
        for extra in range(LONGEST):
            starts = np.flatnonzero(np.arange(count) + extra < self.ends)
            keys = self.kinds[extra - 1, starts].astype(np.int64) * len(tokens)
            keys += speech.symbols[starts + extra]
            _, examples, kinds = np.unique(keys, return_index=True, return_inverse=True)
            self.kinds[extra, starts] = len(self.ngrams) + kinds
            places = starts[examples, None] + np.arange(extra + 1)
            self.ngrams += map(tuple, tokens[speech.symbols[places]].tolist())

    def segmentations(self) -> Iterator[tuple[Indices, Indices]]:
        """Yield the first symbol and the number of every piece. The cuts are the same each time."""
        random = np.random.default_rng(self.seed)
        for _ in range(SEGMENTATIONS):
            is_cut, heads = np.zeros(len(self.ends), bool), np.append(0, self.stops[:-1])
            while len(heads):
                is_cut[heads] = True
                further = heads + random.integers(1, LONGEST + 1, len(heads))
                heads = further[further < self.ends[heads]]
            starts = np.flatnonzero(is_cut)
            yield starts, self.kinds[np.diff(starts, append=len(is_cut)) - 1, starts]

    def count_contexts(
        self, owners: Indices, core: list[Ngram], common: list[Ngram]
    ) -> NDArray[np.float32]:
        """Count each owner's `common` contours near each of `core`, and in a last row overall."""
        places = [{ngram: place for place, ngram in enumerate(own)} for own in (core, common)]
        rows, columns = (np.array([own.get(n, -1) for n in self.ngrams]) for own in places)
        counts = np.zeros((owners.max() + 1, len(core) + 1, len(common)), np.float32)
        for starts, contours in self.segmentations():
            owner, row, column = owners[starts], rows[contours], columns[contours]
            np.add.at(counts[:, -1], (owner[column >= 0], column[column >= 0]), 1)
            centres, ends = np.flatnonzero(row >= 0), self.ends[starts]
            for step in (*range(-WINDOW, 0), *range(1, WINDOW + 1)):
                near = (centres + step).clip(0, len(starts) - 1)
                met = (near == centres + step) & (ends[near] == ends[centres]) & (column[near] >= 0)
                # As in word2vec, a neighbour's weight falls with its distance.
                cells = owner[centres[met]], row[centres[met]], column[near[met]]
                np.add.at(counts, cells, (WINDOW + 1 - abs(step)) / WINDOW)
        return counts
