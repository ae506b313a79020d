"""Labelled words with their features, as every command takes them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from praatprosody.errors import ProsodyError
from praatprosody.labelling.feature_sets import SetColumns
from praatprosody.labelling.task import Task
from praatprosody.speech.units import Floats
from praatprosody.stats.groups import Mask, Numbers, numbered


@dataclass(frozen=True, eq=False)
class Words:
    """Three frames with a row for each word that has a class.

    `table` has the columns of our tables. `keys` has what the commands go by: label, origin,
    annotator, seconds, pause, input, corpus, speaker, person, recording and stretch. `apart` has
    the column of `table` for each name in `split_by=`, and `sets` each feature set by its spec.
    """

    features: pd.DataFrame
    table: pd.DataFrame
    keys: pd.DataFrame
    sets: Mapping[str, SetColumns]
    task: Task
    classes: tuple[str, ...]
    tracker: str
    apart: Mapping[str, str]
    unit: str = "word"
    speakers_known: bool = False

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, chosen: "Mask | pd.Series[bool]") -> Self:
        frames = (frame[np.asarray(chosen)] for frame in (self.features, self.table, self.keys))
        return replace(self, features=next(frames), table=next(frames), keys=next(frames))

    @property
    def truth(self) -> Numbers:
        """The number of each word's class."""
        return np.asarray(pd.Index(self.classes).get_indexer(pd.Index(self.keys["label"])))

    @property
    def seconds(self) -> Floats:
        return self.keys["seconds"].to_numpy(float)

    @property
    def minutes(self) -> float:
        """The time within the words. Like the paper, this leaves out silences."""
        return float(self.seconds.sum() / 60)

    @property
    def recordings(self) -> list[str]:
        return sorted(self.keys["recording"].unique())

    @property
    def corpora(self) -> dict[str, Self]:
        return {name: self[self.keys["corpus"] == name] for name in self.keys["corpus"].unique()}

    def several_corpora(self) -> dict[str, Self]:
        if len(corpora := self.corpora) < 2:
            raise ProsodyError(
                "There is only one labelled corpus. Give a folder for each, or name with `by=` the "
                "column that tells them apart."
            )
        return corpora

    @property
    def places(self) -> pd.MultiIndex:
        """What tells a word from every other, whichever TextGrid it was read from."""
        return pd.MultiIndex.from_arrays(
            [self.keys["recording"], self.table["tier"], self.table["start"]]
        )

    @property
    def sizes(self) -> dict[str, int]:
        """The number of words and, for a yes-or-no task, of those with a yes."""
        marked = {self.task.column: int(self.truth.sum())} if self.task.yes_or_no else {}
        return {"words": len(self), **marked}

    def with_classes(self, first: Sequence[str]) -> Self:
        """Return the words with a larger inventory, which begins with `first`."""
        return replace(self, classes=tuple(dict.fromkeys([*first, *self.classes])))

    def only(self, specs: Sequence[str]) -> Self:
        """Return the words with some of the feature sets."""
        sets = {spec: self.sets[spec] for spec in specs}
        columns = [column for own in sets.values() for column in own.columns]
        return replace(self, sets=sets, features=self.features[columns])

    def cue_alone(self) -> Self:
        """Return the words with the task's plainest cue as their one feature."""
        cue = self.task.cue
        seconds = self.keys["pause"].to_numpy(float) if cue == "pause" else self.seconds
        features = pd.DataFrame({cue: np.log(seconds + 0.01)})
        return replace(self, sets={cue: SetColumns(cue, [cue])}, features=features)

    def draws(self, minutes: Sequence[float], seed: Sequence[int]) -> Iterator[Self]:
        """Yield random stretches that add up to each number of minutes. Each holds the smaller."""
        stretches = numbered(self.keys["stretch"])
        rank = np.random.default_rng(seed).permutation(stretches.max() + 1)[stretches]
        order = np.argsort(rank, kind="stable")
        before = np.empty(len(self))
        before[order] = np.cumsum(self.seconds[order]) - self.seconds[order]
        return (self[before < 60 * limit] for limit in minutes)
