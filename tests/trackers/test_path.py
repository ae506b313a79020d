from itertools import product

import numpy as np
import pytest
from praatprosody_trackers.path import best_path


@pytest.mark.parametrize("frames", range(1, 9))
def test_it_finds_the_best_of_all_paths(frames):
    random = np.random.default_rng(frames)
    scores, costs = random.random((3, frames)), random.random((3, 3, frames - 1))
    each = np.arange(frames)

    def total(path):
        return scores[path, each].sum() - costs[path[:-1], path[1:], each[:-1]].sum()

    best = max(map(np.array, product(range(3), repeat=frames)), key=total)
    assert list(best_path(scores, costs)) == list(best)
