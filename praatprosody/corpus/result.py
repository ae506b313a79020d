"""What a command did: its outputs, what became of each file, and what it has to say."""

import hashlib
import io
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from praatprosody.errors import ProsodyError
from praatprosody.io.praat_objects import object_from_bytes
from praatprosody.io.tables import ENCODING, Kind, Rows, as_columns, parse_frame, parse_table

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Drawing = Callable[[], "Figure"]

_MOST_KEPT = 30_000_000  # bytes
_MOST_ALIKE = 20


def some_of(files: Sequence[str], most: int = 3) -> str:
    more = f" and {len(files) - most} more" if len(files) > most else ""
    return ", ".join(files[:most]) + more


def rendered(name: str, draw: Drawing) -> bytes:
    figure: Any = draw()
    content: bytes = figure.to_bytes(name.rpartition(".")[2].lower())
    return content


@dataclass(repr=False)
class Result:
    """What a command gives back.

    `outputs` names each output by its path below `out`; with no `out` they are in memory only.
    `failures` has a line for each file that could not be done. `summary` has what the command
    line prints: lines of text, and tables as lists of rows. `record` is the content of `run.json`,
    and `model` what the command trained, if anything.

    Examples
    --------
    >>> result = pp.annotate("examples/english/austen_0880.wav")
    >>> result.outputs
    ['austen_0880.TextGrid', 'words.csv']
    >>> len(result.to_pandas())
    8
    """

    out: Path | None = None
    outputs: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    summary: list[str | list[dict[str, Any]]] = field(default_factory=list)
    record: dict[str, Any] = field(default_factory=dict)
    model: Any = None
    failures_in_summary: bool = False
    contents: dict[str, bytes] = field(default_factory=dict)
    drawings: dict[str, Drawing] = field(default_factory=dict)
    _kinds: dict[str, dict[str, Kind]] = field(default_factory=dict)
    _digests: dict[str, bytes] = field(default_factory=dict)
    _kept_bytes: int = 0

    def __repr__(self) -> str:
        failures = [] if self.failures_in_summary else self.failure_lines
        place = f"in {self.out}" if self.out else "in memory"
        outputs = some_of(sorted(self.outputs, key=lambda name: not name.endswith(".csv")), 8)
        title = f"<Result of {self.record.get('command', 'a command')}, {place}: {outputs}>"
        return "\n".join([title, self.text, *failures]).strip()

    @property
    def text(self) -> str:
        """The summary, with its tables laid out."""
        return "\n".join(p if isinstance(p, str) else as_columns(p) for p in self.summary)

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
        """Return one output, named by its path or, if only one has it, by its ending."""
        name = self._one(name, self.outputs)
        if name in self.contents:
            return self.contents[name]
        if self.out is None:
            return rendered(name, self.drawings[name])
        content = (self.out / name).read_bytes()
        if name in self._digests and self._digests[name] != hashlib.sha256(content).digest():
            raise ProsodyError(
                f"{name} was too large to keep in memory, and has changed since in {self.out}. "
                "Read that file, or run the command again."
            )
        return content

    def to_pandas(self, name: str = ".csv") -> "pd.DataFrame":
        """Return a table with typed columns. A missing number is NaN, and missing text is ""."""
        name = self._one(name, [own for own in self.outputs if own.lower().endswith(".csv")])
        return parse_frame(self.read(name), self._kinds.get(name, {}))

    def table(self, name: str = ".csv") -> list[dict[str, str]]:
        """Return a table's rows, with every cell as text."""
        return list(parse_table(io.StringIO(self.read(name).decode(ENCODING), newline="")))

    def figure(self, name: str = "") -> "Figure":
        """Return a figure as a matplotlib Figure, to change, or to save in any format."""
        # One figure may have been written in several formats.
        stems = {own.rpartition(".")[0]: own for own in self.drawings}
        chosen = name if name in self.drawings else stems.get(name)
        return self.drawings[chosen or self._one(name, list(stems.values()))]()

    def praat_object(self, name: str) -> Any:
        """Return a TextGrid, Pitch, PitchTier or sound as a parselmouth object."""
        return object_from_bytes(self.read(name), name)

    def textgrid(self, name: str = "") -> Any:
        """Return the `parselmouth.TextGrid` for a sound. Its `to_tgt()` gives a `tgt.TextGrid`."""
        stem = name if f"{name}.TextGrid" in self.outputs else name.rpartition(".")[0] or name
        return self.praat_object(f"{stem}.TextGrid")

    def note_kinds(self, name: str, rows: Rows) -> None:
        kinds = self._kinds.setdefault(name, {})
        for column, kind in zip(rows.header, rows.kinds, strict=False):
            kinds[column] = max(kind, kinds.get(column, kind))

    def keeping(self, name: str, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Pass an output on to its file, and keep it, as a later run may replace that file.

        Of an output for which there is no room, only a digest is kept.
        """
        # Tables are written last, so they have room of their own.
        room = _MOST_KEPT - (0 if name.endswith(".csv") else self._kept_bytes)
        room = min(room, 2 * _MOST_KEPT - self._kept_bytes)
        kept, size, digest = [], 0, hashlib.sha256()
        for chunk in chunks:
            kept.append(chunk)
            if (size := size + len(chunk)) > room:
                digest.update(b"".join(kept))
                kept.clear()
            yield chunk
        if size > room:
            self._digests[name] = digest.digest()
        else:
            self.contents[name] = b"".join(kept)
            self._kept_bytes += size

    def _one(self, name: str, among: Sequence[str]) -> str:
        whole = [own for own in among if name in (own, own.rpartition(".")[0])]
        names = [name] if name in among else whole or [own for own in among if own.endswith(name)]
        if len(names) != 1:
            some = ", ".join((names or among)[:10])
            if not among:
                problem = f"This result has none. Its outputs are: {some_of(self.outputs, 8)}."
            elif name in ("", ".csv", ".TextGrid"):
                problem = (
                    f"There are several. Name one: {some}." if names else f"There is none: {some}."
                )
            else:
                problem = f'"{name}" is not one output: {some}.'
            raise ProsodyError(" ".join([problem, *self.failures[:3]]))
        return names[0]
