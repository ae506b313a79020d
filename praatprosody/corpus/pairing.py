"""From what the user named to a list of sources: each sound with its TextGrid and pitch file."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from praatprosody.corpus.listing import Listed, Unused, describe, list_folder
from praatprosody.corpus.matching import best_of, by_stem, why_unused
from praatprosody.corpus.origins import recall
from praatprosody.corpus.result import Result
from praatprosody.corpus.sources import Bundle, Inputs, Source, class_of, is_samples
from praatprosody.errors import ProsodyError
from praatprosody.folders import absolute

_NO_SOUND = "No sound has this name. Put it beside this file, or give its folder and `textgrids=`."
_NO_SOUNDS = "This folder holds no sound. Give one with sound files, such as WAV or MP3, or video."
_PARTS = {"TextGrid": "textgrid", "Grid": "textgrid", "Pitch": "pitch", "PitchTier": "pitch"}

_Groups = dict[str, list[Listed]]


def as_inputs(inputs: Inputs) -> list[Path | Bundle]:
    """Make paths absolute, and bundle each Sound object with the objects that follow it."""
    result: list[Path | Bundle] = []
    several = isinstance(inputs, Sequence) and not isinstance(inputs, str)
    for item in inputs if several and not is_samples(inputs) else [inputs]:  # type: ignore[union-attr]
        part = _PARTS.get(class_of(item))
        if isinstance(item, Result):
            if item.out is None:
                raise ProsodyError(
                    "That result is only in memory. Give it `out=`, and then pass it on."
                )
            result.append(item.out)
        elif isinstance(item, str | os.PathLike):
            result.append(absolute(item))
        elif part and result:
            last = result.pop()
            attached: dict[str, Any] = {part: item}
            result.append(replace(last if isinstance(last, Bundle) else Bundle(last), **attached))
        else:
            result.append(item if isinstance(item, Bundle) else Bundle(item))
    return result


def input_names(inputs: Sequence[Path | Bundle]) -> list[str]:
    """Name each input's folder, with as many parents as it takes to tell the folders apart."""
    places = [
        (item if item.is_dir() else item.parent) if isinstance(item, Path) else Path("/", str(i))
        for i, item in enumerate(inputs, 1)
    ]
    drives = [re.sub(r"\W+", "-", place.drive).strip("-") or "root" for place in places]
    folders = [place.parts[1:] or (drive,) for place, drive in zip(places, drives, strict=True)]
    depth = 1
    while len({folder[-depth:] for folder in folders}) < len(set(folders)):
        depth += 1
    names = ["/".join(folder[-depth:]) for folder in folders]
    if len(set(names)) < len(set(places)):  # as on the cards of two recorders
        return [f"{drive}/{name}" for drive, name in zip(drives, names, strict=True)]
    return names


def find_sources(
    inputs: Sequence[Path | Bundle],
    *,
    textgrids: Path | None = None,
    pitch: Path | None = None,
    unused: list[Unused] | None = None,
) -> list[Source]:
    """Pair the inputs' files by name. What cannot be paired is a source with a `problem`.

    Files that look meant for the run, but belong to no source, are added to `unused`.
    """
    sources: dict[object, Source] = {}
    seen: list[list[Listed]] = []
    files = [describe(item) for item in inputs if isinstance(item, Path)]
    named = {file.stem: file.path for file in files if file.kind == "textgrid"}
    siblings = cache(lambda folder: by_stem(list_folder(folder, deep=False)))
    for number, item in enumerate(inputs):
        for source in _sources_of(item, number, siblings, seen, with_grids=textgrids is None):
            if source.sound is item and source.stem in named and source.textgrid is None:
                source.textgrid = named[source.stem]
            has_place = isinstance(item, Path) and (source.sound or source.textgrid)
            sources.setdefault((source.sound, source.textgrid) if has_place else object(), source)
    grids = (s.textgrid for s in sources.values() if s.sound is not None)
    used = {grid for grid in grids if isinstance(grid, Path)}
    result = [s for s in sources.values() if s.sound is not None or s.textgrid not in used]
    if textgrids:
        seen += _pair_from(textgrids, result, "`textgrids=`", ["textgrid"], ["transcript"])
    if pitch:
        # A Pitch has voicing, so it says more than a PitchTier of the same name.
        seen += _pair_from(pitch, result, "`pitch=`", ["pitch", "pitchtier"])
    _keep_apart(result, input_names(inputs))
    if unused is not None:
        unused += _left_over(seen, result)
    return result


def _sources_of(
    item: Path | Bundle,
    number: int,
    siblings: Callable[[Path], _Groups],
    seen: list[list[Listed]],
    *,
    with_grids: bool,
) -> list[Source]:
    """Return an input's sources, and add each group of files that was looked at to `seen`."""
    if isinstance(item, Bundle):
        return [_bundled(item, number)]
    pair = partial(_pair, number=number, with_grids=with_grids)
    if item.is_dir():
        groups = by_stem(list_folder(item))
        seen += groups.values()
        found = [source for stem, files in groups.items() if (source := pair(stem, files))]
        recall(item, [source for source in found if source.problem == _NO_SOUND])
        causes = (f"{f.path.name}: {f.problem}" for g in groups.values() for f in g if f.problem)
        nothing = f"{_NO_SOUNDS} {next(causes, '')}".strip()
        return found or [Source(str(item), item.name, item.name, number, problem=nothing)]
    if not item.exists():
        missing = "There is no such file or folder. Check the path."
        return [Source(str(item), item.stem, item.stem, number, problem=missing)]
    own = describe(item)
    own = own._replace(kind=own.kind or "sound", problem="")
    groups = siblings(item.parent)
    stem = own.stem
    if stem not in groups:  # it goes with a sound of a shorter name, as a-palign.TextGrid does
        listed = ((s, file.path) for s, files in groups.items() for file in files)
        stem = next((s for s, path in listed if _is_same_file(path, item)), stem)
    seen.append([own, *(file for file in groups.get(stem, []) if file.kind != own.kind)])
    source = pair(stem, seen[-1]) or Source(item.name, stem, stem, number, problem=_NO_SOUND)
    recall(item.parent, [source] if source.problem == _NO_SOUND and source.textgrid else [])
    return [source]


def _is_same_file(listed: Path, typed: Path) -> bool:
    """Windows and macOS also find a file whose name was typed with other capitals."""
    return listed.name.casefold() == typed.name.casefold() and listed.samefile(typed)


def _bundled(item: Bundle, number: int) -> Source:
    parts = [item.sound, item.textgrid, item.pitch, item.transcript]
    sound, grid, pitch, text = [
        absolute(part) if isinstance(part, str | os.PathLike) else part for part in parts
    ]
    own = sound.stem if isinstance(sound, Path) else getattr(sound, "name", None)
    stem = item.name or own or "sound"
    file = sound.name if isinstance(sound, Path) and not item.name else stem
    return Source(file, stem, stem, number, sound, grid, pitch, transcript=text)


def _pair(stem: str, files: list[Listed], *, number: int, with_grids: bool) -> Source | None:
    sounds, grids, pitches, texts = found = [
        [file.path for file in best_of(files, kind)]
        for kind in ("sound", "textgrid" if with_grids else "none", "pitch", "transcript")
    ]
    if not sounds and not grids:
        return None
    sound, grid, pitch, text = (next(iter(paths), None) for paths in found)
    file = stem + (sounds or grids)[0].suffix
    source = Source(file, stem, stem, number, sound, grid, pitch, transcript=text)
    if not sounds:
        source.problem = _NO_SOUND
    if re.search("[\ud800-\udfff]", str(sound or grid)):
        source.problem = "Its name or folder is in another encoding than this system's. Rename it."
    for paths in (sounds, grids, pitches, texts):
        if len(paths) > 1:
            source.problem = _rivals(paths)
    return source


def _rivals(paths: list[Path]) -> str:
    names = " and ".join(path.name for path in paths)
    return f"{names} have the same name, so it is unclear which is meant. Move or rename one."


def _pair_from(
    folder: Path, sources: list[Source], option: str, *parts: list[str]
) -> list[list[Listed]]:
    """Pair each sound with the file whose path below `folder` is the longest end of its own.

    Each of `parts` lists the kinds of file that can be the source's part named by the first.
    Return the groups of files that were looked at.
    """
    if not folder.is_dir():
        raise ProsodyError(f"{folder} is not a folder. Check {option}.")
    sounds = {
        source: describe(source.sound, f"{source.sound.parent.as_posix()}/").stem.split("/")
        for source in sources
        if isinstance(source.sound, Path)
    }
    kinds = {kind for part in parts for kind in part}
    files = [file for file in list_folder(folder) if file.kind in kinds or file.problem]
    groups = by_stem(files, {path[-1] for path in sounds.values()})
    paired = False
    for part in parts:
        claims = defaultdict(list)
        for source, path in sounds.items():
            ends = ("/".join(path[first:]) for first in range(len(path)))
            if stem := next((end for end in ends if best_of(groups.get(end, []), *part)), None):
                claims[stem].append(source)
        for stem, rivals in claims.items():
            paths = [file.path for file in best_of(groups[stem], *part)]
            _give(paths, part[0], [s for s in rivals if s.path == stem] or rivals, option)
        paired |= bool(claims)
    if not paired and any(source.sound is not None for source in sources):
        raise ProsodyError(
            f"No file in {folder} has the name and subfolder of a sound. Check {option}."
        )
    return list(groups.values())


def _give(paths: list[Path], part: str, owners: list[Source], option: str) -> None:
    for source in owners:
        setattr(source, part, paths[0])
        if len(paths) > 1:
            source.problem = _rivals(paths)
        elif len(owners) > 1:
            source.problem = (
                f"{paths[0]} could belong to {len(owners)} sounds of this name. "
                f"Arrange the folder of {option} in the same subfolders as the sounds."
            )


def _left_over(seen: Iterable[list[Listed]], sources: list[Source]) -> list[Unused]:
    used = {file for source in sources for file in source.files}
    failed = {file for source in sources if source.problem for file in source.files}
    unused: dict[Path, Unused | None] = {}
    for files in seen:
        taken = [file for file in files if file.path in used]
        if len(taken) < len(files) and not any(file.path in failed for file in taken):
            unused |= {f.path: why_unused(f, taken) for f in files if f.path not in used}
    return list(filter(None, unused.values()))


def _keep_apart(sources: list[Source], names: list[str]) -> None:
    """Start every path with its input's name if two inputs would write the same output."""
    usable = [source for source in sources if source.sound is not None]
    if len({source.stem.casefold() for source in usable}) < len(usable) and len(set(names)) > 1:
        for source in usable:
            source.file = f"{names[source.input]}/{source.file}"
            source.stem = f"{names[source.input]}/{source.stem}"
    counts = Counter(source.stem for source in usable)
    for source in usable:
        if counts[source.stem] > 1:
            source.problem = "Another sound differs from this only in its extension. Leave one out."
