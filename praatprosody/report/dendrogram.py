"""Groups as a tree, after figure 6 of Kocharov and Menshikova, with support on its branches."""

import textwrap
from collections.abc import Sequence

from matplotlib.figure import Figure

from praatprosody.report.canvas import COLOURS, canvas
from praatprosody.report.comparison_text import WELL_SUPPORTED


def draw_dendrogram(
    branches: Sequence[tuple[int, int, float, float | None]], groups: Sequence[str], method: str
) -> Figure:
    """Each branch joins two nodes at a height. Groups are the first nodes, then the branches."""
    leaves = [[group] for group in range(len(groups))]
    for left, right, *_ in branches:
        leaves.append(leaves[left] + leaves[right])
    order = leaves[-1]
    nodes = [(0.0, float(order.index(group))) for group in range(len(groups))]
    percents = [None] * len(groups) + [None if s is None else round(100 * s) for *_, s in branches]
    with canvas(6.0, 0.9 + 0.3 * len(groups)) as figure:
        # As text, a name in a script that our font lacks is drawn by whatever shows the SVG.
        figure.style["svg.fonttype"] = "none"
        axes = figure.subplots()
        for left, right, height, _ in branches:
            (_, upper), (_, lower) = nodes[left], nodes[right]
            nodes.append((height, (upper + lower) / 2))
            axes.plot([height] * 2, [upper, lower], color=COLOURS[0], linewidth=1.4, clip_on=False)
            for node in left, right:
                (start, place), percent = nodes[node], percents[node]
                is_weak = percent is not None and percent < WELL_SUPPORTED
                line = {"color": "0.4" if is_weak else COLOURS[0], "dashes": (2, 1) * is_weak}
                axes.plot([start, height], [place] * 2, linewidth=1.4, clip_on=False, **line)  # type: ignore[arg-type]
                if percent is not None:
                    style = {"textcoords": "offset points", "color": line["color"], "size": 8}
                    axes.annotate(f"{percent}%", (start, place), (3, 2), **style)  # type: ignore[arg-type]
        names = [textwrap.fill(groups[leaf], 36, max_lines=2) for leaf in order]
        axes.set_yticks(range(len(groups)), names)
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)
        axes.set(xlim=(0, 1.08 * nodes[-1][0] or 1), ylim=(len(groups) - 0.5, -0.5))
        axes.set_xlabel(f"distance ({method})")
        return figure
