"""What a results folder remembers of its corpus, so that it can be an input itself."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from praatprosody.corpus.journal import read_journal
from praatprosody.corpus.sources import Source
from praatprosody.folders import absolute

_PARTS = ("sound", "textgrid", "pitch")


def whereabouts(source: Source, out: Path | None) -> dict[str, Any]:
    """Note where a source's files are, also from `out`, in case both are moved together."""
    notes: dict[str, Any] = {"columns": source.columns, "metadata": source.metadata}
    notes["path"] = source.path
    for part in _PARTS:
        if out and isinstance(path := getattr(source, part), Path):
            notes[part] = [str(path)]
            with suppress(ValueError):  # on another drive
                notes[part].insert(0, os.path.relpath(path, out))
    return notes


def recall(folder: Path, results: Sequence[Source]) -> None:
    """Give each TextGrid that we wrote in `folder` its sound, word tier, pitch and columns."""
    journal = read_journal(folder) if results else {}
    for source in results:
        notes = journal.get(f"{source.stem}.TextGrid", [{}])[-1].get("notes", {})
        if sound := _find(folder, notes, "sound"):
            source.sound, source.file, source.problem = sound, source.stem + sound.suffix, ""
            source.pitch = source.pitch or _find(folder, notes, "pitch")
            source.tier, source.path = tuple(notes["tier"]), notes["path"]
            source.columns, source.metadata = notes["columns"], notes["metadata"]
            source.pauses = tuple(notes.get("pauses", ()))
            source.recalled, source.channel = True, notes.get("channel")
            if "textgrid" in notes:
                source.original = _find(folder, notes, "textgrid") or Path(notes["textgrid"][-1])
        elif "sound" in notes:
            source.problem = (
                f"Its sound is no longer at {notes['sound'][-1]}. "
                "Give the sounds' folder as the input, and this folder as `textgrids=`."
            )


def return_to_originals(sources: Sequence[Source], out: Path) -> None:
    """Where a source is its own result in `out`, take the TextGrid that it was made from."""
    for source in sources:
        if source.recalled and source.textgrid == out / f"{source.stem}.TextGrid":
            source.textgrid = source.original


def _find(folder: Path, notes: Mapping[str, Any], part: str) -> Path | None:
    places = (absolute(folder / place) for place in notes.get(part, []))
    return next((path for path in places if path.is_file()), None)
