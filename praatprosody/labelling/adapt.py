"""The `adapt` command."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any, Unpack

from praatprosody.corpus.options import ModelName, ModelOut, Recordings, Seed
from praatprosody.corpus.result import Result
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.io.models import named_model
from praatprosody.labelling.bases import Start
from praatprosody.labelling.fitting import Base, Method, fit
from praatprosody.labelling.model import DEFAULT_MODEL, MODEL_KIND
from praatprosody.labelling.options import (
    LABELLED_FOLDER,
    BaseModel,
    BaseOptions,
    Features,
    Penalty,
    SplitBy,
)
from praatprosody.labelling.run import LabelledRun, Row
from praatprosody.labelling.train import save_model
from praatprosody.labelling.trials import Trial, gain_columns
from praatprosody.options import Option
from praatprosody.report import accuracy as text
from praatprosody.stats.groups import FOLDS


@command(
    "prominence adapt results --out adapted --name my-ears",
    Form(
        "Adapt prominence model",
        "adapted",
        ("task", "labels", "tier", "fields", "metadata", "model", "name"),
        {"name": "my-ears"},
        LABELLED_FOLDER,
        script=("adapt_prominence", "labels", "tier", "fields", "model", "name"),
    ),
)
def adapt(
    inputs: Recordings,
    out: ModelOut = None,
    *,
    model: BaseModel = DEFAULT_MODEL,
    name: ModelName = None,
    features: Features = None,
    method: Annotated[Method, Option("pool and daume need `base=`.")] = "prior",
    split_by: SplitBy = None,
    penalty: Penalty = None,
    seed: Seed = 0,
    **options: Unpack[BaseOptions],
) -> Result:
    """Fit `model`, or a model of the corpus `base`, to a few labelled minutes.

    "prior" keeps the weights near the base's, and those of any further `features` near 0. With a
    base corpus, "pool" trains on both corpora (Rosenberg et al. 2012, section 7) and "daume"
    augments the features (Daumé 2007).

    A cross-validation says whether the adapted model is better than the base.

    Examples
    --------
    >>> model = pp.prominence.adapt("labelled").model
    >>> result = pp.annotate("examples/russian", model=model)
    """
    from praatprosody.report import accuracy_figures

    if method != "prior" and not options.get("base"):
        raise ProsodyError(f"`method='{method}'` needs a base corpus. Give one with `base=`.")
    if name:
        named_model(name, MODEL_KIND)
    start = Start(model, features, penalty, options)
    own: dict[str, Any] = start.options | {
        "name": name,
        "method": method,
        "split_by": split_by,
        "seed": seed,
    }
    with LabelledRun("adapt", inputs, out, "model.json", **own) as run:
        base, words = start.prepare(run)
        run.say(
            f"Adapted {start.name} to {len(words)} {words.unit}s ({words.minutes:.1f} minutes)."
        )
        # A model adapted to a few people is for those people, so each of them is trained on.
        trial = Trial.of(words, seed, least_speakers=FOLDS)
        if trial.folds:
            rows = run.reported(compare(base, trial), words)
            run.say(*text.grouping({"": trial.groups}), *text.verdict(rows, f"adapted: {method}"))
            run.write_results(rows, partial(accuracy_figures.comparison, rows), "-comparison")
        else:
            run.say("That is too little to tell whether it is better than the base. Label more.")
        about = {"method": method, "adapted_from": Path(start.name).name}
        save_model(run, base.adapt(words, method), words, name, **about)
    return run.result


def compare(base: Base, trial: Trial) -> list[Row]:
    """Score the base, each way of adapting it, the words alone and the baseline."""
    unadapted = trial.held_out(base.unadapted)
    alone = trial.held_out(partial(fit, penalty=base.penalty))
    size = {"words": len(trial.tested)}
    rows: list[Row] = [{"model": "base", **size, **unadapted.estimates}]
    adapted = {f"adapted: {m}": trial.held_out(partial(base.adapt, method=m)) for m in base.methods}
    others = {"these words alone": alone, text.BASELINES[trial.words.task.cue]: trial.baseline()}
    for name, scores in (adapted | others).items():
        rows.append({"model": name, **size, **scores.estimates})
        rows[-1] |= gain_columns(scores, unadapted, "base")
        rows[-1] |= gain_columns(scores, alone, "alone") if name in adapted else {}
    return rows
