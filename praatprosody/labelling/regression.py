"""L2 logistic regression by Newton's method, with the penalty learnt from the training data.

scikit-learn has no penalty towards given weights, which adapting a model needs.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from praatprosody.labelling.model import probability
from praatprosody.labelling.words import Mask
from praatprosody.speech.units import Floats

LEARNT = np.nan
FIRST_PENALTY = 10.0

_MOST_STEPS = 100
_NEAR, _SETTLED = 1.0, 1e-3  # how far the minimum is, in log likelihood


class Part(NamedTuple):
    """Words whose logits are ``table @ (origin + mapping @ parameters)``."""

    table: Floats
    prominent: Mask
    mapping: Floats
    origin: Floats

    def logits(self, parameters: Floats) -> Floats:
        logits: Floats = self.table @ (self.origin + self.mapping @ parameters)
        return logits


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
    logits = [part.logits(parameters) for part in parts]
    change, pace = 0.0, 1.0
    for _ in range(_MOST_STEPS):
        gradient, curvature = _derivatives(parts, logits)
        pull, shrinking = curvature @ parameters - gradient, np.where(learnt, penalty, penalties)
        stiffness = curvature + np.diag(shrinking)
        step = np.linalg.solve(stiffness, pull) - parameters
        distance, former = step @ stiffness @ step, change
        # A penalty that is estimated far from the minimum swings between extremes for ever.
        if learnt.any() and distance < _NEAR:
            change = np.log(_likeliest_penalty(curvature, pull, penalties, penalty) / penalty)
            if change * former < -(former**2) / 2:  # it has swung more than halfway back
                pace /= 2
            penalty *= float(np.exp(pace * change))
            shrinking = np.where(learnt, penalty, penalties)
            step = np.linalg.solve(curvature + np.diag(shrinking), pull) - parameters
        settled = distance < _SETTLED and abs(pace * change) < 0.01
        loss = _loss(parts, logits) + shrinking @ parameters**2 / 2
        for _ in range(30):
            moved = parameters + step
            logits = [part.logits(moved) for part in parts]
            if _loss(parts, logits) + shrinking @ moved**2 / 2 <= loss + 1e-9:
                break
            step /= 2
        parameters = moved
        if settled:
            break
    return Solution(parameters, penalty)


def _derivatives(parts: Sequence[Part], logits: Sequence[Floats]) -> tuple[Floats, Floats]:
    size = parts[0].mapping.shape[1]
    gradient, curvature = np.zeros(size), np.zeros((size, size))
    for part, own in zip(parts, logits, strict=True):
        chance = probability(own)
        weighted = part.table * np.sqrt(chance * (1 - chance))[:, None]
        gradient += (chance - part.prominent) @ part.table @ part.mapping
        curvature += part.mapping.T @ (weighted.T @ weighted) @ part.mapping
    return gradient, curvature


def _loss(parts: Sequence[Part], logits: Sequence[Floats]) -> float:
    return sum(
        float(np.logaddexp(0, np.where(part.prominent, -own, own)).sum())
        for part, own in zip(parts, logits, strict=True)
    )


def _likeliest_penalty(curvature: Floats, pull: Floats, penalties: Floats, penalty: float) -> float:
    learnt = np.isnan(penalties)
    for _ in range(3):
        spread = np.linalg.inv(curvature + np.diag(np.where(learnt, penalty, penalties)))
        determined = (1 - penalty * np.diag(spread)[learnt]).sum()
        size = ((spread @ pull)[learnt] ** 2).sum()
        # One imagined weight keeps the penalty finite where the words say next to nothing.
        penalty = max(float((determined + 1) / (size + 1 / FIRST_PENALTY)), 0.1)
    return penalty
