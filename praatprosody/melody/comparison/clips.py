"""Short pieces of the recordings, to listen to in the report."""

import io
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import soundfile
import soxr

from praatprosody.errors import ProsodyError
from praatprosody.melody.coded_speech import Talk
from praatprosody.melody.comparison.typical import Example
from praatprosody.speech.recording import Recording, Samples

_RATE = 16_000
_MARGIN, _LONGEST, _FADE = 0.15, 6.0, 0.01  # seconds


def cut_clips(talks: Sequence[Talk], examples: Sequence[Example]) -> dict[Example, bytes]:
    """Return each example as MP3, reading each sound once. One whose sound is gone is left out."""
    by_talk: dict[int, list[Example]] = defaultdict(list)
    for example in dict.fromkeys(examples):
        by_talk[example.talk].append(example)
    clips = {}
    for number, own in by_talk.items():
        if (talk := talks[number]).reopen:
            with suppress(ProsodyError, OSError):
                recording = talk.reopen().recording
                for example, samples in zip(own, _cut(recording, own), strict=True):
                    if len(samples):
                        clips[example] = _mp3(samples, recording.rate)
    return clips


def _cut(recording: Recording, examples: Sequence[Example]) -> list[Samples]:
    times = np.add([example.around for example in examples], [-_MARGIN, _MARGIN])
    times[:, 1] = np.minimum(times[:, 1], times[:, 0] + _LONGEST)
    edges = np.rint((times - recording.start) * recording.rate).astype(np.intp)
    parts: list[list[Samples]] = [[np.empty(0, np.float32)] for _ in examples]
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
