"""Columns of numbers as lines of text, many times faster than formatting each number.

Text is put together from cells of four bytes, which are looked up for a whole column at once.
Zero bytes pad the cells, and are dropped at the end.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from praatprosody.speech.units import Floats

Cells = NDArray[np.uint32]
Flags = NDArray[np.bool_]

_CELL = 4
_BASE = 10**_CELL


def decimal(values: Floats | NDArray[np.intp], places: int) -> list[Cells]:
    """Write finite numbers with so many decimal places."""
    units = np.rint(abs(values).astype(np.float64) * 10**places).astype(np.int64)
    cells, remaining = [], places
    while remaining:  # from the right; the decimal point shares a cell with the first digits
        digits = min(remaining, _CELL - 1)
        remaining -= digits
        rest = units // 10**digits
        cells.append(_table(digits, "" if remaining else ".").take(units - rest * 10**digits))
        units = rest
    shown: Flags | bool = True
    while (rest := units // _BASE).any():
        last = units - rest * _BASE
        cells.append(np.where(rest, _table(_CELL).take(last), _unpadded().take(last) * shown))
        units, shown = rest, rest > 0
    cells.append(_unpadded().take(units) * shown)
    if (negative := values < 0).any():
        cells += only(negative, text("-"))
    return cells[::-1]


def text(characters: str) -> list[Cells]:
    """Up to four characters, the same in every line."""
    return [np.frombuffer(characters.encode().ljust(_CELL, b"\0"), np.uint32)]


def only(shown: Flags, *parts: list[Cells]) -> list[Cells]:
    """Leave the parts out of the lines where they are not `shown`."""
    return [cells * shown for part in parts for cells in part]


def lines(parts: Iterable[list[Cells]]) -> bytes:
    rows = np.array(np.broadcast_arrays(*(cells for part in parts for cells in part))).T
    return rows.tobytes().translate(None, b"\0")


@cache
def _table(digits: int, before: str = "") -> Cells:
    """Every number of so many digits, with its leading zeros."""
    table = np.zeros((10**digits, _CELL), np.uint8)
    table[:, -digits:] = np.indices((10,) * digits).reshape(digits, -1).T + ord("0")
    table[:, : len(before)] = list(before.encode())
    return table.view(np.uint32).ravel()


@cache
def _unpadded() -> Cells:
    significant = np.arange(_BASE)[:, None] >= [1000, 100, 10, 0]
    table = _table(_CELL).view(np.uint8).reshape(-1, _CELL) * significant
    return np.asarray(table.view(np.uint32).ravel())
