"""The `ablate` command."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

from praatprosody.corpus.options import Recordings, Seed, TableOut
from praatprosody.corpus.result import Result
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.labelling.feature_sets import compared_features, set_name
from praatprosody.labelling.fitting import fit
from praatprosody.labelling.model import Model
from praatprosody.labelling.options import (
    LABELLED_FOLDER,
    By,
    Features,
    LabelOptions,
    Penalty,
    SplitBy,
)
from praatprosody.labelling.run import LabelledRun, Row
from praatprosody.labelling.stored import trained_on
from praatprosody.labelling.task import find_task
from praatprosody.labelling.trials import Trial, gain_columns
from praatprosody.report import experiments as text
from praatprosody.report.accuracy import grouping


@command(
    "prominence ablate labelled --out ablation",
    Form(
        "Compare feature sets",
        "feature_sets",
        ("task", "labels", "tier", "fields", "metadata", "features"),
        folder=LABELLED_FOLDER,
    ),
)
def ablate(
    inputs: Recordings,
    out: TableOut = None,
    *,
    features: Features = None,
    by: By = None,
    split_by: SplitBy = None,
    penalty: Penalty = None,
    seed: Seed = 0,
    **options: Unpack[LabelOptions],
) -> Result:
    """Cross-validate each feature set alone, and all together (Rosenberg et al. 2012, table 4).

    Without `features`, "all" is the paper's four sets, and the shipped model's stands beside them.
    Each input is a corpus of its own, unless the column `by` says which corpus a word is of.

    Examples
    --------
    >>> table = pp.prominence.ablate("labelled", features="duration,pitch").to_pandas()
    >>> list(table.features)
    ['all', 'duration', 'pitch']
    """
    from praatprosody.report import experiment_figures

    together, beside = compared_features(features, find_task(options.get("task")))
    specs = [*together, *beside]
    names = list(map(set_name, specs))
    names = names if len(set(names)) == len(names) else specs
    choices = {"all": together} | {name: [spec] for name, spec in zip(names, specs, strict=True)}
    own: dict[str, Any] = {
        "features": specs,
        "by": by,
        "split_by": split_by,
        "penalty": penalty,
        "seed": seed,
    }
    with LabelledRun("ablate", inputs, out, "ablation.csv", **own, **options) as run:
        words = run.words()
        if beside:
            run.say(*trained_on(Model.load(task=run.task), words, "The shipped model"))
        trials = {corpus: run.trial(part) for corpus, part in words.corpora.items()}
        run.say(*grouping({corpus: trial.groups for corpus, trial in trials.items()}))
        rows: list[Row] = []
        for corpus, trial in trials.items():
            if trial.folds:
                rows += ({"corpus": corpus} | row for row in _ablated(trial, choices, penalty))
            else:
                run.fail(corpus, "There is too little labelled speech to hold any out. Label more.")
        if not rows:
            raise ProsodyError("No corpus could be cross-validated.")
        rows = run.reported(rows, words)
        run.say(*text.ablation(rows, run.task.cue))
        run.write_results(rows, partial(experiment_figures.ablation, rows))
    return run.result


def _ablated(
    trial: Trial, choices: Mapping[str, Sequence[str]], penalty: float | None
) -> Iterator[Row]:
    baseline, scores = trial.baseline(), {}
    for name, specs in choices.items():
        own = replace(trial, words=trial.words.only(specs))
        scores[name] = own.held_out(partial(fit, penalty=penalty))
        gains = gain_columns(scores[name], scores["all"], "all") if name != "all" else {}
        yield (
            {"features": name, "words": len(trial.words)}
            | trial.beside(scores[name], baseline)
            | gains
        )
