"""Subtitles are timed for the eye, so their edges are mended before their words are placed."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from praatprosody.alignment.model import Model
from praatprosody.alignment.passages import Passage
from praatprosody.alignment.search import LONGEST_PIECE, place
from praatprosody.speech.units import FRAMES_PER_SECOND

_ROUGH = 1.0  # seconds by which a subtitle's times may be out
_ROOM = 0.3  # seconds that a subtitle gets beyond an end where no other is near


def with_times_mended(model: Model, passages: Sequence[Passage]) -> list[Passage]:
    """Move the edges of subtitles, which often cut a word off, to where the speech divides."""
    starts = [max(own.interval.start - _ROOM, own.origin) for own in passages]
    ends = [min(own.interval.end + _ROOM, _last_time(own)) for own in passages]
    for i, (one, other) in enumerate(pairwise(passages)):
        if other.interval.start - one.interval.end < 2 * _ROOM:
            meeting = _meeting(model, one.between(starts[i], one.interval.end), other)
            earliest = max(other.interval.start - _ROUGH, starts[i])
            ends[i] = starts[i + 1] = min(max(meeting, earliest), one.interval.end + _ROUGH)
    return [own.between(start, end) for own, start, end in zip(passages, starts, ends, strict=True)]


def _last_time(passage: Passage) -> float:
    return passage.origin + (len(passage.utterance.spectra) - 1) / FRAMES_PER_SECOND


def _meeting(model: Model, one: Passage, other: Passage) -> float:
    """Align two neighbours as one, and return the time between their words."""
    middle = (one.interval.end + other.interval.start) / 2
    first, second = one.utterance, other.utterance
    spectra = np.vstack([first.spectra[: one.frame(middle)], second.spectra[other.frame(middle) :]])
    stop = one.frame(middle) + second.frames.stop - other.frame(middle)
    frames = range(first.frames.start, stop)
    if len(frames) > 2 * LONGEST_PIECE:
        return middle
    both = replace(first, spectra=spectra, frames=frames, words=first.words + second.words)
    edges = next(place(model, [both])).edges
    if edges is None:
        return middle
    count = len(first.words)
    before, after = np.concatenate(edges[:count])[-1], np.concatenate(edges[count:])[0]
    return round(one.origin + float(before + after) / 2 / FRAMES_PER_SECOND, 2)
