"""What a command did: its outputs, what became of each file, and what it has to say."""

import io
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from praatprosody.errors import ProsodyError
from praatprosody.io.praat_objects import object_from_bytes
from praatprosody.io.tables import ENCODING, parse_table

_MOST_NAMED = 3
_MOST_ALIKE = 20


def some_of(files: Sequence[str]) -> str:
    more = f" and {len(files) - _MOST_NAMED} more" if len(files) > _MOST_NAMED else ""
    return ", ".join(files[:_MOST_NAMED]) + more


@dataclass
class Result:
    """`outputs` names each output by its path below `out`; with no `out` they are in memory.

    `failures` has a line for each file that could not be done. `summary` has what the command
    line prints: lines of text, and tables as lists of rows.
    """

    out: Path | None = None
    outputs: list[str] = field(default_factory=list, repr=False)
    failures: list[str] = field(default_factory=list)
    summary: list[str | list[dict[str, Any]]] = field(default_factory=list)
    record: dict[str, Any] = field(default_factory=dict, repr=False)
    contents: dict[str, bytes] = field(default_factory=dict, repr=False)

    @property
    def failure_lines(self) -> list[str]:
        """The failures, with one line for a cause that many files share."""
        causes = defaultdict(list)
        for failure in self.failures:
            file, _, cause = failure.partition(": ")
            causes[cause].append(file)
        return [
            f"{file}: {cause}"
            for cause, files in causes.items()
            for file in (files if len(files) <= _MOST_ALIKE else [some_of(files)])
        ]

    def read(self, name: str) -> bytes:
        """Return one output, named by its path or, if only one has it, by its extension."""
        names = [name] if name in self.outputs else [n for n in self.outputs if n.endswith(name)]
        if len(names) != 1:
            some = ", ".join((names or self.outputs)[:10])
            raise ProsodyError(
                " ".join([f'"{name}" is not one output: {some}.', *self.failures[:3]])
            )
        return (self.out / names[0]).read_bytes() if self.out else self.contents[names[0]]

    def table(self, name: str = ".csv") -> list[dict[str, str]]:
        """Return a table's rows, with every cell as text."""
        return list(parse_table(io.StringIO(self.read(name).decode(ENCODING), newline="")))

    def praat_object(self, name: str) -> Any:
        """Return a TextGrid, Pitch, PitchTier or sound as a parselmouth object."""
        return object_from_bytes(self.read(name), name)

    def textgrid(self, name: str = "") -> Any:
        """Return the `parselmouth.TextGrid` for a sound. Its `to_tgt()` gives a `tgt.TextGrid`."""
        return self.praat_object(f"{name}.TextGrid")
