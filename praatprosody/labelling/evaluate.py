"""The `evaluate` command."""

from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Annotated, Any, Unpack

import numpy as np
import pandas as pd
from scipy import special

from praatprosody.corpus.options import Recordings, Seed, TableOut
from praatprosody.corpus.result import Result
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.io.tables import Rows
from praatprosody.labelling.annotators import agreement_rows, by_annotator
from praatprosody.labelling.fitting import fit
from praatprosody.labelling.labels import Origin
from praatprosody.labelling.measuring import joined
from praatprosody.labelling.model import DEFAULT_MODEL, Model
from praatprosody.labelling.options import (
    LABELLED_FOLDER,
    Features,
    LabelOptions,
    Penalty,
    SplitBy,
    TestSet,
    model_option,
)
from praatprosody.labelling.run import LabelledRun, Row
from praatprosody.labelling.sample import sampled_model
from praatprosody.labelling.stored import StoredModel, in_inventory
from praatprosody.labelling.trials import Trial, gain_columns
from praatprosody.labelling.words import Words
from praatprosody.report import accuracy as text
from praatprosody.stats.accuracy import Scores


@command(
    "prominence evaluate labelled --model default --out evaluation",
    Form(
        "Evaluate prominence model",
        "evaluation",
        ("task", "labels", "tier", "fields", "metadata", "model"),
        {"model": "default"},
        LABELLED_FOLDER,
        script=("evaluate_prominence", "labels", "tier", "fields", "model"),
    ),
)
def evaluate(
    inputs: Recordings,
    out: TableOut = None,
    *,
    model: Annotated[
        str | Path | Model | None,
        model_option("Score this model, or default, as it is. Without it, a new one is trained."),
    ] = None,
    features: Features = None,
    test: TestSet = None,
    split_by: SplitBy = None,
    penalty: Penalty = None,
    seed: Seed = 0,
    **options: Unpack[LabelOptions],
) -> Result:
    """Score `model` on labelled words or, without one, cross-validate a model of `features`.

    With `test`, the model is trained on `inputs` and scored on those recordings. Speakers are kept
    apart, and so are the values of each column in `split_by`. On a folder of `sample()`, it scores
    the model whose marks were hidden, and the annotators against each other.

    Examples
    --------
    >>> result = pp.prominence.evaluate("labelled", model="default")
    >>> accuracy = result.to_pandas("evaluation.csv")[["accuracy", "accuracy_low", "accuracy_high"]]
    """
    own: dict[str, Any] = {"features": features, "test": test, "penalty": penalty}
    if model and any(own.values()):
        raise ProsodyError(
            "`model=` is scored as it is. Leave out `features=`, `penalty=` and `test=`."
        )
    own |= {"split_by": split_by, "seed": seed, **options}
    hidden = None
    if not (features or test or penalty) and model in (None, DEFAULT_MODEL):
        hidden, own["task"] = sampled_model(inputs, options.get("task"))
        model = model or hidden
    stored = StoredModel(model, own.get("task")) if model else None
    if stored:
        own |= {"model": stored.name, "task": stored.task, "features": stored.features}
        own["default_tracker"] = stored.tracker
    with LabelledRun("evaluate", inputs, out, "evaluation.csv", **own) as run:
        if hidden and hidden != model:
            run.say(f"The marks that this sample hides are those of {hidden}. See `model=`.")
        _evaluate(run, run.words(), stored, penalty)
    return run.result


def _evaluate(
    run: LabelledRun, words: Words, stored: StoredModel | None, penalty: float | None
) -> None:
    from praatprosody.report import accuracy_figures

    name, model = (stored.name, stored.applied_to(words, run)) if stored else ("trained", None)
    words = in_inventory(model, words, run) if model else words
    annotators = {"": words} if run.test else by_annotator(words)
    trials = {annotator: run.trial(theirs) for annotator, theirs in annotators.items()}
    rows: list[Row] = []
    scores: list[Scores] = []
    for annotator, trial in trials.items():
        scored, who = _score(trial, model, penalty), {"annotator": annotator} if annotator else {}
        rows += [who | row for row in _rows(trial, name, scored)]
        scores += scored
        _write_words(run, trial.tested, scored[0], who)
        if not run.task.yes_or_no:
            _write_confusion(run, trial.tested, scored[0], who)
    rows = run.reported(rows, trials[""].tested if run.test else words)
    if not model:
        run.say(
            "A new model was trained on your labels, and tested on those that it had not seen. "
            "To score the model that made your marks, give `model='default'` or your own."
        )
    groups = {annotator: trial.groups for annotator, trial in trials.items()}
    run.say(*text.grouping(groups, split=not (model or run.test)))
    run.say(*text.evaluation(rows, run.task.cue))
    if between := agreement_rows(annotators, run.seed):
        run.say(*text.annotators(between))
        run.write_table(f"{run.stem}-annotators.csv", between)
    if model and (words.keys["origin"] == Origin.BLIND).all():
        _write_methods(run, words, [row for row in rows if row["model"] == name], between)
    draw = partial(accuracy_figures.evaluation, rows, scores, words.classes, run.task.adjective)
    run.write_results(rows, draw)


def _score(trial: Trial, model: Model | None, penalty: float | None) -> list[Scores]:
    """Score the model and, if any words can be held out, the baseline."""
    scores = trial.applied(model) if model else trial.held_out(partial(fit, penalty=penalty))
    return [scores, trial.baseline()] if trial.folds else [scores]


def _rows(trial: Trial, name: str, scores: list[Scores]) -> list[Row]:
    cue = trial.words.task.cue
    rows: list[Row] = [
        {"model": model, **trial.tested.sizes, **own.estimates}
        for model, own in zip((name, text.BASELINES[cue]), scores, strict=False)
    ]
    rows[0] |= gain_columns(scores[0], scores[1], cue) if trial.folds else {}
    return [row | {"kappa": own.kappa} for row, own in zip(rows, scores, strict=True)]


def _write_words(run: LabelledRun, words: Words, scores: Scores, who: dict[str, str]) -> None:
    """Write each word's score, for the user's own analysis of the errors."""
    chances, predicted = special.softmax(scores.logits[0], axis=1), scores.predicted[0]
    score = words.task.score_column or f"{words.task.column}_score"
    more: dict[str, Any] = {score: chances[:, 1], "predicted": predicted}
    if not words.task.yes_or_no:
        more = {score: chances.max(axis=1), "predicted": np.array(words.classes)[predicted]}
    table = joined(words.table.to_dict("list"), more | who)  # type: ignore[arg-type]
    run.append(f"{run.stem}-words.csv", Rows.of(table, len(words)))


def _write_confusion(run: LabelledRun, words: Words, scores: Scores, who: dict[str, str]) -> None:
    """Write how often each label was given each class."""
    pairs = {
        "label": words.keys["label"],
        "predicted": np.array(words.classes)[scores.predicted[0]],
    }
    counts = pd.DataFrame(pairs).value_counts().sort_index().reset_index(name="words")
    table = who | {name: counts[name].tolist() for name in counts.columns}
    run.append(f"{run.stem}-confusion.csv", Rows.of(table, len(counts)))


def _write_methods(run: LabelledRun, words: Words, rows: list[Row], between: list[Row]) -> None:
    speakers = words.keys["person"].nunique() if words.speakers_known else 0
    unit = f"{run.task.within.adjective} {words.unit}" if run.task.within else words.unit
    sample = text.SampleSize(words.places.nunique(), unit, speakers, len(words.recordings))
    version = metadata.version("praatprosody")
    methods = text.methods(run.task.name, version, sample, rows, between)
    run.say("For a methods section:", methods)
    run.write(f"{run.stem}-methods.txt", f"{methods}\n".encode())
