"""L2 logistic regression by Newton's method, with the penalty learnt from the training data.

scikit-learn has no penalty towards given weights, which adapting a model needs.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, special

from praatprosody.speech.units import Floats
from praatprosody.stats.groups import Numbers

LEARNT = np.nan
FIRST_PENALTY = 10.0

_MOST_STEPS = 100
_NEAR, _SETTLED = 1.0, 1e-3  # how far the minimum is, in log likelihood


class Part(NamedTuple):
    """Words whose weights are ``origin + mapping @ parameters``. `mapping` is a sparse matrix.

    `origin` has a row for each class or, with two classes, one row for the second.
    """

    table: Floats
    truth: Numbers
    mapping: Any
    origin: Floats

    def weights(self, parameters: Floats) -> Floats:
        return np.asarray(self.origin + (self.mapping @ parameters).reshape(self.origin.shape))

    def log_probabilities(self, parameters: Floats) -> Floats:
        logits = self.table @ self.weights(parameters).T
        if len(self.origin) == 1:
            return np.asarray(special.log_expit(np.hstack([-logits, logits])))
        return np.asarray(special.log_softmax(logits, axis=1))


class Solution(NamedTuple):
    parameters: Floats
    penalty: float


def solve(parts: Sequence[Part], penalties: Floats, start: Solution | None = None) -> Solution:
    """Minimise the log loss plus half of each parameter's penalty times its square.

    The parameters whose penalty is `LEARNT` share the one that makes the labels most probable
    (MacKay's evidence method).
    """
    learnt = np.isnan(penalties)
    parameters, penalty = start or Solution(np.zeros(len(penalties)), FIRST_PENALTY)
    logs = [part.log_probabilities(parameters) for part in parts]
    change, pace = 0.0, 1.0
    for _ in range(_MOST_STEPS):
        gradient, curvature = _derivatives(parts, logs)
        pull, shrinking = curvature @ parameters - gradient, np.where(learnt, penalty, penalties)
        step = _minimum(curvature, shrinking, pull) - parameters
        distance, former = step @ curvature @ step + shrinking @ step**2, change
        # A penalty that is estimated far from the minimum swings between extremes for ever.
        if learnt.any() and distance < _NEAR:
            change = np.log(_likeliest_penalty(curvature, pull, penalties, penalty) / penalty)
            if change * former < -(former**2) / 2:  # it has swung more than halfway back
                pace /= 2
            penalty *= float(np.exp(pace * change))
            shrinking = np.where(learnt, penalty, penalties)
            step = _minimum(curvature, shrinking, pull) - parameters
        loss = _loss(parts, logs) + shrinking @ parameters**2 / 2
        for _ in range(30):
            moved = parameters + step
            logs = [part.log_probabilities(moved) for part in parts]
            if _loss(parts, logs) + shrinking @ moved**2 / 2 <= loss + 1e-9:
                break
            step /= 2
        parameters = moved
        if distance < _SETTLED and abs(pace * change) < 0.01:
            break
    return Solution(parameters, penalty)


def _minimum(curvature: Floats, shrinking: Floats, pull: Floats) -> Floats:
    return np.asarray(linalg.cho_solve(linalg.cho_factor(curvature + np.diag(shrinking)), pull))


def _derivatives(parts: Sequence[Part], logs: Sequence[Floats]) -> tuple[Floats, Floats]:
    size = parts[0].mapping.shape[1]
    gradient, curvature = np.zeros(size), np.zeros((size, size))
    for part, own in zip(parts, logs, strict=True):
        rows, columns = part.origin.shape
        chances = np.exp(own)[:, -rows:]
        errors = chances - np.eye(own.shape[1])[part.truth, -rows:]
        blocks = np.empty((rows, columns, rows, columns))
        for one, other in combinations_with_replacement(range(rows), 2):
            variances = chances[:, one] * abs((one == other) - chances[:, other])
            weighted = part.table * np.sqrt(variances)[:, None]
            block = weighted.T @ weighted * (1 if one == other else -1)
            blocks[one, :, other] = blocks[other, :, one] = block
        gradient += (errors.T @ part.table).ravel() @ part.mapping
        curvature += part.mapping.T @ blocks.reshape(rows * columns, -1) @ part.mapping
    return gradient, curvature


def _loss(parts: Sequence[Part], logs: Sequence[Floats]) -> float:
    pairs = zip(parts, logs, strict=True)
    return -sum(float(own[np.arange(len(own)), part.truth].sum()) for part, own in pairs)


def _likeliest_penalty(curvature: Floats, pull: Floats, penalties: Floats, penalty: float) -> float:
    learnt = np.isnan(penalties)
    for _ in range(3):
        stiffness = curvature + np.diag(np.where(learnt, penalty, penalties))
        root = linalg.lapack.dtrtri(linalg.cholesky(stiffness))[0]  # root @ root.T is the inverse
        determined = (1 - penalty * (root[learnt] ** 2).sum(axis=1)).sum()
        size = ((root @ (pull @ root))[learnt] ** 2).sum()
        # One imagined weight keeps the penalty finite where the words say next to nothing.
        penalty = max(float((determined + 1) / (size + 1 / FIRST_PENALTY)), 0.1)
    return penalty
