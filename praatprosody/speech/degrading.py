"""Speech as it would sound in a room, in noise or on the telephone.

Each function returns as many samples as it gets, at the same times.
"""

import numpy as np
from numpy.typing import ArrayLike

from praatprosody.speech.recording import Samples
from praatprosody.speech.units import Seconds

_FIRST_ECHO: Seconds = 0.003


def in_room(
    samples: Samples, rate: int, random: np.random.Generator, *, rt60: Seconds, direct: float = 0.0
) -> Samples:
    """Add echoes that fall by 60 dB in `rt60`. The direct sound is `direct` dB above them."""
    times = np.arange(round(rt60 * rate)) / rate
    response = random.standard_normal(len(times)) * 10 ** (-3 * times / rt60)
    response[times < _FIRST_ECHO] = 0
    response *= 10 ** (-direct / 20) / np.linalg.norm(response)
    response[0] = 1
    response /= np.linalg.norm(response)
    size = _fast_size(len(samples) + len(response))
    return _filtered(samples, np.fft.rfft(response.astype(np.float32), size), size)


def in_band(samples: Samples, rate: int, low: float, high: float, *, order: int = 4) -> Samples:
    """Keep `low` to `high` Hz, with Butterworth's slopes. A telephone has 300 to 3400."""
    size = _fast_size(len(samples) + rate // 10)
    frequencies = np.fft.rfftfreq(size, 1 / rate).clip(1e-3)
    power = (1 + (low / frequencies) ** (2 * order)) * (1 + (frequencies / high) ** (2 * order))
    return _filtered(samples, (power**-0.5).astype(np.float32), size)


def in_noise(
    samples: Samples, rate: int, random: np.random.Generator, *, snr: float, tilt: float = 0.0
) -> Samples:
    """Add noise `snr` dB below the sound. It falls by `tilt` dB an octave: 0 is white, 3 pink."""
    noise = random.standard_normal(len(samples), np.float32)
    if tilt:
        size = _fast_size(len(samples))
        octaves = np.log2(np.fft.rfftfreq(size, 1 / rate).clip(50) / 50)
        noise = _filtered(noise, (10 ** (-tilt * octaves / 20)).astype(np.float32), size)
    gain = 10 ** (-snr / 20) * samples.std() / max(noise.std(), 1e-9)
    return np.asarray(samples + gain * noise, np.float32)


def _filtered(samples: Samples, response: ArrayLike, size: int) -> Samples:
    spectrum = np.fft.rfft(samples, size) * np.asarray(response)
    return np.asarray(np.fft.irfft(spectrum, size)[: len(samples)], np.float32)


def _fast_size(least: int) -> int:
    """Return a length of at least `least` that has only small factors."""
    step = 1 << max(least.bit_length() - 3, 0)
    return -(-least // step) * step
