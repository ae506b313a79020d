"""The low band of a recording, which is all that the fast tracker listens to."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from praatprosody import Floats, Piece, Recording

RATE = 4000
HOP = 40  # samples from frame to frame
STEP = 10  # frames that share a measure of their surroundings
PIECE, MARGIN = 60.0, 3.0  # seconds; the margin covers everything that a frame's answer rests on
SILENCE = 1e-12  # power that is no more than rounding error, in a band whose peak is 1

_BATCH = 640  # frames whose arrays fit in the processor's cache
_EDGE = 4  # samples at each end of a recording that resampling has smeared
_TAPS = 65


def low_bands(recording: Recording) -> Iterator[tuple[Floats, slice]]:
    """Yield overlapping stretches, each with the slice of its frames that is not margin.

    Frame `i` of a stretch lies at its sample `i * HOP`.
    """
    for piece in recording.pieces(RATE, seconds=PIECE, margin=MARGIN):
        yield _trimmed(piece, recording.frame_count, recording.length * RATE // recording.rate)


def _trimmed(piece: Piece, frame_count: int, length: int) -> tuple[Floats, slice]:
    """Drop what lies beyond the recording, and take out offset and gain."""
    before = min(piece.margin // HOP, piece.first_frame)
    first = piece.first_frame - before
    band = piece.samples[piece.margin - before * HOP :][: (frame_count - first) * HOP]
    inside = slice(_EDGE, max(length - first * HOP - _EDGE, 0))
    result = np.zeros_like(band)
    if band[inside].any():
        result[inside] = band[inside] / max(band.max(), -band.min())
        result[inside] -= result[inside].mean()
    return result, slice(before, before + piece.frame_count)


def batches(count: int) -> list[slice]:
    return [slice(first, first + _BATCH) for first in range(0, count, _BATCH)]


def stretches(band: Floats, width: int, *, lead: int = 0) -> Floats:
    """View the `width` samples that begin `lead` before each sample, with zeros beyond the ends."""
    padded = np.zeros(len(band) + 2 * lead + width, np.float32)
    padded[lead : lead + len(band)] = band
    # As `sliding_window_view`, whose checks would take a tenth of the time of a short clip.
    return np.ndarray((len(padded) - width + 1, width), np.float32, padded, strides=(4, 4))


def first_harmonics(band: Floats) -> Floats:
    """Filter out rumble, and the upper harmonics, which noise and jitter spoil first."""
    rows = stretches(band, HOP + _TAPS - 1, lead=_TAPS // 2)[: len(band) : HOP]
    parts = [np.ascontiguousarray(rows[batch]) @ _filter() for batch in batches(len(rows))]
    return np.concatenate(parts).ravel()


@cache
def _filter() -> Floats:
    """Pass 60 to 700 Hz (6 dB down) with no delay, as a matrix that does one hop at a time."""
    short, long = np.hanning(7), np.hanning(_TAPS)
    taps = np.pad(short / short.sum(), (_TAPS - len(short)) // 2) - long / long.sum()
    columns = [np.pad(taps, (sample, HOP - 1 - sample)) for sample in range(HOP)]
    return np.stack(columns, axis=1).astype(np.float32)
