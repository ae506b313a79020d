"""How many syllables are spoken, counted from the sound by a small network.

Counting peaks of loudness misses a quarter of the syllables, and more the faster the speech is. The
network gives each frame its share of a syllable; `training/tempo.py` makes its weights.
"""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from praatprosody.speech.loudness import band_powers
from praatprosody.speech.recording import Recording
from praatprosody.speech.units import TIME_STEP, Floats

WEIGHTS = Path(__file__).with_name("tempo.npz")
BANDS = tuple(
    (low + 50, high) for low, high in pairwise((100, 300, 500, 750, 1100, 1500, 2000, 2600, 3400))
)
DILATIONS = (1, 1, 2, 4, 8)
REACH = sum(DILATIONS)  # frames on each side
MOST_A_FRAME = 0.5

_RANGE = 55.0  # dB below the loudest speech nearby; all below that is silence
_NEARBY = 15  # tenths of a second
_TEMPO, _COUNTS = 6.0, 3  # syllables a second, and how often they are counted
_PIECE = 3000  # frames


def count_syllables(
    recording: Recording, voiced: NDArray[np.bool_], speech: NDArray[np.bool_]
) -> float:
    """Count the syllables in the frames that `speech` marks.

    The network counts a little too few in fast speech and too many in slow. So the frames are
    brought to one tempo, by its own count, and counted again.
    """
    frames, step, count = inputs(band_powers(recording, BANDS), voiced), 1.0, 0.0
    for _ in range(_COUNTS if speech.any() else 0):
        taken = np.arange(0, len(frames) - 0.5, step).round().astype(np.intp)
        count = float(_shares(frames[taken])[speech[taken]].sum())
        step = float(np.clip(_TEMPO * speech.sum() * TIME_STEP / max(count, 1), 0.5, 2))
    return count


def _shares(frames: Floats) -> Floats:
    """Return each frame's share of a syllable."""
    padded = np.pad(frames, ((REACH, REACH), (0, 0)))
    pieces = (padded[first : first + _PIECE + 2 * REACH] for first in range(0, len(frames), _PIECE))
    return np.concatenate([apply(_layers(), piece) for piece in pieces])


def inputs(powers: Floats, voiced: NDArray[np.bool_]) -> Floats:
    """Return a row for each frame: each band's level, from 0 to 1 at a peak, and the voicing."""
    decibels = 10 * np.log10(powers + np.float32(1e-12))
    peaks = np.maximum.reduceat(decibels.max(axis=0), np.arange(0, decibels.shape[1], 10))
    nearby = sliding_window_view(np.pad(peaks, _NEARBY, "edge"), 2 * _NEARBY + 1).max(axis=1)
    # In a long pause, the noise must not be raised to the level of speech.
    top = np.maximum(nearby, peaks.max() - 20).repeat(10)[: decibels.shape[1]]
    levels = np.maximum(1 + (decibels - top) / _RANGE, 0)
    return np.vstack([levels, 0.3 * voiced]).T.astype(np.float32)


def apply(layers: Sequence[Floats], frames: Floats) -> Floats:
    """`layers` has the weights and the biases of each layer in turn. `REACH` frames are lost."""
    for number, step in enumerate(DILATIONS):
        around = np.hstack([frames[: -2 * step], frames[step:-step], frames[2 * step :]])
        found = np.maximum(around @ layers[2 * number] + layers[2 * number + 1], 0)
        frames = found + frames[step:-step] if number else found
    return np.asarray(
        MOST_A_FRAME * (0.5 + 0.5 * np.tanh((frames @ layers[-2] + layers[-1])[:, 0] / 2))
    )


@cache
def _layers() -> list[Floats]:
    with np.load(WEIGHTS) as stored:
        return list(stored.values())
