"""One recording with the files or objects that belong to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from praatprosody.corpus.journal import Earlier
from praatprosody.corpus.own_pitch import pitch_by_channel
from praatprosody.errors import ProsodyError
from praatprosody.io.audio import (
    Audio,
    audio_from_praat,
    audio_from_recording,
    audio_from_samples,
    open_audio,
)
from praatprosody.io.textgrid import grid_from_praat, grid_from_tgt, read_textgrid
from praatprosody.io.transcripts import WITH_WORD_TIMES, plain_transcript, read_transcript
from praatprosody.speech.recording import Recording
from praatprosody.speech.tiers import Grid
from praatprosody.speech.transcript import Transcript
from praatprosody.speech.word_tiers import has_word_tier


@dataclass(frozen=True)
class Bundle:
    """A sound with its TextGrid and corrected pitch, each a path or a parselmouth object.

    The sound may also be a `Recording`, or samples with their rate: ``(array, 16000)``. The
    TextGrid may also be a `tgt.TextGrid`, or what `read_textgrid` returns. `name` stands for the
    file's name in the results. `transcript`, for `align`, is a file or a list of the words.
    """

    sound: Any
    textgrid: Any = None
    pitch: Any = None
    name: str = ""
    transcript: Any = None


Inputs = str | Path | Bundle | Recording | Sequence[Any]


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
    transcript: Any = None
    tier: tuple[str, ...] = ()
    pauses: tuple[str, ...] = ()
    channel: int | None = None
    columns: dict[str, str] = field(default_factory=dict)
    metadata: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    depth: int = 0  # how many folders from the root all sounds of the run share
    given: dict[str, Any] = field(default_factory=dict)  # its input, and the options for it
    earlier: Earlier | None = None  # its result in the folder that is being written
    result: Earlier | None = None  # where `textgrid` is itself a result of `annotate`
    repaired: bool = False  # `pitch` is a correction in the results folder, so no tracker is used
    aligned: bool = False  # `textgrid` is just as `align` wrote it
    recalled: bool = False  # from a results folder
    original: Path | None = None  # the input's TextGrid, where `textgrid` is a result

    @property
    def files(self) -> list[Path]:
        parts = [self.sound, self.textgrid, self.transcript, *self.pitches.values()]
        return [part for part in parts if isinstance(part, Path)]

    @property
    def pitches(self) -> dict[int, Any]:
        """The user's pitch for each channel, and under 0 for the whole sound."""
        if not (self.pitch is None or isinstance(self.pitch, Path)):
            _expect(self.pitch, "Pitch", "PitchTier")
        return pitch_by_channel(self.sound, self.pitch)

    @property
    def in_memory(self) -> bool:
        return any(
            p is not None and not isinstance(p, Path)
            for p in (self.sound, self.textgrid, self.pitch)
        )

    def open_audio(self) -> Audio:
        if isinstance(self.sound, Path):
            return open_audio(self.sound)
        if isinstance(self.sound, Recording):
            return audio_from_recording(self.sound)
        if is_samples(self.sound):
            # soundfile and librosa put the rate last, and SciPy first.
            return audio_from_samples(*sorted(self.sound, key=lambda part: isinstance(part, Real)))
        if isinstance(self.sound, np.ndarray):
            raise ProsodyError("Give the samples with their rate, as in (samples, 16000).")
        return audio_from_praat(_expect(self.sound, "Sound"))

    def read_grid(self) -> Grid | None:
        """Return the TextGrid and, if that has no words, a transcript that gives their times."""
        grid, path = self.read_textgrid(), self.transcript
        timed = isinstance(path, Path) and path.suffix.lower() in WITH_WORD_TIMES
        if timed and self.sound is not None and not (grid and has_word_tier(grid)):
            transcript = self.read_transcript(self.open_audio())
            if transcript and transcript.word_tiers:
                return transcript.after(grid)
        return grid

    def read_transcript(self, audio: Audio) -> Transcript | None:
        if self.transcript is None:
            return None
        if not isinstance(self.transcript, Path):
            return plain_transcript(" ".join(self.transcript), audio.start, audio.end)
        return read_transcript(self.transcript, audio.start, audio.end)

    def read_textgrid(self) -> Grid | None:
        if self.textgrid is None or isinstance(self.textgrid, Grid):
            return self.textgrid
        if isinstance(self.textgrid, Path):
            return read_textgrid(self.textgrid)
        if hasattr(self.textgrid, "tiers"):
            return grid_from_tgt(self.textgrid)
        return grid_from_praat(_expect(self.textgrid, "TextGrid"))


def is_samples(thing: Any) -> bool:
    """Say whether this is an array and a sampling rate, in either order."""
    is_pair = isinstance(thing, tuple | list) and len(thing) == 2
    return is_pair and sum(isinstance(part, Real) for part in thing) == 1


def class_of(thing: Any) -> str:
    """Return the Praat class of a parselmouth or tgt object."""
    return str(getattr(thing, "class_name", type(thing).__name__))


def _expect(thing: Any, *classes: str) -> Any:
    if class_of(thing) not in classes:
        raise ProsodyError(f"A {class_of(thing)} was given where a {' or '.join(classes)} belongs.")
    return thing
