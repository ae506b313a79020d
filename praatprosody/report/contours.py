"""Mean contours and clusters, drawn from the rows of their tables."""

import math
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from praatprosody.report.canvas import COLOURS, canvas
from praatprosody.report.lettering import lettering_for
from praatprosody.speech.units import Floats

Points = Sequence[Mapping[str, Any]]

MOST_PANELS = 24

_MOST_OVERLAID = 5
_MEMBERS_DRAWN = 60
_MARGIN = 3  # semitones


def draw_means(rows: Points, by: Sequence[str]) -> tuple[Figure, int]:
    """Draw a line for each value of `by[0]`, and return how many groups found room."""
    groups = _grouped(rows, by)
    lines = _commonest(groups, 0, len(COLOURS) if by[1:] else MOST_PANELS)
    apart = not by[1:] and len(lines) > _MOST_OVERLAID
    titles = _commonest(groups, 1, MOST_PANELS) if by[1:] else lines if apart else [""]
    shown = 0
    texts = [*by, *lines, *titles]
    with _panels(len(titles), texts) as (figure, panels):
        for key, points in groups.items():
            title = key[-1] if by[1:] or apart else ""
            if key[0] in lines and title in titles:
                panel = panels[titles.index(title)]
                _draw_mean(panel, points, COLOURS[0 if apart else lines.index(key[0])])
                panel.set_title(
                    _counted(title, points) if apart else _short(title), loc="left", size="medium"
                )
                shown += 1
        if lines and not apart:
            names = [_short(name) if by[1:] else _counted(name, groups[name,]) for name in lines]
            keys = [Line2D([], [], color=colour, linewidth=2) for colour in COLOURS[: len(lines)]]
            figure.legend(keys, names, title=by[0], loc="outside right upper", alignment="left")
        return figure, shown


def draw_clusters(rows: Points, members: Sequence[Floats], seed: int) -> Figure:
    """Draw each cluster's mean and prototype over a random sample of its members."""
    random = np.random.default_rng(seed)
    with _panels(len(members)) as (figure, panels):
        for number, (key, points) in enumerate(_grouped(rows, ["cluster"]).items()):
            panel, colour = panels[number], COLOURS[number % (len(COLOURS) - 1)]
            times, prototype = _columns(points, "position", "prototype")
            sample = random.permutation(members[number])[:_MEMBERS_DRAWN]
            lines = [np.column_stack([times, contour]) for contour in sample]
            panel.add_collection(LineCollection(lines, colors=colour, linewidths=0.5, alpha=0.22))
            _draw_mean(panel, points, colour)
            panel.plot(times, prototype, color="black", linewidth=1, linestyle=(0, (3, 1.5)))
            panel.set_title(_counted(f"Cluster {key[0]}", points), loc="left", size="medium")
        # One stray member should not flatten every panel.
        low, high = np.percentile(np.concatenate(members), [0.5, 99.5])
        means = _columns(rows, "mean", "prototype")
        panels[0].set_ylim(float(min(low, means.min())) - 1, float(max(high, means.max())) + 1)
        keys = [
            Line2D([], [], color="0.35", linewidth=2, label="mean, with 95% interval"),
            Line2D([], [], color="black", linewidth=1, linestyle=(0, (3, 1.5)), label="prototype"),
            Line2D([], [], color="0.7", linewidth=0.5, label="members"),
        ]
        figure.legend(handles=keys, loc="outside upper right", ncols=3)
        return figure


@contextmanager
def _panels(count: int, texts: Sequence[str] = ()) -> Iterator[tuple[Figure, list[Axes]]]:
    count = max(count, 1)
    rows = math.ceil(count / 4)
    columns = math.ceil(count / rows)
    with canvas(7.0, 3.6 if count == 1 else 1.2 + 1.7 * rows) as figure, lettering_for(texts):
        panels = list(figure.subplots(rows, columns, sharey=True, squeeze=False).flat)
        for number, panel in enumerate(panels):
            panel.axhline(0, color="0.8", linewidth=0.6, zorder=0)
            panel.set(xlim=(0, 1), xticks=[0, 0.5, 1], xticklabels=["0", "0.5", "1"])
            panel.set_visible(number < count)
        figure.supxlabel("Normalised time", size="medium")
        figure.supylabel("F0 (semitones from speaker's median)", size="medium")
        yield figure, panels


def _draw_mean(panel: Axes, points: Points, colour: str) -> None:
    times, mean, low, high = _columns(points, "position", "mean", "low", "high")
    panel.plot(times, mean, color=colour, linewidth=2, solid_capstyle="round", zorder=3)
    # The interval of two or three values can be an octave wide, and must not set the scale.
    edges = np.concatenate([np.fmax(low, mean - _MARGIN), np.fmin(high, mean + _MARGIN)])
    panel.update_datalim(np.column_stack([np.tile(times, 2), edges]))
    limits = panel.dataLim.frozen()
    panel.fill_between(times, low, high, color=colour, alpha=0.18, linewidth=0)
    panel.dataLim.set(limits)


def _grouped(rows: Points, by: Sequence[str]) -> dict[tuple[str, ...], Points]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(str(row[name]) for name in by)].append(row)
    return dict(groups)


def _commonest(groups: Mapping[tuple[str, ...], Points], place: int, most: int) -> list[str]:
    sizes: Counter[str] = Counter()
    for key, points in groups.items():
        sizes[key[place]] += points[0]["intervals"]
    # Shorter numbers first, so that condition 10 follows condition 9.
    names = [name for name, _ in sizes.most_common(most)]
    return sorted(names, key=lambda name: (len(name) if name.isdecimal() else math.inf, name))


def _columns(points: Points, *names: str) -> Floats:
    return np.array([[point[name] for point in points] for name in names], dtype=np.float64)


def _short(name: str) -> str:
    return textwrap.fill(name, 22, max_lines=2, placeholder="…")


def _counted(name: str, points: Points) -> str:
    return _short(f"{name or 'no label'} ({points[0]['intervals']})")
