"""WAV, AIFF, FLAC, Ogg and their kin, through soundfile."""

import io
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import soundfile

from praatprosody.errors import ProsodyError
from praatprosody.io.sound_headers import Stream, changes_form, ogg_links
from praatprosody.speech.recording import BLOCK_LENGTH, Samples

_UNKNOWN_LENGTH = 2**63 - 1
_FLOATS = ("FLOAT", "DOUBLE")
_STEP = np.float32(2**-15)
_CUT_OGG = ("lacks an end-of-stream", "Junk after")


def open_stream(path: Path, head: bytes) -> Stream | None:
    """Open a sound, or return None if libsndfile cannot be trusted to read all of it."""
    if head.startswith(b"NIST"):  # it ignores the length in a SPHERE header
        return None
    # Of joined Ogg files it reads the first alone, so it is given each in turn.
    links: list[slice | None] = [*ogg_links(path)] if head.startswith(b"OggS") else []
    links = links if len(links) > 1 else [None]
    forms, length = set(), 0
    try:
        for link in links:
            with _open(path, link) as sound:
                kind, subtype = sound.format, sound.subtype
                if kind == "OGG" and all(sign in sound.extra_info for sign in _CUT_OGG):
                    raise ProsodyError("The sound is truncated: its end is missing. Copy it again.")
                compressed, floating = kind in ("FLAC", "OGG"), subtype in _FLOATS
                if subtype.startswith("MPEG") or sound.frames >= _UNKNOWN_LENGTH:
                    return None
                if sound.frames <= BLOCK_LENGTH and not compressed:  # cheaper than opening it again
                    blocks, form = list(_blocks(sound)), (sound.samplerate, sound.frames)
                    return Stream(partial(iter, blocks), *form, sound.channels, False, floating)
                forms.add((sound.samplerate, sound.channels))
                length += sound.frames
    except soundfile.LibsndfileError:
        return None
    if len(forms) > 1:
        raise changes_form()
    ((rate, channels),) = forms
    decode = partial(_decode, path, links)
    return Stream(decode, rate, length, channels, compressed, floating)


def _open(path: Path, link: slice | None) -> soundfile.SoundFile:
    if link is None:
        return soundfile.SoundFile(path)
    with path.open("rb") as file:
        file.seek(link.start)
        return soundfile.SoundFile(io.BytesIO(file.read(link.stop - link.start)))


def _blocks(sound: soundfile.SoundFile) -> Iterator[Samples]:
    # NumPy scales 16-bit samples several times faster than libsndfile does.
    whole = sound.subtype == "PCM_16"
    for _ in range(0, sound.frames, BLOCK_LENGTH):
        block = sound.read(BLOCK_LENGTH, "int16" if whole else "float32", always_2d=True)
        yield np.multiply(block, _STEP, dtype=np.float32) if whole else block


def _decode(path: Path, links: list[slice | None]) -> Iterator[Samples]:
    try:
        for link in links:
            with _open(path, link) as sound:
                yield from _blocks(sound)
    except soundfile.LibsndfileError as error:
        raise ProsodyError(
            f"The sound is damaged or truncated ({error.error_string.strip(' .')}). "
            "Copy or export it again."
        ) from None
