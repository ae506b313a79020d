"""Fitting a model to labelled words: from nothing, or from a base model or corpus."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from praatprosody.errors import ProsodyError
from praatprosody.labelling.model import Model
from praatprosody.labelling.regression import LEARNT, Part, Solution, solve
from praatprosody.labelling.words import Words, feature_specs
from praatprosody.speech.units import Floats

Method = Literal["prior", "pool", "daume"]

_INTERCEPT_PENALTY = 0.01  # next to none, but finite where all the words are of one kind
_SHIFT_PENALTY = 0.25  # an adapted threshold may well move by two logits
_SCALE_PENALTY = 10.0  # and all the weights may grow or shrink together by a third
_OWN_PENALTY = 10.0  # of the base's own weights, where new features have the learnt penalty
_FLAT = 1e-9
# Otherwise a pause of a minute, after training on single sentences, would outweigh all else.
_LIMIT = 5.0
# A few minutes cannot tell these from the microphone's gain and the speaker's register.
_ABSOLUTE = re.compile("(pitch|intensity)_(min|max|mean)")


def check_penalty(penalty: float | None) -> None:
    if penalty is not None and not 0 < penalty < np.inf:
        raise ProsodyError("`penalty=` must be above 0. Leave it out to have it learnt.")


def fit(words: Words, penalty: float | None = None) -> Model:
    """Fit the L2 logistic regression of Rosenberg et al. (2012). `penalty` is LIBLINEAR's 1/C."""
    blank = _blank(words, list(words.features))
    size = len(blank.columns)
    part = Part(_table(blank, words), words.prominent, np.eye(size + 1), np.zeros(size + 1))
    solution = solve([part], _penalties(size, penalty))
    return _with_weights(blank, solution.parameters, penalty or solution.penalty)


@dataclass(frozen=True, eq=False)
class Base:
    """What is adapted: a model, and the corpus that it was fitted to if that is at hand."""

    model: Model
    words: Words | None = None
    penalty: float | None = None

    @property
    def methods(self) -> list[Method]:
        return ["prior"] if self.words is None else ["prior", "pool", "daume"]

    def adapt(self, target: Words, method: Method = "prior") -> Model:
        if method == "prior":
            return self._towards_base(target)
        assert self.words is not None
        table = _table(self.model, target)
        size = table.shape[1]
        same, none, origin = np.eye(size), np.zeros((size, size)), np.zeros(size)
        penalties, start = _penalties(size - 1, self.penalty), _weights(self.model)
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

    def _towards_base(self, target: Words) -> Model:
        """Move the threshold and the overall slope freely, and each weight only on evidence."""
        model = _extended(self.model, target)
        table, origin = _table(model, target), _weights(model)
        penalties = np.r_[_penalties(len(model.columns), self.penalty), _SCALE_PENALTY]
        if model is not self.model and not self.penalty:
            penalties[: len(self.model.columns) + 1] = _OWN_PENALTY
        penalties[0] = _SHIFT_PENALTY
        # Each change is about the target's mean, so that only the shift moves the threshold.
        changes = np.eye(len(origin))
        changes[0, 1:] = -table[:, 1:].mean(axis=0)
        mapping = np.column_stack([changes, changes[:, 1:] @ origin[1:]])
        solution = solve([Part(table, target.prominent, mapping, origin)], penalties)
        weights = origin + mapping @ solution.parameters
        return _with_weights(model, weights, self.penalty or solution.penalty)

    @cached_property
    def _table(self) -> Floats:
        assert self.words is not None
        return _table(self.model, self.words)


def _blank(words: Words, columns: Sequence[str]) -> Model:
    """Return a model that standardises these words, and whose weights are all 0."""
    centres, scales = zip(*(_centre_and_scale(words.features[n]) for n in columns), strict=True)
    zeros = [0.0] * len(columns)
    return Model(
        list(words.sets), words.tracker, columns, centres, scales, zeros, 0.0, limit=_LIMIT
    )


def _extended(model: Model, words: Words) -> Model:
    """Give a model the feature sets that the words have and it lacks, with weights of 0."""
    own = feature_specs(model.features)
    sets = [columns for spec, columns in words.sets.items() if spec not in own]
    if not (added := [name for names in sets for name in names if not _ABSOLUTE.fullmatch(name)]):
        return model
    new = _blank(words, added)
    parts = ("columns", "centres", "scales", "weights")
    joined: dict[str, Any] = {part: [*getattr(model, part), *getattr(new, part)] for part in parts}
    return replace(new, intercept=model.intercept, recordings=model.recordings, **joined)


def _weights(model: Model) -> Floats:
    return np.array([model.intercept, *model.weights])


def _centre_and_scale(column: Floats) -> tuple[float, float]:
    known = column[np.isfinite(column)]
    if not len(known):
        return 0.0, 1.0
    spread = float(known.std())
    return float(known.mean()), spread if spread > _FLAT else 1.0


def _table(model: Model, words: Words) -> Floats:
    return np.column_stack([np.ones(len(words)), model.standardise(words.features)])


def _penalties(columns: int, penalty: float | None) -> Floats:
    return np.array([_INTERCEPT_PENALTY, *[penalty or LEARNT] * columns])


def _with_weights(model: Model, weights: Floats, penalty: float) -> Model:
    intercept, *others = weights.tolist()
    return replace(model, weights=others, intercept=intercept, about={"penalty": penalty})
