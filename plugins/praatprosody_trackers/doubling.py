"""Period doubling: every other cycle differs, so that a level voice seems to drop an octave."""

import numpy as np
from numpy.typing import NDArray

from praatprosody import Floats

# In frames:
_LONGEST_GAP = 3  # within one stretch of voice
_SHORTEST_VOICE = 4  # that is believed
_LONGEST_DOUBLING = 60
# In octaves:
_JUMP = 0.4
_TOLERANCE = 0.15


def doubled_frames(f0: Floats, ceiling: float) -> NDArray[np.bool_]:
    """Find the stretches that lie an octave below the voice next to them, with no glide between."""
    doubled = np.zeros(len(f0), bool)
    frames = np.flatnonzero(f0 > 0)
    steps, joined = np.diff(np.log2(f0[frames])), np.diff(frames) <= _LONGEST_GAP + 1
    breaks = np.flatnonzero(~joined | (abs(steps) > _JUMP))
    edges = np.r_[0, breaks + 1, len(frames)]
    for index in np.flatnonzero(joined[breaks] & (abs(abs(steps[breaks]) - 1) < _TOLERANCE)):
        first, middle, stop = edges[index : index + 3]
        before, after = frames[first:middle], frames[middle:stop]
        high, low = (before, after) if steps[breaks[index]] < 0 else (after, before)
        believed = len(high) >= max(_SHORTEST_VOICE, len(low) / 3)
        if believed and len(low) <= _LONGEST_DOUBLING and 2 * f0[low].max() <= ceiling:
            doubled[low] = True
    return doubled
