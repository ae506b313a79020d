"""The `cross` command."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Annotated, Unpack

import numpy as np

from praatprosody.corpus.options import Recordings, Seed, TableOut, listed
from praatprosody.corpus.result import Result
from praatprosody.declaration import command
from praatprosody.errors import ProsodyError
from praatprosody.labelling.accuracy import Scores, shown
from praatprosody.labelling.comparing import (
    DURATION,
    Row,
    baseline_columns,
    describe_units,
    fit_duration,
    several_corpora,
    write_results,
)
from praatprosody.labelling.fitting import check_penalty, fit
from praatprosody.labelling.options import By, Features, LabelOptions, LabelTiers, Penalty, SplitBy
from praatprosody.labelling.reading import LabelledRun
from praatprosody.labelling.splits import Units, check_minutes, draw_minutes, held_out, units_of
from praatprosody.labelling.words import Words
from praatprosody.options import Option
from praatprosody.speech.units import Floats

OTHERS = "all others"


@command("prominence cross english french german --out cross")
def cross(
    inputs: Recordings,
    out: TableOut = None,
    *,
    labels: LabelTiers = None,
    features: Features = None,
    by: By = None,
    minutes: Annotated[
        float | None,
        Option("The equal training size. Default: the smallest corpus's.", metavar="NUMBER"),
    ] = None,
    split_by: SplitBy = None,
    penalty: Penalty = None,
    seed: Seed = 0,
    **options: Unpack[LabelOptions],
) -> Result:
    """Train on each corpus and test on each (Rosenberg et al. 2012, tables 1 to 3).

    Training is on the whole corpus, on equal `minutes`, and on all corpora but the tested one.
    Each input is a corpus of its own, unless the column `by` says which corpus a word is of.

    Examples
    --------
    >>> result = pp.prominence.cross(["labelled", "more-labelled"], features="duration")
    >>> figure = result.figure()
    """
    check_penalty(penalty)
    check_minutes([] if minutes is None else [minutes])
    apart = listed(split_by)
    settings = {"by": by, "minutes": minutes, "split_by": apart, "penalty": penalty, "seed": seed}
    with LabelledRun(
        "cross",
        inputs,
        out,
        "cross.csv",
        labels=labels,
        features=features,
        settings=settings,
        **options,
    ) as run:
        words = run.words(columns=apart, by=by)
        corpora = several_corpora(words)
        _check_apart(run, corpora)
        minutes = minutes or min(own.minutes for own in corpora.values())
        units = {name: units_of(own, apart) for name, own in corpora.items()}
        run.say(*describe_units(units))
        rows: list[Row] = []
        for amount, limit in {"full": np.inf, "equal": minutes}.items():
            for source in corpora:
                for test, size, logits in _transfers(corpora, units, source, limit, penalty, seed):
                    rows.append(
                        {"training": amount, "train": source, "test": test, "minutes": size}
                    )
                    rows[-1] |= _score(corpora[test], logits, units[test], seed)
        for test, tested in corpora.items():
            others = words[words.keys["corpus"] != test]
            models = fit(others, penalty), fit_duration(others)
            logits = (
                models[0].logits(tested.features),
                models[1].logits(tested.duration_alone().features),
            )
            rows.append(
                {"training": OTHERS, "train": OTHERS, "test": test, "minutes": others.minutes}
            )
            rows[-1] |= _score(tested, logits, units[test], seed)
        titles = {"full": "whole corpora", "equal": f"{minutes:.1f} minutes each"}
        run.say(*_tables(rows, titles), f"{run.main} has every measure, with its interval.")

        from praatprosody.report import experiments_across

        write_results(run, run.stem, rows, partial(experiments_across.cross, rows, titles))
    return run.result


def _check_apart(run: LabelledRun, corpora: Mapping[str, Words]) -> None:
    owners: dict[str, str] = {}
    speakers: dict[str, list[str]] = {}
    for name, words in corpora.items():
        for speaker in dict.fromkeys(words.keys["speaker"].tolist()):
            speakers.setdefault(speaker, []).append(name)
        pairs = zip(words.keys["recording"], words.about["start"], words.about["tier"], strict=True)
        for number, place in enumerate(map(str, pairs)):
            if owners.setdefault(place, name) != name:
                raise ProsodyError(
                    f"{words.about['file'][number]} is both in {owners[place]} and in {name}, so "
                    "it would be trained and tested on. Leave one out."
                )
    if shared := [speaker for speaker, names in speakers.items() if len(names) > 1]:
        run.say(
            f"Speakers named in several corpora: {len(shared)}, such as {shared[0]}. If they are "
            "the same people, the figures between those corpora are too good for new ones."
        )


def _transfers(
    corpora: Mapping[str, Words],
    units: Mapping[str, Units],
    source: str,
    limit: float,
    penalty: float | None,
    seed: int,
) -> Iterator[tuple[str, float, tuple[Floats, Floats]]]:
    """Yield each tested corpus, the minutes trained on, and the model's and duration's logits."""

    def drawn(words: Words) -> Words:
        return next(draw_minutes(words, [limit], [seed]))

    training = drawn(corpora[source])
    model, duration = fit(training, penalty), fit_duration(training)
    for test, words in corpora.items():
        timed = words.duration_alone()
        if test != source:
            yield (
                test,
                training.minutes,
                (model.logits(words.features), duration.logits(timed.features)),
            )
        elif units[test].can_split:
            folds = units[test].folds(seed)
            size = np.mean([drawn(timed[mask]).minutes for mask, _ in folds])
            own = held_out(words, folds, lambda part: fit(drawn(part), penalty))
            yield (
                test,
                float(size),
                (own, held_out(timed, folds, lambda part: fit_duration(drawn(part)))),
            )


def _score(words: Words, logits: tuple[Floats, Floats], units: Units, seed: int) -> Row:
    scores = partial(Scores, words.prominent, units=units, seed=seed)
    return {"words": len(words)} | baseline_columns(
        scores(logits[0]), scores(logits[1], ranking=words.seconds)
    )


def _tables(rows: Sequence[Row], titles: Mapping[str, str]) -> Iterator[str | list[Row]]:
    """As in the paper, a row is the corpus tested and a column the one trained on."""
    left_out = [row for row in rows if row["training"] == OTHERS]
    for amount, title in titles.items():
        table = {
            r["test"]: {"test \\ train": r["test"], **dict.fromkeys(r["test"] for r in left_out)}
            for r in left_out
        }
        for row in (row for row in rows if row["training"] == amount):
            accuracy, reduction = row["accuracy"].value, row["error_reduction"].value
            table[row["test"]][row["train"]] = f"{accuracy:.3f} ({reduction:.2f})"
        yield f"Accuracy (and relative error reduction), training on {title}:"
        yield list(table.values())
    yield "Training on all corpora but the one tested:"
    plain = [
        r | {"majority": r["majority"].value, DURATION: r["duration_accuracy"].value}
        for r in left_out
    ]
    yield shown(plain, "test", "accuracy", "majority", DURATION, "auc")
