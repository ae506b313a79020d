"""What one recording holds and what is wrong with it, found without tracking its pitch."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from praatprosody.corpus.analysis import NOT_ALIGNED, Analysis
from praatprosody.errors import ProsodyError, explain
from praatprosody.io.audio import Audio

NOT_USED = "Files that are not used"

_CLIPPED_SHARE = 0.001
_TIERS, _SOUNDS = "Tiers and their times", "Unreadable sounds"


class Finding(NamedTuple):
    """A row of `problems.csv`. A finding that `stops` keeps its file from being analysed."""

    file: str
    kind: str
    stops: bool
    message: str


class Contents(NamedTuple):
    """`words` counts the words on each word tier. An unreadable sound has the rate 0."""

    seconds: float
    rate: int
    channels: int
    tiers: list[str]
    words: dict[str, int]
    findings: list[Finding]


def inspect(analysis: Analysis) -> Contents:
    file, findings = analysis.source.file, []

    def tried(kind: str, step: Callable[[], Any]) -> Any:
        try:
            return step()
        except (ProsodyError, OSError) as error:
            findings.append(Finding(file, kind, True, explain(error)))
            return None

    audio = tried(_SOUNDS, lambda: analysis.audio)
    remarks: list[tuple[str, str]] = []
    if audio and analysis.reading.listens:
        remarks += tried(_SOUNDS, lambda: list(_listen(audio))) or []
    grid = tried("Unreadable TextGrids", lambda: analysis.grid)
    voices = [] if findings else tried(_TIERS, lambda: analysis.voices) or []
    for name in analysis.reading.with_tier:
        for voice in voices:
            tried(_TIERS, partial(analysis.tier_of, name, voice.turns.owner))
    if voices and analysis.uses_own_pitch:
        remarks += tried("Pitch files", lambda: list(_own_pitch(analysis))) or []
    if voices and voices[0].turns.speech is None:
        lacking = "word tier" if grid else "TextGrid"
        remarks.append((f"Sounds with no {lacking}", "Syllables will be marked, not words."))
    said = {message for _, message in remarks}
    for note in dict.fromkeys(analysis.notes):
        if note not in said:
            remarks.append((NOT_USED if note == NOT_ALIGNED else _TIERS, note))
    findings += [Finding(file, kind, False, message) for kind, message in remarks]
    seconds, rate, channels = (audio.duration, audio.rate, audio.channels) if audio else (0, 0, 0)
    return Contents(
        seconds,
        rate,
        channels,
        grid.names if grid else [],
        {voice.turns.tier: len(voice.words) for voice in voices if voice.words},
        findings,
    )


def _own_pitch(analysis: Analysis) -> Iterator[tuple[str, str]]:
    for channel in sorted(analysis.channels_in_use):
        if own := analysis.own_pitch(channel):
            yield "Your own pitch", f"{own[1]} will be used."


def _listen(audio: Audio) -> Iterator[tuple[str, str]]:
    peaks, clipped = np.zeros(audio.channels), 0
    for block in filter(len, audio.blocks()):
        size = np.abs(block)
        peaks = np.maximum(peaks, [channel.max() for channel in size.T])
        clipped += int(np.count_nonzero((size > 0.99) & (size <= 1)))
    yield from (("Sound quality", remark) for remark in audio.remarks)
    if not peaks.any():
        yield "Sound quality", "The sound is digital silence."
    elif not peaks.all():
        yield "Sound quality", f"Channel {peaks.argmin() + 1} is silent, and will not be used."
    if (share := clipped / audio.length / audio.channels) > _CLIPPED_SHARE:
        yield (
            "Sound quality",
            f"{share:.1%} of the samples are clipped, so peaks of intensity are cut.",
        )
    if audio.duration < 0.1:
        yield "Sound quality", "The sound is shorter than 0.1 s, too short for a melody."
