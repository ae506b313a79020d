"""How loud each frame is, beside the speech, the background and the echoes around it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from praatprosody import Floats
from praatprosody_trackers.band import HOP, SILENCE, STEP, Bands

_NEAR, _FAR = 3, 20  # steps
_DRY = -0.25  # the level of a fall by 25 dB
_ECHO_DOUBT = 60


class Levels(NamedTuple):
    """Each has a value a frame. All but the first two are on the scale of `level`."""

    power: Floats  # of the 20 ms around the frame
    speaking: Floats  # the power of the speech nearby
    before: Floats  # the 5 ms on each side of the frame, against that speech
    after: Floats
    background: Floats  # the quietest step nearby, against that speech
    fading: Floats  # the frame against the loudest of the last 80 ms
    ringing: Floats  # the least that speech nearby has left after 60 ms


def measure_levels(smooth: Floats, bands: Bands) -> Levels:
    halves = smooth.reshape(-1, HOP // 2)
    halves = np.vecdot(halves, halves) / (HOP // 2) + SILENCE
    before, after = np.roll(halves[1::2], 1), halves[0::2]
    power = (np.roll(after, 1) + before + after + halves[1::2]) / 4
    steps, nearby = np.arange(0, len(power), STEP), bands.nearby(_FAR, _FAR)
    peaks = np.maximum.reduceat(power, steps)
    speaking = lesser_peak(peaks, bands)
    background = level(peaks[nearby].min(axis=0) / speaking).repeat(STEP)
    speaking = speaking.repeat(STEP)

    recent = power
    for frames in 1, 2, 4:
        recent = np.maximum(recent, np.roll(recent, frames))
    # The end of a recording is no fall.
    counted = (power > speaking / 30) & np.roll(bands.inside, -7)
    left = np.minimum.reduceat(np.where(counted, np.roll(power, -6) / power, 1), steps)
    ringing = level(left[nearby].min(axis=0)).repeat(STEP)
    sides = level(before / speaking), level(after / speaking)
    return Levels(power, speaking, *sides, background, level(power / recent), ringing)


def lesser_peak(values: Floats, bands: Bands) -> Floats:
    """The lesser of the peak before each step and the peak after, each looking a little past it.

    So a short pause is held to the speech around it, and a quiet turn is not held to a loud one.
    """
    before, after = bands.nearby(_FAR, _NEAR), bands.nearby(_NEAR, _FAR)
    return np.asarray(np.minimum(values[before].max(axis=0), values[after].max(axis=0)))


def echo_doubt(levels: Levels, frames: NDArray[np.intp]) -> Floats:
    """Evidence against fading frames in a room, where speech never falls fast to the background."""
    room = (levels.ringing[frames] - np.maximum(levels.background[frames], _DRY)).clip(0, 0.3)
    return np.asarray(_ECHO_DOUBT * room * np.minimum(1 - levels.fading[frames], 0.4))


def level(share: Floats) -> Floats:
    """A share of power, on a scale from -1 at -40 dB to 1 at 0 dB."""
    return np.asarray(np.log10(share.clip(1e-4, 1e3)) / 2 + 1)
