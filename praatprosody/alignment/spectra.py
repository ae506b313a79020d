"""The sound as the aligner hears it: the level in each of 32 mel bands, every 10 ms."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from praatprosody.speech.recording import Recording

Spectra = NDArray[np.float16]
Matrix = NDArray[np.float32]

RATE, BANDS = 16_000, 32
_HOP, _WINDOW, _FFT = 160, 360, 512
_LOWEST, _HIGHEST = 80, 7400  # Hz
_RANGE = 60.0  # dB; below it, digital silence and faint noise are alike
_STEADY = 6.0  # dB; any speech varies more
_CEPSTRA = 13
CEPSTRAL_COLUMNS = 3 * _CEPSTRA


def mel_spectra(recording: Recording) -> Spectra:
    """Return a row of dB for each frame. Row `i` stands for the 10 ms that begin at frame `i`."""
    spectra = np.empty((recording.frame_count, BANDS), np.float16)
    window = np.hanning(_WINDOW).astype(np.float32)
    for first, count, margin, samples in recording.pieces(RATE, seconds=10, margin=0.02):
        emphasised = samples[1:] - np.float32(0.97) * samples[:-1]
        frames = sliding_window_view(emphasised[margin + (_HOP - _WINDOW) // 2 :], _WINDOW)
        power = np.abs(np.fft.rfft(frames[::_HOP][:count] * window, _FFT)) ** 2
        spectra[first : first + count] = 10 * np.log10(power @ _filters() + 1e-12)
    return spectra


def levelled(spectra: Spectra, speech: Spectra) -> Spectra:
    """Take out the gain and the microphone's colour, as the louder frames of `speech` show them."""
    rows = speech.astype(np.float32)
    loudness = rows.max(axis=1)
    peak = np.quantile(loudness, 0.98)
    colour = np.maximum(rows[loudness >= peak - 20], peak - _RANGE).mean(axis=0)
    levels = np.maximum(spectra.astype(np.float32), peak - _RANGE)
    if peak - np.quantile(loudness, 0.1) < _STEADY:
        colour += _RANGE / 2  # there is no speech, and the noise must not be raised to its level
    return np.asarray((levels - colour) / 12, np.float16)


def cepstra(spectra: Spectra) -> Matrix:
    """Return mel cepstra with their first and second differences."""
    cosines = np.cos(np.outer(np.arange(BANDS) + 0.5, np.arange(_CEPSTRA)) * np.pi / BANDS)
    parts = [spectra.astype(np.float32) @ cosines.astype(np.float32)]
    for _ in range(2):
        near = around(parts[-1], (-2, -1, 1, 2))
        parts.append((2 * (near[:, 3] - near[:, 0]) + near[:, 2] - near[:, 1]) / 10)
    return np.hstack(parts)


def around(rows: Matrix, offsets: tuple[int, ...]) -> Matrix:
    """Return for each row those at `offsets` from it, repeating the first and the last."""
    return rows.take(np.add.outer(np.arange(len(rows)), offsets), axis=0, mode="clip")


@cache
def _filters() -> Matrix:
    mels = np.log1p(np.fft.rfftfreq(_FFT, 1 / RATE) / 700)
    centres = np.linspace(np.log1p(_LOWEST / 700), np.log1p(_HIGHEST / 700), BANDS + 2)
    distances = np.abs(mels[:, None] - centres[1:-1]) / (centres[1] - centres[0])
    return np.asarray(np.maximum(1 - distances, 0), np.float32)
