"""A small network that says which broad sound each frame resembles. It gives learning its start."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from praatprosody.alignment.spectra import Matrix, Spectra, around

SHIPPED = Path(__file__).with_name("network.npz")

_CONTEXT = (-9, -6, -4, -2, -1, 0, 1, 2, 4, 6, 9)  # frames


class Network(NamedTuple):
    """`shares` says how common each sound was in the speech that the network was fitted on."""

    weights: list[Matrix]
    biases: list[Matrix]
    shares: Matrix

    def hear(self, spectra: Spectra) -> Matrix:
        """Return how many times likelier each frame is under each sound than under any."""
        values = inputs(spectra)
        for weights, biases in zip(self.weights[:-1], self.biases, strict=False):
            values = np.maximum(values @ weights + biases, 0)
        values = values @ self.weights[-1] + self.biases[-1]
        values = np.exp(np.maximum(values - values.max(axis=1, keepdims=True), -30))
        return np.asarray(values / values.sum(axis=1, keepdims=True) / self.shares)

    def save(self, path: Path) -> None:
        parts = (*self.weights, *self.biases, self.shares)
        np.savez_compressed(path, *(part.astype(np.float16) for part in parts))


def inputs(spectra: Spectra) -> Matrix:
    return around(spectra.astype(np.float32), _CONTEXT).reshape(len(spectra), -1)


@cache
def shipped_network() -> Network:
    with np.load(SHIPPED) as file:
        *parts, shares = (file[name].astype(np.float32) for name in file.files)
    return Network(parts[: len(parts) // 2], parts[len(parts) // 2 :], shares)
