"""A method's distances, with intervals, tests and each group's distance to itself."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from praatprosody.melody.comparison.core import Core
from praatprosody.melody.comparison.speakers import Side, Speakers
from praatprosody.speech.units import Floats

# For each row of two sides: their squared distance, and the statistic that tests it.
Between = Callable[[Side, Side], tuple[Floats, Floats]]

SPLITS = 200

_AT_ONCE = 250
_TIE = 1e-4  # a permutation that deals the groups as they were must count, rounding or not


@dataclass(eq=False)
class Finding:
    """What one method found. Arrays follow the pairs of groups, and are NaN where it cannot tell.

    `distances` and the rows of `resampled` are negative where the estimate of a square is.
    `own` has a row for each group: the mean distance of its halves, and the 95th percentile.
    """

    method: str
    coder: str
    distances: Floats
    low: Floats
    high: Floats
    p: Floats
    own: Floats
    resampled: Floats
    core: Core = field(default_factory=dict)

    @property
    def p_holm(self) -> Floats:
        """Holm's correction for the number of pairs that were tested."""
        order = np.argsort(self.p)[: np.isfinite(self.p).sum()]
        corrected = np.full(len(self.p), np.nan)
        corrected[order] = np.maximum.accumulate(self.p[order] * np.arange(len(order), 0, -1))
        return corrected.clip(max=1)


def assess(
    method: str, coder: str, between: Between, speakers: Speakers, *, resamples: int, seed: int
) -> Finding:
    random = np.random.default_rng(seed)
    pairs = list(combinations(range(len(speakers.members)), 2))
    whole = [Side.whole(members) for members in speakers.members]
    squared = np.concatenate([between(whole[a], whole[b])[0] for a, b in pairs])

    as_large, resampled = np.zeros(len(pairs)), []
    for count in _batches(resamples):
        sides = speakers.bootstrapped(count, random)
        resampled.append(np.transpose([between(sides[a], sides[b])[0] for a, b in pairs]))
        for pair, (a, b) in enumerate(pairs):
            if speakers.lone[a] or speakers.lone[b]:
                as_large[pair] = np.nan
                continue
            _, scores = between(*speakers.permuted(a, b, count, random))
            as_large[pair] += np.sum(scores[1:] >= scores[0] - _TIE * (1 + abs(scores[0])))

    spread = np.vstack(resampled)
    # Resampling adds noise of its own to a distance, so the interval is laid around the estimate.
    low, middle, high = np.quantile(spread, [0.025, 0.5, 0.975], axis=0)
    ends = np.sqrt(np.maximum(squared + np.array([low, high]) - middle, 0))
    varies = [len(members) > 1 for members in speakers.members]
    ends[:, [not (varies[a] and varies[b]) for a, b in pairs]] = np.nan
    own = np.full((len(whole), 2), np.nan)
    for group in np.flatnonzero(varies).tolist():
        halves = np.sqrt(np.maximum(between(*speakers.halved(group, SPLITS, random))[0], 0))
        own[group] = halves.mean(), np.quantile(halves, 0.95)
    p = (as_large + 1) / (resamples + 1)
    support = _root(spread) if all(varies) else spread[:0]
    return Finding(method, coder, _root(squared), ends[0], ends[1], p, own, support)


def _batches(total: int) -> Iterator[int]:
    return (min(_AT_ONCE, total - done) for done in range(0, total, _AT_ONCE))


def _root(squared: Floats) -> Floats:
    return np.asarray(np.sign(squared) * np.sqrt(np.abs(squared)))
