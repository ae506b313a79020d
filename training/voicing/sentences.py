"""What a real sentence lends to a simulated voice: its melody, its timing and its vocal tract."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import parselmouth
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from praatprosody_trackers.band import HOP, RATE
from scipy import fft, ndimage, signal

from praatprosody import Floats, read_recording

Flags = NDArray[np.bool_]

TICK = 10  # samples between the points at which the larynx and the vocal tract are described
TICKS = RATE // TICK  # in a second
SIZE = 256  # samples in the response to one pulse
HERTZ = fft.rfftfreq(SIZE, 1 / RATE)


class Sentence(NamedTuple):
    """A recording, and at each tick its F0 (bridged where unvoiced), voicing and power spectrum."""

    samples: Floats
    f0: Floats
    voiced: Flags
    spectra: Floats


def analyse(path: Path) -> Sentence | None:
    """Praat's pitch need not be right: it only suggests where the new voice will sound."""
    wide = read_recording(path).read(2 * RATE).astype(np.float64)
    samples = signal.resample_poly(wide, 1, 2)
    samples = samples[: len(samples) // HOP * HOP] / (samples.std() + 1e-12)
    times = np.arange(len(samples) // TICK) / TICKS
    pitch = parselmouth.Sound(wide, 2 * RATE).to_pitch_ac(
        0.005, 65, voicing_threshold=0.35, silence_threshold=0.02, pitch_ceiling=450
    )
    found = pitch.selected_array["frequency"]
    if (found > 0).sum() < 100:
        return None
    usual = abs(np.log2(found / np.median(found[found > 0]) + 1e-9)) < 0.75
    f0 = np.interp(times, pitch.xs()[usual], found[usual])
    spectra = _spectra(samples, f0)
    low = 10 * np.log10(spectra[:, (HERTZ > 70) & (HERTZ < 700)].sum(axis=1))
    loud = np.quantile(low, 0.95)
    # Praat misses rough vowels, and its long window reaches past the edges of the others.
    voiced = (np.interp(times, pitch.xs(), found > 0) > 0.5) | (low > loud - 12)
    voiced &= low > ndimage.maximum_filter1d(low, 13) - 14
    voiced = ndimage.binary_opening(ndimage.binary_closing(voiced, np.ones(5)), np.ones(10))
    return Sentence(samples, f0, voiced, spectra.astype(np.float32))


def _spectra(samples: Floats, f0: Floats) -> Floats:
    """The envelope without the harmonics, after Morise's CheapTrick (2015) but shorter in time."""
    frames = sliding_window_view(np.pad(samples, SIZE // 2), SIZE)[: len(samples) : TICK]
    places = (np.arange(SIZE) - SIZE // 2) * f0[:, None] / RATE / 2.4
    windows = np.cos(np.pi * places) ** 2 * (abs(places) < 0.5)
    power = abs(fft.rfft(frames * windows)) ** 2 / (windows**2).sum(axis=1, keepdims=True)
    lags = np.minimum(np.arange(SIZE), SIZE - np.arange(SIZE)) * f0[:, None] / RATE
    smooth = fft.rfft(fft.irfft(power) * np.sinc(lags / 2) ** 2).real
    return np.asarray(np.maximum(smooth, 1e-9))
