"""Which words stay together: in the folds of a cross-validation, and when resampling."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from praatprosody.errors import ProsodyError

Mask = NDArray[np.bool_]
Numbers = NDArray[np.intp]

FOLDS = 5


class Fold(NamedTuple):
    training: Mask
    test: Mask


class Caveat(Enum):
    """What limits the conclusions that some groups allow."""

    SPEAKERS_UNKNOWN = auto()
    ONE_SPEAKER = auto()
    SPEAKERS_MIXED = auto()
    FEW_GROUPS = auto()


@dataclass(frozen=True, eq=False)
class Groups:
    """`factors` numbers each word's group, for each kind of group: speaker, sentence, file.

    `stretches` are the smallest groups: no interval is narrower than theirs.
    """

    factors: Mapping[str, Numbers]
    stretches: Numbers
    caveats: Sequence[Caveat] = ()
    people: int = 0

    @property
    def can_split(self) -> bool:
        return all(numbers.max() > 0 for numbers in self.factors.values())

    def __str__(self) -> str:
        return " and ".join(f"{name} ({own.max() + 1})" for name, own in self.factors.items())

    def folds(self, seed: int) -> list[Fold]:
        """Test each word once. No training word shares a group of any kind with a test word."""
        generator = np.random.default_rng(seed)
        count = FOLDS if len(self.factors) < 3 else 3
        parts = [
            (generator.permutation(numbers.max() + 1) % count)[numbers]
            for numbers in self.factors.values()
        ]
        folds = []
        for cell in product(range(count), repeat=len(parts)):
            shared = np.sum([own == number for own, number in zip(parts, cell, strict=True)], 0)
            fold = Fold(shared == 0, shared == len(cell))
            if fold.test.any() and not fold.training.any():
                raise ProsodyError(
                    f"Keeping apart each {self} leaves nothing to train on. See `split_by=`."
                )
            if fold.test.any():
                folds.append(fold)
        return folds


def numbered(column: Any) -> Numbers:
    """Number a column's values from 0, in order of first appearance."""
    return np.asarray(pd.factorize(column, use_na_sentinel=False)[0], dtype=np.intp)


def lies_within(finer: Numbers, coarser: Numbers) -> bool:
    """Say whether each finer group is part of one coarser group, as a file is of a speaker."""
    return bool(len(np.unique(finer * (coarser.max() + 1) + coarser)) == finer.max() + 1)
