"""The figures of the experiments."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from praatprosody.report.accuracy import Row, share_right
from praatprosody.report.accuracy_figures import GREY, dots, matrix, name_rows, style, title_of
from praatprosody.report.canvas import canvas
from praatprosody.speech.units import Floats

_METHODS = {
    "alone": "target alone",
    "prior": "adapted: prior",
    "pool": "adapted: pool",
    "daume": "adapted: Daumé",
}


def ablation(rows: Sequence[Row]) -> Figure:
    """Draw the paper's figure 1, and the AUC beside it."""
    corpora, sets = (_distinct(rows, name) for name in ("corpus", "features"))
    with canvas(8, 1.3 + len(corpora) * (0.2 + 0.11 * len(sets))) as figure:
        panels = figure.subplots(1, 2, sharey=True)
        for axes, name in zip(panels, ("error_reduction", "auc"), strict=True):
            for number, features in enumerate(sets):
                own = [row[name] for row in rows if row["features"] == features]
                places = np.arange(len(corpora)) + 0.75 * ((number + 0.5) / len(sets) - 0.5)
                dots(axes, own, places, number - 1, features if name == "auc" else None)
            axes.set_xlabel(f"{title_of(name)}, with 95% intervals")
        panels[0].axvline(0, color=GREY, linestyle="--", linewidth=0.8)
        least = min(-1.0, *(row["error_reduction"].value - 0.05 for row in rows))
        panels[0].set_xlim(left=max(panels[0].get_xlim()[0], least))
        name_rows(panels[0], corpora)
        figure.legend(loc="outside upper center", ncols=min(len(sets), 6))
        return figure


def cross(rows: Sequence[Row], titles: Mapping[str, str], beside: str) -> Figure:
    """Draw the paper's tables 1 to 3, as error reduction and as AUC."""
    corpora = _distinct(rows, "test")
    views = [(amount, title, "") for amount, title in titles.items()]
    views += [("full", f"{titles['full']}, {beside}", f"{beside}_")] if beside else []
    side, widths = 1.3 + 0.4 * len(corpora), [len(corpora) + (v[0] == "full") for v in views]
    with canvas(len(views) * (side + 0.6), 2 * side) as figure:
        panels = figure.subplots(2, len(views), width_ratios=widths)
        for line, measure, low in zip(panels, ("error_reduction", "auc"), (0, 0.5), strict=True):
            for axes, (amount, title, prefix) in zip(line, views, strict=True):
                own = [row for row in rows if (row["training"] == "equal") == (amount == "equal")]
                cells = {(row["test"], row["train"]): row[prefix + measure].value for row in own}
                columns = list(dict.fromkeys([*corpora, *_distinct(own, "train")]))
                matrix(axes, _laid_out(cells, corpora, columns), corpora, columns, (low, 1))
                axes.set_title(f"{title_of(measure)},\n{title}", fontsize=9)
        figure.supxlabel("Trained on", fontsize=9)
        figure.supylabel("Tested on", fontsize=9)
        return figure


def divergence(rows: Sequence[Row], means: Sequence[Row], classes: Sequence[str]) -> Figure:
    """Draw the paper's table 6, and table 5 for its first few features."""
    corpora, features = _distinct(rows, "corpus"), _distinct(means, "feature")[:4]
    side = 1.4 + 0.4 * len(corpora)
    with canvas(side + 0.4 + 1.6 * len(features), side + 0.3) as figure:
        ratios = [0.4 * len(corpora), *[1.5] * len(features)]
        first, *panels = figure.subplots(1, len(ratios), width_ratios=ratios, sharey=True)
        for axes, feature in zip(panels, features, strict=True):
            own = [row for row in means if row["feature"] == feature]
            for number, name in enumerate(classes):
                pairs = [(row[f"{name}_mean"], row[f"{name}_sd"]) for row in own]
                places = np.arange(len(own)) + 0.6 * ((number + 0.5) / len(classes) - 0.5)
                label = f"{name} words (mean ± SD)" if axes is panels[0] else None
                dots(axes, [(m, m - sd, m + sd) for m, sd in pairs], places, number, label)
            axes.set_title(feature, fontsize=8)
        cells = {(row["corpus"], row["other"]): row["divergence"].value for row in rows}
        matrix(
            first, _laid_out(cells, corpora, corpora), corpora, corpora, (0, max(cells.values()))
        )
        first.set_title("KL(row || column)", fontsize=9)
        figure.legend(loc="outside lower right", ncols=min(len(classes), 3))
        return figure


def curve(rows: Sequence[Row], cue: str) -> Figure:
    """Draw the paper's figure 2. The first row is the base."""
    with canvas(8, 3.6) as figure:
        for axes, measure in zip(figure.subplots(1, 2), (share_right(rows), "auc"), strict=True):
            for number, method in enumerate(_distinct(rows[1:], "method")):
                own, look = [row for row in rows if row["method"] == method], style(number)
                values, lows, highs = np.array([row[measure] for row in own]).T
                minutes = [row["minutes"] for row in own]
                axes.plot(minutes, values, **look, markersize=4, label=_METHODS[method])
                axes.fill_between(minutes, lows, highs, color=look["color"], alpha=0.1, linewidth=0)
            axes.axhline(rows[0][measure].value, color="black", linewidth=0.8, label="base")
            baseline = rows[0][f"{cue}_{measure}"].value
            axes.axhline(baseline, color=GREY, linestyle=":", label=f"{cue} alone")
            axes.set_xlabel("Minutes of labelled words")
            axes.set_ylabel(f"{title_of(measure)}, with 95% intervals")
            axes.set_xlim(left=0)
            if measure != "auc":
                axes.axhline(
                    rows[0]["majority"].value, color=GREY, linestyle="--", label="majority"
                )
                figure.legend(loc="outside upper center", ncols=4)
        return figure


def _distinct(rows: Sequence[Row], column: str) -> list[Any]:
    return list(dict.fromkeys(row[column] for row in rows))


def _laid_out(
    cells: Mapping[tuple[str, str], float], rows: Sequence[str], columns: Sequence[str]
) -> Floats:
    return np.array([[cells.get((row, column), np.nan) for column in columns] for row in rows])
