"""Each frame's likeliest F0s, from the autocorrelation of a flattened spectrum."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from praatprosody import Floats
from praatprosody_trackers.band import HOP, RATE, SILENCE, STRIDE, Bands, stretches

COUNT = 4

_HALF_WINDOW = 88  # 44 ms in all: just over two periods of creak
_FREQUENCIES = np.arange(20.0, 1600.0, 20.0)
_ENVELOPE_WIDTH = 200.0  # Hz to each side: wider than harmonics lie apart, narrower than formants
_HARMONICS = 20  # jitter smears the higher ones
_STEPS_PER_OCTAVE = 24
_LEAN, _CLEAR = 0.15, 0.38
_ROW_BITS = 0xFF
_BAND_EDGES = 0, 70, 300, 800, 1600  # Hz


class Candidates(NamedTuple):
    """A row a candidate and a column a spectrum. A missing one has strength 0."""

    f0: Floats
    strengths: Floats
    profile: Floats  # the mean magnitude in each of four bands of the spectrum


def find_candidates(
    bands: Bands, audible: NDArray[np.bool_], *, floor: float, ceiling: float
) -> Candidates:
    """Return the F0s whose harmonics best match each audible frame, strongest first."""
    grid, combs, offsets = _combs(floor, ceiling)
    band = bands.samples
    forwards = stretches(band, _HALF_WINDOW)[: len(band) : STRIDE * HOP]
    backwards = stretches(band[::-1], _HALF_WINDOW)[len(band) - 1 :: -STRIDE * HOP]
    rows, strengths = np.zeros((2, COUNT, len(audible)), np.float32)
    profile = np.zeros((len(_BAND_EDGES) - 1, len(audible)), np.float32)
    heard = np.flatnonzero(audible)
    for batch in bands.batches(heard * STRIDE):
        these = heard[batch]
        spectra = _spectra(forwards[these], backwards[these])
        means = _averages() @ spectra
        profile[:, these] = means[len(spectra) :]
        spectra /= means[: len(spectra)]  # without the envelope, no formant passes for F0
        matches = combs @ spectra
        matches -= offsets
        rows[:, these], strengths[:, these] = _highest_peaks(matches)
    f0 = np.float32(grid[0]) * np.exp2(rows / _STEPS_PER_OCTAVE)
    return Candidates(f0.clip(floor, ceiling), strengths, profile)


def _spectra(forwards: Floats, backwards: Floats) -> Floats:
    """Return magnitudes, a column a frame.

    The two halves of each frame run outwards from its centre, which halves the multiplications.
    """
    cosines, sines = _transforms()
    spectra, imaginary = cosines @ (forwards + backwards).T, sines @ (forwards - backwards).T
    spectra *= spectra
    imaginary *= imaginary
    spectra += imaginary
    spectra += SILENCE
    return np.asarray(np.sqrt(spectra, out=spectra))


def _highest_peaks(curves: Floats) -> tuple[Floats, Floats]:
    """Return the fractional row and the height of the highest peaks in each column."""
    inner, width = curves[1:-1], curves.shape[1]
    # Positive floats sort as their bits do. With the row in the last bits, `max` finds both
    # height and row, many times faster than `argmax` does down columns.
    keys = curves.view(np.int32) & ~_ROW_BITS
    keys |= np.arange(len(curves), dtype=np.int32)[:, None]
    keys[1:-1] *= (inner > curves[:-2]) & (inner >= curves[2:])
    keys[0] = keys[-1] = 0
    rows, columns = np.empty((COUNT, width), np.intp), np.arange(width)
    for row in rows:
        row[:] = keys.max(axis=0) & _ROW_BITS
        keys.ravel()[row * width + columns] = 0
    places = np.maximum(rows, 1) * width + columns
    below, peak, above = (curves.take(places + step) for step in (-width, 0, width))
    slope = (above - below) * (rows > 0) / 2
    shift = slope / np.maximum(2 * peak - below - above, 1e-9)
    return rows.astype(np.float32) + shift, (peak + slope * shift / 2) * (rows > 0)


def _window() -> Floats:
    return np.hanning(2 * _HALF_WINDOW + 1)


@cache
def _transforms() -> tuple[Floats, Floats]:
    """A Fourier transform this small is faster as a matrix product than as an FFT."""
    half = _window()[_HALF_WINDOW:-1]
    half[0] /= 2  # both halves hold the centre
    half /= half.sum()
    phases = 2 * np.pi * np.outer(_FREQUENCIES, np.arange(_HALF_WINDOW)) / RATE
    cosines, sines = np.cos(phases) * half, np.sin(phases) * half
    cosines -= cosines.sum(axis=1, keepdims=True) * half  # deaf to the frame's own mean
    return cosines.astype(np.float32), sines.astype(np.float32)


@cache
def _averages() -> Floats:
    """A row of weights for the envelope at each frequency, and then one for each band."""
    envelope = 1 / (1 + (np.subtract.outer(_FREQUENCIES, _FREQUENCIES) / _ENVELOPE_WIDTH) ** 2)
    bands = np.digitize(_FREQUENCIES, _BAND_EDGES) == np.arange(1, len(_BAND_EDGES))[:, None]
    weights = np.vstack([envelope, bands])
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


@cache
def _combs(floor: float, ceiling: float) -> tuple[Floats, Floats, Floats]:
    """Return the F0s to try, a cosine comb for each, and what to subtract from its match."""
    steps = np.arange(-1, np.log2(ceiling / floor) * _STEPS_PER_OCTAVE + 2)
    grid = floor * np.exp2(steps / _STEPS_PER_OCTAVE)[:, None]
    harmonics = _FREQUENCIES / grid
    weights = np.interp(harmonics, [0, 1, _HARMONICS / 2, _HARMONICS], [0, 1, 1, 0])
    weights *= np.interp(_FREQUENCIES, [0, 60, 1200, 1600], [0, 1, 1, 0])
    # Low frequencies outlast noise, but a high voice has too few harmonics to slight any.
    weights /= 1 + _FREQUENCIES / np.maximum(300, 5 * grid - 950)
    combs = np.cos(2 * np.pi * harmonics) * weights / weights.sum(axis=1, keepdims=True)
    # The window fades long periods, so Boersma (1993) divides by its own autocorrelation.
    fading = np.correlate(_window(), _window(), "full")[2 * _HALF_WINDOW :]
    combs /= np.maximum(np.interp(RATE / grid, np.arange(len(fading)), fading / fading[0]), 1 / 4)
    # A clear match leans to the higher octave, since two periods repeat as well as one. A poor
    # match leans to the lower, since any hump in the spectrum half fits a comb with few teeth.
    lean = _LEAN * np.log2(grid / 150)
    return grid[:, 0], (combs * (1 + lean)).astype(np.float32), (lean * _CLEAR).astype(np.float32)
