"""One place in a results folder for each recording, however it is named or has been moved."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from praatprosody.corpus.folder import OutputFolder
from praatprosody.corpus.journal import Entry, Notes, as_found, read_journal
from praatprosody.corpus.listing import describe
from praatprosody.corpus.origins import find_noted, read_as_before, recall_from, stamp
from praatprosody.corpus.sources import Source
from praatprosody.io.atomic import file_digest


@dataclass(eq=False)
class Known:
    """A recording that has results in the folder. `source` is that recording in this run."""

    stem: str
    notes: Notes
    outputs: list[str]
    sound: Path | None
    source: Source | None = None

    def recalled(self, folder: Path) -> Source:
        source = Source(self.stem + Path(self.notes["sound"][-1]).suffix, self.stem, "", 0)
        recall_from(folder, self.notes, source)
        source.textgrid = source.original
        return source


def known_recordings(
    folder: Path, journal: Mapping[str, list[Entry]], command: str, but: Container[str] = ()
) -> list[Known]:
    outputs = defaultdict(list)
    for name, entries in journal.items():
        notes = entries[-1]["notes"]
        if entries[-1].get("command") == command and "sound" in notes:
            # A file that was moved has the notes of its old name until it is written again.
            grid = name.endswith(".TextGrid")
            stem = name.removesuffix(".TextGrid") if grid else notes.get("stem")
            if stem and name.startswith(stem) and stem not in but:
                outputs[stem].append(name)
    latest = {stem: journal[names[0]][-1]["notes"] for stem, names in outputs.items()}
    return [
        Known(stem, notes, outputs[stem], find_noted(folder, notes, "sound"))
        for stem, notes in latest.items()
    ]


def other_recordings(folder: OutputFolder, sources: Sequence[Source]) -> list[Source]:
    here = {source.stem for source in sources}
    return [
        known.recalled(folder.folder)
        for known in known_recordings(folder.folder, folder.entries, folder.command, here)
        if any((folder.folder / name).exists() for name in known.outputs)
    ]


def place(
    sources: list[Source], out: Path, command: str, options: Mapping[str, Any]
) -> dict[str, str]:
    """Name each source as `out` does, and give it the options that it had there.

    Return the outputs that have to follow their recording to another name.
    """
    journal = read_journal(out)
    known = known_recordings(out, journal, command)
    if not known:
        return {}
    _return_to_originals(sources, out, {own.stem for own in known})
    files = [s for s in sources if not s.problem and _corpus_of(s.sound, s.path)]
    _recognise(known, files)
    corpora = _rename(files, known, bool(options.get("fields")))
    by_stem = {own.stem: own for own in known if own.source is None}
    owned = {own.source: own for own in known if own.source}
    for source in files:
        own = owned.get(source) or by_stem.get(source.stem)
        if not (source.recalled and source.result):  # another results folder has its own options
            _inherit(source, out, own, corpora.get(source), bool(options.get("textgrids")))
    return _moves(known, out, journal)


def _return_to_originals(sources: list[Source], out: Path, stems: Container[str]) -> None:
    """Where a source is its own result in `out`, take the TextGrid that it was made from."""
    kept: dict[object, Source] = {}
    for source in sources:
        grid, stem = source.textgrid, ""
        if isinstance(grid, Path) and grid.is_relative_to(out):
            stem = grid.relative_to(out).as_posix().removesuffix(".TextGrid")
        if own := stem in stems and bool(source.recalled or source.stem == stem):
            source.file, source.stem = stem + Path(source.file).suffix, stem
            source.textgrid, source.result, source.recalled = source.original, None, True
        # Release 0.1.0 could give one recording two results.
        kept.setdefault((source.sound, source.textgrid) if own else source, source)
    sources[:] = kept.values()


def _recognise(known: Sequence[Known], sources: Sequence[Source]) -> None:
    """Find each known recording among the sources: by its place or else by its contents."""
    resolved, digest = cache(Path.resolve), cache(file_digest)
    at = {resolved(s.sound.parent) / s.sound.name: s for s in sources}
    changed = []
    for own in known:
        own.source = at.get(resolved(own.sound.parent) / own.sound.name) if own.sound else None
        if not own.sound or stamp(own.sound) != own.notes.get("stamp"):
            changed.append(own)
    settled = {own.source for own in set(known) - set(changed)}
    others = [source for source in sources if source not in settled]
    moved = [
        own
        for own in (changed if others else [])
        if not own.sound or digest(own.sound) != own.notes.get("digest", digest(own.sound))
    ]
    settled |= {own.source for own in set(known) - set(moved)}
    twins = defaultdict(list)
    for source in (s for s in sources if moved and s not in settled):
        twins[digest(source.sound)].append(source)
    found = {}
    for own in sorted(moved, key=lambda own: own.stem not in {s.stem for s in twins[_sum(own)]}):
        if rivals := twins[_sum(own)]:
            found[own] = min(rivals, key=lambda source: not _ends(source.stem, own.stem))
            rivals.remove(found[own])
    taken = set(found.values())
    for own in moved:
        own.source = found.get(own) or (None if own.source in taken else own.source)


def _rename(sources: Sequence[Source], known: Sequence[Known], fields: bool) -> dict[Source, Known]:
    """Name sounds from the top of the corpus that the folder knows, if the input is inside it.

    A known corpus also keeps its names when it is given from higher up, unless others come with
    it. Return, for each source in a known corpus, a recording of that corpus.
    """
    tops: dict[Path, Known] = {}
    for own in known:
        sound = own.source.sound if own.source else own.sound
        if (top := _corpus_of(sound, own.notes["path"])) and own.stem.endswith(own.notes["path"]):
            tops[top] = own
    paths, corpora = {}, {}
    for source in sources:
        if top := next((p for p in reversed(source.sound.parents) if p in tops), None):
            whole = describe(source.sound, f"{source.sound.parent.as_posix()}/").stem.split("/")
            paths[source] = "/".join(whole[-len(source.sound.relative_to(top).parts) :])
            corpora[source] = tops[top]
    if fields or len(paths) < len(sources):
        paths = {s: path for s, path in paths.items() if len(path) >= len(s.path)}
    stems = {s: corpora[s].stem.removesuffix(corpora[s].notes["path"]) + paths[s] for s in paths}
    if len({stems.get(s, s.stem).casefold() for s in sources}) == len(sources):
        for source, stem in stems.items():
            source.file = stem + source.sound.suffix
            source.stem, source.path = stem, paths[source]
    return corpora


def _inherit(
    source: Source, out: Path, own: Known | None, corpus: Known | None, has_textgrids: bool
) -> None:
    """A recording is read as it was before, and a new one as the rest of its corpus was."""
    if own and (own.source or corpus or not own.sound):
        read_as_before(out, own.notes, source)
        if not has_textgrids and (source.textgrid is None or "textgrids" in source.given):
            source.textgrid = find_noted(out, own.notes, "textgrid") or source.textgrid
    elif corpus:
        notes = corpus.notes
        source.tier, source.channel = tuple(notes.get("tier", ())), notes.get("channel")
        source.pauses, source.given = tuple(notes.get("pauses", ())), notes.get("given", {})


def _moves(known: Sequence[Known], out: Path, journal: Mapping[str, list[Entry]]) -> dict[str, str]:
    def worked_on(own: Known) -> bool:
        files = (as_found(out / name, journal[name]) for name in own.outputs)
        return any(file and file.worked_on for file in files)

    results = defaultdict(list)
    for own in known:
        if own.source:
            results[own.source].append(own)
    moves: dict[str, str] = {}
    for source, owns in results.items():
        corrected = list(filter(worked_on, owns)) if len(owns) > 1 else []
        if len(corrected) > 1:
            both = " and ".join(str(out / own.outputs[0]) for own in corrected)
            source.problem = f"It has been corrected twice: in {both}. Move one of them away."
            continue
        for own in (own for own in owns if own.stem != source.stem):
            moves |= {name: source.stem + name.removeprefix(own.stem) for name in own.outputs}
    return moves


def _corpus_of(sound: object, path: str) -> Path | None:
    """Return the folder below which a sound has `path`."""
    if not isinstance(sound, Path):
        return None
    whole = describe(sound, f"{sound.parent.as_posix()}/").stem
    return sound.parents[path.count("/")] if whole.endswith(f"/{path}") else None


def _ends(one: str, other: str) -> bool:
    return f"/{one}".endswith(f"/{other}") or f"/{other}".endswith(f"/{one}")


def _sum(own: Known) -> str:
    return str(own.notes.get("digest", ""))
