"""The sounds, TextGrids and pitch files below a folder."""

import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from praatprosody.corpus.journal import JOURNAL_NAME, read_journal
from praatprosody.io.audio import SOUND_SUFFIXES

_KINDS = dict.fromkeys(SOUND_SUFFIXES, "sound") | {
    ".textgrid": "textgrid",
    ".pitch": "pitch",
    ".pitchtier": "pitchtier",
}


class Listed(NamedTuple):
    """`stem` is the path below the searched folder, in NFC and without its extension."""

    path: Path
    stem: str
    kind: str


def describe(path: Path, folder: str = "") -> Listed:
    """Classify a file by its extension; its kind is "" if that is none of ours."""
    # A name that is not valid text cannot go into a table as it is.
    stem = unicodedata.normalize("NFC", folder + path.stem).encode(errors="backslashreplace")
    return Listed(path, stem.decode(), _KINDS.get(path.suffix.lower(), ""))


def list_folder(root: Path, *, deep: bool = True) -> Iterator[Listed]:
    """Search through links too, but see each folder once. Leave out hidden files and our outputs.

    Our Pitch files count, as the user may have corrected them, and so do our TextGrids if `root`
    is the folder that they were written to.
    """
    seen = set()
    ours: set[Path] = set()
    real_root = root.resolve()
    for name, folders, files in os.walk(root, followlinks=True, onerror=_raise):
        folder = Path(name)
        real = folder.resolve()
        # A link back into the tree, or above it, leads to nothing new.
        linked_back = (
            folder.is_symlink()
            and folder != root
            and (real.is_relative_to(real_root) or real_root.is_relative_to(real))
        )
        if real in seen or linked_back:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(f for f in folders if deep and not f.startswith((".", "__MACOSX", "$")))
        if JOURNAL_NAME in files:
            kept = (".Pitch", ".PitchTier", ".TextGrid") if folder == root else (".Pitch",)
            ours.update(folder / file for file in read_journal(folder) if not file.endswith(kept))
        below = "".join(f"{part}/" for part in folder.relative_to(root).parts)
        for file in sorted(files):
            listed = describe(folder / file, below)
            if listed.kind and not file.startswith(".") and listed.path not in ours:
                yield listed


def _raise(error: OSError) -> None:
    raise error
