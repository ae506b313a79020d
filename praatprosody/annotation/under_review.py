"""One file of an annotated folder while a person corrects it: its pitch, and saving it."""

from pathlib import Path

import numpy as np

from praatprosody import registry
from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.cache import user_cache
from praatprosody.corpus.folder import OutputFolder
from praatprosody.corpus.origins import recall, recorded_options, results_folder
from praatprosody.corpus.own_pitch import channel_stem, repaired_pitch
from praatprosody.corpus.pairing import find_sources
from praatprosody.corpus.pitch import pitch_files
from praatprosody.corpus.reading import Reading
from praatprosody.errors import ProsodyError
from praatprosody.io.atomic import file_digest, write_whole
from praatprosody.speech.units import Hertz

_MARGIN_BELOW, _MARGIN_ABOVE = 0.7, 1.5  # times a speaker's 5th and 95th percentile


def pitch_range(textgrid: Path) -> tuple[Hertz, Hertz] | None:
    """Return a range that holds the pitch of everyone in a file, or None if nothing is voiced."""
    speakers = [voice.speaker for voice in _analysis(textgrid, candidates=False).voices]
    if not (heard := [speaker for speaker in speakers if np.isfinite(speaker.f0_low)]):
        return None
    low, high = min(own.f0_low for own in heard), max(own.f0_high for own in heard)
    return round(low * _MARGIN_BELOW), round(high * _MARGIN_ABOVE)


def pitch_to_repair(textgrid: Path) -> dict[Path, bytes]:
    """Return the Pitch that runs use for each channel, by the path where they look for a repair."""
    analysis, found = _analysis(textgrid, candidates=True), {}
    for channel, content in pitch_files("pitch", analysis).items():
        path = textgrid.with_name(f"{channel_stem(textgrid.stem, channel)}.Pitch")
        # The file itself still has the other candidates.
        found[path] = path.read_bytes() if path.exists() else content
    return found


def version_of(path: Path) -> str:
    return file_digest(path) if path.exists() else ""


def save(path: Path, content: bytes, opened: str) -> Path | None:
    """Save a file. If it is no longer the version that was `opened`, return a copy of that one."""
    if version_of(path) in (opened, ""):
        write_whole(path, content)
        return None
    folder = OutputFolder(results_folder(path.parent) or path.parent, "correct", overwrite=False)
    folder.open()
    try:
        copy = folder.copy_aside(path.relative_to(folder.folder).as_posix())
        write_whole(path, content)
    finally:
        folder.close()
    return copy


def _analysis(textgrid: Path, *, candidates: bool) -> Analysis:
    (source,) = find_sources([textgrid])
    tracker = None
    if source.sound is None:
        recall(textgrid.parent, [source])
        folder = results_folder(textgrid.parent)
        tracker = recorded_options(folder, "annotate").get("tracker") if folder else None
        if repaired := repaired_pitch(textgrid.parent, textgrid.stem):
            source.pitch, source.repaired = repaired, True
    if source.problem:
        raise ProsodyError(source.problem)
    spec = registry.full_spec("tracker", tracker or registry.DEFAULT_TRACKER)
    reading = Reading(
        "any", tracker=spec, own_pitch=not tracker, candidates=candidates, cache=user_cache()
    )
    return Analysis(source, reading)
