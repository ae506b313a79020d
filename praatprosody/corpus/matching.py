"""Which files of a folder go together by their names, and why the others are left over."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable

from praatprosody.corpus.listing import TRANSCRIPT_SUFFIXES, Listed, Unused
from praatprosody.corpus.own_pitch import CHANNEL_ENDING
from praatprosody.io.audio import SOUND_SUFFIXES, USUAL_SUFFIXES, VIDEO_SUFFIXES

_SPPAS_ENDINGS = ("-merge", "-palign")


def by_stem(files: Iterable[Listed], sounds: Collection[str] = ()) -> dict[str, list[Listed]]:
    """Group files by name. a.wav.TextGrid, a-palign.TextGrid and a_ch1.Pitch go with a.wav.

    `sounds` has the names of sounds that lie elsewhere.
    """
    groups = defaultdict(list)
    for file in files:
        groups[file.stem].append(file)
    for stem in sorted(groups):
        if any(file.kind == "sound" for file in groups[stem]) or _name(stem) in sounds:
            continue
        for file in groups.pop(stem):
            shorter = _sounds_stem(file)
            known = shorter in groups or _name(shorter) in sounds or stem.endswith(_SPPAS_ENDINGS)
            groups[shorter if known else stem].append(file)
    return dict(sorted(groups.items()))


def best_of(files: Iterable[Listed], *kinds: str) -> list[Listed]:
    """Return the file of these kinds that is meant, or several if nothing sets them apart."""
    ranked = defaultdict(list)
    for file in files:
        if file.kind in kinds:
            ranked[kinds.index(file.kind), _rank(file)].append(file)
    return ranked[min(ranked)] if ranked else []


def why_unused(file: Listed, used: list[Listed]) -> Unused | None:
    """Explain a file that no source has. `used` are those of its name that are used."""
    suffix = file.path.suffix.lower()
    family = ("pitch", "pitchtier") if file.kind.startswith("pitch") else (file.kind,)
    if file.problem:
        cause = file.problem
    elif file.kind == "transcript" and (used or suffix in (".txt", ".json")):
        return None  # it has been aligned already, or is as likely a note
    elif any(other.kind in family for other in used):
        cause = "Another file of this name and kind is used instead."
    elif used and file.kind == "pitchtier":
        cause = "A PitchTier has no voicing, so it is used only from the folder of `pitch=`."
    elif used:
        cause = "The folder of `textgrids=` or `pitch=` is used instead."
    else:
        cause = "No sound of this run has this name."
    return Unused(file.path, cause)


def _name(stem: str) -> str:
    return stem.rpartition("/")[2]


def _sounds_stem(file: Listed) -> str:
    stem, inner = os.path.splitext(file.stem)  # noqa: PTH122
    stem = stem if inner.lower() in SOUND_SUFFIXES else file.stem
    if file.kind == "textgrid":
        return next((stem.removesuffix(end) for end in _SPPAS_ENDINGS if stem.endswith(end)), stem)
    return CHANNEL_ENDING.sub("", stem) if file.kind.startswith("pitch") else stem


def _rank(file: Listed) -> tuple[object, ...]:
    suffix = file.path.suffix.lower()
    if file.kind == "sound":  # a video often lies beside the sound that was extracted from it
        return suffix not in USUAL_SUFFIXES, suffix in VIDEO_SUFFIXES
    if file.kind == "transcript":
        return TRANSCRIPT_SUFFIXES.index(suffix), len(file.stem)
    # The file of one channel leads to those of the others.
    for_channel = file.kind != "textgrid" and CHANNEL_ENDING.search(file.stem)
    return not for_channel, suffix != f".{file.kind}", len(file.stem), file.stem
