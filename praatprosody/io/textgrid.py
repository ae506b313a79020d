"""TextGrids in and out. Praat does the reading, so every form that it opens is read alike."""

import re
from itertools import islice
from pathlib import Path
from typing import Any

from praatprosody.errors import ProsodyError
from praatprosody.io import textgrid_losses
from praatprosody.io.praat_objects import (
    object_from_bytes,
    quoted,
    read_object,
    read_source,
    short_text,
)
from praatprosody.speech.tiers import Grid, Interval, Tier

_VALUE = re.compile(r'"([^"]*(?:""[^"]*)*)"|(\S+)')


def read_textgrid(path: Path) -> Grid:
    """Read a TextGrid whole, or refuse it where Praat would silently lose a label or a time."""
    _, content = read_source(path, "TextGrid")
    if content.startswith(b"ooBinaryFile"):
        return grid_from_praat(read_object(path))
    source = textgrid_losses.Source(path.name, content)
    mended = source.without_zero_lengths()
    grid = grid_from_praat(object_from_bytes(mended, path.name) if mended else read_object(path))
    source.check_nothing_lost(grid)
    return grid


def grid_from_praat(textgrid: Any) -> Grid:
    """Copy a `parselmouth.TextGrid`, with its labels and times exactly as they are."""
    found = _VALUE.findall(short_text(textgrid).split("\n", 2)[2])
    values = (bare or text.replace('""', '"') for text, bare in found)
    try:
        start, end, exists = islice(values, 3)
        tiers = []
        for _ in range(int(next(values)) if exists == "<exists>" else 0):
            kind, name, begin, finish, size = islice(values, 5)
            points = kind == "TextTier"
            width = 2 if points else 3
            cells = list(islice(values, width * int(size)))
            times = (map(float, cells[i::width]) for i in (0, width - 2))
            intervals = tuple(map(Interval, *times, cells[width - 1 :: width]))
            tiers.append(Tier(name, float(begin), float(finish), intervals, points))
        return Grid(float(start), float(end), tuple(tiers))
    except ValueError:
        raise ProsodyError(
            "The TextGrid has an undefined time. Mend it in a text editor."
        ) from None


def grid_from_tgt(textgrid: Any) -> Grid:
    """Copy a `tgt.TextGrid`, which leaves its pauses out."""
    start, end = float(textgrid.start_time), float(textgrid.end_time)
    return Grid(
        start,
        end,
        tuple(
            Tier.filled(
                tier.name,
                start,
                end,
                (
                    Interval(float(item.start_time), float(item.end_time), item.text)
                    for item in tier
                ),
                points=tier.tier_type() == "TextTier",
            )
            for tier in textgrid.tiers
        ),
    )


def format_textgrid(grid: Grid) -> bytes:
    """Write Praat's long text form, in UTF-8."""
    lines = [
        'File type = "ooTextFile"\nObject class = "TextGrid"\n',
        f"xmin = {_time(grid.start)} \nxmax = {_time(grid.end)} ",
        f"tiers? <exists> \nsize = {len(grid.tiers)} \nitem []: ",
    ]
    indent = " " * 12
    for number, tier in enumerate(grid.tiers, 1):
        kind, items = ("TextTier", "points") if tier.points else ("IntervalTier", "intervals")
        lines.append(
            f'    item [{number}]:\n        class = "{kind}" \n'
            f"        name = {quoted(tier.name)} \n"
            f"        xmin = {_time(tier.start)} \n        xmax = {_time(tier.end)} \n"
            f"        {items}: size = {len(tier.intervals)} "
        )
        for index, (start, end, text) in enumerate(tier.intervals, 1):
            lines.append(
                f"        points [{index}]:\n{indent}number = {_time(start)} \n"
                f"{indent}mark = {quoted(text)} "
                if tier.points
                else f"        intervals [{index}]:\n{indent}xmin = {_time(start)} \n"
                f"{indent}xmax = {_time(end)} \n{indent}text = {quoted(text)} "
            )
    return "\n".join([*lines, ""]).encode()


def _time(seconds: float) -> str:
    return repr(float(seconds) + 0.0).removesuffix(".0")
