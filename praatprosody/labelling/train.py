"""The `train` command, and the saving of a model."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from praatprosody.corpus.result import Result
from praatprosody.corpus.sources import Inputs
from praatprosody.io.models import named_model, save_named
from praatprosody.labelling.comparing import write_results
from praatprosody.labelling.fitting import check_penalty, fit
from praatprosody.labelling.model import Model
from praatprosody.labelling.reading import LabelledRun, LabelOptions, Names
from praatprosody.labelling.words import Words

_MOST_SHOWN = 10


def train(
    inputs: Inputs,
    out: str | Path | None = None,
    *,
    labels: Names = None,
    features: Names = None,
    name: str | None = None,
    penalty: float | None = None,
    **options: Unpack[LabelOptions],
) -> Result:
    """Fit the L2 logistic regression of Rosenberg et al. (2012), by default to their features.

    The model is written as `model.json`. With a `name` it is also saved for use by that name.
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
            "`prominence evaluate` says how accurate such a model is on new speech.",
        )
        save_model(run, model, words, name)

        from praatprosody.report import experiments

        write_results(run, f"{run.stem}-weights", rows, experiments.weights(rows))
    return run.result


def save_model(
    run: LabelledRun, model: Model, words: Words, name: str | None, **about: Any
) -> None:
    """Write a model with what it was fitted on, added to what its base was fitted on."""
    size = {"unit": words.unit, "words": len(words), "prominent": int(words.prominent.sum())}
    content = replace(
        model,
        tracker=words.tracker,
        about={**size, "minutes": round(words.minutes, 2), **model.about, **about},
        recordings=sorted({*model.recordings, *words.recordings}),
    ).to_bytes()
    run.write(run.main, content)
    if name:
        run.say(*save_named(name, "prominence", content))
        run.say(f'The model is saved as "{name}", for --model and for the forms in Praat.')
