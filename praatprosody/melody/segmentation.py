"""Interpausal units cut at random into short contours, the "words" that an embedding is made of."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from praatprosody.errors import ProsodyError
from praatprosody.speech.coding import Ngram


def random_segmentations(
    corpus: Iterable[Sequence[str]],
    *,
    seed: int = 0,
    shortest: int = 1,
    longest: int = 4,
    times: int = 20,
) -> Iterator[list[Ngram]]:
    """Go through `corpus` `times` times, and yield each unit's tokens cut into n-grams.

    Every length from `shortest` to `longest` is equally likely, and the last n-gram of a unit is
    what remains (Kocharov and Menshikova, "Language-Dependent Melody Embeddings", 2.3).

    Examples
    --------
    >>> list(pp.random_segmentations([["c", "=", "D"]], longest=1, times=1))
    [[('c',), ('=',), ('D',)]]
    """
    if not 1 <= shortest <= longest:
        raise ProsodyError("An n-gram's shortest length must be from 1 to its longest.")
    units = list(corpus) if isinstance(corpus, Iterator) else corpus
    lengths = _lengths(seed, shortest, longest)
    for _ in range(times):
        for unit in units:
            tokens, start, pieces = tuple(unit), 0, []
            while start < len(tokens):
                stop = start + next(lengths)
                pieces.append(tokens[start:stop])
                start = stop
            if pieces:
                yield pieces


def _lengths(seed: int, shortest: int, longest: int) -> Iterator[int]:
    random = np.random.default_rng(seed)
    while True:
        yield from random.integers(shortest, longest + 1, 4096).tolist()
