"""The best route through a chain of states, for many utterances at once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from praatprosody.alignment.spectra import Matrix
from praatprosody.speech.spans import Indices

_MOST_CELLS = 1 << 22  # frames times states in one batch
_GUARD = 2  # impossible states between two chains, so that no route crosses over


class Trellis(NamedTuple):
    """A route stays in a state, moves to the next, or jumps over one and gains that one's `jumps`.

    It begins in one of the first two states and, unless `open_end`, ends in one of the last two.
    `scores` has a row for each frame, and `columns` says which of its columns each state reads.
    """

    scores: Matrix
    columns: Indices
    jumps: Matrix
    open_end: bool = False


class Route(NamedTuple):
    """The state at each frame. `score` is minus infinity if the frames are too few."""

    states: Indices
    score: float


def best_routes(trellises: Sequence[Trellis]) -> list[Route]:
    routes: dict[int, Route] = {}
    for batch in _batches(trellises):
        routes.update(zip(batch, _search([trellises[i] for i in batch]), strict=True))
    return [routes[i] for i in range(len(trellises))]


def _batches(trellises: Sequence[Trellis]) -> Iterator[list[int]]:
    """Group utterances of like length, since NumPy's cost is in the steps more than the states."""
    batch: list[int] = []
    width = 0
    for i in sorted(range(len(trellises)), key=lambda i: len(trellises[i].scores)):
        width += len(trellises[i].columns)
        if batch and width * len(trellises[i].scores) > _MOST_CELLS:
            yield batch
            batch, width = [], len(trellises[i].columns)
        batch.append(i)
    if batch:
        yield batch


def _search(trellises: Sequence[Trellis]) -> Iterator[Route]:
    stops = np.cumsum([_GUARD + len(trellis.columns) for trellis in trellises]).tolist()
    firsts = [stop - len(trellis.columns) for stop, trellis in zip(stops, trellises, strict=True)]
    totals = np.full((len(trellises[-1].scores), stops[-1]), -np.inf, np.float32)
    jumps = np.zeros(stops[-1], np.float32)
    for trellis, first, stop in zip(trellises, firsts, stops, strict=True):
        totals[: len(trellis.scores), first:stop] = trellis.scores.take(trellis.columns, axis=1)
        totals[0, first + 2 : stop] = -np.inf
        jumps[first:stop] = trellis.jumps
    best, gains = np.empty(stops[-1] - 2, np.float32), jumps[1:-1]
    steps = totals[:-1, :-2], totals[:-1, 1:-1], totals[:-1, 2:], totals[1:, 2:]
    for jumped, moved, stayed, now in zip(*steps, strict=True):
        np.add(jumped, gains, out=best)
        np.maximum(best, moved, out=best)
        np.maximum(best, stayed, out=best)
        now += best
    for trellis, first, stop in zip(trellises, firsts, stops, strict=True):
        frames = len(trellis.scores)
        lowest = first if trellis.open_end else max(first, stop - 2)
        last = lowest + int(totals[frames - 1, lowest:stop].argmax())
        states = _trace_back(totals, jumps, frames, last)
        yield Route(states - first, float(totals[frames - 1, last]))


def _trace_back(totals: Matrix, jumps: Matrix, frames: int, state: int) -> Indices:
    # Single numbers are read much faster from a memoryview than from an array.
    total, gain, width = totals.reshape(-1).data, jumps.data, totals.shape[1]
    states = [state]
    for row in range((frames - 2) * width, -1, -width):
        stayed, moved = total[row + state], total[row + state - 1]
        jumped = total[row + state - 2] + gain[state - 1]
        if moved > stayed or jumped > stayed:
            state -= 2 if jumped > moved else 1
        states.append(state)
    return np.array(states[::-1])
