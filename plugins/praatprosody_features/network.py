"""The intonation network, applied with NumPy. training/ makes its weights."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from praatprosody import Floats
from praatprosody_features.steps import Indices, Steps

WEIGHTS = Path(__file__).with_name("intonation.npz")

# Each layer looks at a step or word, and at the two that lie so far before and after it.
STEP_DISTANCES = (1, 1, 2, 4, 8)
WORD_DISTANCES = (1, 2, 4)

Weights = Mapping[str, Floats]


@cache
def shipped_weights() -> Weights:
    with np.load(WEIGHTS) as file:
        return dict(file)


def apply(weights: Weights, steps: Steps) -> Floats:
    """Return a row of outputs for each word."""
    around = neighbours(steps.stretches.repeat(steps.counts), STEP_DISTANCES)
    heard = _layers(weights, "step", steps.inputs, around)
    stops = steps.counts.cumsum()
    first = stops - steps.counts
    mean = np.add.reduceat(heard, first) / steps.counts[:, None].astype(np.float32)
    pooled = [mean, np.maximum.reduceat(heard, first), heard[stops - 1], steps.word_inputs]
    words = np.maximum(_linear(weights, "pool", np.concatenate(pooled, axis=1)), 0)
    words = _layers(weights, "word", words, neighbours(steps.stretches, WORD_DISTANCES))
    return _linear(weights, "out", words)


def neighbours(stretches: Indices, distances: tuple[int, ...]) -> Indices:
    """For each distance, the rows before, at and after each row; -1 beyond its stretch."""
    rows = np.arange(len(stretches))[:, None] + _offsets(distances)
    inside = np.append(stretches, [-1] * max(distances))[rows] == stretches[:, None]
    return np.where(inside, rows, -1)


@cache
def _offsets(distances: tuple[int, ...]) -> Indices:
    return np.multiply.outer(distances, [[-1, 0, 1]])


def _layers(weights: Weights, name: str, inputs: Floats, around: Indices) -> Floats:
    """Each layer adds to what it was given, unless it changes the width."""
    # Row -1 stays zero: it is all that is heard beyond a stretch.
    state = np.concatenate([inputs, np.zeros_like(inputs[:1])])
    for number, rows in enumerate(around):
        found = _linear(weights, f"{name}.{number}", state.take(rows, 0).reshape(len(rows), -1))
        if found.shape[1] != state.shape[1]:
            state = np.zeros((len(state), found.shape[1]), np.float32)
        state[:-1] += np.maximum(found, 0, out=found)
    return state[:-1]


def _linear(weights: Weights, name: str, inputs: Floats) -> Floats:
    outputs = inputs @ weights[f"{name}.weight"]
    outputs += weights[f"{name}.bias"]
    return outputs
