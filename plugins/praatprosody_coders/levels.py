"""Five levels of pitch, each 4 semitones wide, around a key."""

from bisect import bisect_left

from praatprosody_coders.assembly import TIE

CENTRES = {"L": -8.0, "l": -4.0, "m": 0.0, "h": 4.0, "H": 8.0}
_NAMES = "".join(CENTRES)


def level_of(height: float) -> str:
    """Name a height in semitones above the key."""
    return _NAMES[bisect_left((-6, -2, 2, 6), height - TIE)]
