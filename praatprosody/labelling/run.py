"""A run over labelled recordings: it reads their words, and writes a command's results."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from praatprosody import registry
from praatprosody.corpus.columns import find_column
from praatprosody.corpus.options import CorpusOptions, listed
from praatprosody.corpus.outputs import split_out
from praatprosody.corpus.pairing import as_inputs
from praatprosody.corpus.result import Drawing
from praatprosody.corpus.run import Run
from praatprosody.corpus.sources import Inputs, Source
from praatprosody.errors import ProsodyError
from praatprosody.labelling.counts import LabelCounts
from praatprosody.labelling.feature_sets import SetColumns, default_features, feature_specs
from praatprosody.labelling.labels import Origin, Scheme
from praatprosody.labelling.measuring import OUR_COLUMNS, Measured, measure_voices
from praatprosody.labelling.task import find_task
from praatprosody.labelling.trials import Trial
from praatprosody.labelling.words import Words
from praatprosody.report import accuracy as text
from praatprosody.stats.groups import Fold

Row = dict[str, Any]

STRETCH_SECONDS = 10
_LONGEST_PAUSE = 2.0


class LabelledRun(Run):
    """`options` are all the command's keywords, and are recorded.

    `main` is the name of the command's main output, unless `out` is a file of that kind.
    """

    def __init__(
        self,
        command: str,
        inputs: Inputs,
        out: str | Path | None,
        main: str,
        *,
        default_tracker: str = registry.DEFAULT_TRACKER,
        **options: Any,
    ) -> None:
        given = options.get
        if not (given("penalty") is None or 0 < options["penalty"] < np.inf):
            raise ProsodyError("`penalty=` must be above 0. Leave it out to have it learnt.")
        self.task = find_task(given("task"))
        patterns = given("prominent") or None, given("undecided") or None
        self.scheme = Scheme(self.task, listed(given("labels")), *patterns)
        self.specs = feature_specs(given("features") or default_features(self.task))
        self.counts = LabelCounts(self.scheme)
        self.seed, self.format = given("seed", 0), given("format") or "png"
        self.split_by, self.by = listed(given("split_by")), given("by")
        self.test = as_inputs(options["test"]) if given("test") else []
        folder, self.main = split_out(out, main)
        self.stem = Path(self.main).stem
        shared = {
            name: options.pop(name) for name in CorpusOptions.__annotations__ & options.keys()
        }
        # The test set comes first, so that it keeps a file that the training folder also holds.
        super().__init__(
            f"prominence {command}",
            [*self.test, *as_inputs(inputs)],
            folder,
            settings=options | {"task": self.task.name, "features": self.specs},
            plugins={"features": self.specs},
            default_tracker=default_tracker,
            **dict(sorted(shared.items())),
        )

    def words(self) -> Words:
        """Read and measure the words that have a class."""
        users = [*self.columns, *self.reading.with_tier]
        apart = {n: find_column(n, users, OUR_COLUMNS, "`split_by=`") for n in self.split_by}
        by = self.by and find_column(self.by, users, OUR_COLUMNS, "`by=`")
        voices, sizes = [], Counter[str]()
        for source, found in self.analyse(partial(measure_voices, self.scheme, self.specs)):
            for voice in found:
                self.counts.add(source.file, voice)
                if voice.sets:
                    voices.append((source, voice))
                    sizes[voice.unit] += sum(voice.labels.classed)
        self.counts.require_classes()
        self.say(*self.counts.lines())
        (unit, _), *others = sizes.most_common()
        for other, size in others:
            self.say(f"Left out: {size} {other}s, as one model cannot learn from them and {unit}s.")
        voices = [(source, voice) for source, voice in voices if voice.unit == unit]
        table = _frame([voice.table for _, voice in voices], voices)
        keys = _frame([self._keys(*pair) for pair in voices], voices)
        if by:
            keys["corpus"] = table[by].astype(str)
        classed = np.concatenate([voice.labels.classed for _, voice in voices])
        found_classes, ours = set(keys["label"][classed]), self.task.classes
        classes = [own for own in ours if own in found_classes or self.task.yes_or_no]
        sets = _same_sets(voices)
        columns = [voice.features for _, voice in voices]
        return Words(
            pd.DataFrame({n: np.concatenate([own[n] for own in columns]) for n in columns[0]}),
            table,
            keys,
            sets,
            self.task,
            (*classes, *sorted(found_classes.difference(ours))),
            self.reading.tracker,
            apart,
            unit,
            self.speakers_known,
        )[classed]

    def trial(self, words: Words) -> Trial:
        """Test on the recordings of `test=`, or else cross-validate."""
        return Trial.of(words, self.seed, self._fixed_split(words) if self.test else None)

    def reported(self, rows: Sequence[Row], tested: Words) -> list[Row]:
        """Rename accuracy to agreement where the labels were made in sight of a model's marks."""
        if not (seen := int((tested.keys["origin"] == Origin.CHECKED).sum())):
            return list(rows)
        self.say(text.not_blind(seen, len(tested), tested.unit))
        return [
            {name.replace("accuracy", "agreement"): cell for name, cell in row.items()}
            for row in rows
        ]

    def write_results(self, rows: Sequence[Row], draw: Drawing, ending: str = "") -> None:
        """Write a table and its figure, under the main output's name with `ending`."""
        name = f"{self.stem}{ending}"
        self.write_table(f"{name}.csv" if ending else self.main, rows)
        self.figure(f"{name}.{self.format}", draw)

    def _keys(self, source: Source, voice: Measured) -> dict[str, Any]:
        starts, ends = (np.array(voice.table[edge], float) for edge in ("start", "end"))
        # The first stretch is half as long again, so that a file of one sentence stays whole.
        stretches = np.maximum(starts / STRETCH_SECONDS - 0.5, 0).astype(int)
        is_path = isinstance(self.inputs[source.input], Path)
        return {
            "label": voice.labels.of_words,
            "origin": voice.labels.origin,
            "annotator": voice.labels.annotator,
            "seconds": (ends - starts).round(6).tolist(),
            "pause": (np.r_[starts[1:], np.inf] - ends).clip(0, _LONGEST_PAUSE).tolist(),
            "input": source.input,
            "corpus": self.input_names[source.input] if is_path else "objects",
            "speaker": voice.identity.group,
            "person": voice.identity.person,
            "recording": voice.recording,
            "stretch": [f"{voice.recording} {number}" for number in stretches.tolist()],
        }

    def _fixed_split(self, words: Words) -> Fold:
        test = (words.keys["input"] < len(self.test)).to_numpy(bool)
        if test.all() or not test.any():
            empty = "`inputs=`" if test.any() else "`test=`"
            raise ProsodyError(f"{empty} has no labelled words of its own.")
        training = ~test
        columns = {name: words.table[column] for name, column in words.apart.items()}
        for name, column in [("recording", words.keys["recording"]), *columns.items()]:
            shared = training & column.isin(column[test]).to_numpy()
            training = training & ~shared
            if not training.any():
                raise ProsodyError(
                    f"Each {name} of `inputs=` is also in `test=`, so nothing is left to train on."
                )
            if shared.any():
                self.say(
                    f"Left out of training: {shared.sum()} words, whose {name} is also in `test=`."
                )
        speakers = words.keys["speaker"]
        if both := sorted(set(speakers[training]) & set(speakers[test])):
            self.say(text.speakers_on_both_sides(both))
        return Fold(training, test)


def _frame(
    tables: Sequence[Mapping[str, Any]], voices: Sequence[tuple[Source, Measured]]
) -> pd.DataFrame:
    """Join the voices' columns, each a list or one value for all its rows."""
    # A frame for each voice would take longer than measuring a short file does.
    cells: dict[str, list[Any]] = {name: [] for name in tables[0]}
    for table, (_, voice) in zip(tables, voices, strict=True):
        for name, column in cells.items():
            own = table[name]
            column += own if isinstance(own, list) else [own] * len(voice.labels.of_words)
    return pd.DataFrame(cells, dtype=object)


def _same_sets(voices: Sequence[tuple[Source, Measured]]) -> dict[str, SetColumns]:
    names = [{spec: list(own) for spec, own in voice.sets.items()} for _, voice in voices]
    for (source, _), own in zip(voices, names, strict=True):
        if own != names[0]:
            raise ProsodyError(
                f"A feature set gave other columns for {source.file} than for "
                f"{voices[0][0].file}. Tell its author."
            )
    return {spec: SetColumns.of(spec, columns) for spec, columns in names[0].items()}
