"""Fitting a model to labelled words: from nothing, or from a base model or corpus."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from praatprosody.errors import ProsodyError
from praatprosody.prominence.model import ProminenceModel
from praatprosody.prominence.regression import LEARNT, Part, Solution, solve
from praatprosody.prominence.words import Words
from praatprosody.speech.units import Floats

Method = Literal["prior", "pool", "daume"]

_INTERCEPT_PENALTY = 0.01  # next to none, but finite where all the words are of one kind
_SHIFT_PENALTY = 0.25  # an adapted threshold may well move by two logits
_SCALE_PENALTY = 10.0  # and all the weights may grow or shrink together by a third
_FLAT = 1e-9


def check_penalty(penalty: float | None) -> None:
    if penalty is not None and not 0 < penalty < np.inf:
        raise ProsodyError("--penalty must be above 0. Leave it out to have it learnt.")


def fit(words: Words, penalty: float | None = None) -> ProminenceModel:
    """Fit the L2 logistic regression of Rosenberg et al. (2012). `penalty` is LIBLINEAR's 1/C."""
    centres, scales = np.array([_centre_and_scale(c) for c in words.features.values()]).T.tolist()
    size = len(centres)
    blank = ProminenceModel(
        list(words.sets), words.tracker, list(words.features), centres, scales, [0.0] * size, 0.0
    )
    part = Part(_table(blank, words), words.prominent, np.eye(size + 1), np.zeros(size + 1))
    solution = solve([part], _penalties(size, penalty))
    return _with_weights(blank, solution.parameters, penalty or solution.penalty)


@dataclass(frozen=True, eq=False)
class Base:
    """What is adapted: a model, and the corpus that it was fitted to if that is at hand."""

    model: ProminenceModel
    words: Words | None = None
    penalty: float | None = None

    @property
    def methods(self) -> list[Method]:
        return ["prior"] if self.words is None else ["prior", "pool", "daume"]

    def adapt(self, target: Words, method: Method = "prior") -> ProminenceModel:
        table = _table(self.model, target)
        if method == "prior":
            return self._towards_base(table, target)
        assert self.words is not None
        size = table.shape[1]
        same, none, origin = np.eye(size), np.zeros((size, size)), np.zeros(size)
        penalties, start = _penalties(size - 1, self.penalty), self._weights
        for_base = for_target = same
        if method == "daume":  # Daumé (2007): weights that are shared, the base's and the target's
            for_base, for_target = np.hstack([same, same, none]), np.hstack([same, none, same])
            penalties, start = np.tile(penalties, 3), np.r_[2 * start, start, origin] / 3
        parts = [
            Part(self._table, self.words.prominent, for_base, origin),
            Part(table, target.prominent, for_target, origin),
        ]
        solution = solve(parts, penalties, Solution(start, self.model.about["penalty"]))
        weights = for_target @ solution.parameters
        return _with_weights(self.model, weights, self.penalty or solution.penalty)

    def _towards_base(self, table: Floats, target: Words) -> ProminenceModel:
        """Move the threshold and the overall slope freely, and each weight only on evidence."""
        size = table.shape[1]
        # Each change is about the target's mean, so that only the shift moves the threshold.
        changes = np.eye(size)
        changes[0, 1:] = -table[:, 1:].mean(axis=0)
        mapping = np.column_stack([changes, changes[:, 1:] @ self._weights[1:]])
        penalties = np.r_[_SHIFT_PENALTY, _penalties(size - 1, self.penalty)[1:], _SCALE_PENALTY]
        solution = solve([Part(table, target.prominent, mapping, self._weights)], penalties)
        weights = self._weights + mapping @ solution.parameters
        return _with_weights(self.model, weights, self.penalty or solution.penalty)

    @cached_property
    def _weights(self) -> Floats:
        return np.array([self.model.intercept, *self.model.weights])

    @cached_property
    def _table(self) -> Floats:
        assert self.words is not None
        return _table(self.model, self.words)


def _centre_and_scale(column: Floats) -> tuple[float, float]:
    known = column[np.isfinite(column)]
    if not len(known):
        return 0.0, 1.0
    spread = float(known.std())
    return float(known.mean()), spread if spread > _FLAT else 1.0


def _table(model: ProminenceModel, words: Words) -> Floats:
    return np.column_stack([np.ones(len(words)), model.standardise(words.features)])


def _penalties(columns: int, penalty: float | None) -> Floats:
    return np.array([_INTERCEPT_PENALTY, *[penalty or LEARNT] * columns])


def _with_weights(model: ProminenceModel, weights: Floats, penalty: float) -> ProminenceModel:
    intercept, *others = weights.tolist()
    return replace(model, weights=others, intercept=intercept, about={"penalty": penalty})
