"""Fitting a model to labelled words: from nothing, or from a base model or corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from scipy import sparse

from praatprosody.labelling.model import Model
from praatprosody.labelling.words import Words
from praatprosody.speech.units import Floats
from praatprosody.stats.regression import LEARNT, Part, Solution, solve

Method = Literal["prior", "pool", "daume"]

_INTERCEPT_PENALTY = 0.01  # next to none, but finite where a class has no words
_SHIFT_PENALTY = 0.25  # an adapted threshold may well move by two logits
_SCALE_PENALTY = 10.0  # and all the weights may grow or shrink together by a third
_FLAT = 1e-6  # a smaller SD, as a share of the values, is rounding error
# Otherwise a pause of a minute, after training on single sentences, would outweigh all else.
_LIMIT = 5.0


def fit(words: Words, penalty: float | None = None) -> Model:
    """Fit the L2 logistic regression of Rosenberg et al. (2012). `penalty` is LIBLINEAR's 1/C."""
    blank = _blank(words, list(words.features.columns))
    zeros = _weights(blank)
    part = Part(_table(blank, words), words.truth, sparse.eye_array(zeros.size).tocsr(), zeros)
    solution = solve([part], _penalties(zeros, penalty).ravel())
    return _with_weights(blank, part.weights(solution.parameters), penalty or solution.penalty)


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
        start = _weights(self.model)
        origin, penalties = np.zeros_like(start), _penalties(start, self.penalty)
        for_base = for_target = sparse.eye_array(start.size).tocsr()
        if method == "daume":  # Daumé (2007): weights that are shared, the base's and the target's
            for_base = sparse.kron([[1, 1, 0]], for_base, "csr")
            for_target = sparse.kron([[1, 0, 1]], for_target, "csr")
            penalties, start = np.r_[(penalties,) * 3], np.r_[2 * start, start, origin] / 3
        parts = [
            Part(self._table, self.words.truth, for_base, origin),
            Part(_table(self.model, target), target.truth, for_target, origin),
        ]
        first = Solution(start.ravel(), self.model.about["penalty"])
        solution = solve(parts, penalties.ravel(), first)
        weights = parts[1].weights(solution.parameters)
        return _with_weights(self.model, weights, self.penalty or solution.penalty)

    def unadapted(self, target: Words) -> Model:
        """Return the model with the target's inventory: each class has the nearest one's weights.

        Classes that share a nearest one divide its probability as they divide the target's words.
        """
        model, nearest = self.model, target.task.nearest
        if model.classes == target.classes:
            return model
        rows = _weights(model)
        rows = np.vstack([-rows / 2, rows / 2]) if len(rows) == 1 else rows
        by_class = dict(zip(model.classes, rows, strict=True))
        kin = np.array([own if own in by_class else nearest(own) for own in target.classes])
        weights = np.array([by_class.get(own, rows.mean(axis=0)) for own in kin.tolist()])
        counts = np.bincount(target.truth, minlength=len(kin)) + 0.5
        weights[:, 0] += np.log(counts / [counts[kin == own].sum() for own in kin])
        weights = np.diff(weights, axis=0) if len(weights) == 2 else weights
        return _with_weights(model, weights, np.nan, target.classes)

    def _towards_base(self, target: Words) -> Model:
        """Move the thresholds and the overall slope freely, and each weight only on evidence."""
        model = _extended(self.unadapted(target), target)
        table, origin = _table(model, target), _weights(model)
        penalties = _penalties(origin, self.penalty)
        penalties[:, 0] = _SHIFT_PENALTY
        # Each change is about the target's mean, so that only the shift moves the threshold.
        changes = np.eye(origin.shape[1])
        changes[0, 1:] = -table[:, 1:].mean(axis=0)
        slope = (origin[:, 1:] @ changes[:, 1:].T).reshape(-1, 1)
        mapping = sparse.hstack(
            [sparse.block_diag([sparse.csr_array(changes)] * len(origin)), slope]
        )
        part = Part(table, target.truth, mapping.tocsr(), origin)
        solution = solve([part], np.r_[penalties.ravel(), _SCALE_PENALTY])
        weights = part.weights(solution.parameters)
        return _with_weights(model, weights, self.penalty or solution.penalty)

    @cached_property
    def _table(self) -> Floats:
        assert self.words is not None
        return _table(self.model, self.words)


def _blank(words: Words, columns: Sequence[str]) -> Model:
    """Return a model that standardises these words, and whose weights are all 0."""
    values = words.features[list(columns)].to_numpy(float).T
    centres, scales = zip(*map(_centre_and_scale, values), strict=True)
    rows = () if len(words.classes) == 2 else (len(words.classes),)
    return Model(
        list(words.sets),
        words.tracker,
        columns,
        centres,
        scales,
        np.zeros((*rows, len(columns))).tolist(),
        np.zeros(rows).tolist(),
        limit=_LIMIT,
        task=words.task.name,
        classes=words.classes,
        versions={own.name: own.version for own in words.sets.values()},
    )


def _extended(model: Model, words: Words) -> Model:
    """Give a model the columns that the words have and it lacks, with weights of 0."""
    # A few minutes cannot tell absolute levels from the microphone's gain and the voice's register.
    unwanted = {*model.columns, *(name for own in words.sets.values() for name in own.absolute)}
    if not (added := [name for name in words.features.columns if name not in unwanted]):
        return model
    new = _blank(words, added)
    return replace(
        new,
        columns=[*model.columns, *new.columns],
        centres=[*model.centres, *new.centres],
        scales=[*model.scales, *new.scales],
        weights=np.concatenate([model.weights, new.weights], axis=-1).tolist(),
        intercept=model.intercept,
        recordings=model.recordings,
    )


def _weights(model: Model) -> Floats:
    """Return a row for each class, or one for two classes, with the intercept first."""
    parts = [np.atleast_1d(model.intercept), np.atleast_2d(model.weights)]
    return np.column_stack(parts).astype(np.float64)


def _with_weights(
    model: Model, weights: Floats, penalty: float, classes: Sequence[str] = ()
) -> Model:
    rows = weights[0] if len(weights) == 1 else weights
    return replace(
        model,
        weights=rows[..., 1:].tolist(),
        intercept=rows[..., 0].tolist(),
        classes=classes or model.classes,
        about={"penalty": penalty},
    )


def _centre_and_scale(column: Floats) -> tuple[float, float]:
    known = column[np.isfinite(column)]
    if not len(known):
        return 0.0, 1.0
    centre, spread = float(known.mean()), float(known.std())
    return centre, spread if spread > _FLAT * max(abs(centre), 1e-3) else 1.0


def _table(model: Model, words: Words) -> Floats:
    return np.column_stack([np.ones(len(words)), model.standardise(words.features)])


def _penalties(weights: Floats, penalty: float | None) -> Floats:
    penalties = np.full(weights.shape, penalty or LEARNT, dtype=np.float64)
    penalties[:, 0] = _INTERCEPT_PENALTY
    return penalties
