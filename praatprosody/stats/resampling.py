"""95% intervals from a bootstrap of groups of words."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import special

from praatprosody.speech.units import Floats
from praatprosody.stats.estimate import Estimate
from praatprosody.stats.groups import Groups, Numbers

RESAMPLES = 500
Z = 1.959964

# Given each word's group and a row of group weights for each resample, a row of figures for each.
Statistic = Callable[[Numbers, Floats], Floats]


def on_all(statistic: Statistic, words: int) -> Floats:
    """Compute a statistic on the words as they are, as one resample."""
    return statistic(np.zeros(words, dtype=np.intp), np.ones((1, 1)))


def resample(groups: Groups, statistic: Statistic, seed: int) -> list[Floats]:
    """Return the resampled figures for each kind of group, and last for the stretches."""
    generator = np.random.default_rng(seed)
    results = []
    for numbers in [*groups.factors.values(), groups.stretches]:
        count = numbers.max() + 1
        draws = (generator.integers(count, size=count) for _ in range(RESAMPLES))
        weights = np.array([np.bincount(draw, minlength=count) for draw in draws], np.float32)
        results.append(statistic(numbers, weights))
    return results


def margin(groups: Groups, resampled: Sequence[Floats]) -> Floats:
    """Return half of each figure's 95% interval, or NaN with a single group.

    A bootstrap of few groups is too narrow, so its spread is widened as in Student's interval.
    Crossed groups, such as speakers and sentences, add their variances.
    """
    margins = []
    kinds = [*groups.factors.values(), groups.stretches]
    for numbers, figures in zip(kinds, resampled, strict=True):
        freedom = numbers.max()
        widening = special.stdtrit(freedom, 0.975) * np.sqrt(1 + 1 / freedom) if freedom else np.nan
        margins.append(widening * np.ma.masked_invalid(figures).std(axis=0).filled(np.nan))
    return np.asarray(np.fmax(np.sqrt(np.square(margins[:-1]).sum(axis=0)), margins[-1]))


def share_estimate(share: float, half: float, trials: float) -> Estimate:
    """Wilson's interval for as many independent words as the margin is worth, at most `trials`."""
    if np.isnan(share + half) or not trials:
        return Estimate(share)
    variance = share * (1 - share)
    width = max(half**2 / variance if variance > 0 else 0.0, Z**2 / trials)
    middle, reach = share + width / 2, float(np.sqrt(width * variance + width**2 / 4))
    low, high = (middle - reach) / (1 + width), (middle + reach) / (1 + width)
    return Estimate(share, max(low, 0.0), min(high, 1.0))
