"""How well a model marks words, with 95% intervals from a bootstrap of the split's units."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse, special

from praatprosody.labelling.splits import Units
from praatprosody.labelling.words import Codes, Mask
from praatprosody.speech.units import Floats
from praatprosody.stats.estimate import Estimate

MEASURES = ("accuracy", "majority", "error_reduction", "precision", "recall", "f1", "auc")
RESAMPLES = 500

_Z = 1.959964
_RANKS = 256  # a resample's AUC is read from this many classes of score

# Given each word's unit and a row of unit weights for each resample, a row of figures for each.
Statistic = Callable[[Codes, Floats], Floats]


def resample(units: Units, statistic: Statistic, seed: int) -> list[Floats]:
    """Return the resampled figures for each kind of unit, and last for the stretches."""
    generator = np.random.default_rng(seed)
    results = []
    for codes in [*units.factors.values(), units.stretches]:
        count = codes.max() + 1
        draws = (generator.integers(count, size=count) for _ in range(RESAMPLES))
        weights = np.array([np.bincount(draw, minlength=count) for draw in draws], np.float32)
        results.append(statistic(codes, weights))
    return results


def margin(units: Units, resampled: Sequence[Floats]) -> Floats:
    """Return half of each figure's 95% interval, or NaN with a single unit.

    A bootstrap of few units is too narrow, so its spread is widened as in Student's interval.
    Crossed units, such as speakers and sentences, add their variances.
    """
    margins = []
    for codes, figures in zip([*units.factors.values(), units.stretches], resampled, strict=True):
        freedom = codes.max()
        widening = special.stdtrit(freedom, 0.975) * np.sqrt(1 + 1 / freedom) if freedom else np.nan
        margins.append(widening * np.ma.masked_invalid(figures).std(axis=0).filled(np.nan))
    return np.asarray(np.fmax(np.sqrt(np.square(margins[:-1]).sum(axis=0)), margins[-1]))


@dataclass(frozen=True, eq=False)
class Scores:
    """A model's logits for labelled words. With a row for each of several draws, their mean counts.

    `ranking` replaces the logits in the AUC.
    """

    prominent: Mask
    logits: Floats
    units: Units
    seed: int = 0
    ranking: Floats | None = None

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        estimates = {}
        words, prominent = len(self.prominent), int(self.prominent.sum())
        marked = float((np.atleast_2d(self.logits) >= 0).sum(axis=1).mean())
        trials = {"precision": marked, "recall": prominent, "f1": prominent + marked}
        margins = margin(self.units, self._resampled).tolist()
        for name, value, half in zip(MEASURES, self._values.tolist(), margins, strict=True):
            if name == "error_reduction":
                ends = (value - half, min(value + half, 1.0)) if half > 0 else ()
                estimates[name] = Estimate(value, *ends)
            else:
                estimates[name] = _bounded(value, half, trials.get(name, words))
        return estimates

    def gain_over(self, other: "Scores") -> dict[str, Estimate]:
        """Return the differences from another model, resampling the same units for both."""
        pairs = zip(self._resampled, other._resampled, strict=True)
        margins = margin(self.units, [own - theirs for own, theirs in pairs]).tolist()
        gains = (self._values - other._values).tolist()
        # However alike the units are, one word more or less is never a difference.
        least = _Z / len(self.prominent)
        return {
            name: Estimate(gain, max(gain - wide, -1.0), min(gain + wide, 1.0))
            if not np.isnan(wide := float(np.maximum(half, least)))
            else Estimate(gain)
            for name, gain, half in zip(MEASURES, gains, margins, strict=True)
            if name in ("accuracy", "f1", "auc")
        }

    @cached_property
    def _values(self) -> Floats:
        everything = np.zeros(len(self.prominent), dtype=np.intp)
        return np.asarray(self._figures(everything, np.ones((1, 1)), exact=True)[0])

    @cached_property
    def _resampled(self) -> list[Floats]:
        return resample(self.units, self._figures, self.seed)

    def _figures(self, codes: Codes, weights: Floats, *, exact: bool = False) -> Floats:
        draws = []
        for logits in np.atleast_2d(self.logits):
            ranks = np.unique(logits if self.ranking is None else self.ranking, return_inverse=True)
            classes = len(ranks[0]) if exact else min(len(ranks[0]), _RANKS)
            rank = ranks[1] * classes // len(ranks[0])
            outcomes = _tally(codes, weights, 2 * self.prominent + (logits >= 0), 4)
            ranked = _tally(codes, weights, classes * self.prominent + rank, 2 * classes)
            draws.append(_measures(outcomes, *np.split(ranked, 2)))
        return np.asarray(np.mean(draws, axis=0))


def _tally(codes: Codes, weights: Floats, kinds: Codes, count: int) -> Floats:
    shape = count, weights.shape[1]
    by_unit = sparse.csr_array((np.ones(len(codes), weights.dtype), (kinds, codes)), shape=shape)
    return np.asarray(by_unit @ weights.T, dtype=np.float64)


def _measures(outcomes: Floats, plain: Floats, prominent: Floats) -> Floats:
    rejected, false, missed, found = outcomes
    total = outcomes.sum(axis=0)
    accuracy = (rejected + found) / total
    majority = np.maximum(rejected + false, missed + found) / total
    in_order = (prominent * (plain.cumsum(axis=0) - plain / 2)).sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        figures = [
            accuracy,
            majority,
            error_reduction(accuracy, majority),
            found / (found + false),
            found / (found + missed),
            2 * found / (2 * found + false + missed),
            in_order / (plain.sum(axis=0) * prominent.sum(axis=0)),
        ]
    table = np.array(figures)
    return np.where(np.isfinite(table), table, np.nan).T


def error_reduction(accuracy: Any, majority: Any) -> Any:
    """The share of the majority baseline's errors that a model avoids."""
    return (accuracy - majority) / (1 - majority)


def _bounded(share: float, half: float, trials: float) -> Estimate:
    """Wilson's interval for as many independent words as the margin is worth, at most `trials`."""
    if np.isnan(share + half):
        return Estimate(share)
    variance = share * (1 - share)
    width = max(half**2 / variance if variance > 0 else 0.0, _Z**2 / trials)
    middle, reach = share + width / 2, float(np.sqrt(width * variance + width**2 / 4))
    low, high = (middle - reach) / (1 + width), (middle + reach) / (1 + width)
    return Estimate(share, max(low, 0.0), min(high, 1.0))


def proportion_test(first: float, second: float, *, words: int) -> float:
    """Return the two-sided p of the paper's test that two accuracies on `words` words differ."""
    pooled = (first + second) / 2
    error = np.sqrt(2 * pooled * (1 - pooled) / words)
    return float(2 * special.ndtr(-abs(first - second) / error)) if error else 1.0


def shown(rows: Sequence[Mapping[str, Any]], *names: str) -> list[dict[str, Any]]:
    """Return some columns for the screen, with each estimate as text."""
    return [
        {n: str(row[n]) if isinstance(row[n], Estimate) else row[n] for n in names if n in row}
        for row in rows
    ]
