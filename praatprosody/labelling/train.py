"""The `train` command, and the saving of a model."""

from dataclasses import replace
from functools import partial
from typing import Any, Unpack

from praatprosody.corpus.options import ModelName, ModelOut, Recordings
from praatprosody.corpus.result import Result
from praatprosody.declaration import Form, command
from praatprosody.io.models import named_model, save_named
from praatprosody.labelling.comparing import write_results
from praatprosody.labelling.fitting import check_penalty, fit
from praatprosody.labelling.model import Model
from praatprosody.labelling.options import (
    LABELLED_FOLDER,
    Features,
    LabelOptions,
    LabelTiers,
    Penalty,
)
from praatprosody.labelling.reading import LabelledRun
from praatprosody.labelling.words import Words

_MOST_SHOWN = 10


@command(
    "prominence train labelled --labels tones --out model --name my-model",
    Form(
        "Train prominence model",
        "prominence_model",
        ("labels", "tier", "fields", "metadata", "name"),
        {"name": "my-model"},
        LABELLED_FOLDER,
        script=("train_prominence", "labels", "tier", "fields", "name"),
    ),
)
def train(
    inputs: Recordings,
    out: ModelOut = None,
    *,
    labels: LabelTiers = None,
    features: Features = None,
    name: ModelName = None,
    penalty: Penalty = None,
    **options: Unpack[LabelOptions],
) -> Result:
    """Fit the L2 logistic regression of Rosenberg et al. (2012), by default to their features.

    The model is written as `model.json`. With a `name` it is also saved for use by that name.

    Examples
    --------
    >>> model = pp.prominence.train("labelled", features="duration,intensity").model
    >>> result = pp.annotate("examples/russian", model=model)
    """
    check_penalty(penalty)
    if name:
        named_model(name, "prominence")
    settings = {"name": name, "penalty": penalty}
    with LabelledRun(
        "train",
        inputs,
        out,
        "model.json",
        labels=labels,
        features=features,
        settings=settings,
        **options,
    ) as run:
        words = run.words()
        model = fit(words, penalty)
        rows: list[dict[str, Any]] = [
            {"column": column, "weight": weight, "mean": centre, "sd": scale}
            for column, weight, centre, scale in zip(
                model.columns, model.weights, model.centres, model.scales, strict=True
            )
        ]
        rows.sort(key=lambda row: -abs(row["weight"]))
        run.say(
            f"Trained on {len(words)} {words.unit}s ({words.minutes:.1f} minutes), with "
            f"the penalty {model.about['penalty']:.3g}.",
            f"The largest of {len(rows)} weights, per SD:",
            rows[:_MOST_SHOWN],
            "`prominence.evaluate()` says how accurate such a model is on new speech.",
        )
        save_model(run, model, words, name)

        from praatprosody.report import experiments

        write_results(run, f"{run.stem}-weights", rows, partial(experiments.weights, rows))
    return run.result


def save_model(
    run: LabelledRun, model: Model, words: Words, name: str | None, **about: Any
) -> None:
    """Write a model with what it was fitted on, added to what its base was fitted on."""
    size = {"unit": words.unit, "words": len(words), "prominent": int(words.prominent.sum())}
    run.result.model = replace(
        model,
        tracker=words.tracker,
        about={**size, "minutes": round(words.minutes, 2), **model.about, **about},
        recordings=sorted({*model.recordings, *words.recordings}),
    )
    content = run.result.model.to_bytes()
    run.write(run.main, content)
    if name:
        run.say(*save_named(name, "prominence", content))
        run.say(f'The model is saved as "{name}", for `model=` and for the forms in Praat.')
