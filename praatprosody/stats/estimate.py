"""A figure with its 95% interval."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from praatprosody.speech.units import Floats


class Estimate(NamedTuple):
    """`low` and `high` are NaN where there is too little to tell them from."""

    value: float
    low: float = math.nan
    high: float = math.nan

    def __str__(self) -> str:
        if math.isnan(self.value):
            return ""
        interval = "" if math.isnan(self.low) else f" [{self.low:.3f}, {self.high:.3f}]"
        return f"{self.value:.3f}{interval}"


def mean_of(values: Floats) -> Estimate:
    """Return the mean of independent values, with Student's interval. NaN is left out."""
    mean, variance, freedom = _moments(values)
    return _around(mean, variance, freedom)


def difference_of(values: Floats, others: Floats) -> Estimate:
    """Return the difference between the means of two unrelated samples, with Welch's interval."""
    means, variances, freedoms = np.transpose([_moments(values), _moments(others)])
    with np.errstate(divide="ignore", invalid="ignore"):
        freedom = variances.sum() ** 2 / (variances**2 / freedoms).sum()
    return _around(float(means[0] - means[1]), float(variances.sum()), float(freedom))


def _moments(values: Floats) -> tuple[float, float, float]:
    """Return the mean, the variance of that mean, and its degrees of freedom."""
    known = values[~np.isnan(values)]
    if len(known) < 2:
        return float(known[0]) if len(known) else math.nan, math.nan, math.nan
    return float(known.mean()), float(known.var(ddof=1)) / len(known), len(known) - 1


def _around(mean: float, variance: float, freedom: float) -> Estimate:
    from scipy.special import stdtrit

    margin = float(stdtrit(freedom, 0.975)) * math.sqrt(variance)
    return Estimate(mean, mean - margin, mean + margin)


def spread(row: Mapping[str, Any]) -> dict[str, Any]:
    """Give each estimate of a row the three columns NAME, NAME_low and NAME_high."""
    cells: dict[str, Any] = {}
    for name, value in row.items():
        names = name, f"{name}_low", f"{name}_high"
        cells |= zip(names, value, strict=True) if isinstance(value, Estimate) else {name: value}
    return cells
