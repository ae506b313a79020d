"""The intensity contour, as Praat's "To Intensity" gives it for a pitch floor of 100 Hz."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from praatprosody.speech.recording import Recording
from praatprosody.speech.spans import Indices
from praatprosody.speech.units import FRAMES_PER_SECOND, Floats

AUDITORY_THRESHOLD = 4e-10  # (20 micropascal) squared
_SLICES_PER_FRAME = 4
_SLICE_RATE = _SLICES_PER_FRAME * FRAMES_PER_SECOND
_HALF = round(0.032 * _SLICE_RATE)
_PLACES = (np.arange(-_HALF, _HALF) + 0.5) / _SLICE_RATE / 0.032
_WINDOW = np.i0((2 * np.pi**2 + 0.5) * np.sqrt(1 - _PLACES**2)).astype(np.float32)  # Kaiser-20


def intensity(recording: Recording) -> Floats:
    """Return the intensity in dB at each of the recording's frames, never below 0 dB.

    Examples
    --------
    >>> recording = pp.read_recording("examples/english/austen_0880.wav")
    >>> len(pp.intensity(recording)) == recording.frame_count
    True
    """
    contour: Floats = recording.measured(_intensity)
    return contour


def slice_edges(position: int, length: int, rate: int, slice_rate: int) -> tuple[Indices, int]:
    """Cut the block at sample `position` into slices of time. Also return the first's number."""
    first = position * slice_rate // rate
    numbers = np.arange(first, (position + length - 1) * slice_rate // rate + 1)
    return np.maximum(-(-numbers * rate // slice_rate) - position, 0), first


def _intensity(recording: Recording) -> Floats:
    # The window moves over sums of short slices, which costs far less than moving it over samples.
    totals = np.zeros((3, recording.frame_count * _SLICES_PER_FRAME + 2 * _HALF), np.float32)
    position, offset = 0, None
    for block in filter(len, recording.blocks()):
        offset = block.mean() if offset is None else offset  # 32-bit sums cannot bear a DC offset
        block = block - offset
        edges, first = slice_edges(position, len(block), recording.rate, _SLICE_RATE)
        counts, sums, squares = totals[:, _HALF + first : _HALF + first + len(edges)]
        counts += np.concatenate([edges[1:], [len(block)]]) - edges
        sums += np.add.reduceat(block, edges)
        squares += np.add.reduceat(np.square(block, out=block), edges)
        position += len(block)
    windows = sliding_window_view(totals, 2 * _HALF, axis=1)[:, :-1:_SLICES_PER_FRAME]
    weight, total, energy = np.einsum("sfw,w->sf", windows, _WINDOW)
    power = energy / weight - (total / weight) ** 2
    decibels: Floats = 10 * np.log10(np.maximum(power / AUDITORY_THRESHOLD, 1))
    return decibels
