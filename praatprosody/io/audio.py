"""Sounds from files and from memory, streamed in blocks on the timeline that Praat shows."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from praatprosody.errors import ProsodyError
from praatprosody.io import libsndfile
from praatprosody.io.sound_headers import (
    HEAD_BYTES,
    Stream,
    check_complete,
    is_unfinished,
    truncated,
)
from praatprosody.io.spool import Spool
from praatprosody.speech.recording import BLOCK_LENGTH, Recording, Samples
from praatprosody.speech.units import Seconds

USUAL_SUFFIXES = frozenset(
    {".wav", ".flac", ".aiff", ".aif", ".aifc", ".mp3", ".m4a", ".ogg", ".oga", ".opus"}
)
VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".webm", ".mkv", ".avi", ".wmv", ".asf", ".mpg", ".mpeg", ".ogv"}
    | {".flv", ".3gp", ".3gpp", ".3g2", ".mts", ".m2ts", ".vob", ".mxf"}
)
SOUND_SUFFIXES = frozenset(
    USUAL_SUFFIXES
    | VIDEO_SUFFIXES
    | {".wave", ".bwf", ".rf64", ".w64", ".caf", ".sph", ".nist", ".au", ".snd", ".voc", ".nsp"}
    | {".wma", ".aac", ".m4b", ".mka", ".weba", ".3ga", ".amr", ".awb", ".ac3", ".mp2", ".mpga"}
    | {".wv", ".ape", ".tta", ".shn", ".spx", ".gsm", ".g722", ".dss", ".ra", ".rm", ".oma"}
)
LONGEST_HOURS = 24
LOWEST_RATE, HIGHEST_RATE = 2_000, 768_000
MOST_CHANNELS = 64

_KEPT_SAMPLES = 1 << 24  # a sound this short stays in memory
# The last two are WebM and AAC, which downloads often are under the name of an MP3.
_NOT_MP3 = re.compile(rb"(?s)RIFF|RF64|FORM|fLaC|OggS|....ftyp|\x1a\x45\xdf\xa3|\xff[\xf1\xf9]")
_LOUD_PASCAL = 4
_LOUDEST_PASCAL = 100  # 134 dB; a larger sample is a whole number that was never scaled


class Audio:
    """All channels of a sound."""

    def __init__(self, stream: Stream, start: Seconds = 0.0) -> None:
        self._stream, self.start = stream, start
        self.rate, self.channels = stream.rate, stream.channels
        self._kept: Iterable[Samples] | None = None
        self._tried_keeping = False
        if not LOWEST_RATE <= self.rate <= HIGHEST_RATE:
            raise ProsodyError(
                f"The sampling rate is {self.rate} Hz. "
                f"Resample it to between {LOWEST_RATE} and {HIGHEST_RATE} Hz."
            )
        if self.channels > MOST_CHANNELS:
            raise ProsodyError(f"The sound has over {MOST_CHANNELS} channels. Extract the voices.")
        self.length = self._keep() if stream.length is None else stream.length
        self._check_length(self.length)
        if self.length <= 0:
            raise ProsodyError("The sound has no samples. Export it again.")

    @property
    def duration(self) -> Seconds:
        return self.length / self.rate

    @property
    def end(self) -> Seconds:
        return self.start + self.duration

    @property
    def frame_count(self) -> int:
        return self.recording().frame_count

    @cached_property
    def peak(self) -> float:
        """The largest sample as it is stored. Only floating-point samples are searched for it."""
        blocks = self._stored() if self._stream.floating else ()
        return float(max((max(block.max(), -block.min()) for block in blocks), default=1))

    @property
    def divisor(self) -> int:
        """The full scale of the whole numbers that were saved as floating point, or else 1."""
        if self.peak <= _LOUDEST_PASCAL:
            return 1
        return next((scale for scale in (2**15, 2**23) if self.peak <= 2 * scale), 2**31)

    @property
    def remarks(self) -> Iterator[str]:
        """What the user should know about how the sound is read."""
        if self._stream.tracks > 1:
            yield f"Of its {self._stream.tracks} sound tracks, only the first is used."
        if self.divisor > 1:
            yield f"Its samples lie far outside -1 to 1, and were divided by {self.divisor}."
        elif self.peak > _LOUD_PASCAL:
            yield "Its samples lie well outside -1 to 1. Intensity is right if they are pascals."

    def blocks(self) -> Iterator[Samples]:
        """Yield the samples in blocks, with a column for each channel."""
        if (divisor := self.divisor) == 1:
            return self._stored()
        return (block / np.float32(divisor) for block in self._stored())

    def recording(self, channel: int = 0) -> Recording:
        """View one channel, counted from 1 as in Praat, or with 0 the mean of all."""
        if not 0 <= channel <= self.channels:
            raise ProsodyError(
                f"There is no channel {channel}: the sound has {self.channels}. Change `channel=`."
            )

        def source() -> Iterator[Samples]:
            for block in self.blocks():
                if channel or self.channels == 1:
                    yield np.ascontiguousarray(block[:, max(channel - 1, 0)])
                else:
                    yield mix(block)

        return Recording(source, self.rate, self.length, self.start)

    def _stored(self) -> Iterator[Samples]:
        short = self.length * self.channels <= _KEPT_SAMPLES
        if not self._tried_keeping and (short or self._stream.compressed):
            self._keep()
        return self._checked() if self._kept is None else iter(self._kept)

    def _keep(self) -> int:
        """Decode the sound into memory or, if it is long, onto the disk. Return its length."""
        held: list[Samples] = []
        spool, length, room = None, 0, True
        for block in self._checked():
            length += len(block)
            held.append(block)
            if length * self.channels > _KEPT_SAMPLES:
                spool = (spool or Spool()) if room else None
                room = spool is not None and all(map(spool.add, held))
                held.clear()
                if not room and self._stream.length is not None:
                    break
        self._kept, self._tried_keeping = (spool or held) if room else None, True
        return length

    def _checked(self) -> Iterator[Samples]:
        position = 0
        for block in filter(len, self._stream.decode()):
            if self._stream.floating and not np.isfinite(block).all():
                time = self.start + (position + np.argwhere(~np.isfinite(block))[0, 0]) / self.rate
                raise ProsodyError(
                    f"The sound has samples that are not numbers (NaN), first at {time:.3f} s. "
                    "Export it again from the original."
                )
            position += len(block)
            self._check_length(position)
            yield block
        if self._stream.length and position < self._stream.length:
            raise truncated(position / self._stream.length)

    def _check_length(self, length: int) -> None:
        if (hours := length / self.rate / 3600) > LONGEST_HOURS:
            raise ProsodyError(
                f"The sound claims to last {hours:.0f} hours or more, and the limit is "
                f"{LONGEST_HOURS}. Split it or, if that is not its length, export it again."
            )


def mix(block: Samples) -> Samples:
    # Column by column, since NumPy is slow at averaging short rows.
    total: Samples = sum(block.T[1:], block[:, 0]) / np.float32(block.shape[1])
    return total


def open_audio(path: Path) -> Audio:
    """Read a sound file's header. Its samples are read when they are needed."""
    with path.open("rb") as file:
        head, size = file.read(HEAD_BYTES), os.fstat(file.fileno()).st_size
        check_complete(file, head, size)
        unfinished = is_unfinished(file, head, size)
    is_mp3 = _is_mp3(head, path)
    stream = None if is_mp3 or unfinished else libsndfile.open_stream(path, head)
    if stream is None:
        from praatprosody.io import ffmpeg

        stream = ffmpeg.open_stream(path, is_mp3=is_mp3, unfinished=unfinished)
    return Audio(stream)


def audio_from_praat(sound: Any) -> Audio:
    """View a `parselmouth.Sound`."""
    return _in_memory(sound.values.T, round(sound.sampling_frequency), sound.xmin)


def audio_from_samples(samples: ArrayLike, rate: float) -> Audio:
    """View an array. Channels may be its rows or its columns, and samples whole numbers."""
    signal = np.asarray(samples)
    if signal.ndim not in (1, 2) or signal.dtype.kind not in "fiu" or not signal.size:
        raise ProsodyError("The samples must be an array of numbers, in one or two dimensions.")
    if rate != round(rate):
        raise ProsodyError(f"The sampling rate is {rate} Hz. Resample it to a whole number of Hz.")
    # 64 bits are only NumPy's default, so they say nothing of the full scale.
    if signal.dtype.kind != "f" and signal.itemsize < 8:
        half = 2.0 ** (8 * signal.itemsize - 1)
        signal = signal / half - (signal.dtype.kind == "u")
    columns = signal.reshape(len(signal), -1)
    return _in_memory(columns if len(columns) >= columns.shape[1] else columns.T, round(rate))


def audio_from_recording(recording: Recording) -> Audio:
    def decode() -> Iterator[Samples]:
        return (block[:, None] for block in recording.blocks())

    stream = Stream(decode, recording.rate, recording.length, 1, compressed=False, floating=True)
    return Audio(stream, recording.start)


def read_recording(path: str | Path, *, channel: int = 0) -> Recording:
    """Open one channel of a sound file, counted from 1, or with 0 the mean of all.

    Examples
    --------
    >>> recording = pp.read_recording("examples/english/austen_0880.wav")
    >>> recording.rate
    16000
    """
    return open_audio(Path(path)).recording(channel)


def _is_mp3(head: bytes, path: Path) -> bool:
    """libsndfile silently loses parts of some MP3s, and an MP3 may start with anything."""
    if _NOT_MP3.match(head):
        return False
    in_sync = len(head) > 1 and head[0] == 0xFF and head[1] & 0xE6 == 0xE2
    suffix = path.suffix.lower()
    return in_sync or suffix == ".mp3" or (head[:3] == b"ID3" and suffix not in (".flac", ".aac"))


def _in_memory(columns: ArrayLike, rate: int, start: Seconds = 0.0) -> Audio:
    samples = np.ascontiguousarray(columns, dtype=np.float32)
    decode = partial(_slices, samples)
    length, channels = samples.shape
    return Audio(Stream(decode, rate, length, channels, compressed=False, floating=True), start)


def _slices(samples: Samples) -> Iterator[Samples]:
    return (samples[i : i + BLOCK_LENGTH] for i in range(0, len(samples), BLOCK_LENGTH))
