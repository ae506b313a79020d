"""A method's distances, with intervals, tests and each group's distance to itself."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

import numpy as np

from praatprosody.melody.comparison.speakers import Side, Speakers
from praatprosody.speech.coding import Ngram
from praatprosody.speech.units import Floats

LEVEL = 0.05
SPLITS = 200

_AT_ONCE = 250
_TIE = 1e-4  # a permutation that leaves the groups as they were must count, despite rounding

Core = dict[Ngram, list[int]]


class Gap(NamedTuple):
    """Squared distances, for each row of two sides. Chance ones grow in proportion to `noise`."""

    squared: Floats
    noise: Floats
    with_rooms: Floats


Between = Callable[[Side, Side], Gap]


@dataclass(eq=False)
class MethodResult:
    """What one method found. Arrays follow the pairs of groups, and are NaN where it cannot tell.

    `distances` and the rows of `resampled` are negative where the estimate of a square is.
    `own` has a row for each group: the mean distance of its halves, and the 95th percentile.
    """

    method: str
    coder: str
    distances: Floats
    with_rooms: Floats
    low: Floats
    high: Floats
    p: Floats
    own: Floats
    resampled: Floats
    core: Core = field(default_factory=dict)


def holm(p: Floats) -> Floats:
    """Correct p-values for their number (Holm 1979). NaN is no test."""
    order = np.argsort(p)[: np.isfinite(p).sum()]
    corrected = np.full(len(p), np.nan)
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1))
    return corrected.clip(max=1)


def assess(
    method: str, coder: str, between: Between, speakers: Speakers, *, resamples: int, seed: int
) -> MethodResult:
    random = np.random.default_rng(seed)
    pairs = list(combinations(range(len(speakers.members)), 2))
    whole = [Side.whole(members) for members in speakers.members]
    squared, _, with_rooms = np.hstack([between(whole[a], whole[b]) for a, b in pairs])
    p, chance = np.transpose(
        [permutation_test(between, speakers, pair, resamples, random) for pair in pairs]
    )

    batches = (speakers.bootstrapped(count, random) for count in _batches(resamples))
    spread = np.hstack([[between(own[a], own[b]).squared for a, b in pairs] for own in batches]).T
    # Resampling adds noise of its own to a distance, so the interval is laid around the estimate.
    low, middle, high = np.quantile(spread, [0.025, 0.5, 0.975], axis=0)
    ends = np.array([_lower_end(squared, middle - low, chance), squared + high - middle])
    ends = np.sqrt(np.maximum(ends, 0))
    varies = [len(members) > 1 for members in speakers.members]
    ends[:, [not (varies[a] and varies[b]) for a, b in pairs]] = np.nan
    own = np.full((len(whole), 2), np.nan)
    for group in np.flatnonzero(varies).tolist():
        halves = between(*speakers.halved(group, SPLITS, random)).squared.clip(0) ** 0.5
        own[group] = halves.mean(), np.quantile(halves, 0.95)
    support = _root(spread) if all(varies) else spread[:0]
    distances = _root(squared), _root(with_rooms)
    return MethodResult(method, coder, *distances, ends[0], ends[1], p, own, support)


def permutation_test(
    between: Between,
    speakers: Speakers,
    pair: tuple[int, int],
    resamples: int,
    random: np.random.Generator,
) -> tuple[float, float]:
    """Permute speakers. Return p, and the squared distance above which p is under `LEVEL`."""
    if any(speakers.lone[group] for group in pair):
        return math.nan, math.nan
    batches = []
    for count in _batches(resamples):
        squared, noise, _ = between(*speakers.permuted(*pair, count, random))
        batches.append(squared[1:] / noise[1:] * noise[0] + _TIE * (noise[0] + abs(squared[0])))
    chance = np.sort(np.concatenate(batches))
    most_as_large = math.ceil(round(LEVEL * (resamples + 1), 9)) - 2
    return (np.sum(chance >= squared[0]) + 1) / (resamples + 1), chance[-1 - most_as_large]


def _lower_end(squared: Floats, margin: Floats, chance: Floats) -> Floats:
    """Return the least true value that could have given each estimate.

    An estimate's error grows with the true value: from `chance` at 0, to the bootstrap's `margin`
    at the estimate. So an interval leaves out 0 exactly when the test is significant.
    """
    chance = np.maximum(chance, 0)
    growth = np.maximum(margin**2 - chance**2, 0) / np.maximum(squared, 1e-12)
    error = np.sqrt(growth * np.maximum(squared, 0) + growth**2 / 4 + chance**2) - growth / 2
    tested = np.where(squared > chance, squared - error, 0)
    return np.where(np.isnan(chance), squared - margin, tested)


def _batches(total: int) -> Iterator[int]:
    return (min(_AT_ONCE, total - done) for done in range(0, total, _AT_ONCE))


def _root(squared: Floats) -> Floats:
    return np.asarray(np.sign(squared) * np.sqrt(np.abs(squared)))
