"""The distance between frequency profiles, free of the noise that a small sample adds."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from praatprosody.melody.coded_speech import CodedSpeech
from praatprosody.melody.comparison.features import Counts, count_ngrams, feature_map
from praatprosody.melody.comparison.speakers import Side, Speakers
from praatprosody.speech.spans import Indices
from praatprosody.speech.units import Floats

PIECE_SECONDS = 5.0
MOST_FEATURES = 300
FEWEST_PIECES = 8  # that have a feature, for it to be used
SHRINKAGE = 3.0  # of the features' correlations, against their variances of 1

_PIECES_AT_ONCE = 2_000


@dataclass(frozen=True, eq=False)
class Profiles:
    """Each speaker's `counts` among their `symbols`, and the point that the rates make.

    The features and their scaling come from all the speech, blind to its groups. That keeps a
    permutation test exact.
    """

    speakers: Speakers
    counts: Counts
    symbols: Floats
    points: Floats

    @classmethod
    def of(cls, speech: CodedSpeech, speakers: Speakers) -> Self:
        pieces = _pieces(speech, speakers)
        owners = speakers.of_unit[np.flatnonzero(np.diff(pieces, prepend=-1))]
        pairs = count_ngrams(speech, pieces, 2, edges=True)
        names, features = feature_map(speech.coder, pairs.names)
        batches = [np.s_[i : i + _PIECES_AT_ONCE] for i in range(0, len(owners), _PIECES_AT_ONCE)]
        spread = sum(((pairs.table[batch] @ features) > 0).sum(axis=0) for batch in batches)
        commonest = np.argsort(-spread, kind="stable")[:MOST_FEATURES]
        least = min(FEWEST_PIECES, len(owners) // 4, np.max(spread))
        kept = np.sort(commonest[np.take(spread, commonest) >= least])
        features = features[:, kept]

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
        points = (rates - mean) @ _whitening(products - np.outer(mean, mean))
        return cls(speakers, Counts([names[column] for column in kept], counts), symbols, points)

    def between(self, first: Side, second: Side) -> tuple[Floats, Floats]:
        """Return the squared distance of the mean profiles, and its ratio to their noise.

        Only products of two different speakers enter it, as in the test of Chen and Qin (2010).
        Their noise is independent, so its mean is the true value at any sample size, and it may
        fall below zero. Dividing by the noise keeps the test fair when groups differ in spread.
        """
        both = np.union1d(first.members, second.members)
        centre = np.average(self.points[both], axis=0, weights=self.speakers.weights[both])
        one, other = (self._weights(side) for side in (first, second))
        mean, square, noise = _moments(self.points[first.members] - centre, one)
        other_mean, other_square, other_noise = _moments(
            self.points[second.members] - centre, other
        )
        product, share = (mean * other_mean).sum(axis=1), np.ones(len(mean))
        twins = [both[places] for places in self.speakers.twins(both)]
        for here, there in (twins, twins[::-1]):
            met = np.isin(here, first.members) & np.isin(there, second.members)
            here, there = here[met], there[met]
            weights = one[:, _places(here, first)] * other[:, _places(there, second)]
            product -= weights @ ((self.points[here] - centre) * (self.points[there] - centre)).sum(
                1
            )
            share -= weights.sum(axis=1)
        squared = square + other_square - 2 * product / share
        return squared, squared / np.maximum(noise + other_noise, 1e-12)

    def _weights(self, side: Side) -> Floats:
        weights = side.shares * self.speakers.weights[side.members]
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _places(speakers: Indices, side: Side) -> Indices:
    order = np.argsort(side.members)
    return order[np.searchsorted(side.members, speakers, sorter=order)]


def _moments(points: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the mean point, its squared length without noise, and the noise taken out."""
    mean, squares = weights @ points, weights**2
    plain, others = (mean**2).sum(axis=1), 1 - squares.sum(axis=1)
    crossed = (plain - squares @ (points**2).sum(axis=1)) / np.maximum(others, 1e-9)
    square = np.where(others > 1e-9, crossed, plain)
    return mean, square, plain - square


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
