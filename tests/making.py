"""Sounds and TextGrids whose right answers are known."""

from pathlib import Path

import numpy as np
import soundfile

from praatprosody.io.textgrid import format_textgrid
from praatprosody.speech.tiers import Grid, Interval

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
SENTENCE = EXAMPLES / "english" / "austen_0880.wav"  # "he was not an ill disposed young man"
RATE = 16_000


def voice(f0, seconds=1.0, rate=RATE):
    """A buzz whose F0 moves evenly through the values of `f0`."""
    f0 = np.atleast_1d(f0)
    count = round(seconds * rate)
    phase = 2 * np.pi * np.cumsum(np.interp(np.linspace(0, len(f0) - 1, count), range(len(f0)), f0))
    return 0.2 * sum(np.sin(harmonic * phase / rate) / harmonic for harmonic in range(1, 6))


def write_sound(path, samples, rate=RATE, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, samples, rate, **options)
    return path


def make_grid(end, tiers, start=0.0):
    """`tiers` maps a name to (start, end, label) triples, or to (time, label) pairs for points."""
    grid = Grid(start, end)
    for name, items in tiers.items():
        points = bool(items) and len(items[0]) == 2
        intervals = [Interval(item[0], item[-2], item[-1]) for item in items]
        grid = grid.with_tier(name, intervals, points=points)
    return grid


def write_grid(path, end, tiers, start=0.0):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(format_textgrid(make_grid(end, tiers, start)))
    return path
