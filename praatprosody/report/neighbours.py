"""A contour and its neighbours, after figures 1 to 5 of Kocharov and Menshikova."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from praatprosody.report.canvas import COLOURS, canvas

MOST_DRAWN = 8

Corners = Sequence[tuple[float, float]]


def draw_neighbours(rows: Sequence[Mapping[str, Any]], sketches: Sequence[Corners]) -> Figure:
    """Draw a row of panels for each model in `neighbours.csv`, the contour asked for first."""
    drawn = [pair for pair in zip(rows, sketches, strict=True) if pair[0]["place"] <= MOST_DRAWN]
    models = list(dict.fromkeys(row["model"] for row in rows))
    columns = 1 + max(row["place"] for row, _ in drawn)
    height = 1.85 if any(sketches) else 1.0
    with canvas(0.6 + 1.65 * columns, 0.1 + height * len(models)) as figure:
        panels = figure.subplots(len(models), columns, sharex=True, sharey=True, squeeze=False)
        for axes in panels.flat:
            axes.set_axis_off()
        for row, corners in drawn:
            axes = panels[models.index(row["model"]), row["place"]]
            axes.set_title(f"{_name(row)}\n{_facts(row)}", fontsize=8.5)
            if corners:
                _draw(axes, corners, sketches[0] if row["place"] else ())
            if not row["place"]:
                label = _shortened(row["model"], 24)
                place = {"xycoords": "axes fraction", "textcoords": "offset points"}
                style = {"rotation": 90, "ha": "right", "va": "center", "weight": "bold"}
                axes.annotate(label, (0, 0.5), (-40, 0), **place, **style)
                axes.set_ylabel("semitones")
        return figure


def _draw(axes: Axes, corners: Corners, asked: Corners) -> None:
    axes.set_axis_on()
    axes.set_xticks([])
    axes.spines["bottom"].set_visible(False)
    axes.yaxis.get_major_locator().set_params(integer=True, nbins=5)  # type: ignore[call-arg]
    axes.grid(axis="y", color="0.92")
    axes.margins(0.08)
    if asked:
        axes.plot(*np.transpose(asked), color="0.65", linestyle="--", linewidth=1.2)
    axes.plot(*np.transpose(corners), "o-", color=COLOURS[not asked], linewidth=2, markersize=3.5)


def _name(row: Mapping[str, Any]) -> str:
    numbers = row["numbers"].replace(" ", ",").replace("-", "\N{MINUS SIGN}")
    both = f"{numbers}  ({row['contour']})"
    return both if numbers and len(both) <= 26 else _shortened(row["contour"], 26)


def _facts(row: Mapping[str, Any]) -> str:
    if row["rank"] is None:
        return "not in the model"
    if row["relation"] == "neighbour":
        return f"cosine {row['cosine']:.2f}, rank {row['rank']}"
    return f"{'alike, ' if row['place'] else ''}rank {row['rank']}"


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}\N{HORIZONTAL ELLIPSIS}"
