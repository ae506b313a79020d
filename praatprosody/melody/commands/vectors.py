"""The `melody vectors` command: a vector for each interval."""

from functools import partial
from typing import Unpack

import numpy as np

from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.options import (
    Recordings,
    TableOut,
    listed,
)
from praatprosody.corpus.outputs import split_out
from praatprosody.corpus.result import Result
from praatprosody.corpus.run import Run
from praatprosody.declaration import Form, command
from praatprosody.io.tables import Rows
from praatprosody.melody.contours.choosing import (
    Choice,
    Columns,
    count_intervals,
)
from praatprosody.melody.contours.describing import Description, codes_of, embedded
from praatprosody.melody.contours.options import (
    Each,
    Embedding,
    IntervalOptions,
    Only,
    Stylisation,
)
from praatprosody.melody.notation import as_text


@command(
    "melody vectors recordings --tier target --out vectors.csv",
    Form(
        "Contours to vectors",
        "vectors",
        ("tier", "only", "each", "fields", "metadata", "with_tier"),
        {"tier": "words"},
    ),
)
def vectors(
    inputs: Recordings,
    out: TableOut = None,
    *,
    only: Only = None,
    each: Each = None,
    coder: Stylisation = None,
    model: Embedding = None,
    **options: Unpack[IntervalOptions],
) -> Result:
    """Write `vectors.csv`, or the CSV file that `out` names, with columns `v1`, `v2` and so on.

    A vector describes the contour's shape or, with a melody `model`, embeds the interval's code.

    Examples
    --------
    >>> vectors = pp.contours.vectors("examples").to_pandas().filter(regex="^v[0-9]+")
    """
    folder, name = split_out(out, "vectors.csv")
    choice, description = Choice(listed(only), each), Description.of(coder, model)
    settings = {"model": model, "coder": coder, "only": choice.only, "each": each}
    with Run(
        "melody vectors",
        inputs,
        folder,
        need=choice.need,
        settings=settings,
        **description.for_run,
        **options,
    ) as run:
        total = missing = 0
        for _, voices in run.analyse(partial(_describe, choice, description)):
            for rows, lacking in voices:
                run.append(name, rows)
                total, missing = total + len(lacking), missing + sum(lacking)
        count_intervals(run, total, missing, description.lack)
    return run.result


def _describe(
    choice: Choice, description: Description, analysis: Analysis
) -> list[tuple[Rows, list[bool]]]:
    """Return each voice's rows, and which of them have no vector."""
    voices = []
    for chosen in choice.of(analysis):
        voice, intervals = chosen.voice, chosen.intervals
        contour = description.contour(voice)
        own: Columns = {}
        if model := description.model:
            codes = codes_of(voice, model.coder, contour, intervals)
            own["code"], found = (
                [as_text(code, model.coder) for code in codes],
                embedded(codes, model),
            )
        else:
            found = description.vectors(voice, contour, intervals)
        numbers = {f"v{number}": cells.round(4) for number, cells in enumerate(found.T, 1)}
        # The vector comes last, after the user's columns.
        table = {
            name: cells
            for name, cells in chosen.table(own | numbers).items()
            if name not in numbers
        }
        voices.append((Rows.of(table | numbers, len(found)), np.isnan(found[:, 0]).tolist()))
    return voices
