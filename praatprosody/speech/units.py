"""Units of time and pitch."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Seconds = float
Hertz = float
Floats = NDArray[np.floating[Any]]

FRAMES_PER_SECOND = 100
TIME_STEP: Seconds = 1 / FRAMES_PER_SECOND


def semitones(f0: ArrayLike, reference: Hertz = 100.0) -> Floats:
    """Convert Hz to semitones above `reference`.

    Examples
    --------
    >>> pp.semitones([100, 200]).tolist()
    [0.0, 12.0]
    """
    return np.asarray(12 * np.log2(np.asarray(f0, dtype=np.float64) / reference))


def hertz(pitch: ArrayLike, reference: Hertz = 100.0) -> Floats:
    """Convert semitones above `reference` to Hz.

    Examples
    --------
    >>> float(pp.hertz(12, reference=110))
    220.0
    """
    return np.asarray(reference * np.exp2(np.asarray(pitch, dtype=np.float64) / 12))
