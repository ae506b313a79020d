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
    from scipy.special import stdtrit

    known = values[~np.isnan(values)]
    if len(known) < 2:
        return Estimate(float(known[0]) if len(known) else math.nan)
    mean = float(known.mean())
    margin = float(stdtrit(len(known) - 1, 0.975) * known.std(ddof=1) / math.sqrt(len(known)))
    return Estimate(mean, mean - margin, mean + margin)


def spread(row: Mapping[str, Any]) -> dict[str, Any]:
    """Give each estimate of a row the three columns NAME, NAME_low and NAME_high."""
    cells: dict[str, Any] = {}
    for name, value in row.items():
        names = name, f"{name}_low", f"{name}_high"
        cells |= zip(names, value, strict=True) if isinstance(value, Estimate) else {name: value}
    return cells
