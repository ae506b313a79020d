"""The `melody neighbours` command (Kocharov and Menshikova, section 3.1)."""

import os
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np

from praatprosody import registry
from praatprosody.corpus.options import FIGURE_FORMATS, FigureFormat, Overwrite, out_option
from praatprosody.corpus.outputs import Outputs, split_out
from praatprosody.corpus.result import Result
from praatprosody.declaration import command
from praatprosody.errors import ProsodyError
from praatprosody.folders import absolute
from praatprosody.io.models import find_model
from praatprosody.melody.model import MelodyModel
from praatprosody.melody.notation import contour_columns, parse_contour, sketch
from praatprosody.options import Option
from praatprosody.report.melody import describe_neighbours
from praatprosody.speech.coding import Ngram
from praatprosody.speech.units import Floats

Model = str | Path | MelodyModel

MOST = 1000

_PLUGINS = ("coder", "backend", "tracker")
_MOMENTS = np.linspace(0, 1, 25)
_SHOWN = ("model", "relation", "contour", "numbers", "cosine", "rank")


class _Found(NamedTuple):
    """`place` is 0 for the contour that was asked for, then counts from the nearest."""

    place: int
    relation: str
    ngram: Ngram
    cosine: float | None


@command("melody neighbours czech german 3,0 --out neighbours.pdf")
def neighbours(
    models: Annotated[
        Model | Sequence[Model] | Mapping[str, Model],
        Option(
            "Melody models: files, folders or saved names.", metavar="MODEL...", positional=True
        ),
    ],
    contour: Annotated[
        str | Sequence[str],
        Option('Such as 3,0 or c= or "M T B".', metavar="CONTOUR", positional=True, single=True),
    ],
    out: Annotated[
        str | Path | None,
        out_option("Write tables and a figure (.png, .svg or .pdf).", "DIR|FILE", required=False),
    ] = None,
    *,
    count: Annotated[int, Option("How many neighbours.", least=1, most=MOST)] = 4,
    figure: Annotated[
        FigureFormat | None, Option("The format of the figure.", python_only=True)
    ] = "png",
    overwrite: Overwrite = False,
) -> Result:
    """Find the contours nearest to one such as "3,0" or "c=" in each model.

    `neighbours.csv` has their cosines and frequency ranks, `sketches.csv` the corners of each in
    time and semitones, and `neighbours.png` draws them. `out` may be the figure's own file. Where
    a model lacks the contour, those most like it in shape take the place of neighbours.

    Examples
    --------
    >>> model = pp.melody.train("examples", backend="counts").model
    >>> figure = pp.melody.neighbours(model, "3,0").figure()
    """
    given = _named(models)
    loaded = {name: MelodyModel.load(model) for name, model in given.items()}
    coder = _common_coder(loaded)
    known = {token for model in loaded.values() for token in model.tokens}
    asked = parse_contour(contour, coder, known) if isinstance(contour, str) else tuple(contour)
    found = {name: _find(model, asked, count) for name, model in loaded.items()}
    suffix = Path(out or "").suffix.lower()[1:]
    form = suffix if suffix in FIGURE_FORMATS else figure
    folder, picture = split_out(out, f"neighbours.{form}")
    files = {name: find_model(m) for name, m in given.items() if not isinstance(m, MelodyModel)}
    with Outputs(
        "melody neighbours",
        folder,
        settings={"models": files, "contour": contour, "count": count},
        plugins={"coder": [coder]},
        overwrite=overwrite,
        inputs=files.values(),
    ) as run:
        rows = [_row(name, loaded[name], one) for name in loaded for one in found[name]]
        corners = [sketch(one.ngram, coder) for name in loaded for one in found[name]]
        run.write_table("neighbours.csv", rows)
        run.write_table(
            "sketches.csv",
            (
                {key: row[key] for key in ("model", "place", "contour")}
                | {"time": time, "semitones": height}
                for row, points in zip(rows, corners, strict=True)
                for time, height in points
            ),
            ["model", "place", "contour", "time", "semitones"],
        )
        if form:
            from praatprosody.report.neighbours import draw_neighbours

            run.figure(picture, partial(draw_neighbours, rows, corners))
        run.say([{key: row[key] for key in _SHOWN if row[key] != ""} for row in rows])
        unlike = [k for k in _PLUGINS if len({getattr(m, k) for m in loaded.values()}) > 1]
        run.say(*describe_neighbours(rows, unlike))
    return run.result


def _named(models: Model | Sequence[Model] | Mapping[str, Model]) -> dict[str, Model]:
    """Name each model after its file or folder, with as many parents as tell them apart."""
    if isinstance(models, Mapping):
        return dict(models)
    listed = [models] if isinstance(models, str | os.PathLike | MelodyModel) else list(models)
    paths: dict[tuple[str, ...], Model] = {}
    for number, model in enumerate(listed, 1):
        if isinstance(model, MelodyModel):
            paths[(f"model {number}",)] = model
        else:
            path = absolute(find_model(model))
            paths[(path.parent if path.name == "model.json" else path).parts] = model
    depth = 1
    while len({_name(parts, depth) for parts in paths}) < len(paths) and depth < 100:
        depth += 1
    return {_name(parts, depth): model for parts, model in paths.items()}


def _name(parts: tuple[str, ...], depth: int) -> str:
    name = "/".join(parts[-depth:])
    return name.removesuffix(".json") if depth == 1 else name


def _common_coder(models: Mapping[str, MelodyModel]) -> str:
    if not models:
        raise ProsodyError("Give a model before the contour. `melody.train()` makes one.")
    coders = {name: registry.coder(model.coder).name for name, model in models.items()}
    if len(set(coders.values())) > 1:
        which = ", ".join(f"{name} by {coder}" for name, coder in coders.items())
        raise ProsodyError(f"The models come from different coders ({which}). Train them alike.")
    return next(iter(models.values())).coder


def _find(model: MelodyModel, asked: Ngram, count: int) -> list[_Found]:
    if asked in model.ranks:
        near = [("neighbour", ngram, cosine) for ngram, cosine in model.nearest(asked, count)]
        return [_Found(place, *one) for place, one in enumerate([("asked", asked, 1.0), *near])]
    alike = [_Found(place, "alike", n, None) for place, n in enumerate(_alike(model, asked), 1)]
    return [_Found(0, "absent", asked, None), *alike[:count]]


def _alike(model: MelodyModel, asked: Ngram) -> list[Ngram]:
    """Order a model's n-grams by their likeness in shape or, with no sketch, in spelling."""
    if corners := sketch(asked, model.coder):
        shapes = np.array([_shape(sketch(ngram, model.coder)) for ngram in model.ngrams])
        distances = np.abs(shapes - _shape(corners)).mean(axis=1).round(9)
    else:
        matcher = partial(SequenceMatcher, None, " ".join(asked))
        distances = np.array([-matcher(" ".join(ngram)).ratio() for ngram in model.ngrams])
    return [model.ngrams[row] for row in np.argsort(distances, kind="stable")[:MOST]]


def _shape(corners: Sequence[tuple[float, float]]) -> Floats:
    times, heights = np.transpose(corners)
    return np.asarray(np.interp(times[0] + _MOMENTS * np.ptp(times), times, heights))


def _row(name: str, model: MelodyModel, found: _Found) -> dict[str, Any]:
    rank = model.ranks.get(found.ngram)
    return {
        "model": name,
        "place": found.place,
        "relation": found.relation,
        **contour_columns(found.ngram, model.coder),
        "cosine": found.cosine,
        "rank": rank,
        "count": float(model.counts[rank - 1]) if rank else None,
    }
