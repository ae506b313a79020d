"""The best path through each frame's states, without a loop over frames."""

import numpy as np
from numpy.typing import NDArray

from praatprosody import Floats


def best_path(scores: Floats, costs: Floats) -> NDArray[np.intp]:
    """Return the state at each frame that gives the highest sum of scores less costs.

    `scores[state, frame]` rewards a state, and `costs[before, after, frame]` is paid between
    `frame` and the next. This is Viterbi's answer, found by joining neighbouring stretches in
    pairs until one is left, and then halving them again to place each midpoint.
    """
    states, frames = scores.shape
    gains = scores[None, :, 1:] - costs
    levels = []
    while gains.shape[2] > 1:
        pairs = gains.shape[2] // 2
        left, right = gains[:, :, 0 : 2 * pairs : 2].copy(), gains[:, :, 1::2].copy()
        levels.append((left, right))
        joined = (left[:, :, None] + right[None]).max(axis=1)
        gains = np.concatenate([joined, gains[:, :, 2 * pairs :]], axis=2)
    if frames == 1:
        return np.asarray(scores.argmax(axis=0))
    path = np.array(divmod(int((scores[:, :1] + gains[:, :, 0]).argmax()), states))
    for left, right in reversed(levels):
        pairs = left.shape[2]
        each = np.arange(pairs)
        through = left[path[:pairs], :, each] + right[:, path[1 : pairs + 1], each].T
        finer = np.empty(len(path) + pairs, np.intp)
        finer[0 : 2 * pairs : 2] = path[:pairs]
        finer[1 : 2 * pairs : 2] = through.argmax(axis=1)
        finer[2 * pairs :] = path[pairs:]
        path = finer
    return path
