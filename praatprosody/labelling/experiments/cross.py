"""The `cross` command."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Unpack

import numpy as np

from praatprosody.corpus.options import Recordings, Seed, TableOut
from praatprosody.corpus.result import Result
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.labelling.feature_sets import compared_features, set_name
from praatprosody.labelling.fitting import fit
from praatprosody.labelling.model import Model
from praatprosody.labelling.options import (
    CORPORA_FOLDER,
    By,
    Features,
    LabelOptions,
    Penalty,
    SplitBy,
)
from praatprosody.labelling.run import LabelledRun, Row
from praatprosody.labelling.stored import trained_on
from praatprosody.labelling.task import find_task
from praatprosody.labelling.trials import Trial
from praatprosody.labelling.words import Words
from praatprosody.options import Option
from praatprosody.report import experiments as text
from praatprosody.report.accuracy import grouping


@command(
    "prominence cross english french german --out cross",
    Form(
        "Train and test across corpora",
        "cross",
        ("task", "labels", "tier", "fields", "metadata"),
        folder=CORPORA_FOLDER,
        subfolders=True,
    ),
)
def cross(
    inputs: Recordings,
    out: TableOut = None,
    *,
    features: Features = None,
    by: By = None,
    minutes: Annotated[
        float | None,
        Option("The equal training size. Default: the smallest corpus's.", metavar="NUMBER"),
    ] = None,
    split_by: SplitBy = None,
    penalty: Penalty = None,
    seed: Seed = 0,
    **options: Unpack[LabelOptions],
) -> Result:
    """Train on each corpus and test on each (Rosenberg et al. 2012, tables 1 to 3).

    Training is on the whole corpus, on equal `minutes`, and on all corpora but the tested one.
    Without `features`, the paper's sets are used, and the shipped model's stands beside them.
    Each input is a corpus of its own, unless the column `by` says which corpus a word is of.

    Examples
    --------
    >>> result = pp.prominence.cross(["labelled", "more-labelled"], features="duration")
    >>> figure = result.figure()
    """
    from praatprosody.report import experiment_figures

    if minutes is not None and not 0 < minutes < np.inf:
        raise ProsodyError("`minutes=` must be above 0.")
    main, beside = compared_features(features, find_task(options.get("task")))
    own: dict[str, Any] = {
        "by": by,
        "minutes": minutes,
        "split_by": split_by,
        "penalty": penalty,
        "seed": seed,
    }
    with LabelledRun(
        "cross", inputs, out, "cross.csv", features=[*main, *beside], **own, **options
    ) as run:
        words = run.words()
        if beside:
            run.say(*trained_on(Model.load(task=run.task), words, "The shipped model"))
        trials = {name: run.trial(part) for name, part in words.several_corpora().items()}
        _check_apart(run, words)
        run.say(*grouping({name: trial.groups for name, trial in trials.items()}))
        minutes = minutes or min(trial.words.minutes for trial in trials.values())
        rows = list(transfers(words.only(main), trials, minutes, penalty))
        if name := "_".join(map(set_name, beside)):
            others = transfers(words.only(beside), trials, minutes, penalty)
            for row, other in zip(rows, others, strict=True):
                row |= {f"{name}_{m}": other[m] for m in ("accuracy", "error_reduction", "auc")}
        rows = run.reported(rows, words)
        titles = {"full": "whole corpora", "equal": f"{minutes:.1f} minutes each"}
        run.say(*text.cross(rows, titles, run.task.cue, name))
        run.say(f"{run.main} has every measure, with its interval.")
        run.write_results(rows, partial(experiment_figures.cross, rows, titles, name))
    return run.result


def transfers(
    words: Words, trials: Mapping[str, Trial], minutes: float, penalty: float | None
) -> Iterator[Row]:
    """Yield a row for each amount of training, each corpus trained on and each one tested."""
    trials = {name: replace(trials[name], words=part) for name, part in words.corpora.items()}
    make = partial(fit, penalty=penalty)
    for amount, limit in {"full": np.inf, "equal": minutes}.items():
        for source, own in trials.items():
            training = own.drawn(own.words, limit)
            model = make(training)
            for test, trial in trials.items():
                names = {"training": amount, "train": source, "test": test}
                if test != source:
                    measures = trial.beside(trial.applied(model), trial.baseline(training=training))
                    yield (
                        names | {"minutes": training.minutes, "words": len(trial.words)} | measures
                    )
                elif trial.folds:
                    sizes = [
                        own.drawn(own.words[fold.training], limit).minutes for fold in own.folds
                    ]
                    measures = trial.beside(trial.held_out(make, limit), trial.baseline(limit))
                    yield names | {"minutes": np.mean(sizes), "words": len(trial.words)} | measures
    for test, trial in trials.items():
        others = words[words.keys["corpus"] != test]
        measures = trial.beside(trial.applied(make(others)), trial.baseline(training=others))
        names = {"training": text.ALL_OTHERS, "train": text.ALL_OTHERS, "test": test}
        yield names | {"minutes": others.minutes, "words": len(trial.words)} | measures


def _check_apart(run: LabelledRun, words: Words) -> None:
    corpora = words.keys["corpus"]
    first = corpora.groupby(words.places.factorize()[0]).transform("first")
    if (twice := first != corpora).any():
        row = twice.index[twice][0]
        raise ProsodyError(
            f"{words.table['file'][row]} is both in {first[row]} and in {corpora[row]}, so "
            "it would be trained and tested on. Leave one out."
        )
    counts = corpora.groupby(words.keys["speaker"], sort=False).nunique()
    if shared := list(counts.index[counts > 1]):
        run.say(text.speakers_in_several(shared))
