"""Gaussian mixtures with a component for each class, and the divergence between two of them."""

from typing import NamedTuple

import numpy as np

from praatprosody.speech.units import Floats
from praatprosody.stats.groups import Numbers

SAMPLES = 100_000


class Mixtures(NamedTuple):
    """A mixture for each feature. Each array's last two axes are the feature and the class."""

    shares: Floats
    means: Floats
    sds: Floats

    def log_density(self, values: Floats) -> Floats:
        shares, means, sds = (part[..., None, None] for part in self)
        parts = np.log(shares / sds) - ((values[..., None, :, :] - means) / sds) ** 2 / 2
        return np.asarray(np.logaddexp.reduce(parts, axis=-3))


def kl_divergence(
    first: Mixtures, second: Mixtures, noise: Floats | None = None, *, seed: int = 0
) -> Floats:
    """Return KL(first || second) for each feature, by Monte Carlo (Hershey and Olsen 2007).

    `noise` are the standard normal samples for each component.
    """
    if noise is None:
        noise = np.random.default_rng(seed).standard_normal(SAMPLES // 2)
    values = first.means[..., None] + first.sds[..., None] * noise
    ratios = first.log_density(values) - second.log_density(values)
    return np.asarray((first.shares * ratios.mean(axis=-1)).sum(axis=-1))


@np.errstate(divide="ignore", invalid="ignore")
def moments(values: Floats, members: Floats, numbers: Numbers, weights: Floats) -> Floats:
    """Return shares, means and SDs, each by resample, feature and class.

    `members` has a column for each class, with 1 for its words.
    """
    counted = np.isfinite(values)[:, :, None] * members[:, None, :]
    values = np.where(counted, values[:, :, None], 0.0)
    sums = np.zeros((weights.shape[1], 3, *values.shape[1:]))
    np.add.at(sums, numbers, np.stack([counted, values, values**2], axis=1))
    counts, totals, squares = np.moveaxis(np.tensordot(weights, sums, 1), 1, 0)
    means = totals / counts
    variances = squares / counts - means**2
    sds = np.sqrt(np.where(variances > 1e-12 * squares / counts, variances, np.nan))
    return np.array([counts / counts.sum(axis=-1, keepdims=True), means, sds])
