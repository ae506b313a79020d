"""Energy in the band of the first two formants, which follows the vowels."""

from functools import cache

import numpy as np

from praatprosody.speech.recording import Recording
from praatprosody.speech.units import FRAMES_PER_SECOND, TIME_STEP, Floats

LOW, HIGH = 300, 2500

_RATE = 8000
_HOP = _RATE // FRAMES_PER_SECOND


def loudness(recording: Recording) -> Floats:
    """Return the cube root of the power from 300 to 2500 Hz at each frame (Stevens' law)."""
    contour: Floats = recording.measured(_loudness)
    return contour


def _loudness(recording: Recording) -> Floats:
    power = np.zeros(recording.frame_count, np.float32)
    early, late = _fourier_halves()
    for first, count, _, samples in recording.pieces(
        _RATE, seconds=10, margin=TIME_STEP, quality="MQ"
    ):
        hops = samples.reshape(-1, _HOP)
        spectra = hops[:count] @ early
        spectra += hops[1 : count + 1] @ late
        power[first : first + count] = np.einsum("ij,ij->i", spectra, spectra)
    return np.cbrt(smooth(power, 0.01))


@cache
def _fourier_halves() -> list[Floats]:
    """For so short a window, a matrix product is ten times as fast as NumPy's FFT."""
    time = np.arange(2 * _HOP)[:, None] / _RATE
    window = np.sin(np.pi * time / (2 * TIME_STEP)) ** 2
    phase = 2 * np.pi * time * np.arange(LOW, HIGH + 1, 1 / (2 * TIME_STEP))
    return np.split((window * np.hstack([np.cos(phase), np.sin(phase)])).astype(np.float32), 2)


def smooth(contour: Floats, sd: float) -> Floats:
    """Smooth with a Gaussian of `sd` seconds, as if zeros lay beyond both ends."""
    reach = round(3 * sd * FRAMES_PER_SECOND)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) * TIME_STEP / sd) ** 2)
    return np.convolve(contour, (kernel / kernel.sum()).astype(contour.dtype))[reach:-reach]
