"""Hum that a tape has put out of tune: its fundamental is followed, and the rest keeps step."""

import numpy as np

from praatprosody import Floats
from praatprosody_trackers.band import RATE, SILENCE, stretches

_HERTZ = np.arange(42.0, 69.0, 2.0)  # where the fundamental may lie
_WINDOW, _HOP = RATE // 5, RATE // 20
_STEADY = 0.25  # the share by which the fundamental's amplitude may vary
_PLACES, _HARMONICS = 256, 20  # in one cycle of the hum


def follow_hum(band: Floats, quietness: Floats) -> Floats | None:
    """Return the hum, if one low line never stops. `quietness` weighs each tenth of a second."""
    times = np.arange(_WINDOW) - _WINDOW // 2
    waves = np.hanning(_WINDOW)[:, None] * np.exp(-2j * np.pi / RATE * np.outer(times, _HERTZ))
    windows = np.ascontiguousarray(stretches(band, _WINDOW)[: len(band) - _WINDOW + 1 : _HOP])
    phasors = (windows @ waves.astype(np.complex64).view(np.float32)).view(np.complex64)
    heights = np.median(abs(phasors), axis=0)
    line = heights.argmax()
    phasors, centres = phasors[:, line], np.arange(len(windows)) * _HOP + _WINDOW // 2
    clear = abs(abs(phasors) - heights[line]) < _STEADY * heights[line]
    # Speech can cover the line for a moment, but only a voice falls silent.
    if line in (0, len(_HERTZ) - 1) or clear.mean() < 0.75:
        return None
    if (abs(phasors) < heights[line] / 2).mean() > 0.05:
        return None

    turn = _HERTZ[line] / RATE
    drift = np.unwrap(np.angle(phasors * np.exp(-2j * np.pi * turn * centres))[clear]) / (2 * np.pi)
    samples, known = np.arange(len(band)), centres[clear]
    before = drift[0] - known[0] * (drift[1] - drift[0]) / (known[1] - known[0])
    after = drift[-1] + (len(band) - known[-1]) * (drift[-1] - drift[-2]) / (known[-1] - known[-2])
    cycles = turn * samples + np.interp(samples, [0, *known, len(band)], [before, *drift, after])
    places = np.floor(cycles * _PLACES).astype(np.intp) % _PLACES

    # The mean of the quiet stretches, cycle on cycle, is the shape of the hum.
    weights = quietness.repeat(RATE // 10)
    quiet = slice(len(weights))
    totals = np.bincount(places[quiet], weights * band[quiet], _PLACES)
    shape = totals / (np.bincount(places[quiet], weights, _PLACES) + SILENCE)
    shape = np.fft.irfft(np.fft.rfft(shape)[: _HARMONICS + 1], _PLACES)
    return np.asarray(shape.astype(np.float32)[places])
