"""Vectors from co-occurrence counts: positive pointwise mutual information (PPMI), then an SVD."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, ClassVar

import numpy as np

from praatprosody import Embedding, Floats, option
from praatprosody_embeddings.expectation import cooccurrences, find_pieces
from praatprosody_embeddings.settings import Settings

SMOOTHING = 0.03  # added to each count, so that one meeting of two rare contours says little
STRESS = 0.5  # each axis is weighted by this power of its singular value: the first are surest

_ROWS = 4096  # made dense at a time


@dataclass(frozen=True)
class Counts(Settings):
    """Vectors from exact counts over all segmentations: fast, and with no seed."""

    name: ClassVar[str] = "counts"
    label: ClassVar[str] = "quick, always the same"

    contexts: int = option(300, "how many frequent contours serve as context", least=1, most=2000)

    def embed(self, corpus: Iterable[Sequence[str]], seed: int = 0) -> Embedding:
        # The threshold is word2vec's, so that both keep about the same contours.
        least = self.min_count / self.segmentations
        pieces = find_pieces(corpus, shortest=self.shortest, longest=self.longest, least=least)
        if not pieces.ngrams:
            return Embedding((), np.empty((0, self.dimensions)), pieces.counts)
        contexts = min(self.contexts, len(pieces.ngrams))
        table = cooccurrences(pieces, window=self.window, contexts=contexts)
        totals = table.sum(axis=1)
        _to_ppmi(table, totals)
        vectors = table @ _axes(table, totals, self.dimensions)
        # A contour never seen near a context has no direction, and so no neighbours.
        placed = vectors.any(axis=1)
        return Embedding(
            tuple(compress(pieces.ngrams, placed)), vectors[placed], pieces.counts[placed]
        )


def _to_ppmi(table: Any, totals: Floats) -> None:
    """Change the counts in place, some rows at a time: the table is most of the memory used."""
    shares = table.sum(axis=0) / (totals.sum() or 1)
    for first in range(0, len(totals), _ROWS):
        edges = table.indptr[first : first + _ROWS + 1]
        cells = slice(edges[0], edges[-1])
        own = np.repeat(totals[first : first + _ROWS], np.diff(edges))
        ratios = (table.data[cells] + SMOOTHING) / (own * shares[table.indices[cells]] + SMOOTHING)
        table.data[cells] = np.log(np.maximum(ratios, 1))
    table.eliminate_zeros()


def _axes(table: Any, weights: Floats, dimensions: int) -> Floats:
    """Return the first right singular vectors. Rows are weighted, as rare ones are mostly noise."""
    products = np.zeros((table.shape[1],) * 2)
    for first in range(0, table.shape[0], _ROWS):
        rows = slice(first, first + _ROWS)
        block = table[rows].toarray() * np.sqrt(weights[rows, None])
        products += block.T @ block
    squares, axes = (part[..., ::-1][..., :dimensions] for part in np.linalg.eigh(products))
    axes *= (squares.clip(0) / (squares[0] or 1)) ** (STRESS / 2)
    axes *= np.where(axes.sum(axis=0) < 0, -1, 1)  # the solver may return either sign
    return np.pad(axes, ((0, 0), (0, dimensions - axes.shape[1]))).astype(np.float32)
