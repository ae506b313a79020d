"""The files below a folder that look meant for a run, and what kind each is."""

import errno
import io
import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from praatprosody.corpus.journal import JOURNAL_NAME, read_journal
from praatprosody.io.audio import SOUND_SUFFIXES
from praatprosody.io.praat_objects import class_in
from praatprosody.io.subtitles import is_whisper

# Where a sound has several transcripts, the first of these is taken.
TRANSCRIPT_SUFFIXES = (".eaf", ".json", ".srt", ".vtt", ".lab", ".txt")

_KINDS = (
    dict.fromkeys(SOUND_SUFFIXES, "sound")
    | dict.fromkeys(TRANSCRIPT_SUFFIXES, "transcript")
    | {".textgrid": "textgrid", ".pitch": "pitch", ".pitchtier": "pitchtier"}
)
_UNREAD = {
    **dict.fromkeys((".raw", ".pcm"), "Samples without a header cannot be read. Save them as WAV."),
    **dict.fromkeys(
        (".cha", ".trs", ".exb", ".flextext", ".wrd", ".words", ".par"),
        "Annotations in this format are not read. Export them as a TextGrid.",
    ),
}
# These are never looked into, since on a cloud drive that would fetch them.
_DOCUMENTS = frozenset(
    {".csv", ".tsv", ".xlsx", ".docx", ".pptx", ".pdf", ".png", ".jpg", ".jpeg", ".heic", ".zip"}
)
_SOUND_HEADER = re.compile(
    rb"RIFF....WAVE|RF64|FORM....AIF|fLaC|OggS|ID3|NIST_1A|caff|\x1a\x45\xdf\xa3"
    rb"|....ftyp(?:M4A|mp4|iso|qt)|G.{187}G.{187}G\W",
    re.DOTALL,
)
_SYSTEM_FOLDERS = (".", "$", "__MACOSX", "System Volume Information", "lost+found")


class Unused(NamedTuple):
    """A file or folder that looks meant for the run, and why it is not used."""

    path: Path
    cause: str


class Listed(NamedTuple):
    """`stem` is the path below the searched folder, in NFC and without its extension.

    A file that cannot be used whatever it is paired with has a `problem`, and no kind.
    """

    path: Path
    stem: str
    kind: str
    problem: str = ""


def describe(path: Path, folder: str = "") -> Listed:
    """Classify a file by its extension or contents; its kind is "" if it is none of ours."""
    stem, suffix = os.path.splitext(path.name)  # noqa: PTH122
    suffix = suffix.lower()
    kind, problem = _KINDS.get(suffix, ""), _UNREAD.get(suffix, "")
    if suffix == ".txt" or not (kind or problem or suffix in _DOCUMENTS):
        kind, problem = _by_contents(path, suffix) or (kind, problem)
        # Windows hides the .txt that a browser or an editor adds to a.TextGrid.
        stem = re.sub(rf"\.{kind}$", "", stem, flags=re.IGNORECASE) if kind else stem
    if suffix == ".json" and path.is_file() and not is_whisper(path):
        kind = ""
    # A name that is not valid text cannot go into a table as it is.
    text = unicodedata.normalize("NFC", folder + stem).encode(errors="backslashreplace")
    return Listed(path, text.decode(), kind, problem)


def list_folder(root: Path, *, deep: bool = True) -> Iterator[Listed]:
    """Search through links too, but see each folder once. Leave out hidden files and our outputs.

    Our Pitch files count, as the user may have corrected them, and so do our TextGrids if `root`
    is the folder that they were written to.
    """
    seen = set()
    ours: set[Path] = set()
    closed: list[OSError] = []
    real_root = root.resolve()
    for name, folders, files in os.walk(root, followlinks=True, onerror=closed.append):
        folder = Path(name)
        if not os.access(folder, os.X_OK):  # its names can be listed, but no file can be opened
            closed.append(PermissionError(errno.EACCES, os.strerror(errno.EACCES), name))
            folders.clear()
            continue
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
        folders[:] = sorted(f for f in folders if deep and not f.startswith(_SYSTEM_FOLDERS))
        if JOURNAL_NAME in files:
            kept = (".Pitch", ".PitchTier", ".TextGrid") if folder == root else (".Pitch",)
            ours.update(folder / file for file in read_journal(folder) if not file.endswith(kept))
        below = "".join(f"{part}/" for part in folder.relative_to(root).parts)
        for file in sorted(files):
            if not file.startswith(".") and (path := folder / file) not in ours:
                listed = describe(path, below)
                if listed.kind or listed.problem:
                    yield listed
    for error in closed:
        yield Listed(Path(error.filename), "", "", f"It cannot be opened: {error.strerror}.")


def _by_contents(path: Path, suffix: str) -> tuple[str, str] | None:
    """Return the kind and the problem of a file whose extension does not say what it holds."""
    try:
        with path.open("rb") if path.is_file() else io.BytesIO() as file:
            head = file.read(400)
    except OSError:
        return None
    if (found := class_in(head)) in ("TextGrid", "Pitch", "PitchTier"):
        if suffix in (".txt", ""):
            return found.lower(), ""
        return "", f"It holds a {found}. To have it used, end its name in .{found}."
    if suffix != ".txt" and _SOUND_HEADER.match(head):
        return "", "It seems to hold sound. Give it its usual extension, or name it as an input."
    return None
