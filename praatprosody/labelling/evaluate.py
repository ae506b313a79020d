"""The `evaluate` and `ablate` commands."""

from functools import partial
from pathlib import Path
from typing import Annotated, Unpack

import numpy as np

from praatprosody import registry
from praatprosody.corpus.options import Recordings, Seed, TableOut, listed
from praatprosody.corpus.pairing import as_inputs
from praatprosody.corpus.result import Result
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.io.tables import Rows
from praatprosody.labelling.accuracy import MEASURES, Scores, shown
from praatprosody.labelling.comparing import (
    DURATION,
    Row,
    StoredModel,
    baseline_columns,
    describe_units,
    duration_baseline,
    fixed_split,
    gain_columns,
    write_results,
)
from praatprosody.labelling.fitting import check_penalty, fit
from praatprosody.labelling.model import probability
from praatprosody.labelling.options import (
    LABELLED_FOLDER,
    By,
    Features,
    LabelOptions,
    LabelTiers,
    Penalty,
    SplitBy,
    TestSet,
    model_option,
)
from praatprosody.labelling.reading import LabelledRun
from praatprosody.labelling.splits import held_out, units_of
from praatprosody.labelling.words import Words
from praatprosody.speech.units import Floats


@command(
    "prominence evaluate labelled --model default --out evaluation",
    Form(
        "Evaluate prominence model",
        "evaluation",
        ("labels", "tier", "fields", "metadata", "model"),
        {"model": "default"},
        LABELLED_FOLDER,
        script=("evaluate_prominence", "labels", "tier", "fields", "model"),
    ),
)
def evaluate(
    inputs: Recordings,
    out: TableOut = None,
    *,
    labels: LabelTiers = None,
    model: Annotated[
        str | Path | None, model_option("Score this model, or default, as it is.")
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
    apart, and so are the values of each column in `split_by`.

    Examples
    --------
    >>> result = pp.prominence.evaluate("labelled", model="default")
    >>> accuracy = result.to_pandas("evaluation.csv")[["accuracy", "accuracy_low", "accuracy_high"]]
    """
    check_penalty(penalty)
    if model and (features or penalty or test):
        raise ProsodyError(
            "`model=` is scored as it is, on `inputs=`. "
            "Leave out `features=`, `penalty=` and `test=`."
        )
    stored, apart = StoredModel(model) if model else None, listed(split_by)
    fixed = as_inputs(test) if test else []
    settings = {"model": model, "test": fixed, "split_by": apart, "penalty": penalty, "seed": seed}
    # The test set comes first, so that it keeps a file that the training folder also holds.
    with LabelledRun(
        "evaluate",
        [*fixed, *as_inputs(inputs)],
        out,
        "evaluation.csv",
        labels=labels,
        features=stored.features if stored else features,
        settings=settings,
        default_tracker=stored.tracker if stored else registry.DEFAULT_TRACKER,
        **options,
    ) as run:
        words = run.words(columns=apart)
        folds = [fixed_split(run, words, len(fixed), apart)] if fixed else []
        tested = words[folds[0][1]] if fixed else words
        units = units_of(tested, apart)
        if not fixed and (units.can_split or not stored):
            folds = units.folds(seed)
        if stored:
            logits = stored.applied_to(words, run).logits(words.features)
        else:
            logits = held_out(words, folds, partial(fit, penalty=penalty))
            logits = logits[~np.isnan(logits)]
        scores = Scores(tested.prominent, logits, units, seed)
        size = {"words": len(tested), "prominent": int(tested.prominent.sum())}
        rows: list[Row] = [{"model": stored.name if stored else "trained", **size}]
        rows[0] |= scores.estimates
        if folds:
            duration = duration_baseline(words, folds, tested, units, seed)
            rows[0] |= gain_columns(scores, duration, "duration")
            rows.append({"model": DURATION, **size, **duration.estimates})
        run.say(*describe_units({"": units}, split=not (stored or fixed)))
        run.say(
            [{"measure": name, **{r["model"]: str(r[name]) for r in rows}} for name in MEASURES]
        )
        if folds:
            run.say(f"Accuracy over duration alone: {rows[0]['accuracy_over_duration']}.")
        _write_details(run, tested, logits)

        from praatprosody.report import experiments

        figure = partial(
            experiments.evaluation, rows, tested.prominent, probability(logits), tested.seconds
        )
        write_results(run, run.stem, rows, figure)
    return run.result


def _write_details(run: LabelledRun, words: Words, logits: Floats) -> None:
    """Write each word's score, for the user's own analysis of the errors."""
    table = dict(words.about)
    for name, values in {"score": probability(logits), "predicted": logits >= 0}.items():
        table[f"model_{name}" if name in table else name] = values
    run.append(f"{run.stem}-words.csv", Rows.of(table, len(words)))


@command("prominence ablate labelled --out ablation")
def ablate(
    inputs: Recordings,
    out: TableOut = None,
    *,
    labels: LabelTiers = None,
    features: Features = None,
    by: By = None,
    split_by: SplitBy = None,
    penalty: Penalty = None,
    seed: Seed = 0,
    **options: Unpack[LabelOptions],
) -> Result:
    """Cross-validate each feature set alone, and all together (Rosenberg et al. 2012, table 4).

    Each input is a corpus of its own, unless the column `by` says which corpus a word is of.

    Examples
    --------
    >>> table = pp.prominence.ablate("labelled", features="duration,pitch").to_pandas()
    >>> list(table.features)
    ['all', 'duration', 'pitch']
    """
    check_penalty(penalty)
    apart = listed(split_by)
    settings = {"by": by, "split_by": apart, "penalty": penalty, "seed": seed}
    with LabelledRun(
        "ablate",
        inputs,
        out,
        "ablation.csv",
        labels=labels,
        features=features,
        settings=settings,
        **options,
    ) as run:
        names = [spec.partition(":")[0] for spec in run.specs]
        names = names if len(set(names)) == len(names) else run.specs
        choices = {"all": run.specs} | {n: [s] for n, s in zip(names, run.specs, strict=True)}
        rows: list[Row] = []
        corpora = run.words(columns=apart, by=by).corpora
        all_units = {corpus: units_of(words, apart) for corpus, words in corpora.items()}
        run.say(*describe_units(all_units))
        for corpus, words in corpora.items():
            units = all_units[corpus]
            if not units.can_split:
                run.fail(corpus, "There is too little labelled speech to hold any out. Label more.")
                continue
            folds = units.folds(seed)
            duration = duration_baseline(words, folds, words, units, seed)
            scores = {}
            for name, specs in choices.items():
                logits = held_out(words.only(specs), folds, partial(fit, penalty=penalty))
                scores[name] = Scores(words.prominent, logits, units, seed)
                rows.append({"corpus": corpus, "features": name, "words": len(words)})
                rows[-1] |= baseline_columns(scores[name], duration)
                if name != "all":
                    rows[-1] |= gain_columns(scores[name], scores["all"], "all")
        if not rows:
            raise ProsodyError("No corpus could be cross-validated.")
        table = [row | {"majority": row["majority"].value} for row in rows]
        table = [row | {DURATION: row["duration_accuracy"].value} for row in table]
        run.say(shown(table, "corpus", "features", "accuracy", "majority", DURATION, "auc"))

        from praatprosody.report import experiments

        write_results(run, run.stem, rows, partial(experiments.ablation, rows))
    return run.result
