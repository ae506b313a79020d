"""Groups as a tree, after figure 6 of Kocharov and Menshikova, with support on its branches."""

import textwrap
import warnings
from collections.abc import Sequence

import matplotlib

from praatprosody.report.canvas import COLOURS, canvas, render

WELL_SUPPORTED = 0.7


def draw_dendrogram(
    branches: Sequence[tuple[int, int, float, float | None]],
    groups: Sequence[str],
    method: str,
    formats: Sequence[str],
) -> dict[str, bytes]:
    """Each branch joins two nodes at a height. Groups are the first nodes, then the branches."""
    leaves = [[group] for group in range(len(groups))]
    for left, right, *_ in branches:
        leaves.append(leaves[left] + leaves[right])
    order = leaves[-1]
    nodes = [(0.0, float(order.index(group))) for group in range(len(groups))]
    # As text, a name in a script that our font lacks is drawn by whatever shows the SVG.
    as_text = matplotlib.rc_context({"svg.fonttype": "none"})
    with canvas(6.0, 0.9 + 0.3 * len(groups)) as figure, as_text, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        axes = figure.subplots()
        for left, right, height, support in branches:
            (one, upper), (other, lower) = nodes[left], nodes[right]
            nodes.append((height, (upper + lower) / 2))
            weak = support is not None and support < WELL_SUPPORTED
            colour, line = ("0.5", "--") if weak else (COLOURS[0], "-")
            corners = [one, height, height, other], [upper, upper, lower, lower]
            axes.plot(*corners, line, color=colour, linewidth=1.4, clip_on=False)
            if support is not None:
                place = {"xytext": (3, 2), "textcoords": "offset points"}
                axes.annotate(f"{support:.0%}", nodes[-1], fontsize=8, color=colour, **place)  # type: ignore[arg-type]
        axes.set_yticks(
            range(len(groups)), [textwrap.fill(groups[leaf], 36, max_lines=2) for leaf in order]
        )
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)
        axes.set(xlim=(0, 1.08 * nodes[-1][0] or 1), ylim=(len(groups) - 0.5, -0.5))
        axes.set_xlabel(f"distance ({method})")
        return {form: render(figure, form) for form in formats}
