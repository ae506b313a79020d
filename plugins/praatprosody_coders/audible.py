"""Slopes that cover a unit without gaps, and keep every movement that can be heard.

The paper drops each slope of one frame, however large. Here a large one stays, and a small one
gives its time and its movement to a neighbour. Pitch is in semitones.
"""

import numpy as np

from praatprosody import Floats
from praatprosody_coders.assembly import TIE
from praatprosody_coders.frames import Runs

# A glide of 50 ms is heard as a glide from about this size. A smaller one is still heard as a step
# between the stretches on its two sides.
SMALLEST_SHORT_GLIDE, SMALLEST_STEP = 2.5, 1.5
SMALLEST_LETTER = 0.5  # anything less rounds to level
REBOUND = 1 / 3  # of the movement before it
# A small last rise may be a boundary tone, so less of one is passed over than of a fall.
REBOUND_UP, REBOUND_DOWN = 2.5, 3.5
# A fall may go down in several steps, and a rebound is small beside all of them together.
WHOLE_FALL, REBOUND_OF_WHOLE = 100, 1 / 4  # frames; a share
FADING = 3.0  # dB


def audible(
    runs: Runs, pitch: Floats, intensity: Floats | None, steps: int, *, merge: bool
) -> Runs:
    """Turn the runs of frames that are `steps` samples long into slopes."""
    slopes = _without_ripples(runs)
    _move_turns_to_extremes(slopes, pitch, steps - 1)
    slopes.directions[slopes.sizes * slopes.directions < SMALLEST_LETTER - TIE] = 0
    if intensity is not None:
        _level_rebounds(slopes, pitch, intensity)
    joins = slopes.alike if merge else slopes.alike & (slopes.directions[1:] == 0)
    return slopes.joined(joins) if joins.any() else slopes


def _move_turns_to_extremes(runs: Runs, pitch: Floats, reach: int) -> None:
    """Move the border of a rise and a fall from the edge of a frame to the peak or valley."""
    opposite = runs.directions[:-1] * runs.directions[1:] < 0
    turns = (opposite & runs.together).nonzero()[0]
    borders = runs.last[turns]
    # A border stays in its own half of each slope, so that no slope vanishes.
    middles = (runs.first + runs.last) // 2
    near = np.maximum(borders[:, None] + np.arange(-reach, reach + 1), middles[turns, None] + 1)
    near = np.minimum(near, middles[turns + 1, None])
    best = (pitch[near] * runs.directions[turns, None]).argmax(axis=1)
    extremes = near[np.arange(len(turns)), best]
    gains = pitch[extremes] - pitch[borders]
    runs.last[turns] = runs.first[turns + 1] = extremes
    runs.sizes[turns] += gains
    runs.sizes[turns + 1] -= gains


def _without_ripples(runs: Runs) -> Runs:
    """Give each ripple, a row of small runs of one frame each, to a neighbour.

    It goes to a neighbour that moves the same way, or else to the one before. If no neighbour
    moves its way and it moves far enough as a whole, it is a slope of its own.
    """
    small = (runs.frames == 1) & (np.abs(runs.sizes) < SMALLEST_SHORT_GLIDE - TIE)
    rows = runs.together & small[1:] & small[:-1]
    runs, ripples = runs.joined(rows), small[np.concatenate([[True], ~rows])]
    sizes = np.abs(runs.sizes)
    runs.directions[ripples] = (np.sign(runs.sizes) * (sizes >= SMALLEST_LETTER - TIE))[ripples]
    together, alike = np.zeros((2, len(sizes) + 1), dtype=bool)
    together[1:-1], alike[1:-1] = runs.together, runs.alike
    # Most small movements at the edge of a unit come from a consonant, so more is needed there.
    needed = np.where(together[:-1] & together[1:], SMALLEST_STEP, SMALLEST_SHORT_GLIDE)
    given = ripples & (alike[:-1] | alike[1:] | (sizes < needed - TIE))
    back = given & together[:-1] & (alike[:-1] | ~alike[1:])
    forward = (given & together[1:] & ~back)[:-1]
    runs.directions[:-1][forward] = runs.directions[1:][forward]
    return runs.joined(forward | back[1:])


def _level_rebounds(slopes: Runs, pitch: Floats, intensity: Floats) -> None:
    """Make a unit's last movement level if it only turns back a little as the voice fades."""
    moving = slopes.directions.nonzero()[0]
    units, sizes = slopes.units[moving], slopes.sizes[moving]
    together = units[1:] == units[:-1]
    small = together & (np.abs(sizes[1:]) < REBOUND_DOWN - TIE)
    small[:-1] &= ~together[1:]
    for place in small.nonzero()[0].tolist():
        (main, end), (before, size) = moving[place : place + 2], sizes[place : place + 2]
        first, turn = slopes.first[main], slopes.first[end]
        limit = min(REBOUND * abs(before), REBOUND_UP if size > 0 else REBOUND_DOWN)
        if not (before * size < 0 and abs(size) < limit - TIE):
            first = max(slopes.first[slopes.units.searchsorted(units[place])], turn - WHOLE_FALL)
            if (
                not 0
                < size
                < REBOUND_OF_WHOLE * (pitch[first : turn + 1].max() - pitch[turn]) - TIE
            ):
                continue
        if (
            intensity[turn : slopes.last[end] + 1].mean()
            < intensity[first : turn + 1].max() - FADING
        ):
            slopes.directions[end] = 0
