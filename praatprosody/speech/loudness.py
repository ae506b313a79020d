"""Loudness in the telephone band, which a recording at 8 kHz has as fully as one at 48 kHz."""

from functools import cache
from typing import NamedTuple

import numpy as np

from praatprosody.speech.recording import Recording
from praatprosody.speech.units import FRAMES_PER_SECOND, TIME_STEP, Floats, Seconds

LOWEST, UPPER, HIGHEST = 150, 800, 3400  # Hz; hum and rumble lie below

_RATE = 8000
_HOP = _RATE // FRAMES_PER_SECOND
_WINDOW: Seconds = 2 * TIME_STEP
_RIPPLE: Seconds = 0.012  # smoothing that hides the single pulses of a low voice


class Loudness(NamedTuple):
    """The cube root of power (Stevens' law) at each frame. Only ratios mean anything.

    `whole` is from 150 to 3400 Hz. `upper` is from 800 Hz, where vocal effort shows and nasals
    are weak.
    """

    whole: Floats
    upper: Floats


def loudness(recording: Recording) -> Loudness:
    """Measure both contours in one pass over the sound, once for each recording.

    Examples
    --------
    >>> recording = pp.read_recording("examples/english/austen_0880.wav")
    >>> whole, upper = pp.loudness(recording)
    """
    contours: Loudness = recording.measured(_loudness)
    return contours


def smooth(contour: Floats, sd: Seconds) -> Floats:
    """Smooth with a Gaussian, as if zeros lay beyond both ends.

    Parameters
    ----------
    contour
        A value for every 10 ms.
    sd
        The Gaussian's standard deviation, in seconds.

    Examples
    --------
    >>> recording = pp.read_recording("examples/english/austen_0880.wav")
    >>> envelope = pp.smooth(pp.loudness(recording).whole, 0.05)
    """
    kernel = _gaussian(sd)
    return np.convolve(contour, kernel)[len(kernel) // 2 :][: len(contour)]


@cache
def _gaussian(sd: Seconds) -> Floats:
    reach = round(3 * sd * FRAMES_PER_SECOND)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) * TIME_STEP / sd) ** 2)
    return np.asarray(kernel / kernel.sum(), np.float32)


def band_powers(recording: Recording, bands: tuple[tuple[int, int], ...]) -> Floats:
    """Return a row of power for each band, given as its lowest and highest frequency in Hz."""
    power = np.zeros((len(bands), recording.frame_count), np.float32)
    early, late, members = _transform(bands)
    pieces = recording.pieces(_RATE, seconds=10, margin=TIME_STEP, quality="MQ")
    for first, count, _, samples in pieces:
        hops = samples.reshape(-1, _HOP)
        spectra = hops[:count] @ early
        spectra += hops[1 : count + 1] @ late
        power[:, first : first + count] = members @ np.square(spectra, out=spectra).T
    return power


def _loudness(recording: Recording) -> Loudness:
    power = band_powers(recording, ((LOWEST, HIGHEST), (UPPER, HIGHEST)))
    return Loudness(*(np.cbrt(smooth(band, _RIPPLE)) for band in power))


@cache
def _transform(bands: tuple[tuple[int, int], ...]) -> tuple[Floats, Floats, Floats]:
    """Return a Hann-windowed Fourier transform, in halves of one hop, and each band's bins.

    For so short a window, a matrix product is several times as fast as NumPy's FFT.
    """
    time = np.arange(2 * _HOP)[:, None] / _RATE
    bins = np.arange(LOWEST, HIGHEST + 1, 1 / _WINDOW)
    phase = 2 * np.pi * time * bins
    waves = np.sin(np.pi * time / _WINDOW) ** 2 * np.hstack([np.cos(phase), np.sin(phase)])
    early, late = np.split(waves.astype(np.float32), 2)
    members = [(low <= bins) & (bins <= high) for low, high in bands]
    return early, late, np.tile(members, 2).astype(np.float32)
