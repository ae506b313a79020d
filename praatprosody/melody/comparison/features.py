"""What a frequency profile counts: single symbols, pairs, and symbols near pauses."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from praatprosody import contracts, registry
from praatprosody.melody.coded_speech import CodedSpeech
from praatprosody.speech.spans import Indices, Spans

STEPS = (1, 2, 4)  # from the first symbol of a pair to the second

_UNITS_AT_ONCE = 2_000


class CountTable(NamedTuple):
    """A sparse table with a column for each of `names`."""

    names: Sequence[Any]
    table: Any


def count_ngrams(
    speech: CodedSpeech, rows: Indices, length: int, *, edges: bool = False, step: int = 1
) -> CountTable:
    """Count n-grams of every `step`-th symbol, each in the row that `rows` gives its unit.

    With `edges`, an n-gram may reach beyond its unit, where the token is "".
    """
    columns: dict[tuple[int, ...], int] = {}
    tokens, found = [*speech.tokens, ""], []
    for first in range(0, len(rows), _UNITS_AT_ONCE):
        units = np.arange(first, min(first + _UNITS_AT_ONCE, len(rows)))
        owners, _, ngrams = ngrams_of(speech, units, length, edges=edges, step=step)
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
    return CountTable([tuple(tokens[number] for number in ngram) for ngram in columns], table)


def ngrams_of(
    speech: CodedSpeech, units: Indices, length: int, *, edges: bool = False, step: int = 1
) -> tuple[Indices, Indices, Indices]:
    """Return each n-gram's unit, its first symbol, and a column of its tokens' numbers."""
    first, stop = speech.firsts[units], speech.firsts[units] + speech.lengths[units]
    first_start, last_stop = first - edges * step, stop + (edges - length + 1) * step
    starts = Spans(first_start, np.maximum(last_stop, first_start))
    places = starts.frames + step * np.arange(length)[:, None]
    inside = (places >= first[starts.owners]) & (places < stop[starts.owners])
    tokens = np.where(inside, speech.symbols.take(places, mode="clip"), len(speech.tokens))
    return units[starts.owners], starts.frames, tokens.astype(np.intp)


def _feature_map(coder: str, pairs: Sequence[tuple[str, str, int]]) -> CountTable:
    """Return the features that each pair of tokens stands for, a row a pair.

    A coder with `parts` has tokens that say several things at once. Each part is then counted
    as a token would be, and also together with the next part. That makes a hundred well-filled
    features of thousands of rare ones.
    """
    plugin, tokens = registry.coder(coder), {token for pair in pairs for token in pair[:2]}
    parts = {token: contracts.parts(plugin, token) if token else [] for token in tokens}
    rows = defaultdict(list)
    for row, (before, after, step) in enumerate(pairs):
        for name in _features(parts[before], parts[after], step):
            rows[name].append(row)
    names = sorted(rows)
    places = [(row, column) for column, name in enumerate(names) for row in rows[name]]
    ones = np.ones(len(places), np.float32)
    return CountTable(
        names, sparse.csr_array((ones, np.transpose(places)), (len(pairs), len(names)))
    )


def count_features(speech: CodedSpeech, rows: Indices) -> tuple[CountTable, CountTable]:
    """Return each row's count of each pair of tokens, and each pair's features."""
    counts = {step: count_ngrams(speech, rows, 2, edges=True, step=step) for step in STEPS}
    pairs = [(one, other, step) for step, own in counts.items() for one, other in own.names]
    table = sparse.csr_array(sparse.hstack([own.table for own in counts.values()]))
    return CountTable(pairs, table), _feature_map(speech.coder, pairs)


def parts_of(speech: CodedSpeech) -> set[str]:
    """Return the features that single symbols stand for."""
    plugin = registry.coder(speech.coder)
    return {part for token in speech.tokens for part in contracts.parts(plugin, token)}


def _features(before: list[str], after: list[str], step: int) -> Iterator[str]:
    if step == 1:
        yield from after
        yield from (f"{one}, with {other}" for one, other in pairwise(after))
    later, near = (f" {step} symbols later", f" within {step} symbols") if step > 1 else ("", "")
    if before and after:
        for one, other in zip(before, after, strict=False):
            yield f"{one}, then {'the same' if one == other else other}{later}"
    else:
        yield from (f"{part},{near} after a pause" for part in after)
        yield from (f"{part},{near} before a pause" for part in before)
