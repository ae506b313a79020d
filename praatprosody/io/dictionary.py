"""A pronouncing dictionary in the format of the Montreal Forced Aligner."""

import re
from collections.abc import Iterator
from pathlib import Path

from praatprosody.errors import ProsodyError
from praatprosody.io.text import read_text

_PROBABILITY = re.compile(r"\d+\.\d+(e-?\d+)?")
_VARIANT = re.compile(r"(?<=.)\(\d+\)$")  # CMUdict writes a second pronunciation as WORD(2)


def read_dictionary(path: Path) -> Iterator[tuple[str, float, tuple[str, ...]]]:
    """Yield each line's word, the probability of this pronunciation, and its phones."""
    if not path.is_file():
        raise ProsodyError(f"There is no dictionary {path}.")
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if not line.strip() or line.startswith(";;;"):
            continue
        word, *columns = line.strip().split("\t") if "\t" in line.strip() else line.split()
        # Between tabs a probability may be a bare 1, which among phones would be SAMPA's vowel.
        if "\t" in line and len(columns) > 1 and columns[0] == "1":
            columns[0] = "1.0"
        fields = " ".join(columns).split(" # ")[0].split()
        phones = tuple(field for field in fields if not _PROBABILITY.fullmatch(field))
        if not phones:
            raise ProsodyError(
                f"Line {number} of {path.name} has no phones. "
                "Each line needs a word, a tab, and its phones with spaces between them."
            )
        yield _VARIANT.sub("", word), 1.0 if fields[0] in phones else float(fields[0]), phones
