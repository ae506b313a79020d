"""The `curve` command."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated, Unpack

import numpy as np

from praatprosody.corpus.options import Recordings, Seed, TableOut, listed
from praatprosody.corpus.pairing import as_inputs
from praatprosody.corpus.result import Result
from praatprosody.declaration import command
from praatprosody.errors import ProsodyError
from praatprosody.labelling.accuracy import Scores, proportion_test, shown
from praatprosody.labelling.bases import Start
from praatprosody.labelling.comparing import (
    DURATION,
    Row,
    baseline_columns,
    describe_units,
    duration_baseline,
    fixed_split,
    gain_columns,
    write_results,
)
from praatprosody.labelling.fitting import Base, fit
from praatprosody.labelling.options import (
    BaseCorpus,
    BaseFields,
    BaseLabels,
    BaseModel,
    Features,
    LabelOptions,
    LabelTiers,
    Penalty,
    SplitBy,
    TestSet,
)
from praatprosody.labelling.reading import LabelledRun
from praatprosody.labelling.splits import Fold, check_minutes, draw_minutes, units_of
from praatprosody.labelling.words import Words
from praatprosody.options import Option
from praatprosody.speech.units import Floats

MINUTES = (1, 2, 5, 10, 15, 30, 60)
ALONE = "alone"


@command("prominence curve labelled --minutes 1,2,5 --out curve")
def curve(
    inputs: Recordings,
    out: TableOut = None,
    *,
    labels: LabelTiers = None,
    model: BaseModel = None,
    base: BaseCorpus = None,
    base_labels: BaseLabels = None,
    base_fields: BaseFields = None,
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
    **options: Unpack[LabelOptions],
) -> Result:
    """Train on more and more `minutes`, alone and from a base (Rosenberg et al. 2012, figure 2).

    The base is the corpus `base`, or `model`, or the shipped model. Each amount is drawn `draws`
    times in each fold, and all the training words are the last amount.

    Examples
    --------
    >>> figure = pp.prominence.curve("labelled", minutes=[0.1], draws=1).figure()
    """
    amounts = _amounts(minutes)
    start, apart = Start(model, base, base_labels, base_fields, features, penalty), listed(split_by)
    fixed = as_inputs(test) if test else []
    settings = {"test": fixed, "minutes": amounts, "draws": draws, "split_by": apart, "seed": seed}
    with LabelledRun(
        "curve",
        [*fixed, *as_inputs(inputs)],
        out,
        "curve.csv",
        labels=labels,
        features=start.features,
        settings=start.settings | settings,
        default_tracker=start.tracker,
        **options,
    ) as run:
        origin, words = start.prepare(run, run.words(columns=apart))
        folds = [fixed_split(run, words, len(fixed), apart)] if fixed else []
        tested = words[folds[0][1]] if fixed else words
        units = units_of(tested, apart)
        folds = folds or units.folds(seed)
        sizes = [float(words.seconds[training].sum() / 60) for training, _ in folds]
        if minutes and (beyond := [amount for amount in amounts if amount >= min(sizes)]):
            run.say(f"Training has only {min(sizes):.1f} minutes, so {beyond[0]:g} is left out.")
        amounts = [amount for amount in amounts if amount < min(sizes)]
        duration = duration_baseline(words, folds, tested, units, seed)
        unadapted = Scores(tested.prominent, origin.model.logits(tested.features), units, seed)
        size = {"words": len(tested)}
        rows: list[Row] = [
            {"minutes": 0.0, "method": "base", **size, **baseline_columns(unadapted, duration)}
        ]
        for amount, logits in _learn(origin, words, folds, amounts, draws, seed):
            scores = {
                name: Scores(tested.prominent, own, units, seed) for name, own in logits.items()
            }
            for method, own in scores.items():
                row = {"minutes": min(amount, sum(sizes) / len(sizes)), "method": method, **size}
                row |= baseline_columns(own, duration) | gain_columns(own, unadapted, "base")
                if method != ALONE:
                    accuracies = (s.estimates["accuracy"].value for s in (own, scores[ALONE]))
                    row |= gain_columns(own, scores[ALONE], ALONE)
                    row["p"] = proportion_test(*accuracies, words=len(tested))
                rows.append(row)
        run.say(
            *describe_units({"": units}, split=not fixed),
            shown(rows, "minutes", "method", "accuracy", "auc", "accuracy_over_alone", "p"),
            f"Majority: {rows[0]['majority']}. "
            f"{DURATION.capitalize()}: {rows[0]['duration_accuracy']}.",
            "p is the paper's proportion test against training on the same minutes alone.",
        )

        from praatprosody.report import experiments_across

        write_results(run, run.stem, rows, partial(experiments_across.curve, rows))
    return run.result


def _amounts(minutes: str | Sequence[float] | None) -> list[float]:
    try:
        given = minutes.split(",") if isinstance(minutes, str) and minutes else minutes or MINUTES
        amounts = sorted({float(amount) for amount in given})
    except ValueError:
        raise ProsodyError(f'`minutes=` "{minutes}" cannot be read. Write it as 1,2,5.') from None
    check_minutes(amounts)
    return amounts


def _learn(
    base: Base, words: Words, folds: Sequence[Fold], amounts: Sequence[float], draws: int, seed: int
) -> Iterator[tuple[float, dict[str, Floats]]]:
    """Yield each amount with each method's logits for the tested words, a row for each draw."""
    logits: dict[tuple[float, str], Floats] = defaultdict(lambda: np.empty((draws, len(words))))
    for number, (training, test) in enumerate(folds):
        pool, tested = words[training], words[test].features
        for draw in range(draws):
            # All the words are the same in every draw, so the first stands for the others.
            wanted = [*amounts, np.inf] if draw == 0 else amounts
            for amount, drawn in zip(
                wanted, draw_minutes(pool, wanted, [seed, number, draw]), strict=True
            ):
                models = {ALONE: fit(drawn, base.penalty)}
                models |= {method: base.adapt(drawn, method) for method in base.methods}
                for method, model in models.items():
                    logits[amount, method][draw:, test] = model.logits(tested)
    scored = np.any([test for _, test in folds], axis=0)
    for amount in [*amounts, np.inf]:
        yield amount, {name: logits[amount, name][:, scored] for name in [ALONE, *base.methods]}
