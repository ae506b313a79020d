"""A folder that `melody code` wrote, read in place of its sound."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple, Self

from praatprosody.corpus.columns import Identity
from praatprosody.corpus.voice import Voice
from praatprosody.errors import ProsodyError
from praatprosody.io.spreadsheets import read_sheet, tidy
from praatprosody.speech.coding import Coding, Symbol, Unit
from praatprosody.speech.units import Seconds

TABLE, INDEX = "codes.csv", "codes.json"

_FORMAT, _VERSION = "praatprosody melody codes", 1
_FACTS = ("coder", "tracker", "skip", "input_names", "columns")
_COLUMNS = ("file", "tier", "symbol", "unit_start", "unit_end", "start", "end")
_FAILED_FORMULA = re.compile(r"#\w+[?!]|Err:\d+")

_Line = tuple[Seconds, Seconds, Seconds, Seconds, str]


class ListedVoice(NamedTuple):
    """One speaker in one file. `input` numbers the run's inputs from 0; `columns` are the user's.

    `sound` is the sound's whole path, or "" if it was an object in memory.
    """

    file: str
    tier: str
    input: int
    identity: Identity
    columns: Mapping[str, str]
    sound: str

    @classmethod
    def of(cls, voice: Voice) -> Self:
        source = voice.analysis.source
        sound = str(source.sound) if isinstance(source.sound, Path) else ""
        tier = voice.turns.tier
        return cls(source.file, tier, source.input, voice.identity, voice.columns, sound)


def code_voice(voice: Voice, coder: str) -> Coding:
    """Code a voice from where the run's `skip` ends."""
    analysis, coding = voice.analysis, voice.code(coder)
    if not (skip := analysis.reading.skip):
        return coding
    note = f"The sound is no longer than the {skip:g} s that `skip=` leaves out."
    if skip >= analysis.audio.duration and note not in analysis.notes:
        analysis.notes.append(note)
    # A coder that reads a tier finds symbols where there is no pitch.
    return _from(coding, analysis.audio.start + skip)


def is_codes(path: Path) -> bool:
    """Tell whether an input is a folder that `melody code` wrote, or the table in one."""
    return _table(path).with_name(INDEX).is_file()


@dataclass(frozen=True)
class CodesFolder:
    """How the codes were made, and who is who. The symbols stay in `table` until they are read."""

    table: Path
    coder: str
    tracker: str
    skip: Seconds
    input_names: Sequence[str]
    columns: Sequence[str]
    voices: Sequence[ListedVoice]

    @classmethod
    def load(cls, path: Path) -> Self:
        table = _table(path)
        try:
            index = json.loads(table.with_name(INDEX).read_bytes())
            if index["format"] != _FORMAT:
                raise ValueError
            if index["version"] > _VERSION:
                raise ProsodyError(f"{path} was coded by a newer praatprosody. Upgrade to use it.")
            facts = {name: index[name] for name in _FACTS}
            return cls(table, **facts, voices=list(map(_listed, index["voices"])))
        except (ValueError, LookupError, TypeError):
            raise _damaged(table.with_name(INDEX), "It is damaged") from None

    def index_bytes(self) -> bytes:
        index = {"format": _FORMAT, "version": _VERSION}
        index |= {name: getattr(self, name) for name in _FACTS}
        return f"{json.dumps(index | {'voices': [v._asdict() for v in self.voices]})}\n".encode()

    def read(self, skip: Seconds = 0.0) -> Iterator[tuple[ListedVoice, Coding]]:
        """Yield each voice with its symbols from `skip` seconds on. Rows may be in any order."""
        lines = self._lines()
        for voice in self.voices:
            units = groupby(sorted(lines.pop(_key(voice), [])), lambda line: line[:2])
            coding = Coding(
                tuple(
                    Unit(start, end, tuple(Symbol(*line[2:]) for line in own))
                    for (start, end), own in units
                )
            )
            yield voice, _from(coding, skip) if skip else coding

    def _lines(self) -> dict[tuple[str, str], list[_Line]]:
        if not self.table.is_file():
            raise _damaged(self.table, "It is missing")
        header, rows = read_sheet(self.table, ["symbol"])
        header = [name.casefold() for name in header]
        if missing := [name for name in _COLUMNS if name not in header]:
            raise _damaged(self.table, f"It has no column {missing[0]}")
        places = [header.index(name) for name in _COLUMNS]
        known, lines = set(map(_key, self.voices)), defaultdict(list)
        for number, cells in rows:
            try:
                file, tier, token, *times = (cells[place] for place in places)
                unit_start, unit_end, start, end = map(float, times)
                is_token = token.split() == [token] and not _FAILED_FORMULA.fullmatch(token)
                if not (is_token and math.isfinite(unit_start + unit_end + start + end)):
                    raise ValueError
            except (ValueError, IndexError):
                raise _damaged(self.table, f"Line {number} lacks a symbol or its times") from None
            if (file, tier) not in known:
                whose = f'"{file}" with the tier "{tier}"'
                raise _damaged(self.table, f"Line {number} has {whose}, which was not coded")
            lines[file, tier].append((unit_start, unit_end, start, end, token))
        return lines


def _from(coding: Coding, time: Seconds) -> Coding:
    units = []
    for unit in coding.units:
        if symbols := tuple(symbol for symbol in unit.symbols if symbol.start >= time - 1e-6):
            units.append(Unit(max(unit.start, min(time, symbols[0].start)), unit.end, symbols))
    return replace(coding, units=tuple(units))


def _table(path: Path) -> Path:
    """Find the table. One that a spreadsheet saved as codes.xlsx is read if it is named."""
    if path.stem != Path(TABLE).stem or path.is_dir():
        return path / TABLE
    return path.with_name(TABLE) if path.name == INDEX else path


def _key(voice: ListedVoice) -> tuple[str, str]:
    """Spell a voice's file and tier as they are read from a sheet."""
    return tidy(voice.file), tidy(voice.tier)


def _listed(facts: dict[str, Any]) -> ListedVoice:
    facts["identity"] = Identity(*facts["identity"])
    return ListedVoice(*(facts[name] for name in ListedVoice._fields))


def _damaged(path: Path, cause: str) -> ProsodyError:
    return ProsodyError(f"{path}: {cause}. Code the sound again, or undo your change.")
