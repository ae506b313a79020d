"""Statistics of a contour over many stretches at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from praatprosody.speech.tiers import Interval, edges_of
from praatprosody.speech.units import FRAMES_PER_SECOND, Floats, Seconds

Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Spans:
    """Runs of frames, each from `first` up to but not including `stop`. They may overlap.

    Every statistic skips NaN frames, and is NaN for a span that has no others.
    """

    first: Indices
    stop: Indices

    @classmethod
    def of(cls, intervals: Sequence[Interval], start: Seconds, frame_count: int) -> Self:
        """Find each interval's frames, in a contour whose first frame lies at `start`."""
        edges = np.array(edges_of(intervals))
        # Aligners put edges exactly on frames, where rounding must not choose the side.
        frames = np.ceil((edges - start) * FRAMES_PER_SECOND - 1e-4).astype(np.intp)
        first, stop = np.minimum(np.maximum(frames, 0), frame_count)  # `clip` is slower
        return cls(first, np.maximum(first, stop))

    @cached_property
    def lengths(self) -> Indices:
        return self.stop - self.first

    @cached_property
    def owners(self) -> Indices:
        """The span that each entry of `frames` belongs to."""
        return np.repeat(np.arange(len(self.first)), self.lengths)

    @cached_property
    def frames(self) -> Indices:
        """The frames of all spans, one span after another."""
        return np.arange(len(self.owners)) + (self.first - self._offsets)[self.owners]

    @cached_property
    def _offsets(self) -> Indices:
        return np.cumsum(self.lengths) - self.lengths

    def mask(self, frame_count: int) -> NDArray[np.bool_]:
        """Return which frames lie in any span."""
        inside = np.zeros(frame_count, dtype=bool)
        inside[self.frames] = True
        return inside

    def count(self, contour: Floats) -> Floats:
        """Return how many frames are not NaN."""
        return self._total(~np.isnan(contour[self.frames]))

    def sum(self, contour: Floats) -> Floats:
        """Return the sum, which is 0 for a span with no frames."""
        values = contour[self.frames]
        return self._total(np.where(np.isnan(values), 0, values))

    def mean(self, contour: Floats) -> Floats:
        count = self.count(contour)
        return self.sum(contour) / np.where(count > 0, count, np.nan)

    def share(self, mask: NDArray[np.bool_]) -> Floats:
        """Return the share of each span's frames that `mask` marks."""
        return self._total(mask[self.frames]) / np.where(self.lengths > 0, self.lengths, np.nan)

    def sd(self, contour: Floats) -> Floats:
        """Return the sample standard deviation, which needs two frames."""
        squares = (contour[self.frames] - self.mean(contour)[self.owners]) ** 2
        count = self.count(contour)
        total = self._total(np.where(np.isnan(squares), 0, squares))
        return np.asarray(np.sqrt(total / np.where(count > 1, count - 1, np.nan)))

    def max(self, contour: Floats) -> Floats:
        return self._extreme(np.fmax, contour)

    def min(self, contour: Floats) -> Floats:
        return self._extreme(np.fmin, contour)

    def argmax(self, contour: Floats) -> Floats:
        """Return the first frame at which each span has its maximum."""
        hits = np.flatnonzero(contour[self.frames] == self.max(contour)[self.owners])
        owners, earliest = np.unique(self.owners[hits], return_index=True)
        result = np.full(len(self.first), np.nan)
        result[owners] = self.frames[hits[earliest]]
        return result

    def _total(self, values: Floats | NDArray[np.bool_]) -> Floats:
        return np.bincount(self.owners, values, len(self.first)).astype(np.float64)

    def _extreme(self, pick: np.ufunc, contour: Floats) -> Floats:
        result = np.full(len(self.first), np.nan)
        filled = self.lengths > 0
        if filled.any():
            result[filled] = pick.reduceat(contour[self.frames], self._offsets[filled])
        return result


def runs(mask: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """Return the first frame of each run of true values, and the frame after its last."""
    padded = np.concatenate(([False], mask, [False]))
    edges = (padded[1:] != padded[:-1]).nonzero()[0].tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
