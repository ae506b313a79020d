"""From what the user named to a list of sources: each sound with its TextGrid and pitch file."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from praatprosody.corpus.listing import Listed, describe, list_folder
from praatprosody.corpus.origins import recall
from praatprosody.corpus.sources import Bundle, Inputs, Source, class_of
from praatprosody.errors import ProsodyError
from praatprosody.folders import absolute

_SPPAS_ENDINGS = ("-merge", "-palign")


def as_inputs(inputs: Inputs) -> list[Path | Bundle]:
    """Make paths absolute, and bundle each Sound object with the objects that follow it."""
    result: list[Path | Bundle] = []
    for item in (
        inputs if isinstance(inputs, Sequence) and not isinstance(inputs, str) else [inputs]
    ):
        part = {"TextGrid": "textgrid", "Pitch": "pitch", "PitchTier": "pitch"}.get(class_of(item))
        if isinstance(item, str | os.PathLike):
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
    folders = [
        (item if item.is_dir() else item.parent).parts[1:] if isinstance(item, Path) else (str(i),)
        for i, item in enumerate(inputs, 1)
    ]
    depth = 1
    while len({folder[-depth:] for folder in folders}) < len(set(folders)):
        depth += 1
    return ["/".join(folder[-depth:]) for folder in folders]


def find_sources(
    inputs: Sequence[Path | Bundle], *, textgrids: Path | None = None, pitch: Path | None = None
) -> list[Source]:
    """Pair the inputs' files by name. What cannot be paired is a source with a `problem`."""
    sources: dict[object, Source] = {}
    paths = [item for item in inputs if isinstance(item, Path)]
    named = {describe(path).stem: path for path in paths if _is(path, "textgrid")}
    siblings = cache(lambda folder: _by_stem(list_folder(folder, deep=False)))
    for number, item in enumerate(inputs):
        for source in _sources_of(item, number, siblings, with_grids=textgrids is None):
            if _is(item, "sound") and source.stem in named and source.textgrid is None:
                source.textgrid = named[source.stem]
            place = (
                (source.sound, source.textgrid)
                if isinstance(item, Path) and (source.sound or source.textgrid)
                else None
            )
            sources.setdefault(place or object(), source)
    paired = {id(s): s.textgrid for s in sources.values() if s.sound is not None}
    used = {grid for grid in paired.values() if isinstance(grid, Path)}
    result = [s for s in sources.values() if s.sound is not None or s.textgrid not in used]
    if textgrids:
        _pair_from(textgrids, result, "textgrid", "`textgrids=`")
    if pitch:
        _pair_from(pitch, result, "pitch", "`pitch=`")
    _keep_apart(result, input_names(inputs))
    return result


def _is(item: Path | Bundle, kind: str) -> bool:
    return isinstance(item, Path) and describe(item).kind == kind


def _by_stem(files: Iterable[Listed]) -> dict[str, list[Listed]]:
    groups = defaultdict(list)
    for file in files:
        groups[file.stem].append(file)
    for stem in sorted(groups):
        base = next((stem.removesuffix(end) for end in _SPPAS_ENDINGS if stem.endswith(end)), None)
        if base and all(file.kind == "textgrid" for file in groups[stem]):
            grids = groups.pop(stem)
            if not any(file.kind == "textgrid" for file in groups[base]):
                groups[base] += grids
    return dict(sorted(groups.items()))


def _sources_of(
    item: Path | Bundle, number: int, siblings: Any, *, with_grids: bool
) -> list[Source]:
    if isinstance(item, Bundle):
        parts = [item.sound, item.textgrid, item.pitch]
        sound, grid, pitch = [absolute(p) if isinstance(p, str | os.PathLike) else p for p in parts]
        own = sound.stem if isinstance(sound, Path) else getattr(sound, "name", None)
        stem = item.name or own or "sound"
        file = sound.name if isinstance(sound, Path) and not item.name else stem
        return [Source(file, stem, stem, number, sound, grid, pitch)]
    pair = partial(_pair, number=number, with_grids=with_grids)
    if item.is_dir():
        groups = _by_stem(list_folder(item))
        found = [source for stem, files in groups.items() if (source := pair(stem, files))]
        recall(item, [source for source in found if source.problem == _NO_SOUND])
        nothing = (
            "This folder holds no sound. Give one with WAV, FLAC, AIFF, MP3, M4A or Ogg files."
        )
        return found or [Source(str(item), item.name, item.name, number, problem=nothing)]
    if not item.exists():
        missing = "There is no such file or folder. Check the path."
        return [Source(str(item), item.stem, item.stem, number, problem=missing)]
    own = describe(item)._replace(kind=describe(item).kind or "sound")
    beside = [file for file in siblings(item.parent).get(own.stem, []) if file.kind != own.kind]
    source = pair(own.stem, [own, *beside])
    return [source or Source(item.name, own.stem, own.stem, number, problem=_NO_SOUND)]


_NO_SOUND = "No sound has this name. Put it beside this file, or give its folder and `textgrids=`."


def _pair(stem: str, files: list[Listed], *, number: int, with_grids: bool) -> Source | None:
    sounds, grids, pitches = (
        [file.path for file in files if file.kind == kind]
        for kind in ("sound", "textgrid" if with_grids else "", "pitch")
    )
    if not sounds and not grids:
        return None
    sound, grid, pitch = (next(iter(paths), None) for paths in (sounds, grids, pitches))
    source = Source(stem + (sounds or grids)[0].suffix, stem, stem, number, sound, grid, pitch)
    if not sounds:
        source.problem = _NO_SOUND
    if re.search("[\ud800-\udfff]", str(sound or grid)):
        source.problem = "Its name or folder is in another encoding than this system's. Rename it."
    for paths in (sounds, grids, pitches):
        if len(paths) > 1:
            source.problem = _rivals(paths)
    return source


def _rivals(paths: list[Path]) -> str:
    names = " and ".join(path.name for path in paths)
    return f"{names} have the same name, so it is unclear which is meant. Move or rename one."


def _pair_from(folder: Path, sources: list[Source], part: str, flag: str) -> None:
    """Pair each sound with the file whose path below `folder` is the longest end of its own."""
    if not folder.is_dir():
        raise ProsodyError(f"{folder} is not a folder. Check {flag}.")
    groups = _by_stem(file for file in list_folder(folder) if file.kind.startswith(part))
    claims = defaultdict(list)
    for source in sources:
        if isinstance(source.sound, Path):
            parts = describe(source.sound, f"{source.sound.parent.as_posix()}/").stem.split("/")
            ends = ("/".join(parts[first:]) for first in range(len(parts)))
            if stem := next((end for end in ends if groups.get(end)), None):
                claims[stem].append(source)
    if not claims and any(source.sound for source in sources):
        raise ProsodyError(
            f"No file in {folder} has the name and subfolder of a sound. Check {flag}."
        )
    for stem, rivals in claims.items():
        # A Pitch has voicing, so it says more than a PitchTier of the same name.
        best = min(file.kind for file in groups[stem])
        paths = [file.path for file in groups[stem] if file.kind == best]
        owners = [source for source in rivals if source.path == stem] or rivals
        for source in owners:
            setattr(source, part, paths[0])
            if len(paths) > 1:
                source.problem = _rivals(paths)
            elif len(owners) > 1:
                source.problem = (
                    f"{paths[0]} could belong to {len(owners)} sounds of this name. "
                    f"Arrange the folder of {flag} in the same subfolders as the sounds."
                )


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
