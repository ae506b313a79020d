"""A table as a spreadsheet saves it: a workbook, or text with any separator."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from praatprosody.errors import ProsodyError
from praatprosody.io.text import read_text

_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_MOST_TITLE_ROWS = 50
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+(?:[eE][-+]?\d+)?")
_NO_THOUSANDS = re.compile(r"(?<![^\s|])-?(?:0,\d+|\d+,(?:\d\d?|\d{4,}))(?![^\s|])")

Line = tuple[int, list[str]]


class Sheet(NamedTuple):
    """The headings, and each row below them with its number in the file. Cells are text."""

    header: list[str]
    rows: Iterator[Line]


def read_sheet(path: Path, headings: Sequence[str]) -> Sheet:
    """Read the table whose header has one of `headings`, which are given in lower case.

    Titles above the header, repeated headers and empty rows are left out.
    """
    is_workbook = path.suffix.lower() in _WORKBOOK_SUFFIXES
    found = []
    for lines in _workbook_sheets(path) if is_workbook else _text_readings(path):
        for _, cells in islice(lines, _MOST_TITLE_ROWS):
            if any(cell.casefold() in headings for cell in cells):
                found.append(Sheet(cells, lines))
                break
    name = headings[0]
    if not found:
        raise ProsodyError(f'{path.name} has no column "{name}". Add one.')
    if is_workbook and len(found) > 1:
        raise ProsodyError(
            f'Several sheets of {path.name} have a column "{name}". Save the one that you mean '
            "as a file of its own."
        )
    # The right separator is the one that gives most headings.
    header, rows = max(found, key=lambda sheet: sum(map(bool, sheet.header)))
    return Sheet(header, (row for row in rows if any(row[1]) and row[1] != header))


def _text_readings(path: Path) -> list[Iterator[Line]]:
    text = read_text(path)
    separators = [mark for mark in ",;\t|" if mark in text] or [","]
    return [_text_lines(path.name, text, separator) for separator in separators]


def _text_lines(name: str, text: str, separator: str) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    # Between tabs, 1,200 may be a thousand and more, unless another number shows that it is not.
    decimal_comma = separator == ";" or (separator != "," and _NO_THOUSANDS.search(text))
    try:
        for row in reader:
            cells = list(map(tidy, row))
            if decimal_comma:
                cells = [c.replace(",", ".") if _DECIMAL_COMMA.fullmatch(c) else c for c in cells]
            yield reader.line_num, cells
    except csv.Error:
        raise ProsodyError(
            f"{name} cannot be read as a table from line {reader.line_num} on. "
            "Look above it for a quotation mark that is never closed."
        ) from None


def _workbook_sheets(path: Path) -> Iterator[Iterator[Line]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        # Opened here, so that a file that Excel holds is not called damaged.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            merged = path.suffix.lower() != ".ods"
            sheets = [
                workbook.get_sheet_by_name(name, load_merged_cells=merged)
                for name in workbook.sheet_names
            ]
    except CalamineError as error:
        raise ProsodyError(
            f"{path.name} cannot be read as a workbook ({error}). "
            "Save it again, without a password."
        ) from None
    for sheet in sheets:
        rows = [list(map(_shown, row)) for row in sheet.to_python(skip_empty_area=False)]
        # A value that is merged down over several rows holds for each of them.
        for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
            if left == right and left < len(rows[0] if rows else ()):
                for row in rows[top : bottom + 1]:
                    row[left] = rows[top][left]
        yield enumerate(rows, 1)


def _shown(value: object) -> str:
    """Write a workbook's cell as the spreadsheet would in CSV, but a date as year-month-day."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    return tidy(str(value))


def tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", cell).replace("\N{NO-BREAK SPACE}", " ").strip()
