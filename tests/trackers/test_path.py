from itertools import product

import numpy as np
import pytest
from praatprosody_trackers.path import best_totals


@pytest.mark.parametrize("frames", range(1, 9))
def test_it_finds_the_best_of_all_paths_through_each_state(frames):
    random = np.random.default_rng(frames)
    scores = random.integers(-99, 99, (3, frames), np.int32)
    costs = random.integers(0, 99, (3, 3, frames - 1), np.int32)
    each = np.arange(frames)
    best = np.full((3, frames), -9999)
    for path in map(np.array, product(range(3), repeat=frames)):
        total = scores[path, each].sum() - costs[path[:-1], path[1:], each[:-1]].sum()
        best[path, each] = np.maximum(best[path, each], total)
    assert np.array_equal(best_totals(scores, costs), best)
