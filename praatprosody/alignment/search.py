"""Finding where each phone of an utterance lies."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from praatprosody.alignment.boundaries import Boundaries, mean_boundaries
from praatprosody.alignment.fit import fits
from praatprosody.alignment.model import Model, hear
from praatprosody.alignment.utterance import ANY_PHONE, PAUSE, Chain, Utterance, chain_of
from praatprosody.alignment.viterbi import Trellis, best_routes
from praatprosody.speech.units import Floats

LONGEST_PIECE = 3000  # frames that are searched at once

_KEPT = 1500  # of those, how many are trusted where more speech follows
_MOST_PHONES = 900  # that can be said in a piece
_WAITING_COST = 0.3  # a frame
_AT_ONCE = 40  # utterances


class Placed(NamedTuple):
    """For each word, the frames at which its phones begin, and the one after its last.

    A remark has none. `edges` is None if the frames are too few for the phones.
    """

    edges: list[Floats] | None
    fit: float


class Piece(NamedTuple):
    """A part of an utterance, with the number of its first word."""

    utterance: Utterance
    first_word: int


def place(model: Model, utterances: Sequence[Utterance]) -> Iterator[Placed]:
    """Align utterances of at most `LONGEST_PIECE` frames."""
    model = model.knowing(utterances)
    for first in range(0, len(utterances), _AT_ONCE):
        some = utterances[first : first + _AT_ONCE]
        chains = [chain_of(own, model.first_rows) for own in some]
        trellises = [
            Trellis(model.scores(hear(own)), chain.rows, chain.jumps)
            for own, chain in zip(some, chains, strict=True)
        ]
        routes = best_routes(trellises)
        for i, (route, fit) in enumerate(zip(routes, fits(trellises, routes), strict=True)):
            if np.isfinite(route.score):
                boundaries = mean_boundaries(trellises[i].scores, chains[i], route.states)
                yield Placed(_edges(some[i], chains[i], boundaries), fit)
            else:
                yield Placed(None, fit)


def in_pieces(model: Model, utterance: Utterance) -> Iterator[Piece]:
    """Cut a long utterance at pauses, going through it from the start."""
    first, word = utterance.frames.start, 0
    model = model.knowing([utterance]) if len(utterance.frames) > LONGEST_PIECE else model
    before = np.cumsum([0, *map(len, utterance.words)])
    while utterance.frames.stop - first > LONGEST_PIECE:
        stop = int(before.searchsorted(before[word] + _MOST_PHONES))
        ahead = replace(
            utterance, frames=range(first, first + LONGEST_PIECE), words=utterance.words[word:stop]
        )
        frames, words = _cut(model, ahead)
        yield Piece(replace(ahead, frames=ahead.frames[:frames], words=ahead.words[:words]), word)
        first, word = first + frames, word + words
    rest = range(first, utterance.frames.stop)
    yield Piece(replace(utterance, frames=rest, words=utterance.words[word:]), word)


def _cut(model: Model, ahead: Utterance) -> tuple[int, int]:
    """Return how many frames and words lie before the best place to cut."""
    chain = chain_of(ahead, model.first_rows)
    scores = model.scores(hear(ahead))
    # Waiting must score better than wrong words do, or a route that gets ahead never comes back.
    scores[:, PAUSE] = np.maximum(scores[:, PAUSE], scores[:, ANY_PHONE] - _WAITING_COST)
    trellis = Trellis(scores, chain.rows, chain.jumps, open_end=True)
    owners = chain.words[best_routes([trellis])[0].states]
    begun = np.maximum.accumulate(owners) + 1
    # Choose the frame that lies deepest inside a pause, or else the first of a word.
    quiet = np.convolve(owners < 0, np.bartlett(61), "same")
    allowed = (owners < 0) | (np.diff(begun, prepend=0) > 0)
    frame = _KEPT // 2 + int(np.where(allowed, quiet, -1)[_KEPT // 2 : _KEPT].argmax())
    return frame, int(begun[frame - 1])


def _edges(utterance: Utterance, chain: Chain, boundaries: Boundaries) -> list[Floats]:
    words, phones = chain.words[boundaries.states], chain.phones[boundaries.states]
    changes = np.flatnonzero(np.diff(words, prepend=-2) | np.diff(phones, prepend=-2))
    frames = boundaries.edges[np.append(changes, -1)] + utterance.frames.start
    owns = (np.flatnonzero(words[changes] == number) for number in range(len(utterance.words)))
    return [frames[own[0] : own[-1] + 2] if len(own) else frames[:0] for own in owns]
