"""What random segmentation gives on average, computed exactly instead of drawn.

A piece's length does not depend on the pieces before it. So the chance of two pieces is that of
the first, times that of the gap between them, times that of the second given where it starts.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from praatprosody import Floats

Indices = NDArray[np.int32]

_BLOCK = 200_000  # symbols at a time, which bounds the memory of the products


@dataclass(frozen=True, eq=False)
class Pieces:
    """Every piece that can be cut from a corpus whose units are laid end to end.

    `ngrams` run from the most frequent down, with their expected `counts` in one segmentation.
    `rows[length - 1, symbol]` is the n-gram that starts at a symbol, or -1 if it is left out.
    `chance_of_length[n]` is that of drawing length `n`, `chance_of_start` that of a cut before
    each symbol, and `remaining` counts the symbols from each one to the end of its unit.
    """

    ngrams: tuple[tuple[str, ...], ...]
    counts: Floats
    rows: Indices
    chance_of_length: Floats
    chance_of_start: Floats
    remaining: Indices


def find_pieces(
    corpus: Iterable[Sequence[str]], *, shortest: int, longest: int, least: float
) -> Pieces:
    """Keep the n-grams that a segmentation is expected to cut out at least `least` times."""
    names, symbols, sizes = _numbered(corpus)
    remaining = (np.repeat(np.cumsum(sizes), sizes) - np.arange(len(symbols))).astype(np.int32)
    chance_of_length = (np.arange(longest + 1) >= shortest) / (longest - shortest + 1)
    cuts = _chance_of_cuts(chance_of_length, int(sizes.max(initial=0)))
    chance_of_start = cuts[np.repeat(sizes, sizes) - remaining]
    rows = np.full((longest, len(symbols)), -1, np.int32)
    kinds = np.zeros(len(symbols), np.int32)
    ngrams: list[tuple[str, ...]] = []
    counts: list[float] = []
    for length in range(1, longest + 1):
        kinds = _longer_kinds(kinds, np.roll(symbols, 1 - length), remaining >= length)
        chances = chance_of_start * _chance_of_piece(length, remaining, chance_of_length)
        expected = np.bincount(kinds, chances).round(9)
        kept = expected >= least
        rows[length - 1] = np.where(kept, len(ngrams) + np.cumsum(kept) - 1, -1)[kinds]
        examples = np.zeros(len(kept), np.intp)
        examples[kinds] = np.arange(len(kinds))
        ngrams += map(tuple, names[symbols[examples[kept, None] + np.arange(length)]].tolist())
        counts += expected[kept].tolist()
    order = np.argsort(np.negative(counts), kind="stable")
    renumbered = np.append(np.argsort(order), -1).astype(np.int32)
    return Pieces(
        tuple(ngrams[row] for row in order),
        np.array(counts)[order],
        renumbered[rows],
        chance_of_length,
        chance_of_start,
        remaining,
    )


def cooccurrences(pieces: Pieces, *, window: int, contexts: int) -> Any:
    """Return how often each n-gram has each of the first `contexts` ones after it, then before it.

    The result is a sparse array, twice `contexts` wide. As in word2vec, a neighbour's weight falls
    evenly with its distance: 1, 2/3 and 1/3 in a window of 3.
    """
    from scipy import sparse

    gaps = _weights_of_gaps(pieces.chance_of_length, window)
    total = sparse.csr_array((len(pieces.ngrams), 2 * contexts), dtype=np.float32)
    ends = np.flatnonzero(pieces.remaining == 1) + 1
    first = 0
    while first < len(pieces.remaining):
        stop = ends[min(int(np.searchsorted(ends, first + _BLOCK)), len(ends) - 1)]
        earlier, later = _ends_and_starts(pieces, slice(first, stop))
        remaining = pieces.remaining[first:stop]
        steps = range(1, min(len(gaps), len(remaining)) + 1)
        weights = [gaps[step - 1] * (remaining[:-step] > step) for step in steps]
        reach = sparse.diags_array(
            weights, offsets=steps, shape=(len(remaining),) * 2, format="csr", dtype=np.float32
        )
        after = earlier.T.tocsr() @ (reach @ later[:, :contexts])
        before = later.T.tocsr() @ (reach.T.tocsr() @ earlier[:, :contexts])
        total += sparse.hstack([after, before], format="csr")
        first = int(stop)
    return total


def _numbered(corpus: Iterable[Sequence[str]]) -> tuple[NDArray[np.object_], Indices, Indices]:
    """Return the tokens in alphabetical order, each symbol's token, and each unit's length."""
    names = sorted({token for unit in corpus for token in unit})
    numbers = {name: number for number, name in enumerate(names)}
    symbols = np.fromiter((numbers[token] for unit in corpus for token in unit), np.int32)
    return np.array(names, object), symbols, np.fromiter(map(len, corpus), np.int32)


def _longer_kinds(kinds: Indices, further: Indices, fits: NDArray[np.bool_]) -> Indices:
    """Number the n-grams one symbol longer. Those that run past their unit share a number."""
    keys = np.where(fits, kinds.astype(np.int64) << 32 | further, -1)
    return np.searchsorted(np.unique(keys), keys).astype(np.int32)


def _chance_of_cuts(chance_of_length: Floats, size: int) -> Floats:
    lengths, chances = list(enumerate(chance_of_length.tolist()))[1:], [1.0]
    for place in range(1, size):
        chances.append(sum(chance * chances[-length] for length, chance in lengths[:place]))
    return np.array(chances)


def _chance_of_piece(length: int, remaining: Indices, chance_of_length: Floats) -> Floats:
    """Given a cut before each symbol. A unit's last piece also comes of any longer draw."""
    last, other = chance_of_length[length:].sum(), chance_of_length[length]
    return np.asarray(other * (remaining > length) + last * (remaining == length))


def _weights_of_gaps(chance_of_length: Floats, window: int) -> Floats:
    """Weigh two pieces with 0, 1, 2... symbols between them, over every way to cut those."""
    weights = np.zeros((window - 1) * (len(chance_of_length) - 1) + 1)
    chance_of_gap = np.ones(1)
    for between in range(window):
        weights[: len(chance_of_gap)] += chance_of_gap * (window - between) / window
        chance_of_gap = np.convolve(chance_of_gap, chance_of_length)
    return weights


def _ends_and_starts(pieces: Pieces, block: slice) -> tuple[Any, Any]:
    """Return each n-gram's chance to end at each symbol, and to start there after a cut."""
    from scipy import sparse

    rows, remaining = pieces.rows[:, block], pieces.remaining[block]
    lengths = range(1, len(rows) + 1)
    chances = np.array([_chance_of_piece(n, remaining, pieces.chance_of_length) for n in lengths])
    places = np.nonzero(rows >= 0)
    further, starts = np.array(places, np.int32)  # SciPy keeps the type, at half the memory
    given_cut, shape = chances[places], (len(remaining), len(pieces.ngrams))
    outright = given_cut * pieces.chance_of_start[block][starts]
    return (
        sparse.csr_array((outright, (starts + further, rows[places])), shape, np.float32),
        sparse.csr_array((given_cut, (starts, rows[places])), shape, np.float32),
    )
