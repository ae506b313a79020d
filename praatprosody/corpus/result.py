"""What a command did: its outputs, what became of each file, and what it has to say."""

import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from praatprosody.errors import ProsodyError
from praatprosody.io.praat_objects import object_from_bytes
from praatprosody.io.tables import ENCODING, parse_table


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
