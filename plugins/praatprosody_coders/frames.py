"""The melody paper's frames, and its slopes: runs of frames that rise, fall or stay level.

Pitch here is in semitones. A sample is one 10 ms step of the track.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from praatprosody import Floats, Spans
from praatprosody_coders.assembly import TIE

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

SMALLEST_GLIDE = 1.0  # semitones
SLOWEST_GLIDE = 0.25  # of the level threshold
STEADY = 0.7  # of the glide's mean speed


class Runs(NamedTuple):
    """Stretches of frames, each with its unit, its first and last sample, and its count of frames.

    A direction is 1 for a rise, -1 for a fall and 0 for a level. A fall's size is negative.
    """

    units: Indices
    first: Indices
    last: Indices
    frames: Indices
    directions: Indices
    sizes: Floats

    @property
    def together(self) -> Mask:
        """Whether each run but the last lies in the same unit as the next."""
        return np.asarray(self.units[1:] == self.units[:-1])

    @property
    def alike(self) -> Mask:
        """Whether each run but the last goes the same way as the next one of its unit."""
        return np.asarray(self.together & (self.directions[1:] == self.directions[:-1]))

    def joined(self, to_next: Mask) -> "Runs":
        """Join each run marked in `to_next` to the next. The earlier one gives the direction."""
        edges = _edges(to_next)
        starts = edges[:-1]
        return Runs(
            self.units[starts],
            self.first[starts],
            self.last[edges[1:] - 1],
            np.add.reduceat(self.frames, starts),
            self.directions[starts],
            np.add.reduceat(self.sizes, starts),
        )

    def long_enough(self, shortest: int, *, merge: bool) -> "Runs":
        """Drop the runs of fewer than `shortest` frames, as the paper does."""
        keep = self.frames >= shortest
        kept = Runs._make(column[keep] for column in self)
        return kept.joined(kept.alike) if merge and keep.any() else kept


class Frames(NamedTuple):
    """Each frame's unit and its first and last sample. Neighbours share a sample."""

    units: Indices
    first: Indices
    last: Indices
    steps: int

    @classmethod
    def of(cls, units: Spans, steps: int) -> Self:
        counts = np.maximum((units.stop - units.first - 1 + (steps - 1) // 2) // steps, 1)
        owners, first = frame_starts(units, counts, steps)
        last = first + steps
        # The last frame stretches or shrinks to the unit's end, so that a final rise stays whole.
        last[counts.cumsum() - 1] = units.stop - 1
        return cls(owners, first, last, steps)

    def ranges(self, pitch: Floats) -> Floats:
        """Return each frame's range, negative if its maximum comes first."""
        offsets = np.arange((self.last - self.first).max() + 1)
        samples = pitch[np.minimum(self.first[:, None] + offsets, self.last[:, None])]
        rows = np.arange(len(samples))
        highest, lowest = samples.argmax(axis=1), samples.argmin(axis=1)
        sizes = samples[rows, highest] - samples[rows, lowest]
        return np.asarray(np.where(highest < lowest, -sizes, sizes))

    def runs(self, moves: Floats, level: float, glides: bool) -> Runs:
        """Join neighbours that go the same way, given how far each frame moves."""
        together = self.units[1:] == self.units[:-1]
        directions = _directions(moves, together, level, glides)
        if glides:
            moves = _with_gentle_ends(moves, directions, together)
        ones = np.ones(len(moves), np.intp)
        frames = Runs(self.units, self.first, self.last, ones, directions, moves)
        return frames.joined(together & (directions[1:] == directions[:-1]))


def frame_starts(units: Spans, counts: Indices, steps: int) -> tuple[Indices, Indices]:
    """Lay `counts` frames in each unit from its start. Return their units and first samples."""
    owners, earlier = np.arange(len(counts)).repeat(counts), counts.cumsum() - counts
    return owners, (units.first - earlier * steps)[owners] + np.arange(len(owners)) * steps


def _directions(moves: Floats, together: Mask, level: float, glides: bool) -> Indices:
    """Return 1 for each rising frame, -1 for each falling one and 0 for each level one."""
    sizes = np.abs(moves)
    signs = np.sign(moves).astype(np.intp) * (sizes > TIE)
    moving = sizes >= level - TIE
    if glides:
        signs *= sizes >= level * SLOWEST_GLIDE - TIE
        edges = _edges(together & (signs[1:] == signs[:-1]))
        totals, counts = np.add.reduceat(sizes, edges[:-1]), edges[1:] - edges[:-1]
        steady = sizes >= (totals / counts * STEADY).repeat(counts) - TIE
        moving |= steady & (totals >= SMALLEST_GLIDE - TIE).repeat(counts)
    return signs * moving


def _with_gentle_ends(moves: Floats, directions: Indices, together: Mask) -> Floats:
    """Add a level frame's movement to the slope beside it that goes the same way.

    Slopes start and end inside frames, so they would otherwise lose up to a semitone.
    """
    moves = moves.copy()
    for level, slope in ((np.s_[1:], np.s_[:-1]), (np.s_[:-1], np.s_[1:])):
        joins = together & (directions[level] == 0) & (moves[level] * directions[slope] > 0)
        handed = moves[level] * joins
        moves[slope] += handed
        moves[level] -= handed
    return moves


def _edges(to_next: Mask) -> Indices:
    """Return where each group starts, and where the last one stops."""
    return np.concatenate([[True], ~to_next, [True]]).nonzero()[0]
