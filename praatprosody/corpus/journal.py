"""The journal of a results folder, which tells our own files from edited ones."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from praatprosody.io.atomic import file_digest

JOURNAL_NAME = ".praatprosody-journal"
RECORD = "run.json"

_LEADS_OUT = re.compile(r"^(?:[/\\]|\w:[/\\])|(?:^|[/\\])\.\.[/\\]")

Entry = dict[str, Any]
Notes = Mapping[str, Any]


class Earlier(NamedTuple):
    """An output that is already there. `worked_on` says that it holds work of the user's.

    `versions` has the notes of the versions that it may have been edited from, newest first.
    """

    path: Path
    digest: str
    worked_on: bool
    command: str
    versions: Sequence[Notes]

    @property
    def notes(self) -> Notes:
        return self.versions[0] if self.versions else {}


def read_journal(folder: Path) -> dict[str, list[Entry]]:
    """Return each output's entries, oldest first."""
    entries = defaultdict(list)
    with suppress(FileNotFoundError), (folder / JOURNAL_NAME).open("rb") as file:
        for line in file:
            # A kill can cut a line short.
            with suppress(ValueError, TypeError, KeyError, AttributeError):
                entry = _migrated(json.loads(line))
                # Outputs are moved and removed by these names, so none may lead out of the folder.
                if not _LEADS_OUT.search(entry["name"]):
                    entries[entry["name"]].append(entry)
    return dict(entries)


def add_to_journal(folder: Path, entry: Entry) -> None:
    with (folder / JOURNAL_NAME).open("a", encoding="ascii") as journal:
        journal.write(f"\n{json.dumps(entry)}")


def as_found(path: Path, entries: Sequence[Entry]) -> Earlier | None:
    """Describe the file at `path`, given its entries."""
    if not path.is_file():
        return None
    digest = file_digest(path)
    # A file that is a former version again has had a run's changes undone, and that is an edit.
    own = next((e for e in reversed(entries) if e["digest"] == digest and "former" not in e), None)
    versions = [entry["notes"] for entry in ([own] if own else reversed(entries))]
    command = entries[-1].get("command", "") if entries else ""
    return Earlier(path, digest, not own or own["worked_on"], command, versions)


def _migrated(entry: Entry) -> Entry:
    """Release 0.1.0 did not note that a result holds the corrections that its input held."""
    notes = entry["notes"]
    if "stem" not in notes and any("prominence-score" in key for key in notes.get("tiers", ())):
        entry["worked_on"] = True
        notes["taken"], notes["tiers"] = notes["tiers"], {}
    return entry
