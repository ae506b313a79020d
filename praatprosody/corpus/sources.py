"""One recording with the files or objects that belong to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from praatprosody.corpus.journal import Earlier
from praatprosody.errors import ProsodyError
from praatprosody.io.audio import Audio, audio_from_praat, open_audio
from praatprosody.io.pitch import pitch_from_praat, read_pitch
from praatprosody.io.textgrid import grid_from_praat, grid_from_tgt, read_textgrid
from praatprosody.speech.pitch import PitchTrack
from praatprosody.speech.tiers import Grid
from praatprosody.speech.units import Seconds


@dataclass(frozen=True)
class Bundle:
    """A sound with its TextGrid and corrected pitch, each a path or a parselmouth object.

    The TextGrid may also be a `tgt.TextGrid`. `name` stands for the file's name in the results.
    """

    sound: Any
    textgrid: Any = None
    pitch: Any = None
    name: str = ""


Inputs = str | Path | Bundle | Sequence[Any]


@dataclass(eq=False)
class Source:
    """What a worker needs to know about one recording.

    `file` is the sound's path below its input, and `stem` that path without the extension.
    Where several inputs hold the same path, both start with the input's name. `path` never does.
    """

    file: str
    stem: str
    path: str
    input: int
    sound: Any = None
    textgrid: Any = None
    pitch: Any = None
    problem: str = ""
    tier: tuple[str, ...] = ()
    channel: int | None = None
    columns: dict[str, str] = field(default_factory=dict)
    metadata: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    earlier: Earlier | None = None
    recalled: bool = False  # from a results folder
    original: Path | None = None  # the input's TextGrid, where `textgrid` is a result

    @property
    def files(self) -> list[Path]:
        return [part for part in (self.sound, self.textgrid, self.pitch) if isinstance(part, Path)]

    @property
    def in_memory(self) -> bool:
        return any(
            p is not None and not isinstance(p, Path)
            for p in (self.sound, self.textgrid, self.pitch)
        )

    def open_audio(self) -> Audio:
        if isinstance(self.sound, Path):
            return open_audio(self.sound)
        return audio_from_praat(_expect(self.sound, "Sound"))

    def read_grid(self) -> Grid | None:
        if self.textgrid is None or isinstance(self.textgrid, Grid):
            return self.textgrid
        if isinstance(self.textgrid, Path):
            return read_textgrid(self.textgrid)
        if hasattr(self.textgrid, "tiers"):
            return grid_from_tgt(self.textgrid)
        return grid_from_praat(_expect(self.textgrid, "TextGrid"))

    def read_pitch(self) -> tuple[PitchTrack, Seconds, Seconds]:
        if isinstance(self.pitch, Path):
            return read_pitch(self.pitch)
        return pitch_from_praat(_expect(self.pitch, "Pitch", "PitchTier"))


def class_of(thing: Any) -> str:
    """Return the Praat class of a parselmouth or tgt object."""
    return str(getattr(thing, "class_name", type(thing).__name__))


def _expect(thing: Any, *classes: str) -> Any:
    if class_of(thing) not in classes:
        raise ProsodyError(f"A {class_of(thing)} was given where a {' or '.join(classes)} belongs.")
    return thing
