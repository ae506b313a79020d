"""Labelled words with their features, as every experiment takes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from praatprosody import registry
from praatprosody.options import spec_of
from praatprosody.speech.units import Floats

Mask = NDArray[np.bool_]
Codes = NDArray[np.intp]

PAPER_FEATURES = "pitch,intensity,spectral,duration"


@dataclass(frozen=True, eq=False)
class Words:
    """A row for each word that is labelled prominent or not.

    `sets` gives the columns of each feature set. `about` has the columns of our tables (file,
    speaker, word, fields). `keys` has what splits go by: corpus, speaker, recording and stretch.
    """

    features: Mapping[str, Floats]
    sets: Mapping[str, Sequence[str]]
    prominent: Mask
    seconds: Floats
    about: Mapping[str, NDArray[Any]]
    keys: Mapping[str, NDArray[Any]]
    tracker: str
    unit: str = "word"
    speakers_known: bool = False

    def __len__(self) -> int:
        return len(self.prominent)

    def __getitem__(self, chosen: Mask) -> Self:
        rows = np.flatnonzero(chosen)
        return replace(
            self,
            features={name: column[rows] for name, column in self.features.items()},
            prominent=self.prominent[rows],
            seconds=self.seconds[rows],
            about={name: column[rows] for name, column in self.about.items()},
            keys={name: column[rows] for name, column in self.keys.items()},
        )

    @property
    def minutes(self) -> float:
        """The time within the words. Like the paper, this leaves out silences."""
        return float(self.seconds.sum() / 60)

    @property
    def recordings(self) -> list[str]:
        return sorted(set(self.keys["recording"].tolist()))

    @property
    def corpora(self) -> dict[str, Self]:
        names = self.keys["corpus"]
        return {name: self[names == name] for name in dict.fromkeys(names.tolist())}

    def only(self, specs: Sequence[str]) -> Self:
        """Return the words with some of the feature sets."""
        sets = {spec: self.sets[spec] for spec in specs}
        names = [name for columns in sets.values() for name in columns]
        return replace(self, sets=sets, features={name: self.features[name] for name in names})

    def duration_alone(self) -> Self:
        features = {"log_duration": np.log(self.seconds + 0.01)}
        return replace(self, sets={"duration": list(features)}, features=features)

    def among(self, key: str, values: Sequence[Any]) -> Mask:
        return is_among(self.keys[key], values)


def is_among(column: NDArray[Any], values: Any) -> Mask:
    wanted = set(values)
    return np.array([value in wanted for value in column.tolist()], dtype=np.bool_)


def codes_of(column: NDArray[Any]) -> Codes:
    """Number a column's values from 0, in order of first appearance."""
    numbers: dict[Any, int] = {}
    return np.array([numbers.setdefault(v, len(numbers)) for v in column.tolist()], dtype=np.intp)


def feature_specs(features: Any) -> list[str]:
    """Check ``features=``, and write each set out with all its options."""
    sets = registry.feature_sets(features or PAPER_FEATURES)
    return list(dict.fromkeys(map(spec_of, sets)))
