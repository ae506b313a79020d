"""What a sound file's header says, and where the decoders would silently read only a part."""

import mmap
import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

from praatprosody.errors import ProsodyError
from praatprosody.speech.recording import Samples

HEAD_BYTES = 8192

_ASF_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_MATROSKA, _SEGMENT = bytes.fromhex("1a45dfa3"), bytes.fromhex("18538067")
# What recorders write when they stream, and cannot go back to fill in the length.
_UNKNOWN_SIZES = {0x7FFFF000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF}
_CHUNK_NAME = re.compile(rb"[A-Za-z_][\w ]{3}")


class Stream(NamedTuple):
    """A sound as a decoder finds it. `decode` yields blocks with a column for each channel.

    `length` is None where only decoding can tell. `floating` samples may have any size.
    `tracks` counts the sound tracks of the file, of which this is the first.
    """

    decode: Callable[[], Iterator[Samples]]
    rate: int
    length: int | None
    channels: int
    compressed: bool = True
    floating: bool = False
    tracks: int = 1


def truncated(share: float) -> ProsodyError:
    return ProsodyError(
        f"The sound is truncated: it holds {int(100 * share)}% of what its header promises. "
        "Copy or export it again."
    )


def changes_form() -> ProsodyError:
    return ProsodyError(
        "The sound is made of parts with different sampling rates or channels. Export it as WAV."
    )


def check_complete(file: BinaryIO, head: bytes, size: int) -> None:
    """Refuse a file that is shorter than its header says. `head` is its first bytes."""
    promised = _promised_size(file, head)
    if size + 8 < promised < 1 << 55:  # anything larger stands for "unknown"
        raise truncated(size / promised)


def is_unfinished(file: BinaryIO, head: bytes, size: int) -> bool:
    """Say whether a WAV's samples run on past the length in its header, as when a battery dies."""
    if head[:4] + head[8:12] != b"RIFFWAVE":
        return False
    start, length = _chunk(file, b"data", "little")
    end = start + length + length % 2
    if not start or end >= size or length in _UNKNOWN_SIZES:
        return False
    file.seek(end)
    rest = file.read(HEAD_BYTES)
    is_tag = rest.lstrip(b"\0").startswith((b"ID3", b"TAG", b"APETAGEX", b"LIST"))
    is_chunk = _CHUNK_NAME.match(rest) and end + int.from_bytes(rest[4:8], "little") <= size
    # A finished header counts whatever follows the samples.
    counted = 8 + int.from_bytes(head[4:8], "little") == size
    is_samples = len(rest) == HEAD_BYTES and any(rest) and not counted
    return not (is_tag or is_chunk) and (is_samples or not length)


def ogg_links(path: Path) -> list[slice]:
    """Find the bytes of each stream in an Ogg file. Joined recordings have several."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        starts = [0]
        while (start := content.find(b"OggS\0\2", starts[-1] + 1)) > 0:
            starts.append(start)
        return [slice(*edges) for edges in pairwise([*starts, len(content)])]


def _promised_size(file: BinaryIO, head: bytes) -> int:
    """Return how many bytes the file must have, or 0 if its header does not say."""
    kind = head[:4]
    if kind in (b"RF64", b"BW64"):
        return int.from_bytes(head[20:28], "little")
    if kind == b"riff":  # Wave64
        return int.from_bytes(head[16:24], "little")
    if kind == b"caff":
        return sum(_chunk(file, b"data", "big", first=8, width=8))
    if kind == _MATROSKA and 0 < (place := head.find(_SEGMENT) + 4) < len(head):
        width = 9 - head[place].bit_length()
        unknown = (1 << 7 * width) - 1
        length = int.from_bytes(head[place : place + width]) & unknown
        return 0 if length == unknown else place + width + length
    if head.startswith(b"\x30\x26\xb2\x75") and (place := head.find(_ASF_PROPERTIES)) > 0:
        return int.from_bytes(head[place + 40 : place + 48], "little")
    if kind == b".snd":
        start, length = int.from_bytes(head[4:8]), int.from_bytes(head[8:12])
    elif kind + head[8:12] == b"RIFFAVI ":
        start, length = 8, int.from_bytes(head[4:8], "little")
    elif kind in (b"RIFF", b"RIFX"):
        start, length = _chunk(file, b"data", "little" if kind == b"RIFF" else "big")
    elif kind == b"FORM":
        start, length = _chunk(file, b"SSND", "big")
    else:
        return 0
    return 0 if length in _UNKNOWN_SIZES else start + length


def _chunk(
    file: BinaryIO, name: bytes, order: Literal["little", "big"], *, first: int = 12, width: int = 4
) -> tuple[int, int]:
    """Return where a chunk's contents start and their length, or zeros if it is not there."""
    place = first
    while True:
        file.seek(place)
        header = file.read(4 + width)
        if len(header) < 4 + width or not header[:4].isascii() or not header[0]:
            return 0, 0
        length = int.from_bytes(header[4:], order)
        place += len(header)
        if header[:4] == name:
            return place, length
        if length >= 1 << 55:
            return 0, 0
        place += length + (length % 2 if width == 4 else 0)
