"""Which frames are voiced, and which creaky, by a small network that training/voicing fits."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from praatprosody import Floats
from praatprosody_trackers.band import Bands, stretches

WEIGHTS = Path(__file__).with_name("voicing.json")

_CONTEXT = 2  # frames on each side
_JUMP, _HELD = 0.25, 0.002  # octaves from one frame to the next
# Log odds:
_LIKELY, _DOUBTFUL = 0.6, 1.5
_ENOUGH, _ENOUGH_CREAK = 3.0, 2.0


def in_context(signs: Floats) -> Floats:
    """View the signs of each frame together with its neighbours', as the network takes them."""
    count = signs.shape[1]
    return stretches(signs.ravel(), (2 * _CONTEXT + 1) * count, lead=_CONTEXT * count)[::count]


def judge(signs: Floats, frames: NDArray[np.intp], bands: Bands) -> Floats:
    """Return two rows: the log odds that each of `frames` is voiced at its F0, and is creaky."""
    rows, (*hidden, last) = in_context(signs), _layers()
    odds = np.empty((len(frames), 2), np.float32)
    for batch in bands.batches(frames):
        values = rows[frames[batch]]
        for weights, biases in hidden:
            values = values @ weights
            values += biases
            np.maximum(values, 0, out=values)
        odds[batch] = values @ last[0] + last[1]
    return odds.T


def voiced_frames(odds: Floats, f0: Floats) -> NDArray[np.bool_]:
    """Follow the odds, but keep doubtful frames within a contour or a held note, and drop scraps.

    A wrong F0 does more harm than a missing one, so a contour's ends need better than even odds.
    """
    steps = abs(np.diff(np.log2(f0)))
    smooth, voiced = steps < _JUMP, odds > _LIKELY
    inside = voiced[:-2] & voiced[2:] & smooth[:-1] & smooth[1:]
    held = np.maximum(steps[:-1], steps[1:]) < _HELD
    voiced[1:-1] |= (inside | held) & (odds[1:-1] > -_DOUBTFUL)
    return voiced & _add_up(odds, voiced[:-1] & voiced[1:] & smooth, _ENOUGH)


def creaky_frames(odds: Floats) -> NDArray[np.bool_]:
    creaky = odds > 0
    return creaky & _add_up(odds, creaky[:-1] & creaky[1:], _ENOUGH_CREAK)


def _add_up(odds: Floats, joined: NDArray[np.bool_], enough: float) -> NDArray[np.bool_]:
    """Whether the odds of each frame and all those joined to it come to `enough`."""
    stretch = np.cumsum(np.concatenate([[False], ~joined]))
    return np.asarray((np.bincount(stretch, odds) > enough)[stretch])


@cache
def _layers() -> list[tuple[Floats, Floats]]:
    layers = json.loads(WEIGHTS.read_bytes())["layers"]
    return [(np.array(each["weights"], "f"), np.array(each["biases"], "f")) for each in layers]
