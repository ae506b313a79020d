"""The report of a comparison: one page that holds its own figures and sounds."""

import base64
import math
from collections.abc import Sequence
from typing import Any

import jinja2
import numpy as np

_WIDTH, _HEIGHT, _MARGIN = 150, 80, 6


def format_report(**content: Any) -> bytes:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("praatprosody.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"data": _data, "number": _number, "p_value": _p_value, "points": _points}
    extents = [np.ptp(own["corners"], axis=0) for own in content["contours"] if own["corners"]]
    extent = np.max([(1, 1), *extents], axis=0)
    page = pages.get_template("report.html.jinja").render(content, extent=extent)
    return page.encode(errors="replace")


def _data(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _number(value: float | None, decimals: int = 2) -> str:
    return "\N{EN DASH}" if value is None or math.isnan(value) else f"{value:.{decimals}f}"


def _p_value(value: float) -> str:
    return _number(value, 4 if value < 0.001 else 3)


def _points(corners: Sequence[tuple[float, float]], extent: Sequence[float]) -> str:
    """Place a contour in its box. `extent` is the largest of all, so that they share a scale."""
    size = np.array([_WIDTH, _HEIGHT])
    centred = corners - (np.min(corners, axis=0) + np.max(corners, axis=0)) / 2
    places = size / 2 + centred / extent * (size - 2 * _MARGIN) * [1, -1]
    return " ".join(f"{across:.1f},{down:.1f}" for across, down in places)
