"""A close look at the waveform: how well, and after how long, does it repeat?"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from praatprosody import Floats
from praatprosody_trackers.band import BATCH, HOP, RATE, SILENCE

_WIDTH = 96  # samples in the longest window
_PERIODS = 2  # in a window
_HIGH = 700  # Hz
_SHORTEST_WINDOW = 64
_SHORTEST_LAG = 14  # a ringing formant has died down by then, and a high voice has not


class Repeats(NamedTuple):
    f0: Floats
    correlation: Floats
    earlier_power: Floats
    later_power: Floats


def compare_periods(smooth: Floats, band: Floats, frames: NDArray[np.intp], f0: Floats) -> Repeats:
    """Correlate the stretches half a period before and after each frame, near the lag of `f0`.

    They are taken from `smooth`, the band's first harmonics, unless F0 lies above those.
    """
    periods = RATE / f0
    cycles = np.ceil(_SHORTEST_LAG / periods)
    lags = np.rint(cycles * periods).astype(np.intp)
    widths = np.clip(_PERIODS * periods, _SHORTEST_WINDOW, _WIDTH).astype(np.intp)
    high = f0 > _HIGH
    rows = sliding_window_view(np.concatenate([smooth, band]) if high.any() else smooth, _WIDTH + 2)
    starts = frames * HOP - _WIDTH // 2 - lags // 2 + len(smooth) * high
    earlier_power = np.empty(len(frames), np.float32)
    products, later_powers = np.empty((2, 3, len(frames)), np.float32)
    for first in range(0, len(frames), BATCH):
        batch = slice(first, first + BATCH)
        windows = _windows()[widths[batch]]
        earlier, later = rows[starts[batch], :_WIDTH], rows[starts[batch] + lags[batch] - 1]
        windowed, squared = earlier * windows, later * later
        earlier_power[batch] = np.vecdot(windowed, earlier)
        for step in range(3):
            products[step, batch] = np.vecdot(windowed, later[:, step : step + _WIDTH])
            later_powers[step, batch] = np.vecdot(windows, squared[:, step : step + _WIDTH])
    earlier_power += SILENCE
    later_powers += SILENCE
    shift, correlation = _crest(*(products / np.sqrt(earlier_power * later_powers)))
    refined = RATE * cycles / (lags.astype(np.float32) + shift)
    return Repeats(refined, correlation, earlier_power, later_powers[1])


def _crest(before: Floats, middle: Floats, after: Floats) -> tuple[Floats, Floats]:
    """Fit a cosine to three points. A parabola is biased when a cycle has so few samples."""
    middle = np.maximum(middle, 1e-3)
    turn = np.arccos(np.clip((before + after) / (2 * middle), -0.9, 0.9999))
    reach = np.clip(0.8 / turn, 1, 12)  # the fit holds for an eighth of its cycle
    shift = np.clip(np.arctan2(after - before, 2 * middle * np.sin(turn)) / turn, -reach, reach)
    return shift, np.minimum(middle / np.maximum(np.cos(shift * turn), 0.5), 1)


@cache
def _windows() -> Floats:
    """Row `width` is a centred Hann window of that many samples, which sums to 1."""
    places = (np.arange(_WIDTH) - _WIDTH // 2) / np.maximum(np.arange(_WIDTH + 1), 1)[:, None]
    windows = np.cos(np.pi * places) ** 2 * (abs(places) < 0.5)
    return np.asarray(windows / windows.sum(axis=1, keepdims=True), np.float32)
