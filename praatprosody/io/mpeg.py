"""MP3 and M4A through PyAV. libsndfile cannot read M4A, and silently loses parts of some MP3s."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer

from praatprosody.errors import ProsodyError
from praatprosody.io.audio import truncated
from praatprosody.speech.recording import BLOCK_LENGTH, Samples

# Praat leaves out this many samples at the start of every MP3.
_PRAAT_DELAY = 625
_LONGEST_FRAME = 1441  # bytes
# The tag, its flags and, where the lowest flag is set, the number of frames.
_XING = re.compile(rb"(?:Xing|Info)\0\0\0(?:[\1\3\5\7\x09\x0b\x0d\x0f](....))?", re.DOTALL)

# Before version 19, which has no such option, PyAV fails on a title that is not UTF-8.
_ANY_TAGS: dict[str, Any] = (
    {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
)

Opened = tuple[Callable[[], Iterator[Samples]], int, int, int]


def open_mp3(path: Path) -> Opened:
    """Return the decoder, rate, length and channels, on the timeline of Praat's Sound."""
    with _container(path, "mp3") as container:
        stream = container.streams.audio[0]
        rate, channels = stream.codec_context.rate, stream.codec_context.channels
        places = [packet.pos or 0 for packet in container.demux(stream) if packet.size]
    if not places or not rate:
        raise _unreadable("mp3")
    frame_size = 1152 if rate >= 32_000 else 576
    # FFmpeg passes over a Xing or Info frame, which Praat plays as silence.
    header = _XING.search(_skipped_bytes(path, places[0]))
    shift = (frame_size if header else 0) - _PRAAT_DELAY
    promised = int.from_bytes(header[1]) if header and header[1] else 0
    if promised > len(places) + 2:
        raise truncated(len(places) / promised)
    length = (len(places) - 1) * frame_size + shift  # Praat does not decode the last frame
    return partial(_decode, path, "mp3", shift, length), rate, length, channels


def open_m4a(path: Path) -> Opened:
    with _container(path, "m4a") as container:
        stream = container.streams.audio[0]
        length = round((stream.duration or 0) * (stream.time_base or 0) * stream.codec_context.rate)
        return (
            partial(_decode, path, "m4a", 0, length),
            stream.codec_context.rate,
            length,
            stream.codec_context.channels,
        )


def _skipped_bytes(path: Path, first_frame: int) -> bytes:
    with path.open("rb") as file:
        file.seek(max(first_frame - _LONGEST_FRAME, 0))
        return file.read(min(first_frame, _LONGEST_FRAME))


@contextmanager
def _container(path: Path, form: str) -> Iterator[InputContainer]:
    # The format is named, so that FFmpeg never takes a file for a playlist to be fetched.
    try:
        with av.open(f"file:{path}", "r", format=form, **_ANY_TAGS) as container:
            if not container.streams.audio:
                raise _unreadable(form)
            yield container
    except av.FFmpegError:
        raise _unreadable(form) from None


def _decode(path: Path, form: str, shift: int, length: int) -> Iterator[Samples]:
    """Yield up to `length` samples, later by `shift` than the decoder gives them."""
    position = shift
    for number, block in enumerate(_blocks(path, form)):
        if number == 0 and shift > 0:
            yield np.zeros((shift, block.shape[1]), np.float32)
        yield block[max(-position, 0) : max(length - position, 0)]
        position += len(block)
    if 0 < length - position <= 4096:  # the last frame's padding
        yield np.zeros((length - position, block.shape[1]), np.float32)


def _blocks(path: Path, form: str) -> Iterator[Samples]:
    with _container(path, form) as container:
        stream = container.streams.audio[0]
        if form == "mp3":
            stream.codec_context.options = {"flags2": "+skip_manual"}  # keep the encoder's delay
        gather = av.AudioResampler(
            "fltp", stream.codec_context.layout, stream.codec_context.rate, frame_size=BLOCK_LENGTH
        )
        damaged = False
        for packet in container.demux(stream):
            try:
                frames = packet.decode()
            except av.InvalidDataError:
                damaged = True  # harmless at the very end, where taggers leave their notes
                continue
            if damaged and frames:
                raise _unreadable(form)
            for frame in frames:
                yield from map(_columns, gather.resample(frame))
        yield from map(_columns, gather.resample(None))


def _columns(frame: av.AudioFrame) -> Samples:
    return np.asarray(frame.to_ndarray().T, dtype=np.float32)


def _unreadable(form: str) -> ProsodyError:
    return ProsodyError(
        f"This is not audio that can be read as {form.upper()}, or it is damaged. "
        "Copy or export it again."
    )
