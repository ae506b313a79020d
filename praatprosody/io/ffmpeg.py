"""Sounds and soundtracks through PyAV: what libsndfile cannot read, or reads only in part."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer

from praatprosody.errors import ProsodyError
from praatprosody.io.sound_headers import Stream, changes_form, truncated
from praatprosody.speech.recording import BLOCK_LENGTH, Samples

# Praat leaves out this many samples at the start of every MP3.
_PRAAT_DELAY = 625
_LONGEST_FRAME = 1441  # bytes
# The tag, its flags and, where the lowest flag is set, the number of frames.
_XING = re.compile(rb"(?:Xing|Info)\0\0\0(?:[\1\3\5\7\x09\x0b\x0d\x0f](....))?", re.DOTALL)
_TAGS = (b"ID3", b"TAG", b"APETAGEX")
# For other containers, FFmpeg's duration may be a guess from the bit rate.
_EXACT_DURATIONS = {"mov", "nistsphere", "flac", "wv", "ape", "tta"}

# Before version 19, which has no such option, PyAV fails on a title that is not UTF-8.
_ANY_TAGS: dict[str, Any] = (
    {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
)

_Opener = Callable[[], AbstractContextManager[InputContainer]]


def open_stream(path: Path, *, is_mp3: bool, unfinished: bool) -> Stream:
    """Open a file's sound. `unfinished` says that a WAV runs on past the length in its header."""
    options = {"ignore_length": "1"} if unfinished else {}
    opener = partial(_container, path, "mp3" if is_mp3 else None, options)
    with opener() as container:
        stream, form = container.streams.audio[0], container.format.name.split(",")[0]
        rate, channels = stream.codec_context.rate, stream.codec_context.channels
        codec = stream.codec_context.name
        floating, tracks = codec.startswith(("pcm_f", "wavpack")), len(container.streams.audio)
        shift, length = 0, None
        if form == "mp3" and codec.startswith("mp3"):
            places = [packet.pos or 0 for packet in container.demux(stream) if packet.size]
            shift, length = _praats_timeline(path, places, rate)
        elif form in _EXACT_DURATIONS and stream.duration and stream.time_base:
            length = round(stream.duration * stream.time_base * rate)
    decode = partial(_blocks, opener) if length is None else partial(_decode, opener, shift, length)
    return Stream(decode, rate, length, channels, floating=floating, tracks=tracks)


def _praats_timeline(path: Path, places: list[int], rate: int) -> tuple[int, int]:
    """Return by how many samples an MP3 is later as Praat's Sound, and its length there."""
    if not places:
        raise _unreadable()
    frame_size = 1152 if rate >= 32_000 else 576
    # FFmpeg passes over a Xing or Info frame, which Praat plays as silence.
    with path.open("rb") as file:
        file.seek(max(places[0] - _LONGEST_FRAME, 0))
        header = _XING.search(file.read(min(places[0], _LONGEST_FRAME)))
    shift = (frame_size if header else 0) - _PRAAT_DELAY
    promised = int.from_bytes(header[1]) if header and header[1] else 0
    if promised > len(places) + 2:
        raise truncated(len(places) / promised)
    return shift, (len(places) - 1) * frame_size + shift  # Praat does not decode the last frame


@contextmanager
def _container(path: Path, form: str | None, options: dict[str, str]) -> Iterator[InputContainer]:
    # With an open file and no protocol, FFmpeg cannot follow a playlist to anything else.
    options = options | {"protocol_whitelist": "none"}
    try:
        with (
            path.open("rb") as file,
            av.open(file, "r", format=form, container_options=options, **_ANY_TAGS) as container,
        ):
            if not container.streams.audio:
                raise ProsodyError("This file has no sound track. Export it again with one.")
            context = container.streams.audio[0].codec_context
            if not (context and context.rate and context.channels):
                raise _unreadable()
            yield container
    except av.FFmpegError:
        raise _unreadable() from None


def _decode(opener: _Opener, shift: int, length: int) -> Iterator[Samples]:
    """Yield up to `length` samples, later by `shift` than the decoder gives them."""
    position = shift
    for number, block in enumerate(_blocks(opener)):
        if number == 0 and shift > 0:
            yield np.zeros((shift, block.shape[1]), np.float32)
        yield block[max(-position, 0) : max(length - position, 0)]
        position += len(block)
    if position > shift and 0 < length - position <= 4096:  # the last frame's padding
        yield np.zeros((length - position, block.shape[1]), np.float32)


def _blocks(opener: _Opener) -> Iterator[Samples]:
    with opener() as container:
        context = container.streams.audio[0].codec_context
        if container.format.name == "mp3":
            context.options = {"flags2": "+skip_manual"}  # keep the encoder's delay
        # Planes are quicker to read a channel from, but PyAV 15 crashes on eight of them.
        form = "fltp" if context.channels < 8 else "flt"
        convert = av.AudioResampler(form, context.layout, context.rate)
        # Frames are short, so they are gathered before anything else is done with them.
        gathered = av.AudioFifo()
        for frame in _frames(container):
            frame.pts = None
            try:
                gathered.write(frame)
            except ValueError:
                raise changes_form() from None
            if gathered.samples >= BLOCK_LENGTH:
                yield from map(_columns, convert.resample(gathered.read(BLOCK_LENGTH)))
        if gathered.samples:
            yield from map(_columns, convert.resample(gathered.read()))
            yield from map(_columns, convert.resample(None))


def _frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    stream = container.streams.audio[0]
    damaged = False
    for packet in container.demux(stream):
        try:
            frames = packet.decode()
        except av.InvalidDataError:
            frames = _after_tag(stream, bytes(packet))
            damaged |= not frames  # harmless at the very end, where taggers leave their notes
        if damaged and frames:
            raise _unreadable()
        yield from frames


def _after_tag(stream: av.AudioStream, content: bytes) -> list[av.AudioFrame]:
    """Where MP3 files were joined, a packet holds their tags and then a frame of sound."""
    if content.startswith(_TAGS):
        for start in re.finditer(rb"\xff(?=[\xe2\xe3\xf2\xf3\xfa\xfb])", content):
            try:
                return stream.codec_context.decode(av.Packet(content[start.start() :]))
            except av.InvalidDataError:
                continue
    return []


def _columns(frame: av.AudioFrame) -> Samples:
    samples = np.asarray(frame.to_ndarray(), np.float32)
    return samples.T if frame.format.is_planar else samples.reshape(frame.samples, -1)


def _unreadable() -> ProsodyError:
    return ProsodyError(
        "This is not audio that can be read, or it is damaged. Copy it again, or export it as WAV."
    )
