"""The figures of the prominence commands. An estimate is a (value, low, high) tuple."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from praatprosody.report.canvas import COLOURS, canvas
from praatprosody.speech.units import Floats

Rows = Sequence[Mapping[str, Any]]

_TITLES = {"auc": "AUC", "f1": "F1", "error_reduction": "Relative error reduction"}
_MOST_BARS = 20
_GREY = "0.45"


def weights(rows: Rows) -> Figure:
    top = {row["column"]: row["weight"] for row in rows[:_MOST_BARS]}
    return bars(top, "Weight (logits per SD)", f"The {len(top)} largest of {len(rows)} weights")


def bars(values: Mapping[str, float], label: str, title: str) -> Figure:
    lengths = np.array(list(values.values()))
    with canvas(6, 1.1 + 0.2 * len(values)) as figure:
        axes = figure.subplots()
        colours = [COLOURS[int(length < 0)] for length in lengths]
        axes.barh(range(len(values)), lengths, color=colours)
        axes.axvline(0, color="black", linewidth=0.8)
        axes.set(xlabel=label, title=title)
        _name_rows(axes, list(values))
        return figure


def evaluation(rows: Rows, prominent: NDArray[np.bool_], scores: Floats, seconds: Floats) -> Figure:
    """Draw the measures, the ROC curves, and how often a score's words are really prominent."""
    names = ["accuracy", "precision", "recall", "f1", "auc"]
    with canvas(9, 3.4) as figure:
        measures, roc, calibration = figure.subplots(1, 3)
        for number, (row, ranking) in enumerate(zip(rows, (scores, seconds), strict=False)):
            places = np.arange(len(names)) + 0.25 * (number - (len(rows) - 1) / 2)
            _dots(measures, [row[name] for name in names], places, COLOURS[number])
            roc.plot(*_roc(prominent, ranking), label=row["model"][-40:])
        measures.vlines(rows[0]["majority"][0], -0.4, 0.4, _GREY, "dashed", label="majority")
        measures.set_xlabel("With 95% intervals")
        _name_rows(measures, [title_of(name) for name in names])
        parts = np.array_split(np.argsort(scores), min(max(len(scores) // 30, 1), 10))
        shares = [prominent[part].mean() for part in parts]
        calibration.plot([scores[part].mean() for part in parts], shares, "o-", clip_on=False)
        roc.set(xlabel="Other words marked", ylabel="Prominent words marked")
        calibration.set(xlabel="Score", ylabel="Share that is prominent")
        for axes in (roc, calibration):
            axes.plot([0, 1], [0, 1], color="0.8", linewidth=0.8, zorder=0)
            axes.set(xlim=(0, 1), ylim=(0, 1.005))
        figure.legend(loc="outside upper center", ncols=3)
        return figure


def comparison(rows: Rows) -> Figure:
    with canvas(8, 1.2 + 0.3 * len(rows)) as figure:
        panels = figure.subplots(1, 3, sharey=True)
        for axes, name in zip(panels, ("accuracy", "f1", "auc"), strict=True):
            _dots(axes, [row[name] for row in rows], np.arange(len(rows)), COLOURS[0])
            axes.set_xlabel(title_of(name))
        panels[0].axvline(rows[0]["majority"][0], color=_GREY, linestyle="--", label="majority")
        _name_rows(panels[0], [row["model"] for row in rows])
        figure.legend(loc="outside upper right")
        return figure


def ablation(rows: Rows) -> Figure:
    """Draw the paper's figure 1, and the AUC beside it."""
    corpora, sets = (distinct(rows, name) for name in ("corpus", "features"))
    with canvas(8, 1.3 + len(corpora) * (0.2 + 0.11 * len(sets))) as figure:
        panels = figure.subplots(1, 2, sharey=True)
        for axes, name in zip(panels, ("error_reduction", "auc"), strict=True):
            for number, features in enumerate(sets):
                own = [row[name] for row in rows if row["features"] == features]
                places = np.arange(len(corpora)) + 0.75 * ((number + 0.5) / len(sets) - 0.5)
                colour = COLOURS[(number - 1) % len(COLOURS)]
                _dots(axes, own, places, colour, features if name == "auc" else None)
            axes.set_xlabel(f"{title_of(name)}, with 95% intervals")
        panels[0].axvline(0, color=_GREY, linestyle="--", linewidth=0.8)
        least = min(-1.0, *(row["error_reduction"][0] - 0.05 for row in rows))
        panels[0].set_xlim(left=max(panels[0].get_xlim()[0], least))
        _name_rows(panels[0], corpora)
        figure.legend(loc="outside upper center", ncols=min(len(sets), 6))
        return figure


def distinct(rows: Rows, column: str) -> list[Any]:
    return list(dict.fromkeys(row[column] for row in rows))


def title_of(measure: str) -> str:
    return _TITLES.get(measure, measure.capitalize())


def _dots(
    axes: Axes,
    estimates: Sequence[Any],
    places: NDArray[Any],
    colour: str,
    label: str | None = None,
) -> None:
    values, lows, highs = np.array(estimates, dtype=np.float64).T
    axes.hlines(places, lows, highs, colour, linewidth=1.2)
    axes.plot(values, places, "o", color=colour, markersize=4, label=label)


def _name_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.6)


def _roc(prominent: NDArray[np.bool_], scores: Floats) -> tuple[Floats, Floats]:
    ranks = np.unique(-scores, return_inverse=True)[1]
    plain, found = (np.r_[0, np.bincount(ranks, kind).cumsum()] for kind in (~prominent, prominent))
    return plain / max(plain[-1], 1), found / max(found[-1], 1)
