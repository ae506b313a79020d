"""The default tracker."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from praatprosody import Floats, Piece, PitchTrack, Recording
from praatprosody_trackers.path import best_path

RATE, HOP, WINDOW = 4000, 40, 192


@dataclass(frozen=True)
class Fast:
    """Autocorrelation of the low harmonics, with no range to set."""

    name: ClassVar[str] = "fast"
    streams: ClassVar[bool] = True

    def track(self, recording: Recording) -> PitchTrack:
        parts = [_track(piece) for piece in recording.pieces(RATE, margin=2.0)]
        return PitchTrack(recording.start, np.concatenate([np.empty(0, np.float32), *parts]))


def _track(piece: Piece) -> Floats:
    frames = sliding_window_view(np.pad(piece.samples, WINDOW // 2), WINDOW)[::HOP]
    window = np.hanning(WINDOW).astype(np.float32)
    power = abs(np.fft.rfft((frames - frames.mean(axis=1)[:, None]) * window, 320)) ** 2
    power[:, :4] = 0
    lags = np.fft.irfft(power, 640)[:, :150]
    own = np.fft.irfft(abs(np.fft.rfft(window, 320)) ** 2, 640)[:150]
    level = np.sqrt(lags[:, 0] / (lags[:, 0].max() + 1e-30))
    lags = lags / (lags[:, :1] + 1e-30) * (own[0] / own)
    before, here, after = lags[:, 9:-2], lags[:, 10:-1], lags[:, 11:]
    shift = (0.5 * (after - before) / np.maximum(2 * here - before - after, 1e-9)).clip(-1, 1)
    f0 = 2 * RATE / (np.arange(10, 149) + shift)
    height = np.minimum(here + 0.25 * (after - before) * shift, 1) + 0.03 * np.log2(f0 / 150)
    height[(here <= before) | (here < after)] = -1
    best = np.argsort(-height, axis=1)[:, :4]
    f0, height = (np.take_along_axis(values, best, axis=1).T for values in (f0, height))
    scores = np.vstack([height, 0.5 + np.maximum(0, 1 - level / 0.06)])
    costs = np.full((5, 5, len(level) - 1), 0.2)
    costs[4, 4] = 0
    costs[:4, :4] = 0.5 * abs(np.log2(f0[:, None, :-1] / f0[None, :, 1:]))
    path = best_path(scores, costs)
    chosen = np.vstack([f0, np.full(len(path), np.nan)])[path, np.arange(len(path))]
    return np.asarray(chosen[piece.margin // HOP :][: piece.frame_count], np.float32)
