"""A run that brings a results folder up to date, with the options that the folder remembers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from praatprosody.corpus.columns import add_columns
from praatprosody.corpus.folder import OutputFolder
from praatprosody.corpus.options import listed
from praatprosody.corpus.origins import recorded_options
from praatprosody.corpus.own_pitch import repaired_pitch
from praatprosody.corpus.pairing import as_inputs
from praatprosody.corpus.sources import Inputs, Source
from praatprosody.folders import absolute

# These hold for the whole folder. Each recording remembers its own tier, channel and columns.
REMEMBERED = ("tracker", "with_tier")


def last_run(command: str, inputs: Inputs, out: str | Path | None) -> tuple[Path, dict[str, Any]]:
    """Return the results folder that holds for a run, and its options: `out`, else an input."""
    folders = [absolute(out)] if out else []
    folders += [item for item in as_inputs(inputs) if isinstance(item, Path) and item.is_dir()]
    found = ((folder, recorded_options(folder, command)) for folder in folders)
    return next((pair for pair in found if pair[1]), (Path(), {}))


def remembered(recorded: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the recorded options that the user has not given anew. "" gives the default."""
    return {n: recorded[n] for n in REMEMBERED if options.get(n) is None and recorded.get(n)}


def apply_options(sources: Sequence[Source], options: Mapping[str, Any]) -> None:
    """Put what the user has given in place of what each recording remembers."""
    given = {
        name: options[name] for name in ("fields", "metadata") if options.get(name) is not None
    }
    if given.get("metadata"):
        given["metadata"] = str(absolute(given["metadata"]))
    alike = defaultdict(list)
    for source in sources:
        if options.get("tier") is not None:
            source.tier = listed(options["tier"])
        if options.get("pauses") is not None:
            source.pauses = listed(options["pauses"])
        if options.get("channel") is not None:
            source.channel = options["channel"]
        if options.get("pitch") == "":
            source.pitch = None
        source.given = {**source.given, **given}
        if options.get("textgrids"):
            source.given["textgrids"] = str(absolute(options["textgrids"]))
        if given or not (source.columns or source.metadata):
            source.columns, source.metadata = {}, {}
            alike[source.given.get("fields"), source.given.get("metadata")].append(source)
    for (fields, metadata), own in alike.items():
        add_columns(own, fields, Path(metadata) if metadata else None)


def take_repaired_pitch(folder: OutputFolder, sources: Sequence[Source]) -> None:
    """A Pitch that the user has saved beside a result is a correction, so it holds from then on."""
    if not any(folder.folder.rglob("*.Pitch")):
        return
    for source in (source for source in sources if isinstance(source.sound, Path)):
        path = repaired_pitch(folder.folder, source.stem)
        in_corpus = path and path.parent == source.sound.parent
        if (
            path
            and not in_corpus
            and path.relative_to(folder.folder).as_posix() not in folder.entries
        ):
            source.pitch, source.repaired = path, True


def column_names(sources: Sequence[Source]) -> list[str]:
    rows = (row for source in sources for row in (source.columns, *source.metadata.values()))
    return list(dict.fromkeys(name for row in rows for name in row))
