"""A results folder: one run writes to it at a time, and none loses what the user did there."""

import json
import os
import shutil
import time
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

import locket

from praatprosody.corpus.journal import (
    JOURNAL_NAME,
    RECORD,
    Earlier,
    Entry,
    Notes,
    add_to_journal,
    as_found,
    read_journal,
)
from praatprosody.errors import ProsodyError
from praatprosody.io.atomic import PARTIAL_SUFFIX, file_digest, partial_file, write_whole

LOCK_NAME = ".praatprosody-lock"
REPLACED = "replaced"

# Later runs use the corrections in these, so only `overwrite=True` takes an edited one away.
_CORRECTED = (".TextGrid", ".Pitch", ".PitchTier")


class OutputFolder:
    """`copies` names the user's files that were copied to `aside` before they were replaced."""

    def __init__(
        self, folder: Path, command: str, *, overwrite: bool, inputs: Iterable[Path] = ()
    ) -> None:
        if folder.exists() and not folder.is_dir():
            raise ProsodyError(f"{folder} is a file. Give `out=` a folder.")
        self.folder, self.command, self.overwrite = folder, command, overwrite
        self.entries: dict[str, list[Entry]] = {}
        self.aside: Path | None = None
        self.copies: set[str] = set()
        self._moved: set[str] = set()
        self._inputs: set[tuple[int, int] | Path] = set()
        self._lock = locket.lock_file(str(folder / LOCK_NAME), timeout=0)
        self.protect(inputs)

    def open(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            # Some network drives have no locks. One that cannot be written fails at the first file.
            with suppress(OSError):
                self._lock.acquire()
        except locket.LockError:
            raise ProsodyError(
                f"Another run is writing to {self.folder}. Wait until it has ended, or use "
                "another `out=`."
            ) from None
        self.entries = read_journal(self.folder)
        for leftover in self.folder.glob(f".*{PARTIAL_SUFFIX}"):
            leftover.unlink(missing_ok=True)

    def close(self) -> None:
        with suppress(locket.LockError):  # there was no lock to be had
            self._lock.release()

    def protect(self, inputs: Iterable[Path]) -> None:
        self._inputs.update(_identity(path) for path in inputs if path.exists())

    def is_input(self, path: Path) -> bool:
        return _identity(path) in self._inputs

    def earlier(self, name: str) -> Earlier | None:
        return as_found(self.folder / name, self.entries.get(name, []))

    def write(
        self,
        name: str,
        content: Iterable[bytes],
        *,
        replaces: Earlier | None = None,
        worked_on: bool = False,
        notes: Notes | None = None,
    ) -> None:
        """Write a file whole. `worked_on` says that `content` holds work of the user's.

        `replaces` is the edited version that the caller has read and dealt with.
        """
        with partial_file(self.folder) as partial:
            with partial.open("wb") as file:
                file.writelines(content)
                if worked_on:
                    file.flush()
                    os.fsync(file.fileno())  # corrections must outlast a power cut too
            digest = file_digest(partial)
            if present := self.earlier(name):
                self._check_replaceable(name, present, replaces)
                if present.worked_on and present.digest != digest:
                    self.copy_aside(name)
            entry = {"name": name, "digest": digest, "worked_on": worked_on}
            self._put(partial, entry | {"command": self.command, "notes": notes or {}})

    def remove(self, name: str) -> None:
        """Take away an output that no longer belongs to the folder."""
        present = self.earlier(name)
        if present and not self.is_input(present.path):
            if present.worked_on:
                self.copy_aside(name)
            present.path.unlink()
            self.entries.pop(name, None)
            self._remove_empty(present.path.parent)

    def move(self, names: Mapping[str, str]) -> None:
        """Give outputs other names, which may be each other's."""
        there = {old: present for old in names if (present := self.earlier(old))}
        for old in names.keys() - there.keys():
            if names[old] not in self.entries:  # the user may have moved it
                for entry in self.entries.get(old, []):
                    self._note(entry | {"name": names[old]})
        with ExitStack() as stack:
            moving = []
            for old in sorted(there, key=lambda old: there[old].worked_on):
                if there[old].worked_on:
                    self.copy_aside(old)
                partial = stack.enter_context(partial_file(self.folder))
                shutil.copyfile(there[old].path, partial)
                moving.append((names[old], partial, self.entries[old], there[old].worked_on))
            for new, partial, entries, worked_on in moving:
                if worked_on or new in there or not (self.folder / new).exists():
                    self.remove(new)
                    for entry in entries[:-1]:
                        self._note(entry | {"name": new})
                    self._put(partial, entries[-1] | {"name": new})
                    self._moved.add(new)
        for old in there.keys() - self._moved:
            self.remove(old)

    def tidy(self) -> None:
        """Forget old versions, but for a TextGrid's last but one, which may be open in Praat."""
        kept: list[Entry] = []
        for name, entries in self.entries.items():
            others = [entry for entry in entries if entry["digest"] != entries[-1]["digest"]]
            former = others[-1:] if name.endswith(".TextGrid") else []
            kept += [*(entry | {"former": True} for entry in former), entries[-1]]
        if kept != [entry for entries in self.entries.values() for entry in entries]:
            write_whole(self.folder / JOURNAL_NAME, "\n".join(map(json.dumps, kept)).encode())

    def _note(self, entry: Entry) -> None:
        add_to_journal(self.folder, entry)
        self.entries.setdefault(entry["name"], []).append(entry)

    def _put(self, partial: Path, entry: Entry) -> None:
        """The entry comes first, so that a file of ours is never taken for the user's."""
        path, before = self.folder / entry["name"], self.entries.get(entry["name"], [])[-1:]
        self._note(entry)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            partial.replace(path)
        except OSError as error:
            for former in before:
                self._note(former)
            if isinstance(error, PermissionError) and path.exists():
                raise ProsodyError(
                    f"{path} cannot be replaced, as it is open in another program, such as Excel, "
                    "or is read-only. Close it, and run the same command again."
                ) from None
            raise OSError(error.errno, error.strerror, str(path)) from None

    def copy_aside(self, name: str) -> Path:
        """The copies get a journal too, so that they are never taken for a part of a corpus."""
        if self.aside is None:
            now = time.strftime("%Y-%m-%d_%H%M%S")
            places = (self.folder / REPLACED / (f"{now}_{n}" if n > 1 else now) for n in count(1))
            self.aside = next(place for place in places if not place.exists())
        path, copy = self.folder / name, self.aside / name
        if name in self.copies or name in self._moved:  # a moved file was copied by its old name
            return copy
        copy.parent.mkdir(parents=True, exist_ok=True)
        foreign = {"name": name, "digest": "", "worked_on": True, "notes": {}}
        for entry in self.entries.get(name, [foreign]):
            add_to_journal(self.aside, entry)
        with partial_file(self.folder) as partial:
            with path.open("rb") as original, partial.open("wb") as file:
                shutil.copyfileobj(original, file)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(copy)
        self.copies.add(name)
        return copy

    def _remove_empty(self, folder: Path) -> None:
        with suppress(OSError):
            while folder != self.folder:
                folder.rmdir()
                folder = folder.parent

    def _check_replaceable(self, name: str, present: Earlier, replaces: Earlier | None) -> None:
        if self.is_input(present.path):
            raise ProsodyError(
                f"{present.path} is an input, and is never changed. Use another `out=`."
            )
        if self.overwrite:
            return
        dealt_with = replaces is not None and replaces.digest == present.digest
        if present.worked_on and name.endswith(_CORRECTED) and not dealt_with:
            raise ProsodyError(
                f"{present.path} was edited, or not written by praatprosody, and has been left as "
                f'it is. Use another `out=`, or give `overwrite=True` to move it to "{REPLACED}".'
            )
        if present.command == "annotate" != self.command and name != RECORD:
            raise ProsodyError(f"{present.path} is a result of `annotate()`. Use another `out=`.")


def _identity(path: Path) -> tuple[int, int] | Path:
    status = path.stat()
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()
