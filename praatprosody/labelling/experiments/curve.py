"""The `curve` command."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated, Any, Unpack

import numpy as np

from praatprosody.corpus.options import Recordings, Seed, TableOut
from praatprosody.corpus.result import Result
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.labelling.bases import Start
from praatprosody.labelling.fitting import Base, fit
from praatprosody.labelling.model import Model
from praatprosody.labelling.options import (
    LABELLED_FOLDER,
    BaseModel,
    BaseOptions,
    Features,
    Penalty,
    SplitBy,
    TestSet,
)
from praatprosody.labelling.run import LabelledRun, Row
from praatprosody.labelling.trials import Trial, gain_columns
from praatprosody.options import Option
from praatprosody.report import experiments as text
from praatprosody.report.accuracy import grouping
from praatprosody.stats.accuracy import Scores, proportion_test

MINUTES = (1, 2, 5, 10, 15, 30, 60)
ALONE = "alone"


@command(
    "prominence curve labelled --minutes 1,2,5 --out curve",
    Form(
        "Accuracy by minutes labelled",
        "curve",
        ("task", "labels", "tier", "fields", "metadata", "model"),
        folder=LABELLED_FOLDER,
    ),
)
def curve(
    inputs: Recordings,
    out: TableOut = None,
    *,
    model: BaseModel = None,
    features: Features = None,
    test: TestSet = None,
    minutes: Annotated[
        str | Sequence[float] | None,
        Option(
            "Default: 1,2,5,10,15,30,60, as far as there is speech.", metavar="N,...", single=True
        ),
    ] = None,
    draws: Annotated[int, Option("How often each amount is drawn.", least=1)] = 3,
    split_by: SplitBy = None,
    penalty: Penalty = None,
    seed: Seed = 0,
    **options: Unpack[BaseOptions],
) -> Result:
    """Train on more and more `minutes`, alone and from a base (Rosenberg et al. 2012, figure 2).

    The base is the corpus `base`, or `model`, or the shipped model. Each amount is drawn `draws`
    times in each fold, and all the training words are the last amount.

    Examples
    --------
    >>> figure = pp.prominence.curve("labelled", minutes=[0.1], draws=1).figure()
    """
    from praatprosody.report import experiment_figures

    amounts, start = _amounts(minutes), Start(model, features, penalty, options)
    own: dict[str, Any] = {
        "test": test,
        "minutes": amounts,
        "draws": draws,
        "split_by": split_by,
        "seed": seed,
    }
    with LabelledRun("curve", inputs, out, "curve.csv", **start.options | own) as run:
        base, words = start.prepare(run)
        trial = run.trial(words)
        least = min(words[fold.training].minutes for fold in trial.required_folds)
        if minutes and (beyond := [amount for amount in amounts if amount >= least]):
            run.say(f"Training has only {least:.1f} minutes, so {beyond[0]:g} is left out.")
        amounts = [amount for amount in amounts if amount < least]
        rows = run.reported(list(curve_rows(base, trial, amounts, draws)), trial.tested)
        run.say(*grouping({"": trial.groups}, split=not test), *text.curve(rows, run.task.cue))
        run.write_results(rows, partial(experiment_figures.curve, rows, run.task.cue))
    return run.result


def curve_rows(base: Base, trial: Trial, amounts: Sequence[float], draws: int) -> Iterator[Row]:
    baseline, unadapted = trial.baseline(), trial.held_out(base.unadapted)
    size = {"words": len(trial.tested)}
    everything = np.mean([trial.words[fold.training].minutes for fold in trial.folds])
    yield {"minutes": 0.0, "method": "base", **size, **trial.beside(unadapted, baseline)}
    for amount, scores in _learn(base, trial, amounts, draws):
        for method, own in scores.items():
            row: Row = {"minutes": min(amount, float(everything)), "method": method, **size}
            row |= trial.beside(own, baseline) | gain_columns(own, unadapted, "base")
            if method != ALONE:
                accuracies = (s.estimates["accuracy"].value for s in (own, scores[ALONE]))
                row |= gain_columns(own, scores[ALONE], ALONE)
                row["p"] = proportion_test(*accuracies, words=len(trial.tested))
            yield row


def _amounts(minutes: str | Sequence[float] | None) -> list[float]:
    try:
        given = minutes.split(",") if isinstance(minutes, str) and minutes else minutes or MINUTES
        amounts = sorted({float(amount) for amount in given})
    except ValueError:
        raise ProsodyError(f'`minutes=` "{minutes}" cannot be read. Write it as 1,2,5.') from None
    if not all(0 < amount < np.inf for amount in amounts):
        raise ProsodyError("`minutes=` must be above 0.")
    return amounts


def _learn(
    base: Base, trial: Trial, amounts: Sequence[float], draws: int
) -> Iterator[tuple[float, dict[str, Scores]]]:
    """Yield each amount with each method's scores."""
    makers = {ALONE: partial(fit, penalty=base.penalty)}
    makers |= {method: partial(base.adapt, method=method) for method in base.methods}
    models: dict[tuple[float, str], dict[int, list[Model]]] = defaultdict(lambda: defaultdict(list))
    for number, fold in enumerate(trial.folds):
        pool = trial.words[fold.training]
        for draw in range(draws):
            # All the words are the same in every draw, so one draw of them is enough.
            wanted = [*amounts, np.inf] if draw == 0 else amounts
            drawn = pool.draws(wanted, [trial.seed, number, draw])
            for amount, words in zip(wanted, drawn, strict=True):
                for method, make in makers.items():
                    models[amount, method][draw].append(make(words))
    for amount in [*amounts, np.inf]:
        yield amount, {m: trial.of_folds([*models[amount, m].values()], amount) for m in makers}
