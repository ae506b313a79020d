"""The spectral balance features of Rosenberg, Cooper, Levitan and Hirschberg (2012, section 3)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from praatprosody import TIME_STEP, Floats, PitchTrack, Recording, Spans, Speaker, Word
from praatprosody_features.contour import ContourFeatures, describe

LOW, HIGH = 600 * np.sinh(np.array([2, 20]) / 6)  # bark to Hz
_BIN_WIDTH = 1 / (2 * TIME_STEP)
_HIGHEST_RATE = 48_000


@dataclass(frozen=True)
class SpectralFeatures(ContourFeatures):
    """The share of energy from 2 to 20 bark, in the word and in context (Rosenberg et al. 2012)."""

    name: ClassVar[str] = "spectral"
    has_level: ClassVar[bool] = False
    uses_speaker: ClassVar[bool] = False

    def measure(
        self, recording: Recording, track: PitchTrack, speaker: Speaker, words: Sequence[Word]
    ) -> dict[str, Floats]:
        spans = Spans.of(words, recording.start, recording.frame_count)
        contour = recording.measured(spectral_balance)
        spoken = contour[spans.frames]
        spoken = spoken[~np.isnan(spoken)]
        mean, sd = (spoken.mean(), spoken.std(ddof=1)) if len(spoken) > 1 else (np.nan, np.nan)
        return describe(self.name, contour, spans, mean, sd)


def spectral_balance(recording: Recording) -> Floats:
    """Return the share of each frame's energy that lies from 2 to 20 bark, NaN in silence.

    The window lasts 20 ms at every sampling rate, so the bins always lie 50 Hz apart.
    """
    hop = min(-(-recording.rate // 100), _HIGHEST_RATE // 100)
    window = np.hanning(2 * hop + 1)[:-1].astype(np.float32)
    edges = (np.arange(hop + 2) - 0.5) * _BIN_WIDTH
    in_band = np.diff(edges.clip(LOW, HIGH)) / _BIN_WIDTH
    in_all = np.diff(edges.clip(0, hop * _BIN_WIDTH)) / _BIN_WIDTH
    balance = np.full(recording.frame_count, np.nan)
    for first, count, _, samples in recording.pieces(100 * hop, seconds=10, margin=TIME_STEP):
        frames = sliding_window_view(samples, 2 * hop)[::hop][:count]
        offset = frames @ (window / window.sum())  # a recorder's DC is not speech
        power = np.abs(np.fft.rfft((frames - offset[:, None]) * window)) ** 2
        total = power @ in_all
        np.divide(power @ in_band, total, out=balance[first : first + count], where=total > 0)
    return balance
