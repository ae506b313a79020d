"""Each boundary's mean place over all likely paths, which errs less than its place on the best."""

from typing import NamedTuple

import numpy as np

from praatprosody.alignment.spectra import Matrix
from praatprosody.alignment.utterance import Chain
from praatprosody.speech.spans import Indices
from praatprosody.speech.units import Floats

_REACH = 30  # frames that a boundary may move from the best path
_SHORTEST_PAUSE = 12  # frames; a shorter silence is the closure of a stop
_WEIGHT = 0.25  # neighbouring frames say much the same, so each counts for less than one


class Boundaries(NamedTuple):
    """The states that are passed through, and the frames at which they begin and the last ends."""

    states: Indices
    edges: Floats


def mean_boundaries(scores: Matrix, chain: Chain, route: Indices) -> Boundaries:
    states, starts, lengths = np.unique(route, return_index=True, return_counts=True)
    kept = (chain.words[states] >= 0) | (lengths >= _SHORTEST_PAUSE)
    kept[[0, -1]] = True
    states, inner = states[kept], starts[kept][1:]
    frames = inner[:, None] + np.arange(-_REACH, _REACH + 1)
    # What a path gains from a boundary at each of its possible frames.
    totals = np.pad(_WEIGHT * scores.cumsum(axis=0, dtype=float), ((1, 0), (0, 0)))
    rows, inside = chain.rows[states][:, None], frames.clip(0, len(route))
    gains = totals[inside, rows[:-1]] - totals[inside, rows[1:]]
    gains[(frames < 1) | (frames >= len(route))] = -np.inf
    steps = np.diff(inner)
    odds = _before(gains, steps) + gains + _before(gains[::-1, ::-1], steps[::-1])[::-1, ::-1]
    shares = np.exp(odds - odds.max(axis=1, keepdims=True))
    means = (shares * frames).sum(axis=1) / shares.sum(axis=1)
    return Boundaries(states, np.r_[0, means, len(route)])


def _before(gains: Floats, steps: Indices) -> Floats:
    """For each boundary and frame, sum in logs over all ways to place the boundaries before it."""
    sums, places = np.zeros(gains.shape), np.arange(gains.shape[1])
    latest = np.minimum(places + steps[:, None] - 1, places[-1])
    for i in range(len(steps)):
        sums[i + 1] = np.logaddexp.accumulate(sums[i] + gains[i])[latest[i]]
    return sums
