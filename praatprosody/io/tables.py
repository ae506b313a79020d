"""Tidy CSV that R, pandas and spreadsheets read alike, and in which text stays text."""

import csv
import io
import math
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

Row = Mapping[str, Any]

ENCODING = "utf-8-sig"  # Excel needs the byte order mark to see UTF-8

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", " ", "\r", "\n")


class Kind(IntEnum):
    """What a column holds. Where its cells differ, it is of the highest kind among them."""

    EMPTY = 0
    INTEGER = 1
    NUMBER = 2
    TEXT = 3


class Rows(NamedTuple):
    """A part of a table: its columns' names and kinds, and its rows as CSV text."""

    header: tuple[str, ...]
    text: str
    kinds: tuple[Kind, ...] = ()

    @classmethod
    def of(cls, columns: Mapping[str, Any], count: int) -> "Rows":
        """Write `count` rows. A column is a list, an array or one value for all."""
        cells = [_cells(values, count) for values in columns.values()]
        text = io.StringIO()
        csv.writer(text).writerows(zip(*cells, strict=True))
        return cls(tuple(columns), text.getvalue(), tuple(map(_kind_of, columns.values())))

    @classmethod
    def of_rows(cls, rows: Iterable[Row], header: Sequence[str] | None = None) -> "Rows":
        """Without a `header`, the rows' keys make one."""
        rows = list(rows)
        names = dict.fromkeys(name for row in rows for name in row) if header is None else header
        return cls.of({name: [row.get(name) for row in rows] for name in names}, len(rows))

    @classmethod
    def as_read(cls, header: Sequence[str], rows: Iterable[Sequence[str]]) -> "Rows":
        """Take rows whose cells were written before."""
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        return cls(tuple(header), text.getvalue())

    def to_bytes(self) -> bytes:
        return (format_rows([self.header]) + self.text).encode(ENCODING)


def cell(value: Any) -> str:
    """Write one value. A missing number is empty, and no text can be taken for a formula."""
    if isinstance(value, str):
        return f" {value}" if value.startswith(_FORMULA_STARTS) else value
    if isinstance(value, float | np.floating):
        return _number(float(value))
    if isinstance(value, bool | np.bool_):
        return "1" if value else "0"
    return "" if value is None else str(value)


def _number(value: float) -> str:
    # Six decimals keep a time to the microsecond; a small p-value needs its digits instead.
    if -1 < value < 1:
        return f"{value + 0.0:.6g}"
    return f"{value:.6f}".rstrip("0").rstrip(".") if math.isfinite(value) else ""


def _cells(values: Any, count: int) -> Iterable[str]:
    if isinstance(values, np.ndarray) and values.dtype.kind == "f":
        return map(_number, values.tolist())
    if isinstance(values, range):
        return map(str, values)
    if not isinstance(values, np.ndarray | list | tuple):
        return [cell(values)] * count
    values = values.tolist() if isinstance(values, np.ndarray) else values
    written = {value: cell(value) for value in set(values)}  # most columns have few values
    return map(written.__getitem__, values)


def format_rows(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(cell, row) for row in rows)
    return text.getvalue()


def _kind_of(values: Any) -> Kind:
    if isinstance(values, np.ndarray) and values.dtype != object:
        return _kind_of_type(values.dtype.type)
    cells = values if isinstance(values, list | tuple | range | np.ndarray) else [values]
    return max(map(_kind_of_type, set(map(type, cells))), default=Kind.EMPTY)


@cache
def _kind_of_type(own: type) -> Kind:
    if issubclass(own, float | np.floating):
        return Kind.NUMBER
    if issubclass(own, int | np.integer | np.bool_):
        return Kind.INTEGER
    return Kind.EMPTY if own is type(None) else Kind.TEXT


def parse_frame(content: bytes, kinds: Mapping[str, Kind]) -> "pd.DataFrame":
    """Read one of our tables so that the word "NA" and the speaker "01" stay text."""
    import pandas as pd

    frame = pd.read_csv(io.BytesIO(content), encoding=ENCODING, dtype=str, na_filter=False)
    for name, cells in frame.items():
        kind = kinds.get(str(name), Kind.EMPTY)
        numbers = pd.to_numeric(cells, errors="coerce")
        if kind == Kind.TEXT or (numbers.isna() & (cells != "")).any():
            frame[name] = cells.str.removeprefix(" ")
        elif kind == Kind.INTEGER and not (numbers % 1 > 0).any():
            frame[name] = numbers.astype("Int64" if numbers.hasnans else "int64")
        else:
            frame[name] = numbers.astype(float)
    return frame


def parse_table(lines: Iterable[str]) -> Iterator[dict[str, str]]:
    rows = ([text.removeprefix(" ") for text in row] for row in csv.reader(lines))
    header = next(rows, [])
    return (dict(zip(header, row, strict=False)) for row in rows if row)


def read_table(path: str | Path) -> Iterator[dict[str, str]]:
    """Yield the rows of one of our own tables, with every text cell exactly as it was.

    Examples
    --------
    >>> result = pp.annotate("examples/english/austen_0880.wav", "results")
    >>> next(pp.read_table("results/words.csv"))["word"]
    'he'
    """
    with Path(path).open(encoding=ENCODING, newline="") as file:
        yield from parse_table(file)


class LongTable:
    """A table that grows on disk, so that its length costs no memory."""

    def __init__(self, folder: Path | None) -> None:
        self._body = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._parts: list[tuple[str, int, int, tuple[str, ...]]] = []

    def append(self, rows: Rows, place: str = "") -> None:
        """Parts are sorted by their `place`, and are otherwise in the order in which they came."""
        same = self._parts and self._parts[-1][-1] == rows.header
        header = self._parts[-1][-1] if same else rows.header
        self._parts.append((place, self._body.tell(), self._body.write(rows.text.encode()), header))

    def chunks(self) -> Iterator[bytes]:
        """Yield the whole table. A column that some parts lack is empty there."""
        header = tuple(dict.fromkeys(name for *_, names in self._parts for name in names))
        yield format_rows([header]).encode(ENCODING)
        for _, start, size, names in sorted(self._parts):
            self._body.seek(start)
            chunk = self._body.read(size)
            if names != header:
                text = io.StringIO()
                rows = csv.DictReader(io.StringIO(chunk.decode(), newline=""), names)
                csv.DictWriter(text, header).writerows(rows)
                chunk = text.getvalue().encode()
            yield chunk

    def close(self) -> None:
        with suppress(OSError):  # a full disk has been reported already
            self._body.close()


def as_columns(rows: Sequence[Row]) -> str:
    """Lay a table out as plain text, with numbers to three decimals."""
    lines = shown_cells(rows)
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "".join("\n" + "  ".join(map(str.ljust, line, widths)).rstrip() for line in lines) + "\n"


def shown_cells(rows: Sequence[Row]) -> list[list[str]]:
    """Return the header and the rows as they are shown."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    return [names, *([_shown(row.get(name)) for name in names] for row in rows)]


def _shown(value: Any) -> str:
    if value is None or value != value:
        return ""
    if not isinstance(value, float):
        return str(value)
    return f"{value:.4f}" if 0.00005 <= value < 0.001 else f"{value:.3f}"
