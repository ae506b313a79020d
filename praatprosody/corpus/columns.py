"""Columns read from paths (`fields=`) and the user's table (`metadata=`), and who is speaking."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from praatprosody.corpus.sources import Source
from praatprosody.errors import ProsodyError
from praatprosody.io.metadata import read_metadata
from praatprosody.speech.word_tiers import belongs_to


class Identity(NamedTuple):
    """Who speaks on one tier of one file.

    `name` is for tables. Voices with one `person` are pooled. Voices with one `group` may be one
    person, so a random split must keep them together. `id` is as distinct as `person`, but holds
    no folder above the inputs.
    """

    name: str
    person: str
    group: str
    id: str = ""


def table_names(users: Sequence[str], ours: Collection[str]) -> list[str]:
    """Name the user's columns in a table. One whose name we have taken gets `_2`."""
    names: list[str] = []
    for name in users:
        free = name
        while free in ours or free in names or (free != name and free in users):
            free += "_2"
        names.append(free)
    return names


def find_column(name: str, users: Sequence[str], ours: Collection[str], option: str) -> str:
    """Return the table's name for the column that an option names. The user's own comes first.

    `option` is the option as messages write it, such as "`by=`".
    """
    # The user's `speaker` is not a column beside ours, but fills it.
    own = [column for column in users if column != "speaker" or column not in ours]
    names = table_names(own, ours)
    if name in own:
        return names[own.index(name)]
    if name in names or name in ours:
        return name
    raise ProsodyError(
        f'There is no column "{name}" for {option}. Choose from: '
        f"{', '.join(dict.fromkeys([*ours, *own]))}; "
        "or add one with `fields=`, `metadata=` or `with_tier=`."
    )


def note_depth(sources: Sequence[Source]) -> None:
    roots = {_root(source) for source in sources if isinstance(source.sound, Path)}
    levels = zip(*roots, strict=False)
    depth = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    for source in sources:
        source.depth = depth


def add_columns(sources: Sequence[Source], fields: str | None, metadata: Path | None) -> list[str]:
    """Give each source its columns, or a problem. Return the columns' names."""
    usable = [source for source in sources if not source.problem]
    note_depth(usable)
    # A results folder brings the columns that it was made with, unless the user gives others.
    recalled = {(*s.columns, *next(iter(s.metadata.values()), ())) for s in usable}
    if len(recalled) == 1 and not (fields or metadata):
        return list(recalled.pop())
    for source in usable:
        source.columns, source.metadata = {}, {}
    names = _add_fields(usable, fields) if fields else []
    if metadata:
        joined = _add_metadata([source for source in usable if not source.problem], metadata)
        if both := [name for name in joined if name in names]:
            raise ProsodyError(f"`fields=` and `metadata=` both have a column {both[0]}. Keep one.")
        names += joined
    if usable and all(source.problem for source in usable):
        raise ProsodyError(f"{usable[0].file}: {usable[0].problem}")
    return names


def columns_of(source: Source, tier: str, owner: str) -> dict[str, str]:
    """Return the fields and metadata of one word tier."""
    if not source.metadata:
        return dict(source.columns)
    rows = {key.casefold(): row for key, row in source.metadata.items()}
    # A row for a speaker's word tier holds for their other tiers too.
    theirs = [key for key in rows if (belongs_to(key, owner) if owner else len(rows) == 1)]
    for key in (tier.casefold(), owner.casefold(), *theirs, ""):
        if key in rows:
            return {**source.columns, **rows[key]}
    raise ProsodyError(f'The metadata has no row for the tier "{tier}" of this file. Add one.')


def identify(source: Source, owners: Sequence[str], speakers: Sequence[str]) -> list[Identity]:
    """Identify a file's voices from their tiers' owners and their `speaker` columns."""
    place = source.sound.parent if isinstance(source.sound, Path) else Path(str(source.input))
    identities = []
    for owner, speaker in zip(owners, speakers, strict=True):
        suffix = f"/{owner}" if owner else ""
        if not speaker:
            person = f"{place}/{source.file}{suffix}"
            identities.append(Identity(source.stem + suffix, person, person, source.stem + suffix))
            continue
        # Two tiers are two people, unless the metadata names them itself.
        named = "speaker" not in source.columns and "" not in source.metadata
        name = speaker if named and speakers.count(speaker) == 1 else speaker + suffix
        # The speaker's own folder may have subfolders; the folder above it sets them apart.
        folders = source.path.split("/")[:-1]
        own = [depth for depth, folder in enumerate(folders) if _names(folder, speaker)]
        parent = (
            place.parents[len(folders) - own[0] - 1]
            if own and len(place.parents) >= len(folders)
            else place
        )
        below = parent.parts[source.depth if isinstance(source.sound, Path) else 0 :]
        identities.append(Identity(name, f"{parent}/{name}", speaker, "/".join([*below, name])))
    return identities


def _root(source: Source) -> tuple[str, ...]:
    """Return the folders down to the input that a sound was found in."""
    return tuple(source.sound.parts[: -1 - source.path.count("/")])


def _names(folder: str, speaker: str) -> bool:
    """Say whether a folder is called after a speaker, as `03` and `speaker_03` are."""
    return bool(re.search(rf"(?:^|[\W_]|(?<=\D)(?=\d)){re.escape(speaker)}(?:$|[\W_])", folder))


def _add_fields(sources: Sequence[Source], fields: str) -> list[str]:
    pattern = _pattern(unicodedata.normalize("NFC", fields))
    names = {
        name: "speaker" if name.casefold() == "speaker" else name for name in pattern.groupindex
    }
    lone = re.fullmatch(r"\{\w+\}", fields)  # it fits any name, but may be meant for the folder
    for source in sources:
        # A pattern may also describe the name alone, in whatever folder, or with its extension.
        paths = [source.path] if lone else [source.path, source.path.rpartition("/")[2]]
        paths += [path + Path(source.file).suffix for path in paths]
        if match := next(filter(None, map(pattern.fullmatch, paths)), None):
            source.columns = {names[name]: text for name, text in match.groupdict("").items()}
        else:
            source.problem = (
                f'The path "{source.path}" does not match `fields=` "{fields}". '
                "Describe the file's name, or its whole path below the input."
            )
    return list(names.values())


def _pattern(fields: str) -> re.Pattern[str]:
    expression = fields.replace("(?<", "(?P<").replace("(?P<=", "(?<=").replace("(?P<!", "(?<!")
    if "(?P<" not in expression:
        parts = re.split(r"\{(\w*)\}", fields.replace("\\", "/"))
        expression = "".join(
            (f"(?P<{part}>[^/]+?)" if part else "[^/]+?") if number % 2 else re.escape(part)
            for number, part in enumerate(parts)
        )
    try:
        pattern = re.compile(expression)
    except re.error as error:
        raise ProsodyError(f'`fields=` "{fields}" cannot be read: {error.msg}.') from None
    if not pattern.groupindex:
        raise ProsodyError(
            f'`fields=` "{fields}" names no column. Write it as {{speaker}}/{{item}}.'
        )
    return pattern


def _add_metadata(sources: Sequence[Source], path: Path) -> list[str]:
    table = read_metadata(path)
    sharing = defaultdict(list)
    for source in sources:
        try:
            key, source.metadata = table.of(_whole_path(source))
            sharing[key].append(source)
        except ProsodyError as error:
            source.problem = str(error)
    for key, rivals in sharing.items():
        for source in rivals if len(rivals) > 1 else []:
            if source.stem.casefold() != key:
                source.problem = (
                    f'The row "{key}" of {table.name} fits {len(rivals)} files. '
                    "Write each file with its folder, as it stands at the start of this line."
                )
    return table.columns


def _whole_path(source: Source) -> str:
    return source.sound.as_posix() if isinstance(source.sound, Path) else f"{source.stem}.wav"
