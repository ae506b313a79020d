"""The user's own table of columns by file, as spreadsheets save it."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from praatprosody.errors import ProsodyError
from praatprosody.io.audio import SOUND_SUFFIXES
from praatprosody.io.spreadsheets import read_sheet

_LARGEST_MB = 200
_FILE_HEADINGS = ("file", "filename", "file name", "file_name")
_KEYS = ("tier", "speaker")


@dataclass(frozen=True)
class Metadata:
    """`rows` has, for each file and each of its tiers ("" for any), a value for each column."""

    name: str
    columns: list[str]
    rows: dict[str, dict[str, dict[str, str]]]

    def of(self, file: str) -> tuple[str, dict[str, dict[str, str]]]:
        """Find a file by its path or, failing that, by the end of it. Return the key used, too."""
        parts = file_key(file).split("/")
        for key in ("/".join(parts[first:]) for first in range(len(parts))):
            if key in self.rows:
                return key, self.rows[key]
        raise ProsodyError(f"{self.name} has no row for this file. Add one.")


def file_key(file: str) -> str:
    path = PurePosixPath(unicodedata.normalize("NFC", file).replace("\\", "/").casefold())
    return str(path.with_suffix("") if path.suffix in {*SOUND_SUFFIXES, ".textgrid"} else path)


def read_metadata(path: Path) -> Metadata:
    if not path.is_file() or path.stat().st_size > _LARGEST_MB * 1e6:
        raise ProsodyError(f"{path} is not a file of at most {_LARGEST_MB} MB. Check `metadata=`.")
    header, lines = read_sheet(path, _FILE_HEADINGS)
    names = [name.casefold() if name.casefold() in _KEYS else name for name in header]
    file_column = next(i for i, name in enumerate(header) if name.casefold() in _FILE_HEADINGS)
    names[file_column] = "file"
    named = [name for name in names if name]
    if len({name.casefold() for name in named}) < len(named):
        raise ProsodyError(f"Two columns of {path.name} have the same heading. Rename one.")
    rows: dict[str, dict[str, dict[str, str]]] = {}
    for line, cells in lines:
        if any(
            text and not name
            for text, name in zip(cells, [*names, *[""] * len(cells)], strict=False)
        ):
            raise ProsodyError(
                f"Line {line} of {path.name} has a cell under no heading. "
                "Give the column a heading, or put quotes around a cell that holds the separator."
            )
        row = dict.fromkeys(named, "") | {
            n: text for n, text in zip(names, cells, strict=False) if n
        }
        file, tier = row.pop("file"), row.pop("tier", "")
        if file and rows.setdefault(file_key(file), {}).setdefault(tier, row) != row:
            raise ProsodyError(
                f'Line {line} of {path.name} gives "{file}" other values than an earlier line. '
                "Remove one, or tell them apart by folder or by a column `tier`."
            )
    return Metadata(path.name, [name for name in named if name not in ("file", "tier")], rows)
