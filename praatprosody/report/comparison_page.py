"""The report of a comparison: one page that holds its own figures and sounds."""

import base64
import hashlib
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import jinja2
import numpy as np

from praatprosody import contracts, registry
from praatprosody.corpus.result import Result
from praatprosody.errors import reworded
from praatprosody.report import comparison_text as text
from praatprosody.speech.units import Floats, Seconds

_SKETCH, _MARGIN = np.array([120, 56]), 5
_LEFT, _RIGHT, _TOP, _BOTTOM = 34, 234, 14, 96  # of a clip's axes, in the units of its SVG
_LEAST_OCTAVES = 0.7
_NOT_METHOD = ("inputs", "jobs", "scheduler", "cache", "overwrite", "quiet")


class Clip(NamedTuple):
    """A piece of a recording, and its F0. Times count from its start."""

    mp3: bytes
    seconds: Seconds
    times: Floats
    f0: Floats
    stretch: tuple[Seconds, Seconds]


def format_page(
    facts: text.Facts,
    result: Result,
    trees: Mapping[str, str],
    contours: Sequence[Mapping[str, Any]],
) -> bytes:
    """`trees` names each method's figure among the outputs of `result`."""
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("praatprosody.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {
        "data": _data,
        "number": _number,
        "p_value": _p_value,
        "points": _points,
        "axes": _axes,
        "listed": text.listed,
        "records": lambda table: table.to_dict("records"),
        "worded": lambda line: reworded(line, lambda name, _: f"the option “{name}”", str),
        "name_of": lambda spec: spec.partition(":")[0],
        "summary": lambda coder: registry.find("coder", coder).summary,
        "described": _described,
    }
    script = pages.get_template("players.js").render()
    options = result.record["options"].items()
    extents = [np.ptp(own["corners"], axis=0) for own in contours if own["corners"]]
    page = pages.get_template("comparison.html.jinja").render(
        facts=facts,
        text=text,
        result=result,
        trees=trees,
        contours=contours,
        options={k: v for k, v in options if k not in _NOT_METHOD and v not in (None, "", [])},
        extent=np.max([(1, 1), *extents], axis=0),
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return page.encode(errors="replace")


def _described(feature: str, coder: str) -> str:
    """Put a feature into words, unless it is a part of a token, which is words already."""
    plugin = registry.coder(coder)
    return "" if contracts.traits(plugin).has_parts else contracts.describe(plugin, feature)


def _data(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _number(value: float, form: str = ".2f") -> str:
    return (
        "\N{EN DASH}"
        if math.isnan(value)
        else format(value, f"z{form}").replace("-", "\N{MINUS SIGN}")
    )


def _p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else _number(value, ".3f")


def _points(corners: Sequence[tuple[float, float]], extent: Sequence[float]) -> str:
    """Place a contour in its box. `extent` is the largest of all, so that they share a scale."""
    centred = corners - (np.min(corners, axis=0) + np.max(corners, axis=0)) / 2
    places = _SKETCH / 2 + centred / extent * (_SKETCH - 2 * _MARGIN) * [1, -1]
    return " ".join(f"{across:.1f},{down:.1f}" for across, down in places)


def _axes(clip: Clip) -> dict[str, Any]:
    """Place a clip's F0, on a logarithmic scale, and its ticks."""
    voiced = ~np.isnan(clip.f0)
    octaves = np.log2(clip.f0[voiced]) if voiced.any() else np.array([7.0])
    reach = max(np.ptp(octaves) * 1.1, _LEAST_OCTAVES) / 2
    limits = (octaves.min() + octaves.max()) / 2 + np.array([-reach, reach])

    def across(times: Any) -> Any:
        return np.interp(times, [0, clip.seconds], [_LEFT, _RIGHT]).round(1).tolist()

    def down(f0: Any) -> Any:
        return np.interp(np.log2(f0), limits, [_BOTTOM, _TOP]).round(1).tolist()

    pens = np.where(np.append(False, voiced[:-1]), "L", "M")[voiced]
    line = zip(pens, across(clip.times[voiced]), down(clip.f0[voiced]), strict=True)
    hertz = (np.exp2(np.interp([0.15, 0.5, 0.85], [0, 1], limits)) / 5).round().astype(int) * 5
    seconds = np.arange(0, clip.seconds * 0.93, 0.5 if clip.seconds < 3 else 1)
    return {
        "box": (_LEFT, _RIGHT, _TOP, _BOTTOM),
        "path": "".join(f"{pen}{x} {y}" for pen, x, y in line),
        "stretch": across(clip.stretch),
        "hertz": zip(hertz.tolist(), down(hertz), strict=True),
        "seconds": zip(seconds.tolist(), across(seconds), strict=True),
    }
