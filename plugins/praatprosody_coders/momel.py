"""Momel's target points (Hirst and Espesser 1993). Times here are in frames, and F0 in Hz."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from praatprosody import Floats

GLITCH = 1.05
HALF_WINDOW = 15
BELOW_THE_FIT = 1.04
HALF_REDUCTION_WINDOW = 10
CLOSE_FRAMES = 5
CLOSE_SHARE = 0.05
ROUNDING = 1e-6

_POWERS = np.vander(np.arange(-HALF_WINDOW, HALF_WINDOW + 1.0), 5, increasing=True)
_NORMAL_EQUATIONS = np.add.outer(np.arange(3), np.arange(3))


class Target(NamedTuple):
    frame: float
    f0: float
    support: int


def momel_targets(f0: Floats, *, floor: float, ceiling: float) -> list[Target]:
    """Find the targets of one interpausal unit, in order. They may lie a little outside it."""
    f0 = np.nan_to_num(f0.astype(np.float64))
    f0[1:-1][f0[1:-1] > GLITCH * np.maximum(f0[:-2], f0[2:])] = 0
    candidates = _vertices(f0)
    near = np.abs(candidates[:, 0] - np.arange(len(f0))) < 2 * HALF_WINDOW
    usable = near & (candidates[:, 1] > floor) & (candidates[:, 1] < ceiling)
    candidates[~usable] = np.nan
    targets: list[Target] = []
    for part in np.split(candidates, _cuts(candidates)):
        target = _average(part[~np.isnan(part[:, 0])])
        if target is None:
            continue
        if not targets or target.frame > targets[-1].frame:
            targets.append(target)
        elif target.support > targets[-1].support:
            targets[-1] = target
    return _thinned(sorted(targets))


def _vertices(f0: Floats) -> Floats:
    """Fit a parabola around each frame, ignoring dips. Return the frame and F0 of its vertex."""
    windows = sliding_window_view(np.pad(f0, HALF_WINDOW), 2 * HALF_WINDOW + 1)
    used = windows > 0
    fits = np.full((len(f0), 3), np.nan)
    rows = np.arange(len(f0))
    dip_counts = np.zeros(len(f0), np.intp)
    while len(rows):
        enough = used[rows].sum(axis=1) >= 3
        fits[rows[~enough]] = np.nan
        rows = rows[enough]
        weights, observed = used[rows], windows[rows]
        moments = (weights @ _POWERS)[:, _NORMAL_EQUATIONS]
        sums = (weights * observed) @ _POWERS[:, :3]
        fits[rows] = np.linalg.solve(moments, sums[..., None])[..., 0]
        dips = (observed > 0) & (fits[rows] @ _POWERS[:, :3].T > BELOW_THE_FIT * observed)
        used[rows] = weights & ~dips
        counts = dips.sum(axis=1)
        growing = counts > dip_counts[rows]
        dip_counts[rows] = counts
        rows = rows[growing]
    height, slope, curve = fits.T
    offset = -slope / (2 * np.where(np.abs(curve) > 1e-9, curve, np.nan))
    return np.column_stack([np.arange(len(f0)) + offset, height + slope * offset / 2])


def _cuts(candidates: Floats) -> list[int]:
    """Find the frames where the candidates before and after differ most."""
    count = len(candidates)
    columns = np.column_stack([np.nan_to_num(candidates), ~np.isnan(candidates[:, 0])])
    totals = np.vstack([np.zeros(3), np.cumsum(columns, axis=0)])
    frames = np.arange(count - 1)
    before = totals[frames + 1] - totals[np.maximum(frames - HALF_REDUCTION_WINDOW, 0)]
    after = totals[np.minimum(frames + HALF_REDUCTION_WINDOW, count - 1)] - totals[frames + 1]
    known = (before[:, 2] > 0) & (after[:, 2] > 0)
    if not known.any():
        return []
    before, after = before[known], after[known]
    distances = np.abs(before[:, :2] / before[:, 2:] - after[:, :2] / after[:, 2:])
    change = np.zeros(count - 1)
    change[known] = (distances / np.maximum(distances.mean(axis=0), ROUNDING * 100)).mean(axis=1)
    edges = np.flatnonzero(np.diff(change > 1 + ROUNDING, prepend=False, append=False))
    return [int(first + change[first:stop].argmax()) for first, stop in edges.reshape(-1, 2)]


def _average(candidates: Floats) -> Target | None:
    """Average the candidates that lie within a standard deviation in both time and F0."""
    if not len(candidates):
        return None
    offsets = candidates - candidates.sum(axis=0) / len(candidates)
    spread = np.sqrt((offsets**2).sum(axis=0) / len(candidates))
    typical = candidates[(np.abs(offsets) <= spread + ROUNDING).all(axis=1)]
    if not len(typical):
        return None
    frame, f0 = (typical.sum(axis=0) / len(typical)).tolist()
    return Target(frame, f0, len(typical))


def _thinned(targets: list[Target]) -> list[Target]:
    kept: list[Target] = []
    for target in targets:
        if not kept or target.frame - kept[-1].frame >= CLOSE_FRAMES:
            kept.append(target)
        elif abs(target.f0 - (last := kept[-1]).f0) < CLOSE_SHARE * last.f0:
            frame, f0 = (last.frame + target.frame) / 2, (last.f0 + target.f0) / 2
            kept[-1] = Target(frame, f0, last.support + target.support)
        elif target.support > last.support:
            kept[-1] = target
    return kept
