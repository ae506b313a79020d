"""The figures of the prominence commands that compare corpora."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from praatprosody.report.canvas import COLOURS, canvas
from praatprosody.report.experiments import Rows, distinct, title_of

_METHODS = {
    "alone": "target alone",
    "prior": "adapted: prior",
    "pool": "adapted: pool",
    "daume": "adapted: Daumé",
}


def cross(rows: Rows, titles: Mapping[str, str]) -> Figure:
    """Draw the paper's tables 1 to 3, as error reduction and as AUC."""
    corpora = distinct(rows, "test")
    side = 1.3 + 0.4 * len(corpora)
    with canvas(2 * side + 1.2, 2 * side) as figure:
        panels = figure.subplots(2, 2, width_ratios=[len(corpora) + 1, len(corpora)])
        for pair, (measure, low) in zip(
            panels, {"error_reduction": 0, "auc": 0.5}.items(), strict=True
        ):
            for axes, (amount, title) in zip(pair, titles.items(), strict=True):
                own = [row for row in rows if (row["training"] == "equal") == (amount == "equal")]
                cells = {(row["test"], row["train"]): row[measure][0] for row in own}
                columns = [*corpora, *(c for c in distinct(own, "train") if c not in corpora)]
                _matrix(axes, cells, corpora, columns, low, 1)
                axes.set_title(f"{title_of(measure)},\n{title}", fontsize=9)
        figure.supxlabel("Trained on", fontsize=9)
        figure.supylabel("Tested on", fontsize=9)
        return figure


def divergence(rows: Rows, classes: Rows) -> Figure:
    """Draw the paper's table 6, and table 5 for its first few features."""
    corpora, features = distinct(rows, "corpus"), distinct(classes, "feature")[:4]
    side = 1.4 + 0.4 * len(corpora)
    with canvas(side + 0.4 + 1.6 * len(features), side + 0.3) as figure:
        ratios = [0.4 * len(corpora), *[1.5] * len(features)]
        matrix, *panels = figure.subplots(1, len(ratios), width_ratios=ratios, sharey=True)
        cells = {(row["corpus"], row["other"]): row["divergence"][0] for row in rows}
        for axes, feature in zip(panels, features, strict=True):
            own = [row for row in classes if row["feature"] == feature]
            for kind, colour, shift in (
                ("prominent", COLOURS[1], -0.12),
                ("other", COLOURS[0], 0.12),
            ):
                means, sds = ([row[f"{kind}_{part}"] for row in own] for part in ("mean", "sd"))
                label = f"{kind} words (mean ± SD)" if axes is panels[0] else None
                places = np.arange(len(own)) + shift
                axes.errorbar(means, places, xerr=sds, fmt="o", color=colour, ms=4, label=label)
            axes.set_title(feature, fontsize=8)
        _matrix(matrix, cells, corpora, corpora, 0, max(cells.values()))
        matrix.set_title("KL(row || column)", fontsize=9)
        figure.legend(loc="outside lower right", ncols=2)
        return figure


def curve(rows: Rows) -> Figure:
    """Draw the paper's figure 2. The first row is the base."""
    with canvas(8, 3.6) as figure:
        for axes, measure in zip(figure.subplots(1, 2), ("accuracy", "auc"), strict=True):
            for method, colour in zip(distinct(rows[1:], "method"), COLOURS, strict=False):
                own = [row for row in rows if row["method"] == method]
                values, lows, highs = np.array([row[measure] for row in own]).T
                minutes = [row["minutes"] for row in own]
                axes.plot(minutes, values, "o-", color=colour, ms=4, label=_METHODS[method])
                axes.fill_between(minutes, lows, highs, color=colour, alpha=0.1, linewidth=0)
            axes.axhline(rows[0][measure][0], color="black", linewidth=0.8, label="base")
            duration = rows[0][f"duration_{measure}"][0]
            axes.axhline(duration, color="0.45", linestyle=":", label="duration alone")
            axes.set(
                xlabel="Minutes of labelled words",
                ylabel=f"{title_of(measure)}, with 95% intervals",
            )
            axes.set_xlim(left=0)
            if measure == "accuracy":
                axes.axhline(rows[0]["majority"][0], color="0.45", linestyle="--", label="majority")
                figure.legend(loc="outside upper center", ncols=4)
        return figure


def _matrix(
    axes: Axes,
    cells: Mapping[tuple[Any, Any], float],
    rows: Sequence[str],
    columns: Sequence[str],
    low: float,
    high: float,
) -> None:
    values = np.array([[cells.get((row, column), np.nan) for column in columns] for row in rows])
    axes.imshow(values, cmap="Blues", vmin=low, vmax=high, aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        if not np.isnan(value):
            colour = "white" if value > low + 0.6 * (high - low) else "black"
            text = f"{value:.2f}" if abs(value) < 10 else f"{value:.0f}"
            axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=7.5)
    axes.set_xticks(range(len(columns)), columns, rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(rows)), rows)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
