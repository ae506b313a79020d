"""What the experiments share: baselines, fair splits, and the writing of their results."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from praatprosody.corpus.result import Drawing
from praatprosody.errors import ProsodyError
from praatprosody.labelling.accuracy import Scores
from praatprosody.labelling.fitting import fit
from praatprosody.labelling.model import Model
from praatprosody.labelling.reading import LabelledRun
from praatprosody.labelling.splits import FEW, Fold, Units, held_out
from praatprosody.labelling.words import Words, is_among
from praatprosody.stats.estimate import Estimate

DURATION = "word duration alone"

Row = dict[str, Any]


def fit_duration(words: Words) -> Model:
    return fit(words.duration_alone(), penalty=0.01)


def duration_baseline(
    words: Words, folds: Sequence[Fold], tested: Words, units: Units, seed: int
) -> Scores:
    """Score a threshold on duration, fitted to the same training words as the model."""
    logits = held_out(words.duration_alone(), folds, fit_duration)
    return Scores(tested.prominent, logits[~np.isnan(logits)], units, seed, tested.seconds)


def baseline_columns(scores: Scores, duration: Scores) -> dict[str, Estimate]:
    """Return a model's measures with the duration baseline's beside them."""
    theirs = {f"duration_{name}": duration.estimates[name] for name in ("accuracy", "auc")}
    return scores.estimates | theirs


def gain_columns(scores: Scores, other: Scores, name: str) -> dict[str, Estimate]:
    return {f"{measure}_over_{name}": gain for measure, gain in scores.gain_over(other).items()}


def describe_units(units: Mapping[str, Units], *, split: bool = True) -> list[str]:
    """Say how each corpus was split and resampled, and once what follows from that."""
    how = "Cross-validation and 95% intervals" if split else "95% intervals"
    ways, notes = [], defaultdict(list)
    for corpus, own in units.items():
        way = f"by {own}" if own.can_split else "cannot be had from so little speech"
        ways.append(f"{way} in {corpus}" if corpus else way)
        for note in own.notes:
            notes[note].append(corpus)
    lines = [
        f"{', '.join(own)}: {note}" if len(own) < len(units) else note
        for note, own in notes.items()
    ]
    return [f"{how} {'; '.join(ways)}.", *lines]


def several_corpora(words: Words) -> dict[str, Words]:
    if len(corpora := words.corpora) < 2:
        raise ProsodyError(
            "There is only one labelled corpus. Give a folder for each, or name with `by=` the "
            "column that tells them apart."
        )
    return corpora


def fixed_split(run: LabelledRun, words: Words, inputs: int, apart: Sequence[str]) -> Fold:
    """Test on the first `inputs` inputs, which are those of `test=`, and train on the others."""
    test = words.among("input", range(inputs))
    if test.all() or not test.any():
        raise ProsodyError(
            f"{'`inputs=`' if test.any() else '`test=`'} has no labelled words of its own."
        )
    training = ~test
    columns = {"recording": words.keys["recording"], **{name: words.about[name] for name in apart}}
    for name, column in columns.items():
        shared = training & is_among(column, column[test])
        training = training & ~shared
        if not training.any():
            raise ProsodyError(
                f"Each {name} of `inputs=` is also in `test=`, so nothing is left to train on."
            )
        if shared.any():
            run.say(f"Left out of training: {shared.sum()} words, whose {name} is also in `test=`.")
    speakers = words.keys["speaker"]
    if both := sorted(set(speakers[training]) & set(speakers[test])):
        run.say(
            f"Speakers named both in `inputs=` and in `test=`: {', '.join(both[:FEW])}. "
            "If they are the same people, the figures are too good for new ones; "
            "see `split_by='speaker'`."
        )
    return training, test


class StoredModel:
    """A model file. The shipped model has one version for words and one for syllables."""

    def __init__(self, model: str | Path) -> None:
        self.name = str(model)
        self.by_unit = {
            "word": Model.load(model),
            "syllable": Model.load(model, syllables=True),
        }
        self.tracker = self.by_unit["word"].tracker
        self.features = [spec for own in self.by_unit.values() for spec in own.features]

    def applied_to(self, words: Words, run: LabelledRun) -> Model:
        """Return the model for these words, and say what would make its figures misleading."""
        model = self.by_unit[words.unit]
        if seen := len(set(words.recordings) & set(model.recordings)):
            run.say(
                f"The model {self.name} was trained on {seen} of these {len(words.recordings)} "
                "recordings, so its figures may be too good for new speech."
            )
        if run.options.get("tracker") and words.tracker != model.tracker:
            run.say(f"The model was made with the tracker {model.tracker}, not {words.tracker}.")
        if (unit := model.about.get("unit", words.unit)) != words.unit:
            run.say(f"The model was trained on {unit}s, but these units are {words.unit}s.")
        return model


def write_results(
    run: LabelledRun, stem: str, rows: Sequence[Mapping[str, Any]], draw: Drawing
) -> None:
    run.write_table(run.main if run.main.lower() == f"{stem}.csv".lower() else f"{stem}.csv", rows)
    run.figure(f"{stem}.png", draw)
