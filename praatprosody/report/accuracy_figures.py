"""The figures of `features`, `train`, `adapt` and `evaluate`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import special

from praatprosody.report.accuracy import Row, share_right
from praatprosody.report.canvas import COLOURS, DASHES, MARKERS, canvas
from praatprosody.report.experiments import Ranking
from praatprosody.speech.units import Floats
from praatprosody.stats.accuracy import Scores
from praatprosody.stats.groups import Mask

GREY = "0.45"

_TITLES = {"auc": "AUC", "f1": "F1", "error_reduction": "Relative error reduction"}
_MOST_BARS = 20


def weights(rows: Sequence[Row]) -> Figure:
    names = (
        f"{row['class']}: {row['column']}" if "class" in row else row["column"] for row in rows
    )
    top = {name: row["weight"] for name, row in zip(names, rows[:_MOST_BARS], strict=False)}
    return _bars(top, "Weight (logits per SD)", f"The {len(top)} largest of {len(rows)} weights")


def features(ranking: Ranking) -> Figure:
    top = {row["feature"]: row[ranking.by] for row in ranking.rows[:_MOST_BARS]}
    return _bars(top, ranking.label, ranking.title)


def evaluation(
    rows: Sequence[Row], scores: Sequence[Scores], classes: Sequence[str], adjective: str
) -> Figure:
    """Draw the measures, then ROC curves or confusions, then how often a score comes true."""
    names, first = [share_right(rows), "precision", "recall", "f1", "auc", "kappa"], scores[0]
    with canvas(9, 3.4) as figure:
        measures, middle, calibration = figure.subplots(1, 3)
        for number, (row, own) in enumerate(zip(rows, scores, strict=True)):
            places = np.arange(len(names)) + 0.5 * ((number + 0.5) / len(rows) - 0.5)
            label = ", ".join(filter(None, [row["model"][-40:], row.get("annotator")]))
            dots(measures, [row[name] for name in names], places, number, label)
            if own.yes_or_no:
                curve = _roc(own.truth == 1, own.log_odds(1))
                middle.plot(*curve, **style(number), markevery=0.2, markersize=4)
        annotator = rows[0].get("annotator", "")  # what is drawn only once is the first one's
        label = f"majority, {annotator}".strip(", ")
        measures.vlines(rows[0]["majority"].value, -0.4, 0.4, GREY, "dashed", label=label)
        for axes in [calibration] if first.yes_or_no else [middle, calibration]:
            axes.set_title(annotator, fontsize=9)
        measures.set_xlabel("With 95% intervals")
        name_rows(measures, [title_of(name) for name in names])
        chances = special.softmax(first.logits[0], axis=1)
        if first.yes_or_no:
            _unit_square(middle, "Other words marked", f"{adjective.capitalize()} words marked")
            _calibration(calibration, chances[:, 1], first.truth == 1, adjective)
        else:
            counts = np.zeros((len(classes), len(classes)))
            np.add.at(counts, (first.truth, first.predicted[0]), 1)
            matrix(middle, counts, classes, classes, (0, counts.max()), decimals=0)
            middle.set(xlabel="Marked as", ylabel="Labelled as")
            _calibration(
                calibration, chances.max(axis=1), first.truth == first.predicted[0], "right"
            )
        figure.legend(loc="outside upper center", ncols=3)
        return figure


def comparison(rows: Sequence[Row]) -> Figure:
    with canvas(8, 1.2 + 0.3 * len(rows)) as figure:
        panels = figure.subplots(1, 3, sharey=True)
        for axes, name in zip(panels, (share_right(rows), "f1", "auc"), strict=True):
            dots(axes, [row[name] for row in rows], np.arange(len(rows), dtype=float), 0)
            axes.set_xlabel(title_of(name))
        panels[0].axvline(rows[0]["majority"].value, color=GREY, linestyle="--", label="majority")
        name_rows(panels[0], [row["model"] for row in rows])
        figure.legend(loc="outside upper right")
        return figure


def title_of(measure: str) -> str:
    return _TITLES.get(measure, measure.capitalize())


def style(number: int) -> dict[str, Any]:
    """Tell series apart by shape and dashes too, for print in grey."""
    parts = {"color": COLOURS, "marker": MARKERS, "linestyle": DASHES}
    return {name: choices[number % len(choices)] for name, choices in parts.items()}


def dots(
    axes: Axes,
    estimates: Sequence[Sequence[float]],
    places: Floats,
    series: int,
    label: str | None = None,
) -> None:
    values, lows, highs = np.array(estimates, dtype=np.float64).T
    look: dict[str, Any] = style(series) | {"linestyle": "none"}
    axes.hlines(places, lows, highs, look["color"], linewidth=1.2)
    axes.plot(values, places, **look, markersize=4.5, label=label)


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.6)


def matrix(
    axes: Axes,
    values: Floats,
    rows: Sequence[str],
    columns: Sequence[str],
    limits: tuple[float, float],
    decimals: int = 2,
) -> None:
    low, high = limits
    axes.imshow(values, cmap="Blues", vmin=low, vmax=high, aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        if not np.isnan(value):
            colour = "white" if value > low + 0.6 * (high - low) else "black"
            text = f"{value:.{decimals if abs(value) < 10 else 0}f}"
            axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=7.5)
    axes.set_xticks(range(len(columns)), columns, rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(rows)), rows)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _bars(values: Mapping[str, float], label: str, title: str) -> Figure:
    lengths = np.array(list(values.values()))
    with canvas(6, 1.1 + 0.2 * len(values)) as figure:
        axes = figure.subplots()
        colours = [COLOURS[int(length < 0)] for length in lengths]
        axes.barh(range(len(values)), lengths, color=colours)
        axes.axvline(0, color="black", linewidth=0.8)
        axes.set(xlabel=label, title=title)
        name_rows(axes, list(values))
        return figure


def _calibration(axes: Axes, scores: Floats, true: Mask, adjective: str) -> None:
    parts = np.array_split(np.argsort(scores), min(max(len(scores) // 30, 1), 10))
    means, shares = ([own[part].mean() for part in parts] for own in (scores, true))
    axes.plot(means, shares, "o-", clip_on=False)
    _unit_square(axes, "Score", f"Share that is {adjective}")


def _unit_square(axes: Axes, across: str, up: str) -> None:
    axes.plot([0, 1], [0, 1], color="0.8", linewidth=0.8, zorder=0)
    axes.set(xlim=(0, 1), ylim=(0, 1.005), xlabel=across, ylabel=up)


def _roc(marked: Mask, scores: Floats) -> tuple[Floats, Floats]:
    ranks = np.unique(-scores, return_inverse=True)[1]
    others, found = (np.r_[0, np.bincount(ranks, kind).cumsum()] for kind in (~marked, marked))
    return others / max(others[-1], 1), found / max(found[-1], 1)
