"""The one place where Praat reads files and objects for us, through parselmouth."""

import os
import re
import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from praatprosody.errors import ProsodyError

LARGEST_FILE_MB = 500

_HEADER = re.compile(
    rb'ooBinaryFile.(?P<binary>[A-Za-z]+)|ooTextFile[^"]*"[^"]*"(?P<text>\w+)'
    rb"|Praat chronological (?P<chronological>TextGrid)",
    re.DOTALL,
)


@cache
def _parselmouth() -> Any:
    import parselmouth

    # The defaults differ between systems.
    parselmouth.praat.call("Text reading preferences", "try UTF-8, then Windows Latin-1")
    parselmouth.praat.call("Text writing preferences", "UTF-8")
    return parselmouth


def call(*arguments: Any) -> Any:
    """Run a Praat command by its menu title."""
    return _parselmouth().praat.call(*arguments)


def class_in(content: bytes) -> str:
    """Return the class that a Praat file's first bytes name, or "" for any other file."""
    header = _HEADER.search(content[:400].replace(b"\0", b"").replace(b"\r", b"\n"))
    return header[header.lastgroup or 0].decode() if header else ""


def read_source(path: Path, *classes: str) -> tuple[str, bytes]:
    """Return the class and the bytes of a Praat file that holds one of `classes`."""
    if path.stat().st_size > LARGEST_FILE_MB * 1e6:
        raise ProsodyError(f"{path.name} is over the limit of {LARGEST_FILE_MB} MB. Split it.")
    content = path.read_bytes()
    found = class_in(content)
    if found not in classes:
        what = f"a {found}" if found else "nothing that Praat can read"
        raise ProsodyError(
            f"{path.name} should hold a {' or '.join(classes)}, but holds {what}. "
            "Export it again, or move it away."
        )
    return found, content


def read_object(path: Path, name: str = "") -> Any:
    # On Windows, Praat composes the accents in a path, and then does not find the file.
    if not unicodedata.is_normalized("NFC", str(path)):
        return object_from_bytes(path.read_bytes(), name or path.name)
    return _read(path, name)


def _read(path: Path, name: str) -> Any:
    parselmouth = _parselmouth()
    try:
        return parselmouth.read(str(path))
    except parselmouth.PraatError as error:
        cause = " ".join(str(error).splitlines()[:2]).strip(" .")
        raise ProsodyError(
            f"{name or path.name} is damaged: Praat cannot read it ({cause}). "
            "Mend it in a text editor, or export it again."
        ) from None


def object_from_bytes(content: bytes, name: str = "") -> Any:
    with _scratch_file() as path:
        path.write_bytes(content)
        return _read(path, name)


def sound_from_samples(samples: Any, rate: int) -> Any:
    return _parselmouth().Sound(samples.astype(float), rate)


def short_text(praat_object: Any) -> str:
    """Return an object in Praat's short text form, which keeps every digit."""
    _parselmouth()
    with _scratch_file() as path:
        praat_object.save_as_short_text_file(str(path))
        return path.read_bytes().decode().replace("\r\n", "\n")


def quoted(text: str) -> str:
    """Write a string as Praat's text files hold it."""
    return '"' + text.replace('"', '""') + '"'


@contextmanager
def _scratch_file() -> Iterator[Path]:
    handle, name = tempfile.mkstemp(prefix="praatprosody-")
    os.close(handle)
    try:
        yield Path(name)
    finally:
        Path(name).unlink()
