"""TextGrids in and out. Praat reads all but the plainest, so every form that it opens is read."""

import codecs
import re
from functools import cache
from itertools import islice
from operator import lt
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
_PLAIN_HEADER = re.compile(r'File type = "ooTextFile"\s+Object class = "TextGrid"\s')
# After the long form's words comes a text, a number, or anything else, which spoils the reading.
_PLAIN_VALUE = re.compile(
    r'(?:\s++|(?:[a-z=:?]++|\[\d*\]:?)++(?!\S))*+(?:"([^"]*+(?:""[^"]*+)*+)"(?!\S)|(\S+))', re.ASCII
)
_CONTROL = re.compile("[\0\r\f\x85\u2028\u2029]")


def read_textgrid(path: str | Path) -> Grid:
    """Read a TextGrid whole, or refuse it where Praat would silently lose a label or a time.

    Parameters
    ----------
    path
        A TextGrid in any form and encoding that Praat opens.

    Examples
    --------
    >>> grid = pp.read_textgrid("examples/english/austen_0880.TextGrid")
    >>> grid.tiers[0].labelled[0]
    Interval(start=0.21, end=0.33, text='he')
    """
    path = Path(path)
    _, content = read_source(path, "TextGrid")
    return _read_if_plain(content) or _read_with_praat(path, content)


def _read_if_plain(content: bytes) -> Grid | None:
    """Read a flawless text file ourselves. Praat takes longer to start than such a file to read."""
    wide = content.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE))
    try:
        text = content.decode("utf-16" if wide else "utf-8-sig").replace("\r\n", "\n")
        header = _PLAIN_HEADER.match(text)
        if not header or _CONTROL.search(text):
            return None
        # A last value of our own saves the search from trying every word after the real last one.
        found = _PLAIN_VALUE.findall(f"{text} 0", header.end())[:-1]
        grid = _grid_of(found)
    except (ValueError, StopIteration):
        return None
    return grid if _is_flawless(grid, found) else None


def _is_flawless(grid: Grid, found: list[tuple[str, str]]) -> bool:
    """Check that every value was used for what it is, and that Praat would reorder or drop none."""
    layout = "nnn" + "n" * bool(grid.tiers)
    for tier in grid.tiers:
        layout += "ttnnn" + ("nt" if tier.points else "nnt") * len(tier.intervals)
        starts = [item.start for item in tier.intervals]
        edges = starts if tier.points else [*starts, tier.end]
        joined = tier.points or [tier.start, *(item.end for item in tier.intervals)] == edges
        if not (joined and tier.start < tier.end and all(map(lt, edges, edges[1:]))):
            return False
    return grid.start < grid.end and layout == "".join("n" if bare else "t" for _, bare in found)


def _read_with_praat(path: Path, content: bytes) -> Grid:
    if content.startswith(b"ooBinaryFile"):
        return grid_from_praat(read_object(path))
    source = textgrid_losses.Source(path.name, content)
    mended = source.without_zero_lengths()
    grid = grid_from_praat(object_from_bytes(mended, path.name) if mended else read_object(path))
    source.check_nothing_lost(grid)
    return grid


def grid_from_praat(textgrid: Any) -> Grid:
    """Copy a `parselmouth.TextGrid`, with its labels and times exactly as they are."""
    try:
        return _grid_of(_VALUE.findall(short_text(textgrid).split("\n", 2)[2]))
    except ValueError:
        raise ProsodyError(
            "The TextGrid has an undefined time. Mend it in a text editor."
        ) from None


def _grid_of(found: list[tuple[str, str]]) -> Grid:
    """Build a grid from its values in order, each found as a quoted text or as a bare number."""
    values = iter([bare or text.replace('""', '"') for text, bare in found])
    start, end, exists = islice(values, 3)
    tiers = []
    for _ in range(int(next(values)) if exists == "<exists>" else 0):
        kind, name, begin, finish, size = islice(values, 5)
        points = bool(("IntervalTier", "TextTier").index(kind))
        width = 2 if points else 3
        cells = list(islice(values, width * int(size)))
        if len(cells) < width * int(size):
            raise ValueError
        times = (map(float, cells[i::width]) for i in (0, width - 2))
        intervals = tuple(map(Interval, *times, cells[width - 1 :: width]))
        tiers.append(Tier(name, float(begin), float(finish), intervals, points))
    return Grid(float(start), float(end), tuple(tiers))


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
    # Most times stand on several tiers, and most labels recur.
    time, label = cache(_time), cache(quoted)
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
                f"        points [{index}]:\n{indent}number = {time(start)} \n"
                f"{indent}mark = {label(text)} "
                if tier.points
                else f"        intervals [{index}]:\n{indent}xmin = {time(start)} \n"
                f"{indent}xmax = {time(end)} \n{indent}text = {label(text)} "
            )
    return "\n".join([*lines, ""]).encode()


def _time(seconds: float) -> str:
    return repr(float(seconds) + 0.0).removesuffix(".0")
