"""From passages to their words, syllables and phones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from praatprosody.alignment.model import Model
from praatprosody.alignment.passages import Passage
from praatprosody.alignment.pronunciation import UNKNOWN
from praatprosody.alignment.search import LONGEST_PIECE, Placed, in_pieces, place
from praatprosody.alignment.syllables import syllable_starts
from praatprosody.speech.tiers import Interval

TIERS = ("words", "syllables", "phones")


class Layers(NamedTuple):
    words: list[Interval]
    syllables: list[Interval]
    phones: list[Interval]


class Aligned(NamedTuple):
    """A passage or a piece of a long one. Its layers are empty if its words do not fit in."""

    passage: Passage
    layers: Layers
    fit: float


def joined(parts: Sequence[Layers]) -> Layers:
    return Layers(*(sorted(one for part in parts for one in part[i]) for i in range(len(TIERS))))


def align_passages(model: Model, passages: Sequence[Passage]) -> list[list[Aligned]]:
    """Return the pieces of each passage, of which a short one has just one."""
    pieces = [list(pieces_of(model, passage)) for passage in passages]
    placed = place(model, [piece.utterance for own in pieces for piece in own])
    return [[_aligned(piece, next(placed)) for piece in own] for own in pieces]


def pieces_of(model: Model, passage: Passage) -> Iterator[Passage]:
    if len(passage.utterance.frames) <= LONGEST_PIECE:
        yield passage
        return
    for utterance, first in in_pieces(model, passage.utterance):
        times = passage.time(utterance.frames.start), passage.time(utterance.frames.stop)
        piece = passage.between(*times, slice(first, first + len(utterance.words)))
        if any(piece.words):
            text = " ".join(filter(None, piece.words))
            yield replace(piece, interval=Interval(*times, text))


def _aligned(passage: Passage, placed: Placed) -> Aligned:
    layers = Layers([], [], [])
    for word, spoken, edges in zip(
        passage.words, passage.pronunciations, placed.edges or [], strict=False
    ):
        if not word:
            continue
        times, labels = [passage.time(frame) for frame in edges.tolist()], spoken.labels
        layers.words.append(Interval(times[0], times[-1], word))
        for first, stop in pairwise([*syllable_starts(spoken), len(labels)]):
            between = " " if spoken.labels != spoken.phones else ""
            text = between.join(labels[first:stop])
            layers.syllables.append(Interval(times[first], times[stop], text))
        for i, label in enumerate(labels):
            start = (
                layers.phones.pop().start if i and label == labels[i - 1] == UNKNOWN else times[i]
            )
            layers.phones.append(Interval(start, times[i + 1], label))
    return Aligned(passage, layers, placed.fit)
