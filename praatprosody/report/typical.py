"""The contours most typical of each group."""

import textwrap
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from praatprosody.report.canvas import COLOURS, canvas


def draw_typical(contours: Sequence[Mapping[str, Any]]) -> Figure:
    """Draw a row for each group, all to one scale. They share one axes, as many would be slow."""
    drawn = [contour for contour in contours if contour["corners"]]
    rows = [list(own) for _, own in groupby(drawn, lambda contour: contour["group"])]
    width, height = np.max([np.ptp(own["corners"], axis=0) for own in drawn], axis=0).clip(1)
    columns = max(map(len, rows))
    with canvas(1.4 + 1.5 * columns, 0.4 + 1.1 * len(rows)) as figure:
        axes = figure.subplots()
        for row, own in enumerate(rows):
            for column, contour in enumerate(own):
                corners = np.array(contour["corners"])
                centred = corners - (corners.min(axis=0) + corners.max(axis=0)) / 2
                places = centred / [width, -height] * [0.7, 0.5] + [column, row - 0.15]
                axes.plot(*places.T, "o-", color=COLOURS[row % len(COLOURS)], markersize=3)
                name = contour["numbers"].replace(" ", ",") or contour["contour"]
                rates = f"{contour['per_1000']:.0f} against {contour['others_per_1000']:.0f}"
                label = f"{name}\n{rates}"
                axes.text(column, row + 0.15, label, ha="center", va="top", size=8, in_layout=False)
        names = [textwrap.fill(own[0]["group"], 16, max_lines=4) for own in rows]
        axes.set_yticks(range(len(rows)), names, weight="bold")
        axes.set(xticks=[], xlim=(-0.5, columns - 0.5), ylim=(len(rows) - 0.5, -0.5))
        axes.set_xlabel("per 1000 symbols, in the group against the others")
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        return figure
