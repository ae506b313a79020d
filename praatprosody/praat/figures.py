"""A matplotlib figure as Praat's drawing commands, so that it stays lines and text there.

The commands fill the inner viewport, and expect `scale`: their size as a share of the figure's.
"""

from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from praatprosody.praat.picture import plain
from praatprosody.praat.reply import literal

_POINTS = 72  # to an inch
_MOST_CELLS = 150  # along each side of an image
_MOST_LINES = 40_000  # which take Praat a few seconds


def as_commands(figure: Figure) -> list[str] | None:
    """Return None for a figure with so much in it that Praat would freeze."""
    figure.set_dpi(_POINTS)
    for image in figure.findobj(AxesImage):
        image.set_interpolation("none")  # so that we get its cells, and not pixels
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    figure.patch.set_visible(False)
    pen = _Pen(*figure.bbox.size)
    try:
        figure.draw(pen)
    except _TooMuch:
        return None
    return [*pen.lines, *pen.outlines]


class _TooMuch(Exception):
    pass


class _Pen(RendererBase):
    """Praat has no transparency, so a pale area's outline is drawn above the areas after it."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__()
        self.size = width, height
        self.axes = f"0, {width:.2f}, 0, {height:.2f}"
        self.lines = [f"Axes: {self.axes}"]
        self.outlines: list[str] = []

    def flipy(self) -> bool:
        return False

    def option_scale_image(self) -> bool:
        return True

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.size

    def draw_path(self, gc: Any, path: Any, transform: Any, rgbFace: Any = None) -> None:
        path = transform.transform_path(path)
        if len(path.vertices) < 2:
            return
        box = gc.get_clip_rectangle() or Bbox.from_bounds(0, 0, *self.size)
        alpha = gc.get_alpha() if gc.get_forced_alpha() else None
        if rgbFace is not None and (face := (*rgbFace, 1)[:4])[3] > 0:
            self._fill(path, box, face[:3], face[3] if alpha is None else alpha)
        if gc.get_linewidth() > 0 and gc.get_rgb()[3] > 0:
            self.lines += self.outlines
            self.outlines = []
            self.lines += _pen(gc.get_rgb(), gc.get_linewidth(), gc.get_dashes()[1])
            self.lines += self._stroke(path, box)
        if len(self.lines) > _MOST_LINES:
            raise _TooMuch

    def draw_text(
        self, gc: Any, x: float, y: float, s: str, prop: Any, angle: float, *_: Any, **more: Any
    ) -> None:
        # Praat's letters are narrower, so a text keeps the place by which it was aligned.
        side = more["mtext"].get_horizontalalignment() if more.get("mtext") else "left"
        side = "centre" if angle or side == "center" else side
        width, size = self.get_text_width_height_descent(s, prop, False)[0], prop.get_size()
        along = width * {"left": 0, "centre": 0.5, "right": 1}[side]
        middle = complex(x, y) + complex(along, size / 3) * np.exp(1j * np.radians(angle))
        self.lines += [
            f"Colour: {_colour(gc.get_rgb())}",
            f'Text special: {middle.real:.2f}, "{side}", {middle.imag:.2f}, "half", "Helvetica", '
            f'max (1, round ({size:g} * scale)), "{angle:g}", {literal(plain(s))}',
        ]

    def draw_image(self, gc: Any, x: float, y: float, im: Any, transform: Any = None) -> None:
        if transform is None or max(im.shape[:2]) > _MOST_CELLS:
            raise _TooMuch
        rows, columns = im.shape[:2]
        for row, column in zip(*np.nonzero(im[..., 3]), strict=True):
            corners = np.array([[column, row], [column + 1, row + 1]]) / (columns, rows)
            self._rectangle(transform.transform(corners) + np.array([x, y]), im[row, column] / 255)

    def _fill(self, path: Any, box: Bbox, rgb: Any, alpha: float) -> None:
        extent, colour = path.get_extents(), (*rgb, alpha)
        if _is_circle(path, extent):
            if box.contains(*(middle := extent.get_points().mean(0))):
                size = f"{extent.width * 25.4 / _POINTS:.2f} * scale"
                place = ", ".join(f"{value:.2f}" for value in middle)
                self.lines.append(f"Paint circle (mm): {_colour(colour)}, {place}, {size}")
            return
        for points in path.clip_to_bbox(box).to_polygons():
            if len(points) <= 5 and all(len(set(own)) <= 2 for own in points.round(2).T):
                self._rectangle(points, colour)
                continue
            self.lines += self._polygon(points, f"Paint: {_colour(colour)},")
            if alpha < 1:
                self.outlines += [
                    *_pen((*rgb, max(alpha, 0.45)), 0.4, None),
                    *self._polygon(points, "Draw:"),
                ]

    def _stroke(self, path: Any, box: Bbox) -> list[str]:
        clipped = path.cleaned(remove_nans=True, clip=tuple(box.extents), simplify=True)
        lines: list[str] = []
        for points in map(
            np.asarray, Path(clipped.vertices, clipped.codes).to_polygons(closed_only=False)
        ):
            if len(points) == 2:
                lines.append(f"Draw line: {', '.join(f'{value:.2f}' for value in points.flat)}")
            elif len(points) > 2:
                lines += self._polygon(points, "Draw:")
        return lines

    def _rectangle(self, points: Any, colour: Any) -> None:
        (left, bottom), (right, top) = points.min(0), points.max(0)
        edges = f"{left:.2f}, {right:.2f}, {bottom:.2f}, {top:.2f}"
        self.lines.append(f"Paint rectangle: {_colour(colour)}, {edges}")

    def _polygon(self, points: Any, command: str) -> list[str]:
        # Praat refuses a polygon that has a point twice in a row.
        points = points.round(2)
        points = points[np.r_[True, np.diff(points, axis=0).any(axis=1)]]
        if len(points) < 3:
            return [f"Draw line: {', '.join(map(str, points.flat))}"] * (len(points) == 2)
        corners = " ".join(map(str, points.flat))
        return [f'Create simple Polygon: "p", "{corners}"', f"{command} {self.axes}", "Remove"]


def _is_circle(path: Any, extent: Bbox) -> bool:
    is_round = path.codes is not None and np.mean(path.codes == Path.CURVE4) > 0.9
    return bool(is_round and abs(extent.width - extent.height) < 0.01)


def _pen(colour: Any, width: float, dashes: Any) -> list[str]:
    kind = "Solid" if not dashes else "Dashed-dotted" if len(dashes) > 2 else "Dashed"
    kind = "Dotted" if kind == "Dashed" and dashes[0] <= 1.5 * width else kind
    return [f"Colour: {_colour(colour)}", f"Line width: {2 * width:.2f} * scale", f"{kind} line"]


def _colour(rgba: Any) -> str:
    """Return the colour that this has on white paper."""
    return '"{' + ",".join(f"{1 - rgba[3] * (1 - part):.3f}" for part in rgba[:3]) + '}"'
