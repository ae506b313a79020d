"""What a results folder remembers of its corpus and options, so that it can be an input itself."""

import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from praatprosody.corpus.journal import JOURNAL_NAME, RECORD, Notes, as_found, read_journal
from praatprosody.corpus.sources import Source
from praatprosody.folders import absolute


def whereabouts(source: Source, out: Path | None) -> dict[str, Any]:
    """Note where a source's files are, also from `out`, in case both are moved together."""
    notes: dict[str, Any] = {"stem": source.stem, "path": source.path, "given": source.given}
    notes |= {"tier": source.tier, "channel": source.channel, "pauses": source.pauses}
    notes |= {"columns": source.columns, "metadata": source.metadata}
    # A result may be deleted or corrected further, so what counts is the TextGrid behind it.
    textgrid = source.original if source.result else source.textgrid
    parts = {"sound": source.sound, "textgrid": textgrid, "pitch": source.pitch}
    for part, path in (parts | {"transcript": source.transcript}).items():
        if out and isinstance(path, Path):
            notes[part] = [str(path)]
            with suppress(ValueError):  # on another drive
                notes[part] = [Path(os.path.relpath(path, out)).as_posix(), str(path)]
    return notes | ({"stamp": stamp(source.sound)} if "sound" in notes else {})


def stamp(sound: Path) -> list[int]:
    """A sound with the size and time that were noted need not be read to be known again."""
    status = sound.stat()
    return [status.st_size, status.st_mtime_ns]


def find_noted(folder: Path, notes: Notes, part: str) -> Path | None:
    places = (absolute(folder / place) for place in notes.get(part, []))
    return next((path for path in places if path.is_file()), None)


def recall(folder: Path, results: Sequence[Source]) -> None:
    """Give each TextGrid that we wrote below `folder` its sound, word tier, pitch and columns."""
    if results and (top := results_folder(folder)):
        journal = read_journal(top)
        for source in results:
            name = (folder / f"{source.stem}.TextGrid").relative_to(top).as_posix()
            recall_from(top, journal.get(name, [{}])[-1].get("notes", {}), source)


def results_folder(folder: Path) -> Path | None:
    return next((own for own in (folder, *folder.parents) if (own / JOURNAL_NAME).exists()), None)


def recall_from(folder: Path, notes: Notes, source: Source) -> None:
    if sound := find_noted(folder, notes, "sound"):
        source.sound, source.file, source.problem = sound, source.stem + sound.suffix, ""
        source.path, source.recalled = notes["path"], True
        source.original = find_noted(folder, notes, "textgrid")
        source.transcript = find_noted(folder, notes, "transcript")
        read_as_before(folder, notes, source)
    elif "sound" in notes:
        source.problem = (
            f"Its sound is no longer at {notes['sound'][-1]}. "
            "Give the corpus in its new place as the input, and this folder as `out=`."
        )


def read_as_before(folder: Path, notes: Notes, source: Source) -> None:
    """Give a recording the word tier, channel, pitch file and columns that it had."""
    source.tier, source.channel = tuple(notes.get("tier", ())), notes.get("channel")
    source.columns, source.metadata = notes["columns"], notes["metadata"]
    source.pitch = source.pitch or find_noted(folder, notes, "pitch")
    source.pauses, source.given = tuple(notes.get("pauses", ())), notes.get("given", {})


def find_results(sources: Iterable[Source]) -> None:
    """Give each source whose TextGrid `annotate` wrote what was noted about that TextGrid."""
    journal, above = cache(read_journal), cache(results_folder)
    for source in sources:
        if isinstance(path := source.textgrid, Path) and (folder := above(path.parent)):
            entries = journal(folder).get(path.relative_to(folder).as_posix(), [])
            if entries and entries[-1].get("command") == "align":
                found = as_found(path, entries)
                source.aligned = bool(found and not found.worked_on)
            elif entries and entries[-1].get("command") == "annotate":
                source.result = as_found(path, entries)
                source.original = find_noted(folder, entries[-1]["notes"], "textgrid")


def recorded_options(folder: Path, command: str) -> dict[str, Any]:
    """Return the options with which `command` last wrote to `folder`, if it did."""
    for name in (RECORD, f"run-{command.replace(' ', '-')}.json"):
        with suppress(OSError, ValueError, LookupError, TypeError):
            if (record := json.loads((folder / name).read_bytes()))["command"] == command:
                return dict(record["options"])
    return {}
