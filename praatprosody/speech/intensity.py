"""The intensity contour, as Praat's "To Intensity" gives it for a pitch floor of 100 Hz."""

from collections.abc import Iterable

import numpy as np

from praatprosody.speech.recording import Recording, Samples
from praatprosody.speech.units import FRAMES_PER_SECOND, Floats

AUDITORY_THRESHOLD = 4e-10  # (20 micropascal) squared
_SLICES_PER_FRAME = 2
_WINDOW = 0.064


def intensity(recording: Recording) -> Floats:
    """Return the intensity in dB at each of the recording's frames, never below 0 dB."""
    contour: Floats = recording.measured(_intensity)
    return contour


def _intensity(recording: Recording) -> Floats:
    slice_rate = _SLICES_PER_FRAME * FRAMES_PER_SECOND
    counts, sums, squares = slice_sums(recording.blocks(), recording.rate, slice_rate)
    half = int(_WINDOW / 2 * slice_rate)
    position = (np.arange(-half, half) + 0.5) / slice_rate / (_WINDOW / 2)
    window = np.i0((2 * np.pi**2 + 0.5) * np.sqrt(1 - position**2))

    def weighed(values: Floats) -> Floats:
        return np.convolve(values, window)[half - 1 :: _SLICES_PER_FRAME][: recording.frame_count]

    weight = weighed(counts)
    power = weighed(squares) / weight - (weighed(sums) / weight) ** 2
    decibels: Floats = 10 * np.log10(np.maximum(power / AUDITORY_THRESHOLD, 1))
    return decibels.astype(np.float32)


def slice_sums(
    blocks: Iterable[Samples], rate: int, slice_rate: int
) -> tuple[Floats, Floats, Floats]:
    """Return the count, sum and sum of squares of the samples in each short slice of time."""
    numbers, counts, sums, squares = [], [], [], []
    position = 0
    for block in blocks:
        if not len(block):
            continue
        end = position + len(block)
        number = np.arange(position * slice_rate // rate, (end - 1) * slice_rate // rate + 1)
        edges = np.maximum(-(-number * rate // slice_rate) - position, 0)
        numbers.append(number)
        counts.append(np.diff(edges, append=len(block)))
        sums.append(np.add.reduceat(block, edges))
        squares.append(np.add.reduceat(block * block, edges))
        position = end
    # A slice that two blocks share appears twice.
    firsts = np.flatnonzero(np.diff(np.concatenate(numbers), prepend=-1))

    def joined(parts: list[Floats]) -> Floats:
        return np.add.reduceat(np.concatenate(parts), firsts, dtype=np.float64)

    return joined(counts), joined(sums), joined(squares)
