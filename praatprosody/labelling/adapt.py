"""The `adapt` command."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Unpack

from praatprosody.corpus.options import ModelName, ModelOut, Recordings, Seed, listed
from praatprosody.corpus.result import Result
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.io.models import named_model
from praatprosody.labelling.accuracy import Scores, shown
from praatprosody.labelling.bases import Start
from praatprosody.labelling.comparing import (
    DURATION,
    Row,
    describe_units,
    duration_baseline,
    gain_columns,
    write_results,
)
from praatprosody.labelling.fitting import Base, Method, fit
from praatprosody.labelling.model import DEFAULT_MODEL
from praatprosody.labelling.options import (
    LABELLED_FOLDER,
    BaseCorpus,
    BaseFields,
    BaseLabels,
    BaseModel,
    Features,
    LabelOptions,
    LabelTiers,
    Penalty,
    SplitBy,
)
from praatprosody.labelling.reading import LabelledRun
from praatprosody.labelling.splits import FEW, Units, held_out, units_of
from praatprosody.labelling.train import save_model
from praatprosody.labelling.words import Words
from praatprosody.options import Option
from praatprosody.stats.estimate import Estimate

BASE, ALONE = "base", "these words alone"


@command(
    "prominence adapt results --out adapted --name my-ears",
    Form(
        "Adapt prominence model",
        "adapted",
        ("labels", "tier", "fields", "metadata", "model", "name"),
        {"name": "my-ears"},
        LABELLED_FOLDER,
        script=("adapt_prominence", "labels", "tier", "fields", "model", "name"),
    ),
)
def adapt(
    inputs: Recordings,
    out: ModelOut = None,
    *,
    labels: LabelTiers = None,
    model: BaseModel = DEFAULT_MODEL,
    name: ModelName = None,
    base: BaseCorpus = None,
    base_labels: BaseLabels = None,
    base_fields: BaseFields = None,
    features: Features = None,
    method: Annotated[Method, Option("pool and daume need `base=`.")] = "prior",
    split_by: SplitBy = None,
    penalty: Penalty = None,
    seed: Seed = 0,
    **options: Unpack[LabelOptions],
) -> Result:
    """Fit `model`, or a model of the corpus `base`, to a few labelled minutes.

    "prior" keeps the weights near the base's, and those of any further `features` (by default the
    paper's) near 0. With a base corpus, "pool" trains on both corpora (Rosenberg et al. 2012,
    section 7) and "daume" augments the features (Daumé 2007).

    A cross-validation says whether the adapted model is better than the base.

    Examples
    --------
    >>> model = pp.prominence.adapt("labelled").model
    >>> result = pp.annotate("examples/russian", model=model)
    """
    if method != "prior" and not base:
        raise ProsodyError(f"`method='{method}'` needs a base corpus. Give one with `base=`.")
    if name:
        named_model(name, "prominence")
    start, apart = Start(model, base, base_labels, base_fields, features, penalty), listed(split_by)
    with LabelledRun(
        "adapt",
        inputs,
        out,
        "model.json",
        labels=labels,
        features=start.features,
        settings={
            **start.settings,
            "name": name,
            "method": method,
            "split_by": apart,
            "seed": seed,
        },
        default_tracker=start.tracker,
        **options,
    ) as run:
        origin, words = start.prepare(run, run.words(columns=apart))
        run.say(
            f"Adapted {start.name} to {len(words)} {words.unit}s ({words.minutes:.1f} minutes)."
        )
        # A model adapted to a few people is for those people, so each of them is trained on.
        units = units_of(words, apart, least_speakers=FEW)
        if units.can_split:
            rows = _compare(origin, words, units, seed)
            run.say(*describe_units({"": units}), *_verdict(rows, method))

            from praatprosody.report import experiments

            write_results(
                run, f"{run.stem}-comparison", rows, partial(experiments.comparison, rows)
            )
        else:
            run.say("That is too little to tell whether it is better than the base. Label more.")
        about = {"method": method, "adapted_from": Path(start.name).name}
        save_model(run, origin.adapt(words, method), words, name, **about)
    return run.result


def _compare(base: Base, words: Words, units: Units, seed: int) -> list[Row]:
    folds = units.folds(seed)
    logits = {BASE: base.model.logits(words.features)}
    for method in base.methods:
        logits[f"adapted: {method}"] = held_out(words, folds, partial(base.adapt, method=method))
    logits[ALONE] = held_out(words, folds, partial(fit, penalty=base.penalty))
    scores = {name: Scores(words.prominent, own, units, seed) for name, own in logits.items()}
    scores[DURATION] = duration_baseline(words, folds, words, units, seed)
    return [
        {"model": name, "words": len(words), **own.estimates}
        | (gain_columns(own, scores[BASE], "base") if name != BASE else {})
        | (gain_columns(own, scores[ALONE], "alone") if name.startswith("adapted") else {})
        for name, own in scores.items()
    ]


def _verdict(rows: Sequence[Row], method: Method) -> tuple[list[Row], str]:
    table = shown(
        [*rows, {"model": "majority", "accuracy": rows[0]["majority"]}],
        "model",
        "accuracy",
        "f1",
        "auc",
    )
    adapted = next(row for row in rows if row["model"] == f"adapted: {method}")
    gain: Estimate = adapted["accuracy_over_base"]
    if gain.low > 0:
        return table, f"The adapted model is better than the base: accuracy gains {gain}."
    if gain.high < 0:
        return table, f"The adapted model is worse: accuracy changes by {gain}. Keep the base."
    return table, (
        f"These words do not show that the adapted model is better: accuracy changes by {gain}. "
        "More labelled speech may tell."
    )
