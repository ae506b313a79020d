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
    cosines, sines, members = _transform(bands)
    pieces = recording.pieces(_RATE, seconds=10, margin=TIME_STEP, quality="MQ")
    for first, count, _, samples in pieces:
        # The window is symmetric, so each frame is folded at its middle, which halves the work.
        later = samples[_HOP : (count + 1) * _HOP].reshape(count, _HOP)
        earlier = samples[count * _HOP : 0 : -1].copy().reshape(count, _HOP)[::-1]
        even, odd = (later + earlier) @ cosines, (later - earlier) @ sines
        even *= even
        even += np.square(odd, out=odd)
        power[:, first : first + count] = members @ even.T
    return power


def _loudness(recording: Recording) -> Loudness:
    power = band_powers(recording, ((LOWEST, HIGHEST), (UPPER, HIGHEST)))
    return Loudness(*(np.cbrt(smooth(band, _RIPPLE)) for band in power))


@cache
def _transform(bands: tuple[tuple[int, int], ...]) -> tuple[Floats, Floats, Floats]:
    """Return a Hann-windowed Fourier transform of a folded frame, and each band's bins.

    For so short a window, a matrix product is several times as fast as NumPy's FFT.
    """
    time = np.arange(_HOP)[:, None] / _RATE
    bins = np.arange(LOWEST, HIGHEST + 1, 1 / _WINDOW)
    phase = 2 * np.pi * time * bins
    window = np.cos(np.pi * time / _WINDOW) ** 2
    window[0] /= 2  # folding doubles the middle sample
    members = [(low <= bins) & (bins <= high) for low, high in bands]
    cosines, sines = ((window * wave(phase)).astype(np.float32) for wave in (np.cos, np.sin))
    return cosines, sines, np.array(members, np.float32)
