"""What a frequency profile counts: single symbols and pairs, with the edges of units."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from praatprosody import contracts, registry
from praatprosody.melody.coded_speech import CodedSpeech
from praatprosody.speech.spans import Indices, Spans

_UNITS_AT_ONCE = 2_000


class Counts(NamedTuple):
    """A sparse table with a column for each of `names`."""

    names: Sequence[Any]
    table: Any


def count_ngrams(speech: CodedSpeech, rows: Indices, length: int, *, edges: bool = False) -> Counts:
    """Count n-grams, each in the row that `rows` gives its unit. An edge is the token ""."""
    columns: dict[tuple[int, ...], int] = {}
    tokens, found = [*speech.tokens, ""], []
    for first in range(0, len(rows), _UNITS_AT_ONCE):
        units = np.arange(first, min(first + _UNITS_AT_ONCE, len(rows)))
        owners, _, ngrams = ngrams_of(speech, units, length, edges=edges)
        shape = (len(tokens),) * length
        kinds, kind = np.unique(np.ravel_multi_index(tuple(ngrams), shape), return_inverse=True)
        spelt = map(tuple, np.transpose(np.unravel_index(kinds, shape)).tolist())
        numbers = np.array([columns.setdefault(ngram, len(columns)) for ngram in spelt], np.int32)
        ones, places = (
            np.ones(len(kind), np.float32),
            (rows[owners].astype(np.int32), numbers[kind]),
        )
        part = sparse.coo_array((ones, places), (rows.max() + 1, len(columns)))
        part.sum_duplicates()
        found.append((part.data, part.row, part.col))
    values, row, column = map(np.concatenate, zip(*found, strict=True))
    table = sparse.csr_array((values, (row, column)), (rows.max() + 1, len(columns)))
    return Counts([tuple(tokens[number] for number in ngram) for ngram in columns], table)


def ngrams_of(
    speech: CodedSpeech, units: Indices, length: int, *, edges: bool = False
) -> tuple[Indices, Indices, Indices]:
    """Return each n-gram's unit, its first symbol, and a column of its tokens' numbers."""
    first, stop = speech.firsts[units], speech.firsts[units] + speech.lengths[units]
    starts = Spans(first - edges, np.maximum(stop + edges - length + 1, first - edges))
    places = starts.frames + np.arange(length)[:, None]
    inside = (places >= first[starts.owners]) & (places < stop[starts.owners])
    tokens = np.where(inside, speech.symbols.take(places, mode="clip"), len(speech.tokens))
    return units[starts.owners], starts.frames, tokens.astype(np.intp)


def feature_map(coder: str, pairs: Sequence[tuple[str, str]]) -> Counts:
    """Return the features that each pair of tokens stands for, a row a pair.

    A coder with `parts` has tokens that say several things at once. Each part is then counted
    as a token would be, and also together with the next part. That makes a hundred well-filled
    features of thousands of rare ones.
    """
    plugin, tokens = registry.coder(coder), {token for pair in pairs for token in pair}
    parts = {token: contracts.parts(plugin, token) if token else [] for token in tokens}
    rows = defaultdict(list)
    for row, (before, after) in enumerate(pairs):
        for name in _features(parts[before], parts[after]):
            rows[name].append(row)
    names = sorted(rows)
    places = [(row, column) for column, name in enumerate(names) for row in rows[name]]
    ones = np.ones(len(places), np.float32)
    return Counts(names, sparse.csr_array((ones, np.transpose(places)), (len(pairs), len(names))))


def _features(before: list[str], after: list[str]) -> Iterator[str]:
    yield from after
    yield from (f"{one} during {other}" for one, other in pairwise(after))
    if before and after:
        yield from (f"{one}, then {other}" for one, other in zip(before, after, strict=False))
    else:
        yield from (f"{part} after a pause" for part in after)
        yield from (f"{part} before a pause" for part in before)
