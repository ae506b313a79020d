"""The `train` command, and the saving of a model."""

from dataclasses import replace
from functools import partial
from typing import Any, Unpack

import numpy as np

from praatprosody.corpus.options import ModelName, ModelOut, Recordings
from praatprosody.corpus.result import Result
from praatprosody.declaration import Form, command
from praatprosody.io.models import named_model, save_named
from praatprosody.labelling.fitting import fit
from praatprosody.labelling.model import MODEL_KIND, Model
from praatprosody.labelling.options import LABELLED_FOLDER, Features, LabelOptions, Penalty
from praatprosody.labelling.run import LabelledRun, Row
from praatprosody.labelling.words import Words
from praatprosody.report import accuracy as text


@command(
    "prominence train labelled --labels tones --out model --name my-model",
    Form(
        "Train prominence model",
        "prominence_model",
        ("task", "labels", "tier", "fields", "metadata", "name"),
        {"name": "my-model"},
        LABELLED_FOLDER,
        script=("train_prominence", "labels", "tier", "fields", "name"),
    ),
)
def train(
    inputs: Recordings,
    out: ModelOut = None,
    *,
    features: Features = None,
    name: ModelName = None,
    penalty: Penalty = None,
    **options: Unpack[LabelOptions],
) -> Result:
    """Fit the L2 logistic regression of Rosenberg et al. (2012) to labelled words.

    The model is the result's `model`, and is written as `model.json`.

    Examples
    --------
    >>> model = pp.prominence.train("labelled", features="duration,intensity").model
    >>> result = pp.annotate("examples/russian", model=model)
    """
    from praatprosody.report import accuracy_figures

    if name:
        named_model(name, MODEL_KIND)
    with LabelledRun(
        "train", inputs, out, "model.json", features=features, name=name, penalty=penalty, **options
    ) as run:
        words = run.words()
        model = fit(words, penalty)
        rows = weight_rows(model)
        run.say(*text.training(rows, len(words), words.unit, words.minutes, model.about["penalty"]))
        save_model(run, model, words, name)
        run.write_results(rows, partial(accuracy_figures.weights, rows), "-weights")
    return run.result


def weight_rows(model: Model) -> list[Row]:
    """Return a row for each weight, the largest first."""
    classes = [{"class": own} for own in model.classes] if len(model.classes) > 2 else [{}]
    rows: list[Row] = [
        {**own, "column": column, "weight": weight, "mean": centre, "sd": scale}
        for own, weights in zip(classes, np.atleast_2d(model.weights).tolist(), strict=True)
        for column, weight, centre, scale in zip(
            model.columns, weights, model.centres, model.scales, strict=True
        )
    ]
    return sorted(rows, key=lambda row: -round(abs(row["weight"]), 9))


def save_model(
    run: LabelledRun, model: Model, words: Words, name: str | None, **about: Any
) -> None:
    """Write a model with what it was fitted on, added to what its base was fitted on."""
    size = {"unit": words.unit, **words.sizes, "minutes": round(words.minutes, 2)}
    run.result.model = replace(
        model,
        tracker=words.tracker,
        about={**size, **model.about, **about},
        recordings=sorted({*model.recordings, *words.recordings}),
    )
    content = run.result.model.to_bytes()
    run.write(run.main, content)
    if name:
        run.say(*save_named(name, MODEL_KIND, content))
        run.say(f'The model is saved as "{name}", for `model=` and for the forms in Praat.')
