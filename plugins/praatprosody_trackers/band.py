"""The low band of a recording, which is all that the fast tracker listens to."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from praatprosody import Floats, Piece, Recording

RATE = 4000
HOP = 40  # samples from frame to frame
STRIDE = 2  # frames from one spectrum to the next: their long windows overlap enough
STEP = 10  # frames that share a measure of their surroundings
PIECE, MARGIN = 60.0, 3.0  # seconds; the margin covers everything that a frame's answer rests on
BATCH = 640  # frames whose arrays fit in the processor's cache
SILENCE = 1e-12  # power that is no more than rounding error, in a band whose peak is 1

_EDGE = 4  # samples at each end of a recording that resampling has smeared
_OFFSET_SAMPLES = 4096
_TAPS = 65


def low_bands(recording: Recording) -> Iterator[tuple[Floats, slice]]:
    """Yield overlapping stretches, each with the slice of its frames that is not margin.

    Frame `i` of a stretch lies at its sample `i * HOP`.
    """
    centred = Recording(lambda: _centred(recording), recording.rate, recording.length)
    for piece in centred.pieces(RATE, seconds=PIECE, margin=MARGIN):
        yield _trimmed(piece, recording.frame_count, recording.length * RATE // recording.rate)


def _centred(recording: Recording) -> Iterator[Floats]:
    """Resampling would turn an offset into a ringing click at each end."""
    offset = None
    for block in filter(len, recording.blocks()):
        offset = block[:_OFFSET_SAMPLES].mean() if offset is None else offset
        yield block - offset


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


class Bands:
    """Stretches of sound in one array, with enough silence between that none affects another."""

    def __init__(self, bands: Sequence[Floats]) -> None:
        counts = np.array([len(band) // HOP for band in bands])
        steps = -(-counts // STEP) + 1
        starts = np.cumsum(steps) - steps + 1
        self.frames = [slice(STEP * a, STEP * a + n) for a, n in zip(starts, counts, strict=True)]
        self.samples = np.zeros((steps.sum() + 1) * STEP * HOP, np.float32)
        self.inside = np.zeros(len(self.samples) // HOP, bool)
        for band, frames in zip(bands, self.frames, strict=True):
            self.inside[frames] = True
            self.samples[frames.start * HOP : frames.stop * HOP] = band
        steps[0] += 1
        # For each step, the first and the last whole step of the stretch that it belongs to.
        self.first = np.repeat(starts, steps)
        self.last = np.repeat(starts + np.maximum(counts // STEP - 1, 0), steps)

    def nearby(self, before: int, after: int) -> NDArray[np.intp]:
        """A column of steps around each step. Near an end of its stretch, the span stays inside."""
        starts = np.minimum(np.arange(len(self.first)) - before, self.last - before - after)
        spans = np.maximum(starts, self.first) + np.arange(before + after + 1)[:, None]
        return np.asarray(np.minimum(spans, self.last))

    def batches(self, frames: NDArray[np.intp]) -> list[slice]:
        """Cut a rising row of frames into batches, none of which holds two stretches.

        A matrix product rounds a frame by its place among the others. This way, that place does
        not depend on what else is being tracked.
        """
        edges = np.searchsorted(frames, [place.stop for place in self.frames]).tolist()
        return [
            slice(first, min(first + BATCH, stop))
            for start, stop in pairwise([0, *edges])
            for first in range(start, stop, BATCH)
        ]


def stretches(band: Floats, width: int, *, lead: int = 0) -> Floats:
    """View the `width` samples that begin `lead` before each sample, with zeros beyond the ends."""
    padded = np.zeros(len(band) + 2 * lead + width, np.float32)
    padded[lead : lead + len(band)] = band
    # As `sliding_window_view`, whose checks would take a tenth of the time of a short clip.
    return np.ndarray((len(padded) - width + 1, width), np.float32, padded, strides=(4, 4))


def first_harmonics(bands: Bands) -> Floats:
    """Filter out rumble, and the upper harmonics, which noise and jitter spoil first."""
    rows = stretches(bands.samples, HOP + _TAPS - 1, lead=_TAPS // 2)[: len(bands.samples) : HOP]
    result = np.zeros((len(rows), HOP), np.float32)
    for place in bands.frames:
        for first in range(place.start, place.stop, BATCH):
            batch = slice(first, min(first + BATCH, place.stop))
            np.matmul(np.ascontiguousarray(rows[batch]), _filter(), out=result[batch])
    return result.ravel()


@cache
def _filter() -> Floats:
    """Pass 60 to 700 Hz (6 dB down) with no delay, as a matrix that does one hop at a time."""
    short, long = np.hanning(7), np.hanning(_TAPS)
    taps = np.pad(short / short.sum(), (_TAPS - len(short)) // 2) - long / long.sum()
    columns = [np.pad(taps, (sample, HOP - 1 - sample)) for sample in range(HOP)]
    return np.stack(columns, axis=1).astype(np.float32)
