"""Tables for the Info window."""

import sys
from collections.abc import Sequence
from typing import Any

from praatprosody.io.tables import as_columns, shown_cells

_TAB = 8  # spaces
# The widths of letters in spaces, as the usual fonts have them. All others count as 2.
_WIDTHS = dict.fromkeys(" iljI.,:;'|/", 1.0) | dict.fromkeys("tfr-()", 1.25)
_WIDTHS |= dict.fromkeys("mwMW%", 2.9) | dict.fromkeys("+=<>", 2.5)


def lined_up(rows: Sequence[dict[str, Any]], version: int) -> str:
    """All letters of that window are equally wide, except on Linux in Praat 6.3 and earlier.

    There a cell is filled to the middle of two tab stops, so that a tab evens out other fonts.
    """
    if sys.platform in ("win32", "darwin") or version >= 6400:
        return as_columns(rows)
    columns = []
    for cells in zip(*shown_cells(rows), strict=True):
        widths = [sum(_WIDTHS.get(letter, 2) for letter in cell) for cell in cells]
        aim = (max(widths) + _TAB / 4) // _TAB * _TAB + _TAB / 2
        columns.append([c + " " * round(aim - w) for c, w in zip(cells, widths, strict=True)])
    return "".join("\n" + "\t".join(line).rstrip() for line in zip(*columns, strict=True)) + "\n"
