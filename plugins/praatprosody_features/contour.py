"""What Rosenberg, Cooper, Levitan and Hirschberg (2012, section 3) read off any contour."""

from itertools import product
from typing import ClassVar

import numpy as np

from praatprosody import TIME_STEP, Floats, Spans

WINDOWS = [window for window in product(range(3), repeat=2) if window != (0, 0)]
_FLAT = 1e-6  # a smaller SD is rounding error


class ContourFeatures:
    """What a set of these columns declares to the commands."""

    name: ClassVar[str]
    has_level: ClassVar[bool] = True  # the contour moves with a voice's register or the gain

    @property
    def absolute(self) -> list[str]:
        return [f"{self.name}_{own}" for own in ("min", "max", "mean") if self.has_level]

    @property
    def representative(self) -> list[str]:
        """The column of the paper's tables 5 and 6."""
        return [f"{self.name}_z_mean_in_1_1"]


def describe(name: str, contour: Floats, words: Spans, mean: float, sd: float) -> dict[str, Floats]:
    """Return the 36 columns of a contour, given the speaker's `mean` and `sd` for it."""
    contour = contour.astype(np.float64)
    versions = {name: contour, f"{name}_z": (contour - mean) / (sd if sd > _FLAT else np.nan)}
    # A slope belongs to a word when both of its frames do.
    steps = Spans(words.first, np.maximum(words.stop - 1, words.first))
    columns: dict[str, Floats] = {}
    for prefix, values in versions.items():
        columns |= _within_words(prefix, values, words)
        columns |= _within_words(f"{prefix}_slope", np.diff(values) / TIME_STEP, steps)
    # A z-score in context is the same for the raw contour as for the normalised one.
    for back, forward in WINDOWS:
        window = _window(words, back, forward)
        centre, spread = window.mean(contour), window.sd(contour)
        for statistic in ("mean", "max"):
            score = _z_score(columns[f"{name}_{statistic}"], centre, spread)
            columns[f"{name}_z_{statistic}_in_{back}_{forward}"] = score
    return columns


def _within_words(prefix: str, contour: Floats, words: Spans) -> dict[str, Floats]:
    highest, mean, sd = words.max(contour), words.mean(contour), words.sd(contour)
    return {
        f"{prefix}_min": words.min(contour),
        f"{prefix}_max": highest,
        f"{prefix}_mean": mean,
        f"{prefix}_sd": sd,
        f"{prefix}_zmax": _z_score(highest, mean, sd),
    }


def _window(words: Spans, back: int, forward: int) -> Spans:
    index = np.arange(len(words.first))
    last = np.minimum(index + forward, len(index) - 1)
    return Spans(words.first[np.maximum(index - back, 0)], words.stop[last])


def _z_score(value: Floats, mean: Floats, sd: Floats) -> Floats:
    return (value - mean) / np.where(sd > _FLAT, sd, np.nan)
