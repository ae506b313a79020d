"""The words that a listener compares a word with."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from praatprosody import Floats

REACH = 8  # words on each side
FADE = 6.0  # words over which a neighbour's weight falls to 1/e
PHRASE_PAUSE = 0.25  # seconds; nothing carries over a pause this long

_OFFSETS = np.arange(-REACH, REACH + 1)


def links_after(starts: Floats, ends: Floats) -> Floats:
    """Return how each word is joined to the next: 1 with no pause, 0 at the end of a phrase."""
    pauses = np.append(starts, np.inf)[1:] - ends
    return np.asarray(1 - pauses / PHRASE_PAUSE).clip(0, 1)


@dataclass(frozen=True, eq=False)
class Neighbours:
    """A row for each word: the `places` of the words around it, itself included, and `weights`.

    Distance is counted in words, which a change of tempo leaves alone. Neighbours end with the
    phrase, so that a sentence is measured alike in a long file and in a file of its own.
    """

    places: NDArray[np.intp]
    weights: Floats

    @classmethod
    def of(cls, links: Floats) -> Self:
        index = np.arange(len(links))
        steps = 1 / FADE - np.log(np.maximum(links, 1e-100))
        position = np.cumsum(steps) - steps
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
        greatest: Floats = np.fmax.reduce(leads, axis=1, initial=0)
        return greatest
