"""The sentences and tables of `features` and of the experiments."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from praatprosody.report.accuracy import BASELINES, MOST_SHOWN, Row, Said, share_right, shown

ALL_OTHERS = "all others"


class Ranking(NamedTuple):
    """Rows in the order of their column `by`, which an axis calls `label`."""

    title: str
    label: str
    by: str
    rows: Sequence[Row]


def feature_ranking(summary: Sequence[Row], adjective: str) -> Ranking:
    """Rank features by their effect or, with no labels, by how often they are missing."""
    if telling := [row for row in summary if not math.isnan(row["effect"])]:
        words = f"{adjective} words" if adjective else "the classes"
        label = f"{adjective.capitalize()} less other words" if adjective else "Between classes"
        rows = sorted(telling, key=lambda row: -abs(row["effect"]))
        return Ranking(f"The features that set {words} apart most", f"{label} (SD)", "effect", rows)
    rows = sorted(summary, key=lambda row: -row["missing"])
    title, label = "The features most often missing", "Share of words with no value"
    return Ranking(title, label, "missing", shown(rows, "feature", "missing", "mean", "sd"))


def features(ranking: Ranking) -> Said:
    yield f"{ranking.title}:"
    yield shown(ranking.rows[:MOST_SHOWN], *ranking.rows[0])


def ablation(rows: Sequence[Row], cue: str) -> Said:
    yield _with_baselines(rows, cue, "corpus", "features")


def cross(rows: Sequence[Row], titles: Mapping[str, str], cue: str, beside: str) -> Said:
    """As in the paper, a row is the corpus tested and a column the one trained on."""
    right, left_out = share_right(rows), [row for row in rows if row["training"] == ALL_OTHERS]
    corpora = [row["test"] for row in left_out]
    tables = [(amount, title, "") for amount, title in titles.items()]
    if beside:
        tables.append(("full", f"{titles['full']}, with the feature set {beside}", f"{beside}_"))
    for amount, title, prefix in tables:
        table = {test: {"test \\ train": test, **dict.fromkeys(corpora)} for test in corpora}
        for row in (row for row in rows if row["training"] == amount):
            first, second = (row[prefix + name].value for name in (right, "error_reduction"))
            table[row["test"]][row["train"]] = f"{first:.3f} ({second:.2f})"
        yield f"{right.capitalize()} (and relative error reduction), training on {title}:"
        yield list(table.values())
    yield "Training on all corpora but the one tested:"
    yield _with_baselines(left_out, cue, "test", beside=[f"{beside}_{right}", f"{beside}_auc"])


def speakers_in_several(names: Sequence[str]) -> str:
    return (
        f"Speakers named in several corpora: {len(names)}, such as {names[0]}. If they are "
        "the same people, the figures between those corpora are too good for new ones."
    )


def divergence(rows: Sequence[Row]) -> Said:
    yield "KL(corpus || other), summed over the features. `chance` is what sampling alone gives:"
    yield shown(rows, "corpus", "other", "divergence", "chance")


def curve(rows: Sequence[Row], cue: str) -> Said:
    right = share_right(rows)
    yield shown(rows, "minutes", "method", right, "auc", f"{right}_over_alone", "p")
    yield (
        f"Majority: {rows[0]['majority']}. "
        f"{BASELINES[cue].capitalize()}: {rows[0][f'{cue}_{right}']}."
    )
    yield "p is the paper's proportion test against training on the same minutes alone."


def _with_baselines(
    rows: Sequence[Row], cue: str, *first: str, beside: Sequence[str] = ()
) -> list[dict[str, Any]]:
    right, baseline = share_right(rows), BASELINES[cue]
    plain = [
        {**row, "majority": row["majority"].value, baseline: row[f"{cue}_{right}"].value}
        for row in rows
    ]
    return shown(plain, *first, right, "majority", baseline, "auc", *beside)
