"""Short pieces of the recordings, to listen to in the report."""

import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
import soundfile
import soxr

from praatprosody.corpus.tracks import Channel
from praatprosody.errors import ProsodyError
from praatprosody.melody.coded_speech import Talk
from praatprosody.melody.comparison.typical import Occurrence
from praatprosody.report.comparison_page import Clip
from praatprosody.speech.cleaning import clean_contour
from praatprosody.speech.recording import Recording, Samples
from praatprosody.speech.units import Floats

_RATE = 16_000
_MARGIN, _LONGEST, _FADE = 0.15, 6.0, 0.01  # seconds


def cut_clips(talks: Sequence[Talk], examples: Sequence[Occurrence]) -> dict[Occurrence, Clip]:
    """Cut out each example, reading each sound once. One whose sound is gone is left out."""
    by_talk: dict[int, list[Occurrence]] = defaultdict(list)
    for example in dict.fromkeys(examples):
        by_talk[example.talk].append(example)
    clips: dict[Occurrence, Clip] = {}
    for number, own in by_talk.items():
        with suppress(ProsodyError, OSError):
            if reopen := talks[number].reopen:
                clips |= dict(_clips(reopen(), own))
    return clips


def _clips(channel: Channel, examples: Sequence[Occurrence]) -> Iterator[tuple[Occurrence, Clip]]:
    recording, track = channel.recording, clean_contour(channel.track, leaps_only=True)
    times = np.add([example.around for example in examples], [-_MARGIN, _MARGIN])
    times[:, 0] = np.maximum(times[:, 0], recording.start)
    times[:, 1] = np.minimum(times[:, 1], times[:, 0] + _LONGEST)
    for example, start, samples in zip(examples, times[:, 0], _cut(recording, times), strict=True):
        if seconds := len(samples) / recording.rate:
            inside = (track.times >= start) & (track.times <= start + seconds)
            own = track.times[inside] - start, track.f0[inside]
            stretch = example.start - start, min(example.end - start, seconds)
            yield example, Clip(_mp3(samples, recording.rate), seconds, *own, stretch)


def _cut(recording: Recording, times: Floats) -> list[Samples]:
    edges = np.rint((times - recording.start) * recording.rate).astype(np.intp)
    parts: list[list[Samples]] = [[np.empty(0, np.float32)] for _ in times]
    for block in recording.blocks():
        for own, (first, stop) in zip(parts, edges.clip(0), strict=True):
            own.append(block[first:stop].copy())
        edges -= len(block)
        if edges.max() <= 0:
            break
    return list(map(np.concatenate, parts))


def _mp3(samples: Samples, rate: int) -> bytes:
    clip = soxr.resample(samples - samples.mean(), rate, _RATE)
    from_edge = np.minimum(np.arange(len(clip)), np.arange(len(clip))[::-1])
    clip *= np.minimum(from_edge / (_FADE * _RATE), 1) * 0.7 / np.abs(clip).max(initial=1e-6)
    file = io.BytesIO()
    soundfile.write(file, clip, _RATE, format="MP3")
    return file.getvalue()
