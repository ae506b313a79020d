"""Sound files, streamed in blocks on the timeline that Praat shows for them."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from praatprosody.errors import ProsodyError
from praatprosody.io.spool import Spool
from praatprosody.speech.recording import BLOCK_LENGTH, Recording, Samples
from praatprosody.speech.units import Seconds

SOUND_SUFFIXES = frozenset(
    {".wav", ".flac", ".aiff", ".aif", ".aifc", ".mp3", ".m4a", ".ogg", ".oga", ".opus"}
)
LONGEST_HOURS = 24
LOWEST_RATE, HIGHEST_RATE = 2_000, 768_000
MOST_CHANNELS = 64

_KEPT_SAMPLES = 1 << 24  # a sound this short stays in memory
_CUT_SHORT = re.compile(r"^\s*(?:data|SSND)\s*: (\d+) \(should be (\d+)\)", re.MULTILINE)
# What recorders write when they stream, and cannot go back to fill in the length.
_UNKNOWN_LENGTHS = {0x7FFFF000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF}


@dataclass(eq=False)
class Audio:
    """All channels of a sound. `decode` yields blocks with a column for each channel."""

    decode: Callable[[], Iterator[Samples]]
    rate: int
    length: int
    channels: int
    start: Seconds = 0.0
    compressed: bool = True

    def __post_init__(self) -> None:
        self._kept: Iterable[Samples] | None = None
        if self.length <= 0:
            raise ProsodyError("The sound has no samples. Export it again.")
        if not LOWEST_RATE <= self.rate <= HIGHEST_RATE:
            raise ProsodyError(
                f"The sampling rate is {self.rate} Hz. "
                f"Resample it to between {LOWEST_RATE} and {HIGHEST_RATE} Hz."
            )
        if self.channels > MOST_CHANNELS:
            raise ProsodyError(f"The sound has over {MOST_CHANNELS} channels. Extract the voices.")
        if self.duration > LONGEST_HOURS * 3600:
            raise ProsodyError(
                f"The sound claims to last {self.duration / 3600:.0f} hours, and the limit is "
                f"{LONGEST_HOURS}. Split it or, if that is not its length, export it again."
            )

    @property
    def duration(self) -> Seconds:
        return self.length / self.rate

    @property
    def end(self) -> Seconds:
        return self.start + self.duration

    def blocks(self) -> Iterator[Samples]:
        if self._kept is None:
            samples = self.length * self.channels
            if samples <= _KEPT_SAMPLES:
                self._kept = list(self._checked())
            elif self.compressed and Spool.has_room(samples):
                self._kept = Spool(self._checked())
            else:
                return self._checked()
        return iter(self._kept)

    def recording(self, channel: int = 0) -> Recording:
        """View one channel, counted from 1 as in Praat, or with 0 the mean of all."""
        if not 0 <= channel <= self.channels:
            raise ProsodyError(
                f"There is no channel {channel}: the sound has {self.channels}. Change --channel."
            )

        def source() -> Iterator[Samples]:
            for block in self.blocks():
                if channel or self.channels == 1:
                    yield np.ascontiguousarray(block[:, max(channel - 1, 0)])
                else:
                    yield mix(block)

        return Recording(source, self.rate, self.length, self.start)

    def _checked(self) -> Iterator[Samples]:
        position = 0
        for block in self.decode():
            if not np.isfinite(block).all():
                time = self.start + (position + np.argwhere(~np.isfinite(block))[0, 0]) / self.rate
                raise ProsodyError(
                    f"The sound has samples that are not numbers (NaN), first at {time:.3f} s. "
                    "Export it again from the original."
                )
            position += len(block)
            yield block
        if position < self.length:
            raise truncated(position / self.length)


def mix(block: Samples) -> Samples:
    # Column by column, since NumPy is slow at averaging short rows.
    total: Samples = sum(block.T[1:], block[:, 0]) / np.float32(block.shape[1])
    return total


def open_audio(path: Path) -> Audio:
    """Read a sound file's header. Its samples are read when they are needed."""
    with path.open("rb") as file:
        head = file.read(12)
    if head[4:8] == b"ftyp" or _is_mp3(head, path):
        from praatprosody.io import mpeg

        return Audio(*(mpeg.open_m4a(path) if head[4:8] == b"ftyp" else mpeg.open_mp3(path)))
    try:
        with soundfile.SoundFile(path) as sound:
            cut = _CUT_SHORT.search(sound.extra_info)
            if cut and int(cut[1]) not in _UNKNOWN_LENGTHS and int(cut[1]) > int(cut[2]) + 8:
                raise truncated(int(cut[2]) / int(cut[1]))
            if all(sign in sound.extra_info for sign in ("lacks an end-of-stream", "Junk after")):
                raise ProsodyError("The sound is truncated: its end is missing. Copy it again.")
            shape = sound.samplerate, sound.frames, sound.channels
            return Audio(partial(_decode, path), *shape, compressed=sound.format in ("FLAC", "OGG"))
    except soundfile.LibsndfileError:
        raise ProsodyError(
            "This is not audio that can be read. Save it as WAV, FLAC, AIFF, MP3, M4A, Ogg or Opus."
        ) from None


def audio_from_praat(sound: Any) -> Audio:
    """View a `parselmouth.Sound`."""
    samples = np.ascontiguousarray(sound.values.T, dtype=np.float32)
    rate = round(sound.sampling_frequency)
    return Audio(
        partial(_slices, samples),
        rate,
        len(samples),
        samples.shape[1],
        sound.xmin,
        compressed=False,
    )


def read_recording(path: str | Path, *, channel: int = 0) -> Recording:
    """Open one channel of a sound file, counted from 1, or with 0 the mean of all."""
    return open_audio(Path(path)).recording(channel)


def _is_mp3(head: bytes, path: Path) -> bool:
    if head[:4] in (b"RIFF", b"RF64", b"FORM", b"fLaC", b"OggS"):
        return False
    in_sync = len(head) > 1 and head[0] == 0xFF and head[1] >= 0xE0
    suffix = path.suffix.lower()
    return in_sync or suffix == ".mp3" or (head[:3] == b"ID3" and suffix != ".flac")


def _slices(samples: Samples) -> Iterator[Samples]:
    return (samples[i : i + BLOCK_LENGTH] for i in range(0, len(samples), BLOCK_LENGTH))


def _decode(path: Path) -> Iterator[Samples]:
    try:
        with soundfile.SoundFile(path) as sound:
            # NumPy scales 16-bit samples several times faster than libsndfile does.
            whole = sound.subtype == "PCM_16"
            kind = "int16" if whole else "float32"
            while len(block := sound.read(BLOCK_LENGTH, kind, always_2d=True)):
                yield np.multiply(block, np.float32(2**-15), dtype=np.float32) if whole else block
    except soundfile.LibsndfileError as error:
        raise ProsodyError(
            f"The sound is damaged or truncated ({error.error_string.strip(' .')}). "
            "Copy or export it again."
        ) from None


def truncated(share: float) -> ProsodyError:
    return ProsodyError(
        f"The sound is truncated: it holds {int(100 * share)}% of what its header promises. "
        "Copy or export it again."
    )
