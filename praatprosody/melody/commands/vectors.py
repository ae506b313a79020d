"""The `melody vectors` command: a vector for each labelled interval."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Unpack

import numpy as np

from praatprosody import registry
from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.options import Recordings, TableOut, listed
from praatprosody.corpus.outputs import split_out
from praatprosody.corpus.result import Result
from praatprosody.corpus.run import Run
from praatprosody.declaration import command
from praatprosody.io.tables import Rows
from praatprosody.melody.commands.options import IntervalOptions, Only
from praatprosody.melody.contours.intervals import (
    Table,
    chosen_intervals,
    count_intervals,
    interval_table,
)
from praatprosody.melody.contours.shape import Contour
from praatprosody.melody.model import MelodyModel
from praatprosody.melody.notation import as_text
from praatprosody.options import Option
from praatprosody.speech.coding import Ngram, Symbol
from praatprosody.speech.tiers import Interval
from praatprosody.speech.units import Floats


@command("melody vectors recordings --tier target --out vectors.csv")
def vectors(
    inputs: Recordings,
    out: TableOut = None,
    *,
    model: Annotated[
        str | Path | MelodyModel | None,
        Option(
            "Embed each interval's code with this melody model instead.",
            metavar="FILE|NAME",
            model="melody",
        ),
    ] = None,
    only: Only = None,
    **options: Unpack[IntervalOptions],
) -> Result:
    """Write `vectors.csv`, or the CSV file that `out` names, with columns `v1`, `v2` and so on.

    A vector describes the contour's shape or, with a melody `model`, embeds the interval's code.

    Examples
    --------
    >>> vectors = pp.contours.vectors("examples").to_pandas().filter(regex="^v[0-9]+")
    """
    folder, name = split_out(out, "vectors.csv")
    only, loaded = listed(only), MelodyModel.load(model) if model else None
    with Run(
        "melody vectors",
        inputs,
        folder,
        need="intervals",
        settings={"model": "object" if isinstance(model, MelodyModel) else model, "only": only},
        plugins={"coder": [loaded.coder] if loaded else []},
        default_tracker=loaded.tracker if loaded else registry.DEFAULT_TRACKER,
        **options,
    ) as run:
        total = missing = 0
        for _, parts in run.analyse(partial(_describe, loaded.coder if loaded else None, only)):
            for table, described in parts:
                found = _embedded(described, loaded) if loaded else described
                for column in (f"v{number}" for number in range(1, found.shape[1] + 1)):
                    if column in table:
                        table[f"{column}_2"] = table.pop(column)
                table |= {f"v{number}": cells.round(4) for number, cells in enumerate(found.T, 1)}
                run.append(name, Rows.of(table, len(found)))
                total, missing = total + len(found), missing + int(np.isnan(found[:, 0]).sum())
        lack = "too little voicing, or no symbol that the model knows" if loaded else ""
        count_intervals(run, total, missing, lack)
    return run.result


class _Described(NamedTuple):
    """`described` has each interval's shape, or its code: the model is too large to send out."""

    table: Table
    described: Any


def _describe(coder: str | None, only: Sequence[str], analysis: Analysis) -> list[_Described]:
    parts = []
    for voice, intervals in chosen_intervals(analysis, only):
        contour, spans = Contour.of(voice), voice.spans(intervals)
        if coder is None:
            parts.append(_Described(interval_table(voice, intervals, {}), contour.vectors(spans)))
            continue
        symbols = voice.code(coder).symbols
        codes = [
            _code_of(interval, symbols) if usable else ()
            for interval, usable in zip(intervals, contour.usable(spans), strict=True)
        ]
        own = {"code": [as_text(code, coder) for code in codes]}
        parts.append(_Described(interval_table(voice, intervals, own), codes))
    return parts


def _code_of(interval: Interval, symbols: Sequence[Symbol]) -> Ngram:
    """Take each symbol that lies half in the interval, or that fills half of it."""
    first = bisect_left(symbols, interval.start, key=lambda symbol: symbol.end)
    stop = bisect_right(symbols, interval.end, key=lambda symbol: symbol.start)
    return tuple(
        token
        for start, end, token, _ in symbols[first:stop]
        if 2 * (min(end, interval.end) - max(start, interval.start))
        >= min(end - start, interval.end - interval.start)
    )


def _embedded(codes: Sequence[Ngram], model: MelodyModel) -> Floats:
    found = np.full((len(codes), model.vectors.shape[1]), np.nan)
    for row, code in enumerate(codes):
        if (vector := model.vector(code)) is not None:
            found[row] = vector
    return found
