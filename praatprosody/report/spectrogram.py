"""The waveform and the broad-band spectrogram of an excerpt."""

import numpy as np
from matplotlib.axes import Axes
from numpy.lib.stride_tricks import sliding_window_view

from praatprosody.report.utterance import SOUND_RATE, Excerpt

# As in Praat: a Gaussian window of 5 ms, which takes 10 ms, and 6 dB an octave of pre-emphasis.
_WINDOW = np.exp(-12 * np.linspace(-1, 1, SOUND_RATE // 100 + 1) ** 2)
_STEP = SOUND_RATE // 1000
_DYNAMIC_RANGE = 50  # dB


def draw_waveform(axes: Axes, sound: Excerpt, peak: float) -> None:
    times = sound.start + np.arange(len(sound.samples)) / SOUND_RATE
    axes.plot(times, sound.samples, color="0.15", linewidth=0.25)
    axes.set(ylim=(-peak, peak), yticks=[])
    axes.spines[:].set_visible(False)


def draw_spectrogram(axes: Axes, sound: Excerpt) -> None:
    emphasised = np.pad(np.diff(sound.samples), (len(_WINDOW) // 2, len(_WINDOW)))
    frames = sliding_window_view(emphasised, len(_WINDOW))[: len(sound.samples) + 1 : _STEP]
    levels = 20 * np.log10(np.abs(np.fft.rfft(frames * _WINDOW, 256)).T + 1e-9)
    top, limits = max(levels.max(), -80), axes.get_xlim()
    extent = sound.start, sound.start + len(sound.samples) / SOUND_RATE, 0, SOUND_RATE / 2000
    axes.imshow(
        levels,
        "Greys",
        vmin=top - _DYNAMIC_RANGE,
        vmax=top,
        aspect="auto",
        origin="lower",
        extent=extent,
    )
    axes.set(xlim=limits, ylim=extent[2:], yticks=[2, 4])
    axes.set_ylabel("kHz", size=8)
