"""Each voice's melody code, from sound or from what `melody code` wrote."""

import csv
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple, Self

from praatprosody.corpus.analysis import Analysis, Voice
from praatprosody.corpus.columns import Identity
from praatprosody.corpus.run import Run
from praatprosody.errors import ProsodyError
from praatprosody.io.tables import read_table
from praatprosody.speech.coding import Coding, Symbol, Unit
from praatprosody.speech.units import Seconds

TABLE, INDEX = "codes.csv", "codes.json"

_FORMAT, _VERSION = "praatprosody melody codes", 1


class CodedVoice(NamedTuple):
    """One speaker in one file. `input` numbers the run's inputs from 0; `columns` are the fields.

    `sound` is the sound's whole path, or "" if it was an object in memory.
    """

    file: str
    tier: str
    input: int
    identity: Identity
    columns: Mapping[str, str]
    sound: str
    coding: Coding


def check_skip(skip: Seconds) -> None:
    if not 0 <= skip < math.inf:
        raise ProsodyError("`skip=` must be 0 or more seconds.")


def skip_introductions(run: Run, skip: Seconds) -> None:
    """Leave each sound's first `skip` seconds out of its pitch, and so of its speaker's range."""
    check_skip(skip)
    run.reading = replace(run.reading, skip=skip)


def code_voice(voice: Voice, coder: str) -> CodedVoice:
    """Code a voice inside a task of your own, in a run that `skip_introductions` may have set."""
    analysis, coding = voice.analysis, voice.code(coder)
    if skip := analysis.reading.skip:
        # A coder that reads a tier finds symbols where there is no pitch.
        coding = _from(coding, analysis.audio.start + skip)
        note = f"The sound is no longer than the {skip:g} s that `skip=` leaves out."
        if skip >= analysis.audio.duration and note not in analysis.notes:
            analysis.notes.append(note)
    source = analysis.source
    sound = str(source.sound) if isinstance(source.sound, Path) else ""
    return CodedVoice(
        source.file, voice.turns.tier, source.input, voice.identity, voice.columns, sound, coding
    )


def coded_voices(run: Run, coder: str, *, skip: Seconds = 0.0) -> Iterator[CodedVoice]:
    """Yield every voice of a run with ``need="any"``, in order. A silent one has no units."""
    skip_introductions(run, skip)
    for _, voices in run.analyse(partial(_code_voices, coder), stage="Coding melody"):
        yield from voices


def is_codes(path: object) -> bool:
    """Tell whether an input is a folder that `melody code` wrote, or the table in one."""
    if not isinstance(path, str | Path):
        return False
    return _folder(Path(path)).joinpath(INDEX).is_file()


@dataclass(frozen=True)
class Codes:
    """The output of `melody code`. `columns` names its fields, and `values` its coder's numbers.

    `listed` has its voices without their symbols, which stay on disk until `voices` is called.
    """

    folder: Path
    coder: str
    tracker: str
    skip: Seconds
    input_names: Sequence[str]
    columns: Sequence[str]
    values: Mapping[str, str]
    listed: Sequence[CodedVoice]

    @classmethod
    def load(cls, path: str | Path) -> Self:
        folder = _folder(Path(path))
        try:
            index = json.loads((folder / INDEX).read_bytes())
            if index.pop("format") != _FORMAT:
                raise ValueError
            if index.pop("version") > _VERSION:
                raise ProsodyError(
                    f"{folder} was coded by a newer praatprosody. Upgrade to use it."
                )
            listed = [_listed(**voice) for voice in index.pop("voices")]
            return cls(folder, **index, listed=listed)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise _damaged(folder / INDEX) from None

    @property
    def speakers_known(self) -> bool:
        return "speaker" in self.columns

    def voices(self, *, skip: Seconds = 0.0) -> Iterator[CodedVoice]:
        """Yield each voice that has symbols in the table, less those before `skip` seconds."""
        listed = {(voice.file, voice.tier): voice for voice in self.listed}
        rows = read_table(self.folder / TABLE)
        try:
            for key, own in groupby(rows, lambda row: (row["file"], row["tier"])):
                # Popped, so that a table sorted in another order is noticed.
                voice = listed.pop(key)
                units = [self._unit(list(unit)) for _, unit in groupby(own, lambda r: r["unit"])]
                coding = replace(voice.coding, units=tuple(units))
                times = [symbol.start for symbol in coding.symbols]
                if times != sorted(times):
                    raise ValueError
                yield voice._replace(coding=_from(coding, skip) if skip else coding)
        except (ValueError, LookupError, csv.Error, FileNotFoundError):
            raise _damaged(self.folder / TABLE) from None

    def index_bytes(self) -> bytes:
        """Write what the table leaves unsaid: how it was made, and who is who."""
        voices = [
            {name: part for name, part in voice._asdict().items() if name != "coding"}
            | {"points": voice.coding.points}
            for voice in self.listed
        ]
        facts = {key: part for key, part in vars(self).items() if key not in ("folder", "listed")}
        index = {"format": _FORMAT, "version": _VERSION, **facts, "voices": voices}
        return f"{json.dumps(index)}\n".encode()

    def _unit(self, rows: Sequence[Mapping[str, str]]) -> Unit:
        symbols = []
        for row in rows:
            (token,) = row["symbol"].split()
            values = {
                name: float(row[column]) for name, column in self.values.items() if row[column]
            }
            symbols.append(Symbol(float(row["start"]), float(row["end"]), token, values))
        return Unit(float(rows[0]["unit_start"]), float(rows[0]["unit_end"]), tuple(symbols))


def _code_voices(coder: str, analysis: Analysis) -> list[CodedVoice]:
    return [code_voice(voice, coder) for voice in analysis.voices]


def _from(coding: Coding, time: Seconds) -> Coding:
    units = []
    for unit in coding.units:
        if symbols := tuple(symbol for symbol in unit.symbols if symbol.start >= time - 1e-6):
            units.append(Unit(max(unit.start, min(time, symbols[0].start)), unit.end, symbols))
    return replace(coding, units=tuple(units))


def _folder(path: Path) -> Path:
    return (path.parent if path.name in (TABLE, INDEX) else path).expanduser()


def _listed(*, identity: Sequence[str], points: bool, **facts: Any) -> CodedVoice:
    return CodedVoice(**facts, identity=Identity(*identity), coding=Coding((), points))


def _damaged(path: Path) -> ProsodyError:
    return ProsodyError(
        f"{path} is missing, damaged or no longer in the order that `melody.code()` wrote. "
        "Code the sound again."
    )
