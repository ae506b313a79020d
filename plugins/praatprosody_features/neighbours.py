"""The words that a listener compares a word with."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from praatprosody import Floats

REACH = 8  # words on each side
# A neighbour's weight falls to 1/e over so many words, or over so many seconds of pause.
FADE_WORDS, FADE_PAUSE = 4.0, 0.25

_OFFSETS = np.arange(-REACH, REACH + 1)


@dataclass(frozen=True, eq=False)
class Neighbours:
    """A row for each word: the `places` of the words around it, itself included, and `weights`.

    Distance is counted in words, which a change of tempo leaves alone. Little carries over a
    pause, so that a sentence is measured alike in a long file and in a file of its own.
    """

    places: NDArray[np.intp]
    weights: Floats

    @classmethod
    def of(cls, pauses: Floats) -> Self:
        """Take the pause after each word. That of the last is not used."""
        index = np.arange(len(pauses))
        position = index / FADE_WORDS + np.cumsum(np.append(0, pauses)[:-1]) / FADE_PAUSE
        wanted = index[:, None] + _OFFSETS
        places = wanted.clip(0, len(index) - 1)
        return cls(
            places, np.exp(-np.abs(position[places] - position[:, None])) * (places == wanted)
        )

    @property
    def later(self) -> Self:
        return replace(
            self, places=self.places[:, REACH + 1 :], weights=self.weights[:, REACH + 1 :]
        )

    def total(self, values: Floats) -> Floats:
        total: Floats = np.einsum("ij,ij->i", self.weights, values[self.places])
        return total

    def mean(self, values: Floats, weights: Floats) -> Floats:
        """Return the weighted mean around each word, or 0 where nothing has any weight."""
        return self.total(values * weights) / np.maximum(self.total(weights), 1e-30)

    def excess(self, values: Floats, *, typical: float, trust: float) -> Floats:
        """Return how far each value lies above the usual one there.

        A few words say little about a speaker, so `typical` counts as `trust` more words.
        """
        count = self.weights.sum(axis=1)
        usual: Floats = (self.total(values) + trust * typical) / (count + trust)
        return values - usual

    def greatest_lead(self, values: Floats) -> Floats:
        """Return the most by which a neighbour outdoes each word, faded by distance."""
        leads = self.weights * (values[self.places] - values[:, None])
        greatest: Floats = leads.max(axis=1, initial=0)
        return greatest
