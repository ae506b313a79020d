"""A speaker's habitual pitch and intensity, pooled over any number of files."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from praatprosody.speech.units import Floats, Hertz, hertz, semitones

_STEPS = 100  # to a semitone or a decibel


@dataclass(frozen=True, eq=False)
class Tally:
    """How often each value occurs, in hundredths. Counts add up alike in any order."""

    values: NDArray[np.int64]
    counts: NDArray[np.int64]

    @classmethod
    def of(cls, contour: ArrayLike) -> Self:
        frames = np.asarray(contour, dtype=np.float64)
        steps = np.rint(frames[np.isfinite(frames)] * _STEPS).astype(np.int64)
        return cls(*np.unique(steps, return_counts=True))

    def __add__(self, other: "Tally") -> "Tally":
        values, places = np.unique(np.r_[self.values, other.values], return_inverse=True)
        counts = np.bincount(places, np.r_[self.counts, other.counts])
        return Tally(values, counts.astype(np.int64))

    def mean_and_sd(self) -> tuple[float, float]:
        total = int(self.counts.sum())
        if total == 0:
            return np.nan, np.nan
        mean = float((self.values * self.counts).sum() / total)
        variance = ((self.values - mean) ** 2 * self.counts).sum() / max(total - 1, 1)
        return mean / _STEPS, float(np.sqrt(variance)) / _STEPS

    def quantiles(self, shares: list[float]) -> Floats:
        if not len(self.values):
            return np.full(len(shares), np.nan)
        reached = np.cumsum(self.counts)
        places = np.searchsorted(reached, np.multiply(shares, reached[-1]))
        return np.asarray(self.values[places] / _STEPS)


@dataclass(frozen=True)
class Speaker:
    """Statistics of the frames inside a speaker's words. They are NaN if there are none.

    `f0_mean` is the geometric mean and `f0_sd` is in semitones. `f0_low` and `f0_high` are the
    5th and 95th percentiles. Intensity is in dB.
    """

    name: str
    f0_median: Hertz
    f0_mean: Hertz
    f0_sd: float
    f0_low: Hertz
    f0_high: Hertz
    intensity_mean: float
    intensity_sd: float

    @classmethod
    def from_frames(cls, f0: ArrayLike, intensity: ArrayLike = (), name: str = "") -> Self:
        """Describe a speaker by frames of F0 in Hz and of intensity in dB."""
        return cls.from_tallies(name, Tally.of(semitones(f0)), Tally.of(intensity))

    @classmethod
    def from_tallies(cls, name: str, pitch: Tally, intensity: Tally) -> Self:
        mean, sd = pitch.mean_and_sd()
        median, low, high = hertz(pitch.quantiles([0.5, 0.05, 0.95])).tolist()
        return cls(name, median, float(hertz(mean)), sd, low, high, *intensity.mean_and_sd())
