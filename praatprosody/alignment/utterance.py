"""An utterance as the aligner takes it: its sound, its words, and the states that they make."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from praatprosody.alignment.pronunciation import UNKNOWN, Phones
from praatprosody.alignment.sounds import STATES
from praatprosody.alignment.spectra import Matrix, Spectra
from praatprosody.speech.spans import Indices

# The first rows of a model: a pause, a remark, speech at large, and a phone that is not known.
# Each phone's states follow them.
PAUSE, NOISE, SPEECH, ANY_PHONE = range(4)
FIRST_PHONE = 4

_CONTEXT = 10  # frames
_PAUSE_COST = 12.0
_SKIP_COST = 5.0


@dataclass(frozen=True, eq=False)
class Utterance:
    """`words` holds each word's phones. A remark such as [laughs] has none.

    `frames` are the utterance's own rows of `spectra`; those around them are its context.
    With `tight`, the words fill the frames, with no pause before or after.
    """

    spectra: Spectra
    frames: range
    words: tuple[Phones, ...]
    tight: bool = False

    @property
    def phones(self) -> set[str]:
        return {phone for word in self.words for phone in word}

    def alone(self) -> Self:
        """Return the utterance with no more context than is heard."""
        first = max(self.frames.start - _CONTEXT, 0)
        spectra = self.spectra[first : self.frames.stop + _CONTEXT].copy()
        frames = range(self.frames.start - first, self.frames.stop - first)
        return replace(self, spectra=spectra, frames=frames)


class Chain(NamedTuple):
    """For each state: its row of the model, and its word and phone, which are -1 in a pause."""

    rows: Indices
    jumps: Matrix
    words: Indices
    phones: Indices


def chain_of(utterance: Utterance, first_rows: Mapping[str, int]) -> Chain:
    """String the words' states together, with a pause that may be jumped around each word."""
    states = [(PAUSE, _PAUSE_COST, -1, -1)]
    for number, word in enumerate(utterance.words):
        if not word:
            states[-1] = (NOISE, 0.0, -1, -1)
            continue
        for place, phone in enumerate(word):
            for state in range(STATES):
                row = ANY_PHONE if phone == UNKNOWN else first_rows[phone] + state
                states.append((row, -_SKIP_COST, number, place))
        states.append((PAUSE, _PAUSE_COST, -1, -1))
    states = states[1:-1] if utterance.tight else states
    rows, jumps, owners, places = map(np.array, zip(*states, strict=True))
    return Chain(rows, jumps.astype(np.float32), owners, places)
