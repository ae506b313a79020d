"""Mean contours, their differences, and clusters, drawn from the rows of their tables."""

import math
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from praatprosody.report.canvas import COLOURS, DASHES, canvas
from praatprosody.report.lettering import lettering_for
from praatprosody.speech.units import Floats

Points = Sequence[Mapping[str, Any]]

MOST_PANELS = 24
_MOST_OVERLAID = 5
_MEMBERS_DRAWN = 60
_MARGIN = 3  # semitones
_PITCH = "F0 (semitones from speaker's median)"
_NO_VALUE = "(empty)"


@dataclass(frozen=True)
class MeanContours:
    """A line for each value of `by[0]`, and a panel for each of `by[1]` or for each of many lines.

    `parts` names the intervals along the curve, and `over` what the bands were taken over.
    """

    means: Points
    differences: Points
    by: Sequence[str]
    parts: Sequence[str]
    over: str

    def left_out(self) -> Iterator[str]:
        if (shown := sum(map(self._is_shown, self._groups))) < len(self._groups):
            yield f"The figure shows {shown} of {len(self._groups)} groups, the most frequent."

    def draw(self) -> Figure:
        titles, below = self._titles, bool(self.differences) and len(self._titles) <= 4
        texts = [*self.by, *self._lines, *titles, *self.parts]
        rows, columns = _shape(len(titles), 2 if self.parts[1:] and not below else 4)
        height = (3.6 if len(titles) == 1 else 1.2 + 1.7 * rows) + 1.4 * below
        with canvas(7.0, height) as figure, lettering_for(texts):
            panels = self._panels(figure, rows, columns, below)
            for key, points in self._groups.items():
                if self._is_shown(key):
                    panel = panels[titles.index(self._title_of(key))]
                    _draw_line(
                        panel, points, "mean", 0 if self._apart else self._lines.index(key[0])
                    )
                    title = _counted(key[0], points) if self._apart else _short(self._title_of(key))
                    panel.set_title(
                        title if len(titles) > 1 or self.by[1:] else "", loc="left", size="medium"
                    )
            for key, points in _grouped(self.differences if below else [], self.by).items():
                panel = panels[len(titles) + titles.index(self._title_of(key))]
                _draw_line(panel, points, "difference", self._lines.index(key[0]))
            if below:
                reference = _short(self.differences[0]["reference"])
                panels[0].set_ylabel(_PITCH.replace(" from ", " from\n"))
                panels[len(titles)].set_ylabel(f"Difference from\n{reference}")
            else:
                figure.supylabel(_PITCH, size="medium")
            if self._lines and not self._apart:
                self._legend(figure)
            paired = below and all(row["paired"] for row in self.differences)
            _caption(figure, self.over + ("; differences within each" if paired else ""))
            return figure

    @cached_property
    def _groups(self) -> dict[tuple[str, ...], Points]:
        return _grouped(self.means, self.by)

    @cached_property
    def _lines(self) -> list[str]:
        return _commonest(self._groups, 0, len(COLOURS) if self.by[1:] else MOST_PANELS)

    @property
    def _apart(self) -> bool:
        return not self.by[1:] and len(self._lines) > _MOST_OVERLAID

    @cached_property
    def _titles(self) -> list[str]:
        panels = _commonest(self._groups, 1, MOST_PANELS) if self.by[1:] else []
        return panels or (self._lines if self._apart else [""])

    def _title_of(self, key: tuple[str, ...]) -> str:
        return key[-1] if self.by[1:] or self._apart else ""

    def _is_shown(self, key: tuple[str, ...]) -> bool:
        return key[0] in self._lines and self._title_of(key) in self._titles

    def _panels(self, figure: Figure, rows: int, columns: int, below: bool) -> list[Axes]:
        if not below:
            return _prepared(
                figure.subplots(rows, columns, sharey=True, squeeze=False),
                len(self._titles),
                self.parts,
            )
        grid = figure.subplots(
            2, columns, sharex=True, sharey="row", squeeze=False, height_ratios=[2, 1]
        )
        return _prepared(grid, 2 * columns, self.parts)

    def _legend(self, figure: Figure) -> None:
        names = [
            _short(name) if self.by[1:] else _counted(name, self._groups[name,])
            for name in self._lines
        ]
        keys = [Line2D([], [], **_style(number)) for number in range(len(names))]
        figure.legend(
            keys,
            names,
            title=self.by[0],
            loc="outside right upper",
            alignment="left",
            handlelength=3,
        )


def draw_clusters(rows: Points, members: Sequence[Floats], over: str, seed: int) -> Figure:
    """Draw each cluster's mean and prototype over a random sample of its members."""
    random, shape = np.random.default_rng(seed), _shape(len(members), 4)
    with canvas(7.0, 1.2 + 1.7 * shape[0]) as figure:
        panels = _prepared(figure.subplots(*shape, sharey=True, squeeze=False), len(members), [""])
        for number, (key, points) in enumerate(_grouped(rows, ["cluster"]).items()):
            panel, (times, prototype) = panels[number], _columns(points, "position", "prototype")
            sample = random.permutation(members[number])[:_MEMBERS_DRAWN]
            lines = [np.column_stack([times, contour]) for contour in sample]
            panel.add_collection(LineCollection(lines, colors="0.5", linewidths=0.5, alpha=0.3))
            _draw_line(panel, points, "mean", 0)
            panel.plot(times, prototype, color="black", linewidth=1, linestyle=DASHES[1])
            panel.set_title(_counted(f"Cluster {key[0]}", points), loc="left", size="medium")
        # One stray member should not flatten every panel.
        low, high = np.percentile(np.concatenate(members), [0.5, 99.5])
        means = _columns(rows, "mean", "prototype")
        panels[0].set_ylim(float(min(low, means.min())) - 1, float(max(high, means.max())) + 1)
        keys = [
            Line2D([], [], **_style(0), label="mean"),
            Line2D([], [], color="black", linewidth=1, linestyle=DASHES[1], label="prototype"),
            Line2D([], [], color="0.7", linewidth=0.5, label="members"),
        ]
        figure.legend(handles=keys, loc="outside upper right", ncols=3)
        figure.supylabel(_PITCH, size="medium")
        _caption(figure, over)
        return figure


def _shape(count: int, most_columns: int) -> tuple[int, int]:
    rows = math.ceil(count / most_columns)
    return rows, math.ceil(count / rows)


def _prepared(grid: Any, count: int, parts: Sequence[str]) -> list[Axes]:
    panels = list(grid.flat)
    crowded = grid.shape[1] * len(parts) * max(len(name[:16]) + 1 for name in parts) > 70
    for number, panel in enumerate(panels):
        panel.axhline(0, color="0.8", linewidth=0.6, zorder=0)
        panel.set(xlim=(0, len(parts)), visible=number < count)
        if not parts[1:]:
            panel.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
            continue
        panel.set_xticks(
            np.arange(len(parts)) + 0.5, [name[:16] for name in parts], rotation=90 * crowded
        )
        panel.tick_params(axis="x", length=0)
        for edge in range(1, len(parts)):
            panel.axvline(edge, color="0.8", linewidth=0.6, zorder=0)
    return panels


def _caption(figure: Figure, over: str) -> None:
    figure.supxlabel(
        f"Normalised time. Bands: 95% intervals at each point, over {over}.", size="medium"
    )


def _style(number: int) -> dict[str, Any]:
    return {"color": COLOURS[number], "linestyle": DASHES[number], "linewidth": 1.8}


def _draw_line(panel: Axes, points: Points, column: str, number: int) -> None:
    position, mean, low, high = _columns(points, "position", column, "low", "high")
    times = position + [point.get("part", 1) - 1 for point in points]
    # A part that this group lacks is left open.
    gaps = np.flatnonzero(np.diff(times) > 1) + 1
    times, mean, low, high = (np.insert(row, gaps, np.nan) for row in (times, mean, low, high))
    panel.plot(times, mean, **_style(number), zorder=3)
    # The interval of two or three values can be an octave wide, and must not set the scale.
    edges = np.concatenate([np.fmax(low, mean - _MARGIN), np.fmin(high, mean + _MARGIN)])
    panel.update_datalim(np.column_stack([np.tile(times, 2), edges]))
    limits = panel.dataLim.frozen()
    panel.fill_between(times, low, high, color=COLOURS[number], alpha=0.18, linewidth=0)
    panel.dataLim.set(limits)


def _grouped(rows: Points, by: Sequence[str]) -> dict[tuple[str, ...], Points]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(str(row[name]) for name in by)].append(row)
    return dict(groups)


def _size(points: Points) -> int:
    return int(max(point["intervals"] for point in points))


def _commonest(groups: Mapping[tuple[str, ...], Points], place: int, most: int) -> list[str]:
    sizes: Counter[str] = Counter()
    for key, points in groups.items():
        sizes[key[place]] += _size(points)
    # Shorter numbers first, so that condition 10 follows condition 9.
    names = [name for name, _ in sizes.most_common(most)]
    return sorted(names, key=lambda name: (len(name) if name.isdecimal() else math.inf, name))


def _columns(points: Points, *names: str) -> Floats:
    return np.array([[point[name] for point in points] for name in names], dtype=np.float64)


def _short(name: str) -> str:
    return textwrap.fill(name.strip() or _NO_VALUE, 22, max_lines=2, placeholder="…")


def _counted(name: str, points: Points) -> str:
    return f"{_short(name)} ({_size(points)})"
