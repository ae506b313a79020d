"""How well a model's classes match the labels, with 95% intervals."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy import sparse, special

from praatprosody.speech.units import Floats
from praatprosody.stats.estimate import Estimate
from praatprosody.stats.groups import Groups, Numbers
from praatprosody.stats.resampling import Z, margin, on_all, resample, share_estimate

MEASURES = ("accuracy", "majority", "error_reduction", "precision", "recall", "f1", "auc")

_FIGURES = (*MEASURES, "kappa", "chance")
_RANKS = 256  # a resample's AUC is read from this many levels of score


@dataclass(frozen=True, eq=False)
class Scores:
    """`truth` numbers each word's class. `logits` has the axes draw, word and class.

    Figures are means over the draws. With `yes_or_no`, precision, recall, F1 and AUC are those of
    class 1; otherwise they are means over the classes that occur. `ranking` replaces the logits
    in the AUC. Cross-validation adds the share `noise` to each figure's variance, and may have
    lowered the AUC by `shortfall`.
    """

    truth: Numbers
    logits: Floats
    groups: Groups
    seed: int = 0
    yes_or_no: bool = True
    ranking: Floats | None = None
    noise: float = 0.0
    shortfall: float = 0.0

    @cached_property
    def predicted(self) -> Numbers:
        """Each draw's class for each word. Even odds count as a yes."""
        return np.asarray(self.logits.shape[2] - 1 - self.logits[..., ::-1].argmax(axis=2))

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        trials = dict.fromkeys(MEASURES, float(len(self.truth)))
        if self.yes_or_no:
            marked, labelled = float(self.predicted.sum(axis=1).mean()), int(self.truth.sum())
            trials |= {"precision": marked, "recall": labelled, "f1": labelled + marked}
        values, margins = self.values, self._margins
        estimates = {
            name: share_estimate(values[name], margins[name], trials[name])
            if name != "error_reduction"
            else Estimate(values[name])
            for name in MEASURES
        }
        if (half := margins["error_reduction"]) > 0:
            value = values["error_reduction"]
            estimates["error_reduction"] = Estimate(value, value - half, min(value + half, 1.0))
        value, low, high = estimates["auc"]
        return estimates | {"auc": Estimate(value, low, min(high + self.shortfall, 1.0))}

    @property
    def kappa(self) -> Estimate:
        """Cohen's kappa. Its interval is never narrower than that of independent words."""
        value, half, chance = self.values["kappa"], self._margins["kappa"], self.values["chance"]
        if np.isnan(value + half):
            return Estimate(value)
        _, *ends = share_estimate(self.values["accuracy"], 0.0, len(self.truth))
        low, high = (error_reduction(end, chance) for end in ends)
        return Estimate(value, max(min(value - half, low), -1), min(max(value + half, high), 1))

    def gain_over(self, other: "Scores") -> dict[str, Estimate]:
        """Return the differences from another model, resampling the same groups for both."""
        pairs = zip(self._resampled, other._resampled, strict=True)
        margins = self._widened([a - b for a, b in pairs], max(self.noise, other.noise))
        gains = {}
        for name in ("accuracy", "f1", "auc"):
            gain = self.values[name] - other.values[name]
            # However alike the groups are, one word more or less is never a difference.
            half = np.maximum(margins[name], Z / len(self.truth))
            gains[name] = Estimate(gain, *np.clip([gain - half, gain + half], -1, 1).tolist())
        return gains

    def log_odds(self, number: int, draw: int = 0) -> Floats:
        """Return what ranks the words for one class, against all the others."""
        if self.ranking is not None:
            return self.ranking
        logits = self.logits[draw]
        return np.asarray(logits[:, number] - np.logaddexp.reduce(np.delete(logits, number, 1), 1))

    @cached_property
    def values(self) -> dict[str, float]:
        figures = on_all(partial(self._figures, exact=True), len(self.truth))[0]
        return dict(zip(_FIGURES, figures.tolist(), strict=True))

    @cached_property
    def _resampled(self) -> list[Floats]:
        return resample(self.groups, self._figures, self.seed)

    @cached_property
    def _margins(self) -> dict[str, float]:
        return self._widened(self._resampled, self.noise)

    def _widened(self, resampled: list[Floats], noise: float) -> dict[str, float]:
        margins = zip(_FIGURES, margin(self.groups, resampled).tolist(), strict=True)
        return {n: half * (1 if n == "majority" else (1 + noise) ** 0.5) for n, half in margins}

    def _figures(self, numbers: Numbers, weights: Floats, *, exact: bool = False) -> Floats:
        count = self.logits.shape[2]
        scored = [1] if self.yes_or_no else list(range(count))
        tally, draws = partial(_tally, numbers, weights), []
        for draw, predicted in enumerate(self.predicted):
            confusion = tally(count * self.truth + predicted, count**2).reshape(count, count, -1)
            aucs = []
            for number in scored:
                distinct, ranks = np.unique(self.log_odds(number, draw), return_inverse=True)
                levels = len(distinct) if exact else min(len(distinct), _RANKS)
                kinds = levels * (self.truth == number) + ranks * levels // len(distinct)
                aucs.append(_auc(*np.split(tally(kinds, 2 * levels), 2)))
            draws.append(_measures(confusion, scored, np.array(aucs)))
        return np.asarray(np.mean(draws, axis=0))


def error_reduction(accuracy: Any, baseline: Any) -> Any:
    """The share of a baseline's errors that a model avoids."""
    return (accuracy - baseline) / (1 - baseline)


def proportion_test(first: float, second: float, *, words: int) -> float:
    """Return the two-sided p of the paper's test that two accuracies on `words` words differ."""
    pooled = (first + second) / 2
    error = np.sqrt(2 * pooled * (1 - pooled) / words)
    return float(2 * special.ndtr(-abs(first - second) / error)) if error else 1.0


def _tally(numbers: Numbers, weights: Floats, kinds: Numbers, count: int) -> Floats:
    """Return how many words of each kind each resample has."""
    ones, shape = np.ones(len(numbers), weights.dtype), (count, weights.shape[1])
    by_group = sparse.csr_array((ones, (kinds, numbers)), shape=shape)
    return np.asarray(by_group @ weights.T, dtype=np.float64)


@np.errstate(divide="ignore", invalid="ignore")
def _auc(others: Floats, own: Floats) -> Floats:
    in_order = (own * (others.cumsum(axis=0) - others / 2)).sum(axis=0)
    return np.asarray(in_order / (others.sum(axis=0) * own.sum(axis=0)))


@np.errstate(divide="ignore", invalid="ignore")
def _measures(confusion: Floats, scored: list[int], aucs: Floats) -> Floats:
    """`confusion` has the axes label, prediction and resample."""
    labelled, marked, right = confusion.sum(axis=1), confusion.sum(axis=0), confusion.diagonal().T
    total = labelled.sum(axis=0)
    accuracy, majority = right.sum(axis=0) / total, labelled.max(axis=0) / total
    chance = (labelled * marked).sum(axis=0) / total**2
    labelled, marked, right = labelled[scored], marked[scored], right[scored]
    by_class = np.array([right / marked, right / labelled, 2 * right / (labelled + marked), aucs])
    if len(scored) > 1:
        occurs = labelled > 0
        by_class[0] = np.nan_to_num(by_class[0])  # a class that is never marked has no precision
        by_class = np.where(occurs, by_class, 0) / occurs.sum(axis=0)
    reductions = error_reduction(accuracy, majority), error_reduction(accuracy, chance)
    table = np.array([accuracy, majority, reductions[0], *by_class.sum(1), reductions[1], chance])
    return np.where(np.isfinite(table), table, np.nan).T
