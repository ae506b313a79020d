"""The mean contour of a group of intervals, with its uncertainty."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from praatprosody.melody.contours.shape import positions
from praatprosody.speech.units import Floats


def mean_contour(contours: Floats, people: NDArray[Any]) -> list[dict[str, Any]]:
    """Return a row for each point, with the mean in semitones and its 95% confidence interval.

    Each speaker counts once, since their intervals are not independent. For a single speaker
    each interval does. A point at which most intervals have no F0 has no mean.
    """
    from scipy.special import stdtrit

    names, owners = np.unique(people, return_inverse=True)
    rows = []
    for index, position in enumerate(positions(contours.shape[1]).tolist()):
        known = ~np.isnan(contours[:, index])
        values, counts = contours[known, index], np.bincount(owners[known])
        if len(names) > 1:
            values = np.bincount(owners[known], values)[counts > 0] / counts[counts > 0]
        mean = float(values.mean()) if known.mean() >= 0.5 else np.nan
        margin = np.nan
        if (count := len(values)) > 1:
            margin = stdtrit(count - 1, 0.975) * values.std(ddof=1) / np.sqrt(count)
        rows.append(
            {
                "intervals": len(contours),
                "speakers": len(names),
                "point": index + 1,
                "position": position,
                "measured": int(known.sum()),
                "mean": round(mean, 3),
                "low": round(float(mean - margin), 3),
                "high": round(float(mean + margin), 3),
            }
        )
    return rows
