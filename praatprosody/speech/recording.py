"""One channel or mix of a sound, read lazily."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
import soxr
from numpy.typing import ArrayLike, NDArray

from praatprosody.speech.units import FRAMES_PER_SECOND, TIME_STEP, Floats, Seconds

Samples = NDArray[np.float32]

BLOCK_LENGTH = 1 << 18


class Piece(NamedTuple):
    """The samples around `frame_count` frames. `samples[margin]` lies at frame `first_frame`."""

    first_frame: int
    frame_count: int
    margin: int
    samples: Samples


@dataclass(frozen=True, eq=False)
class Recording:
    """A mono signal that may be hours long. It can be read any number of times.

    Frame `i` of a contour measured on it lies at ``start + i * TIME_STEP``.
    """

    source: Callable[[], Iterator[Samples]]
    rate: int
    length: int
    start: Seconds = 0.0
    _measured: dict[Any, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def from_samples(cls, samples: ArrayLike, rate: int, start: Seconds = 0.0) -> Self:
        """Wrap a signal that is in memory."""
        signal = np.ascontiguousarray(samples, dtype=np.float32)

        def source() -> Iterator[Samples]:
            return (signal[i : i + BLOCK_LENGTH] for i in range(0, len(signal), BLOCK_LENGTH))

        return cls(source, rate, len(signal), start)

    @property
    def duration(self) -> Seconds:
        return self.length / self.rate

    @property
    def end(self) -> Seconds:
        return self.start + self.duration

    @property
    def frame_count(self) -> int:
        return -(-self.length * FRAMES_PER_SECOND // self.rate)

    @property
    def frame_times(self) -> Floats:
        return self.start + np.arange(self.frame_count) * TIME_STEP

    def blocks(self, rate: int | None = None, *, quality: str = "HQ") -> Iterator[Samples]:
        """Yield consecutive blocks of any length at `rate`, resampled at soxr's `quality`."""
        if rate is None or rate == self.rate:
            yield from self.source()
            return
        resampler = soxr.ResampleStream(self.rate, rate, 1, dtype="float32", quality=quality)
        for block in self.source():
            yield resampler.resample_chunk(block)
        yield resampler.resample_chunk(np.empty(0, np.float32), last=True)

    def read(self, rate: int | None = None) -> Samples:
        """Return the whole signal. Use `blocks` or `pieces` where it may be long."""
        return np.concatenate([np.empty(0, np.float32), *self.blocks(rate)])

    def pieces(
        self, rate: int, *, seconds: Seconds = 30.0, margin: Seconds = 0.0, quality: str = "HQ"
    ) -> Iterator[Piece]:
        """Yield pieces that between them hold every frame once, each with `margin` on both sides.

        `rate` is a multiple of 100 Hz. Beyond the recording's ends the samples are zero.
        """
        hop, remainder = divmod(rate, FRAMES_PER_SECOND)
        if remainder:
            raise ValueError(f"pieces need a rate that is a multiple of 100 Hz, not {rate}")
        step, extra = round(seconds * FRAMES_PER_SECOND), round(margin * rate)
        blocks = self.blocks(rate, quality=quality)
        held = np.zeros(extra, np.float32)
        for first in range(0, self.frame_count, step):
            count = min(step, self.frame_count - first)
            wanted = count * hop + 2 * extra
            parts, size = [held], len(held)
            while size < wanted:
                block = next(blocks, None)
                parts.append(np.zeros(wanted - size, np.float32) if block is None else block)
                size += len(parts[-1])
            held = np.concatenate(parts) if len(parts) > 1 else held
            yield Piece(first, count, extra, held[:wanted])
            held = held[count * hop :]

    def measured(self, measure: Callable[["Recording"], Any]) -> Any:
        """Return ``measure(self)``, computed once however many speakers and plugins ask."""
        if measure not in self._measured:
            self._measured[measure] = measure(self)
        return self._measured[measure]
