"""The best path through each frame's states, without a loop over frames."""

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.int32]


def best_totals(scores: Points, costs: Points) -> Points:
    """For each state and frame, return the highest sum of scores less costs of a path through it.

    `scores[state, frame]` rewards a state, and `costs[before, after, frame]` is paid between
    `frame` and the next. Viterbi's path takes the highest total in each frame. The totals are
    found by joining neighbouring stretches in pairs until one is left, and then halving them
    again. They are whole numbers, so the order of the additions does not matter.
    """
    if scores.shape[1] == 1:
        return scores
    gains = scores[None, :, 1:] - costs
    levels = []
    while gains.shape[2] > 1:
        pairs = gains.shape[2] // 2
        left, right = gains[:, :, 0 : 2 * pairs : 2].copy(), gains[:, :, 1::2].copy()
        levels.append((left, right))
        joined = (left[:, :, None] + right[None]).max(axis=1)
        gains = np.concatenate([joined, gains[:, :, 2 * pairs :]], axis=2)
    first, whole = scores[:, 0], gains[:, :, 0]
    so_far = np.stack([first, (first[:, None] + whole).max(axis=0)], axis=1)
    to_come = np.stack([whole.max(axis=1), np.zeros_like(first)], axis=1)
    for left, right in reversed(levels):
        pairs = left.shape[2]
        so_far = _with_midpoints(so_far, (so_far[:, None, :pairs] + left).max(axis=0))
        to_come = _with_midpoints(to_come, (right + to_come[:, 1 : pairs + 1]).max(axis=1))
    return np.asarray(so_far + to_come)


def _with_midpoints(ends: Points, midpoints: Points) -> Points:
    pairs = midpoints.shape[1]
    result = np.empty((len(ends), ends.shape[1] + pairs), ends.dtype)
    result[:, 0 : 2 * pairs : 2] = ends[:, :pairs]
    result[:, 1 : 2 * pairs : 2] = midpoints
    result[:, 2 * pairs :] = ends[:, pairs:]
    return result
