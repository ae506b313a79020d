"""A peak of F0, and the low turning points at which its rise begins and its fall ends."""

import math
from typing import Any, NamedTuple

import numpy as np

from praatprosody.measures.contour import Contour
from praatprosody.speech.units import Floats

SMALLEST_MOVEMENT = 1.0  # semitones
LONGEST_MOVEMENT = 60  # frames
# A movement has ended where its slope is down to this share of that in its middle.
_LEVELLED = 0.15
_NEARBY = 3  # frames on each side that a peak must top


class TurningPoints(NamedTuple):
    """Each is a frame's number with a fraction, or NaN if the contour has no such point."""

    low_before: float = math.nan
    peak: float = math.nan
    low_after: float = math.nan


def find_turning_points(contour: Contour, room: range) -> TurningPoints:
    """Find the highest peak in the frames `room`, and the lows on either side of it."""
    first, stop = max(room.start - LONGEST_MOVEMENT, 0), room.stop + LONGEST_MOVEMENT
    pitch, heard = contour.continuous[first:stop], contour.heard[first:stop]
    measured = np.where(heard, pitch, -np.inf)
    inside = range(room.start - first, room.stop - first)
    for top in sorted((frame for frame in inside if heard[frame]), key=lambda frame: -pitch[frame]):
        if pitch[top] < np.nanmax(pitch[max(top - _NEARBY, 0) : top + _NEARBY + 1]):
            continue
        before, after = _foot(pitch[top::-1], heard[top::-1]), _foot(pitch[top:], heard[top:])
        if not (math.isnan(before) and math.isnan(after)):
            peak = top + _vertex(measured[max(top - 1, 0) : top + 2])
            return TurningPoints(first + top - before, first + peak, first + top + after)
    return TurningPoints()


def _foot(pitch: Floats, heard: Any) -> float:
    """Follow a slope down from its peak at frame 0, and return where it turns or levels off."""
    pitch = pitch[: LONGEST_MOVEMENT + 1]
    # The slope ends at a pause, or where the next movement has clearly begun.
    ended = (
        np.isnan(pitch)
        | (pitch > np.minimum.accumulate(pitch) + SMALLEST_MOVEMENT)
        | (pitch > pitch[0])
    )
    pitch = pitch[: ended.argmax()] if ended.any() else pitch
    drop = pitch[0] - pitch.min()
    if drop < SMALLEST_MOVEMENT:
        return math.nan
    # The middle of the slope gives its steepness, whatever plateaus lie at its ends.
    upper, lower = (int((pitch <= pitch[0] - share * drop).argmax()) for share in (0.2, 0.8))
    slope = 0.6 * drop / max(lower - upper, 1)
    # Tilted by part of that slope, an elbow becomes a valley, and a valley stays where it is.
    tilted = np.where(
        heard[: len(pitch)], pitch + _LEVELLED * slope * np.arange(len(pitch)), np.inf
    )
    foot = upper + int(tilted[upper:].argmin())
    return foot + _vertex(-tilted[foot - 1 : foot + 2]) if heard[foot] else math.nan


def _vertex(three: Floats) -> float:
    """Return how far from the middle one of three frames a parabola through them has its top."""
    if len(three) < 3 or not np.isfinite(three).all():
        return 0.0
    bend = three[0] - 2 * three[1] + three[2]
    return float(np.clip((three[0] - three[2]) / (2 * bend), -0.5, 0.5)) if bend < 0 else 0.0
