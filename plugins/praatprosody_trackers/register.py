"""The range that the voice keeps to nearby, which settles doubtful octaves."""

from functools import cache

import numpy as np

from praatprosody import Floats
from praatprosody_trackers.band import STEP

_SPAN = 20  # steps on each side
_LOWEST, _BINS_PER_OCTAVE, _BIN_COUNT = 32.0, 6, 32
_SPREAD = 0.3  # octaves


def familiarity(f0: Floats, strengths: Floats) -> Floats:
    """Rate each candidate from 0 to 1 by how much clear voice lies near it in pitch and time.

    Whatever is half as common as the commonest pitch rates 1, so two voices can both be at home.
    """
    bins = (np.log2(f0 / _LOWEST) * _BINS_PER_OCTAVE).astype(np.intp)
    steps = np.arange(f0.shape[1]) // STEP
    places, count = steps * _BIN_COUNT + bins, steps[-1] + 1
    clarity = np.square(np.square(strengths[0]))
    heard = np.bincount(places[0], clarity, count * _BIN_COUNT).reshape(count, _BIN_COUNT)
    so_far = np.cumsum(np.vstack([np.zeros(_BIN_COUNT), heard @ _spreading()]), axis=0)
    each = np.arange(count)
    nearby = so_far[np.minimum(each + _SPAN + 1, count)] - so_far[np.maximum(each - _SPAN, 0)]
    nearby /= nearby.max(axis=1, keepdims=True) / 2 + 1e-9
    return np.asarray(np.minimum(nearby, 1).astype(np.float32).take(places))


@cache
def _spreading() -> Floats:
    octaves = np.arange(_BIN_COUNT) / _BINS_PER_OCTAVE
    return np.asarray(np.exp(-((np.subtract.outer(octaves, octaves) / _SPREAD) ** 2) / 2))
