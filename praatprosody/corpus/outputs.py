"""The writing half of a run: outputs, failures, the summary and `run.json`."""

import json
import platform
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from importlib import metadata
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self, cast

from praatprosody import registry
from praatprosody.corpus.folder import OutputFolder
from praatprosody.corpus.journal import RECORD, Earlier, Notes
from praatprosody.corpus.result import Drawing, Result, rendered, some_of
from praatprosody.errors import ProsodyError, explain
from praatprosody.folders import absolute
from praatprosody.io.tables import LongTable, Row, Rows
from praatprosody.stats.estimate import spread
from praatprosody.threads import one_thread

if TYPE_CHECKING:
    import pandas as pd

_LIBRARIES = ("praatprosody", "numpy", "praat-parselmouth", "soundfile", "soxr")


def split_out(out: str | Path | None, name: str) -> tuple[Path | None, str]:
    """Read `out` as the main output if it has `name`'s extension, else as that output's folder."""
    if out is None:
        return None, name
    path = absolute(out)
    is_file = path.suffix.lower() == Path(name).suffix and not path.is_dir()
    return (path.parent, path.name) if is_file else (path, name)


class Outputs:
    """A context in which a command writes. On leaving it, `result` is complete.

    `settings` are the command's own options, and `plugins` the specs that it uses, for the record.
    With no `out`, the outputs stay in memory.
    """

    def __init__(
        self,
        command: str,
        out: str | Path | None,
        *,
        settings: Mapping[str, Any] = {},
        plugins: Mapping[registry.Kind, Sequence[str]] = {},
        overwrite: bool = False,
        inputs: Iterable[Path] = (),
    ) -> None:
        self.plugins = {
            (kind, registry.full_spec(kind, spec)): registry.find(kind, spec)
            for kind, specs in plugins.items()
            for spec in specs
        }
        folder = None if out is None else absolute(out)
        self.folder = (
            OutputFolder(folder, command, overwrite=overwrite, inputs=inputs) if folder else None
        )
        self.files: dict[str, dict[str, Any]] = {}
        self.result = Result(folder, summary=list(registry.plugins().failures))
        self.result.record = {
            "command": command,
            "versions": {"python": platform.python_version()}
            | {n: metadata.version(n) for n in _LIBRARIES},
            "plugins": [
                {"kind": kind, "spec": spec, "from": entry.origin}
                for (kind, spec), entry in self.plugins.items()
            ],
            "options": dict(settings),
            "seed": settings.get("seed"),
        }
        self._tables: dict[str, LongTable | None] = {}
        self._ending = ExitStack()
        self.table_notes: dict[str, Notes] = {}

    def __enter__(self) -> Self:
        if self.folder:
            self.folder.open()
            self._ending.callback(self.folder.close)
        self._ending.enter_context(one_thread())
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        try:
            if error is None:
                self._finish()
            elif isinstance(error, ProsodyError) and self.result.failures:
                # Too little to go on is usually the effect of files that failed.
                count, first = len(self.result.failures), self.result.failures[0]
                raise ProsodyError(f"{error} Files that failed: {count}, first {first}") from None
        finally:
            for table in filter(None, self._tables.values()):
                table.close()
            self._ending.close()

    def say(self, *parts: str | list[dict[str, Any]]) -> None:
        """Add lines of text, or tables as lists of rows, to what the user is told."""
        self.result.summary += parts

    def fail(self, file: str, message: str) -> None:
        self.files[file] = {"file": file, "status": "failed", "message": message}
        self.result.failures.append(f"{file}: {message}")

    def write(
        self,
        name: str,
        content: bytes | Iterable[bytes],
        *,
        file: str = "",
        replaces: Earlier | None = None,
        worked_on: bool = False,
        notes: Notes | None = None,
    ) -> bool:
        """Write an output whole. If that is refused or fails, so does the input `file`."""
        notes = {**self._notes_on(file), **(notes or {})}
        chunks = [content] if isinstance(content, bytes) else content
        try:
            if self.folder:
                chunks = self.result.keeping(name, chunks)
                self.folder.write(name, chunks, replaces=replaces, worked_on=worked_on, notes=notes)
            else:
                self.result.contents[name] = b"".join(chunks)
        except (ProsodyError, OSError) as error:
            self.fail(file or name, explain(error))
            return False
        self.result.outputs.append(name)
        if file in self.files:
            self.files[file].setdefault("outputs", []).append(name)
        return True

    def write_table(
        self, name: str, rows: "Iterable[Row] | pd.DataFrame", header: Sequence[str] | None = None
    ) -> None:
        """Write a whole table. An `Estimate` takes three columns."""
        if hasattr(rows, "columns"):
            frame: Any = rows
            rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
            header = header or (None if len(frame) else list(frame.columns))
        table = Rows.of_rows(map(spread, cast(Iterable[Row], rows)), header)
        self.result.note_kinds(name, table)
        self.write(name, table.to_bytes())

    def figure(self, name: str, draw: Drawing, *, content: bytes = b"", file: str = "") -> bool:
        """Write a figure in the format that `name` ends in, unless a worker has its `content`.

        With no results folder, it is drawn only when it is asked for.
        """
        self.result.drawings[name] = draw
        if self.folder or content:
            return self.write(name, content or rendered(name, draw), file=file)
        self.result.outputs.append(name)
        return True

    def append(self, name: str, rows: Rows, place: str = "") -> None:
        """Add to a table of any length. It is written when the run ends."""
        self.result.note_kinds(name, rows)
        try:
            if name not in self._tables:
                self._tables[name] = LongTable(self.result.out)
            if table := self._tables[name]:
                table.append(rows, place)
        except OSError as error:
            if broken := self._tables.get(name):
                broken.close()
            self._tables[name] = None
            self.fail(name, explain(error))

    def _notes_on(self, file: str) -> Notes:
        """Return what the journal keeps with every output of the input `file`."""
        return {}

    def _finish(self) -> None:
        for name, table in self._tables.items():
            if table:
                self.write(name, table.chunks(), notes=self.table_notes.get(name))
        noted = defaultdict(list)
        for file, fate in self.files.items():
            for note in fate.get("notes", []):
                noted[note].append(file)
        for note, files in list(noted.items())[:10]:
            self.say(f"{some_of(files)}: {note}")
        if len(noted) > 10:
            self.say(f"run.json has {len(noted) - 10} more notes.")
        folder = self.folder
        earlier = folder.earlier(RECORD) if folder else None
        # The outputs of earlier runs keep their record: under its own name, or in `run.json`.
        renewed = folder if not earlier or self.result.outputs else None
        if renewed and earlier and earlier.worked_on:
            with suppress(OSError):  # it is tried again, and reported, when the record is written
                renewed.copy_aside(RECORD)
        elif renewed and earlier and earlier.command != renewed.command:
            self.write(f"run-{earlier.command.replace(' ', '-')}.json", earlier.path.read_bytes())
        if folder and folder.copies:
            self.say(
                f"Files that you had worked on were first copied to {folder.aside}: "
                f"{len(folder.copies)} ({some_of(sorted(folder.copies))})."
            )
        record = self.result.record
        record["summary"] = [part for part in self.result.summary if isinstance(part, str)]
        record["files"] = list(self.files.values())
        if renewed:
            self._write_record(renewed)

    def _write_record(self, folder: OutputFolder) -> None:
        text = json.dumps(self.result.record, indent=1, ensure_ascii=False, default=str) + "\n"
        if self.write(RECORD, text.encode(errors="replace")):
            folder.tidy()
