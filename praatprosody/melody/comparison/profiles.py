"""The distance between frequency profiles, free of the noise that a small sample adds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from praatprosody.melody.coded_speech import CodedSpeech
from praatprosody.melody.comparison.features import CountTable, count_features
from praatprosody.melody.comparison.rooms import Rooms
from praatprosody.melody.comparison.speakers import Side, Speakers
from praatprosody.melody.comparison.uncertainty import Gap
from praatprosody.speech.spans import Indices
from praatprosody.speech.units import Floats

PIECE_SECONDS = 5.0
MOST_FEATURES = 300
FEWEST_PIECES = 8  # that have a feature, for it to be used
SHRINKAGE = 3.0  # of the features' correlations, against their variances of 1

_RARE = 0.001  # a rate
_MOST_SCALED = 3.0  # the change in a rate that the stored speech seldom has is mostly chance
_PIECES_AT_ONCE = 2_000


@dataclass(frozen=True, eq=False)
class Profiles:
    """Each speaker's `counts` among their `symbols`, and the point that the rates make.

    The features and their scaling come from all the speech, blind to its groups. That keeps a
    permutation test exact. A point ends with its place along the directions of `rooms`.
    `shifts` has the change of each rate in each simulated condition.
    """

    speakers: Speakers
    counts: CountTable
    symbols: Floats
    points: Floats
    shifts: Floats
    rooms: Rooms

    @classmethod
    def of(
        cls, speech: CodedSpeech, speakers: Speakers, simulated: CodedSpeech | None = None
    ) -> Self:
        pieces = _pieces(speech, speakers)
        owners = speakers.of_unit[np.flatnonzero(np.diff(pieces, prepend=-1))]
        pairs, (names, features) = count_features(speech, pieces)
        batches = [np.s_[i : i + _PIECES_AT_ONCE] for i in range(0, len(owners), _PIECES_AT_ONCE)]
        spread = sum(((pairs.table[batch] @ features) > 0).sum(axis=0) for batch in batches)
        commonest = np.argsort(-spread, kind="stable")[:MOST_FEATURES]
        least = min(FEWEST_PIECES, len(owners) // 4, np.max(spread))
        kept = np.sort(commonest[np.take(spread, commonest) >= least])
        names, features = [names[column] for column in kept], features[:, kept]

        sizes = np.bincount(pieces, speech.lengths)
        symbols = np.bincount(owners, sizes).astype(np.float64)
        weights = (speakers.weights / symbols)[owners] * sizes / speakers.weights.sum()
        counts, products = np.zeros((len(symbols), len(kept))), np.zeros((len(kept),) * 2)
        for batch in batches:
            own = (pairs.table[batch] @ features).toarray().astype(np.float64)
            np.add.at(counts, owners[batch], own)
            rates = own / sizes[batch, None]
            products += (rates.T * weights[batch]) @ rates
        rates = counts / symbols[:, None]
        mean = np.average(rates, axis=0, weights=speakers.weights)
        whitening = _whitening(products - np.outer(mean, mean))
        shifts = _shifts(simulated, names, mean) if simulated else np.zeros((1, len(names)))
        rooms = Rooms.of(shifts @ whitening)
        points = np.hstack(rooms.split((rates - mean) @ whitening))
        return cls(speakers, CountTable(names, counts), symbols, points, shifts, rooms)

    def between(self, first: Side, second: Side) -> Gap:
        """Return the squared distance of the mean profiles.

        Only products of two different speakers enter it, as in the test of Chen and Qin (2010).
        Their noise is independent, so its mean is the true value at any sample size, and it may
        fall below zero. Testing it against its noise is fair when groups differ in spread.
        """
        both, weights = np.union1d(first.members, second.members), self.speakers.weights
        centre = weights[both] @ self.points[both] / weights[both].sum()
        one, other = (self._moments(side, centre) for side in (first, second))
        product, share = self._by_part(one.mean * other.mean), np.ones(len(one.mean))
        # The product of one person's two parts is left out too.
        twins = [both[places] for places in self.speakers.twins(both)]
        for here, there in (twins, twins[::-1]) if len(twins[0]) else ():
            met = np.isin(here, first.members) & np.isin(there, second.members)
            here, there = here[met], there[met]
            pairs = first.shares[:, _places(here, first)] * second.shares[:, _places(there, second)]
            pairs = pairs * weights[here] * weights[there] / (one.total * other.total)
            product -= pairs @ self._by_part(
                (self.points[here] - centre) * (self.points[there] - centre)
            )
            share -= pairs.sum(axis=1)
        kept, along = (one.square + other.square - 2 * product / share[:, None]).T
        noise = np.maximum(one.noise + other.noise, 1e-12)[:, 0]
        return Gap(self.rooms.left(kept, along), noise, kept + along)

    def _moments(self, side: Side, centre: Floats) -> "_Moments":
        # Thousands of rows of shares meet each speaker, so each sum is one product of matrices.
        points, weights = (
            self.points[side.members] - centre,
            self.speakers.weights[side.members, None],
        )
        sums = side.shares @ np.hstack([weights, weights * points], dtype=np.float32)
        terms = [weights**2, weights**2 * self._by_part(points**2)]
        squares = side.shares**2 @ np.hstack(terms, dtype=np.float32)
        total = sums[:, :1].astype(np.float64)
        mean, squares = sums[:, 1:] / total, squares / total**2
        plain, others = self._by_part(mean**2), 1 - squares[:, :1]
        square = np.where(others > 1e-5, (plain - squares[:, 1:]) / np.maximum(others, 1e-5), plain)
        return _Moments(total, mean, square, plain - square)

    def _by_part(self, products: Floats) -> Floats:
        """Sum each row apart from the directions of rooms, and along them."""
        kept, along = np.hsplit(products, [len(self.counts.names)])
        return np.column_stack([kept.sum(axis=1), along.sum(axis=1)])


class _Moments(NamedTuple):
    """A side's weight and mean point, and by part the mean's squared length and its noise."""

    total: Floats
    mean: Floats
    square: Floats
    noise: Floats


def _shifts(simulated: CodedSpeech, names: Sequence[str], mean: Floats) -> Floats:
    pairs, (known, features) = count_features(simulated, simulated.unit_talks)
    symbols = np.bincount(simulated.unit_talks, simulated.lengths)
    table = pd.DataFrame((pairs.table @ features).toarray() / symbols[:, None], columns=list(known))
    rates = table.reindex(columns=list(names), fill_value=0).to_numpy(np.float64)
    # A condition changes a rate by a factor, so the change is scaled to this speech's own rates.
    scale = (mean + _RARE) / ((rates[1:] + rates[0]) / 2 + _RARE)
    return np.asarray((rates[1:] - rates[0]) * scale.clip(max=_MOST_SCALED))


def _places(speakers: Indices, side: Side) -> Indices:
    order = np.argsort(side.members)
    return order[np.searchsorted(side.members, speakers, sorter=order)]


def _pieces(speech: CodedSpeech, speakers: Speakers) -> Indices:
    """Number each unit's piece: about five seconds of one speaker in one file."""
    before = np.cumsum(speech.seconds) - speech.seconds
    new = (np.diff(speakers.of_unit, prepend=-1) != 0) | (
        np.diff(speech.unit_talks, prepend=-1) != 0
    )
    elapsed = before - before[new][np.cumsum(new) - 1]
    new |= np.diff(elapsed.round(6) // PIECE_SECONDS, prepend=-1) != 0
    return np.asarray(np.cumsum(new) - 1)


def _whitening(covariance: Floats) -> Floats:
    """Scale the features to their spread among pieces, and play down what they share.

    What they share is mostly how lively a voice is. Afterwards, a piece lies at a root mean
    square distance of 1 from the mean.
    """
    varies = np.diag(covariance) > 1e-12
    scale = varies / np.sqrt(np.where(varies, np.diag(covariance), 1))
    variances, axes = np.linalg.eigh(covariance * np.outer(scale, scale))
    gains = 1 / (variances + SHRINKAGE)
    return np.asarray(scale[:, None] * axes * np.sqrt(gains / max(variances @ gains, 1e-12)))
