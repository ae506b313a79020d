"""An output folder that tells our own files from those that the user has edited since."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from praatprosody.errors import ProsodyError
from praatprosody.io.atomic import PARTIAL_SUFFIX, file_digest, partial_file, write_whole

JOURNAL_NAME = ".praatprosody-journal"
RECORD = "run.json"


class Earlier(NamedTuple):
    """An output that is already there. `worked_on` says that it holds work of the user's."""

    path: Path
    digest: str
    worked_on: bool
    notes: Mapping[str, Any]


def read_journal(folder: Path) -> dict[str, list[dict[str, Any]]]:
    """Return each output's entries, oldest first."""
    entries = defaultdict(list)
    with suppress(FileNotFoundError), (folder / JOURNAL_NAME).open("rb") as file:
        for line in file:
            with suppress(ValueError, TypeError, KeyError):  # a kill can cut a line short
                entry = json.loads(line)
                entries[entry["name"]].append(entry)
    return dict(entries)


class OutputFolder:
    def __init__(
        self, folder: Path, command: str, *, overwrite: bool, inputs: Iterable[Path] = ()
    ) -> None:
        if folder.exists() and not folder.is_dir():
            raise ProsodyError(f"{folder} is a file. Give `out=` a folder.")
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.command, self.overwrite = folder, command, overwrite
        self._entries = read_journal(folder)
        self._written: set[str] = set()
        self._inputs = {_identity(path) for path in inputs if path.exists()}
        for leftover in folder.glob(f".*{PARTIAL_SUFFIX}"):
            leftover.unlink(missing_ok=True)

    def earlier(self, name: str) -> Earlier | None:
        path = self.folder / name
        if not path.exists():
            return None
        digest = file_digest(path)
        entries = self._entries.get(name, [])
        own = next((entry for entry in reversed(entries) if entry["digest"] == digest), None)
        entry = own or (entries[-1] if entries else {})
        return Earlier(path, digest, not own or own["worked_on"], entry.get("notes", {}))

    def write(
        self,
        name: str,
        content: Iterable[bytes],
        *,
        keeps: Earlier | None = None,
        notes: Mapping[str, Any] | None = None,
    ) -> None:
        """Write a file whole. `keeps` is the version whose edits `content` has taken over."""
        path = self.folder / name
        with partial_file(self.folder) as partial:
            with partial.open("wb") as file:
                file.writelines(content)
                if keeps and keeps.worked_on:
                    file.flush()
                    os.fsync(file.fileno())  # corrections must outlast a power cut too
            self._check_replaceable(name, keeps)
            worked_on = bool(keeps and keeps.worked_on)
            entry = {"name": name, "digest": file_digest(partial), "worked_on": worked_on}
            entry |= {"command": self.command, "notes": notes or {}}
            with (self.folder / JOURNAL_NAME).open("a", encoding="ascii") as journal:
                journal.write(f"\n{json.dumps(entry)}")
            self._entries.setdefault(name, []).append(entry)
            path.parent.mkdir(parents=True, exist_ok=True)
            partial.replace(path)
            self._written.add(name)

    def notes_by_sound(self) -> dict[str, dict[str, Any]]:
        """Return, for the digest of each sound, the notes of its outputs by their names."""
        found: dict[str, dict[str, Any]] = defaultdict(dict)
        for name, entries in self._entries.items():
            if digest := entries[-1]["notes"].get("digest"):
                found[digest][name] = entries[-1]["notes"]
        return dict(found)

    def last_command(self, name: str) -> str:
        """Return the command that last wrote a file, or "" if none did."""
        return str(self._entries.get(name, [{}])[-1].get("command", ""))

    def is_input(self, path: Path) -> bool:
        return _identity(path) in self._inputs

    def tidy(self) -> None:
        """Forget the entries of versions that have been replaced."""
        entries = read_journal(self.folder)
        if any(len(entries.get(name, [])) > 1 for name in self._written):
            kept = (e for name, own in entries.items() for e in own[-(name in self._written) :])
            write_whole(self.folder / JOURNAL_NAME, "\n".join(map(json.dumps, kept)).encode())

    def _check_replaceable(self, name: str, keeps: Earlier | None) -> None:
        present = self.earlier(name)
        if present is None:
            return
        if self.is_input(present.path):
            raise ProsodyError(
                f"{present.path} is an input, and is never changed. Use another `out=`."
            )
        if (
            present.worked_on
            and not self.overwrite
            and not (keeps and keeps.digest == present.digest)
        ):
            raise ProsodyError(
                f"{present.path} was edited, or not written by praatprosody, and has been left as "
                "it is. Move it away, use another `out=`, or give `overwrite=True` to lose it."
            )
        other = self.last_command(name)
        if other == "annotate" != self.command and name != RECORD and not self.overwrite:
            raise ProsodyError(f"{present.path} is a result of annotate. Use another `out=`.")


def _identity(path: Path) -> tuple[int, int] | Path:
    status = path.stat()
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()
