"""Which frames are voiced."""

import numpy as np
from numpy.typing import NDArray

from praatprosody import Floats
from praatprosody_trackers.band import HOP, SILENCE, STEP, stretches
from praatprosody_trackers.path import best_path
from praatprosody_trackers.periods import Repeats

_NEAR, _FAR = 3, 20  # steps
_SWITCH_COST = 1.5
_NOISE, _VOICE = 0.3, 0.45  # the mean strength of a step: the most in noise, the least in speech
_PAUSE_DEPTH = 25  # dB
_MAINS_AND_RUMBLE = 68  # Hz


def frame_power(band: Floats) -> Floats:
    """The power of the 20 ms around each frame."""
    hops = band.reshape(-1, HOP)
    power = np.vecdot(hops, hops) / (2 * HOP)
    power[1:] += power[:-1].copy()
    return np.asarray(power + SILENCE)


def speaking_power(power: Floats, strengths: Floats | None = None) -> Floats:
    """The power of the loud frames nearby: the lesser of the peak before and the peak after.

    So a short pause is held to the speech around it, and a quiet turn is not held to a loud one.
    Given each frame's best strength, a side with no clear voice counts as far below speech.
    """
    starts = np.arange(0, len(power), STEP)
    sides = _side_peaks(np.maximum.reduceat(power, starts))
    if strengths is not None:
        clarity = _side_peaks(np.add.reduceat(strengths, starts) / STEP)
        sides *= 10 ** (np.interp(clarity, [_NOISE, _VOICE], [_PAUSE_DEPTH, 0]) / 10)
    return np.repeat(sides.min(axis=0), STEP)[: len(power)]


def _side_peaks(values: Floats) -> Floats:
    """Return the highest value before each step and after it, each looking a little past it."""
    spans = stretches(values, _FAR + _NEAR + 1, lead=_FAR).max(axis=1)
    # Near an end of the recording, the span stays inside it.
    first = min(_FAR, len(values) - 1)
    last = max(len(values) - _NEAR - 1, first)
    steps = np.arange(len(values)) + np.array([[0], [_FAR - _NEAR]])
    return np.asarray(spans[np.minimum(np.maximum(steps, first), last)])


def weigh_evidence(repeats: Repeats, f0: Floats, strengths: Floats, speaking: Floats) -> Floats:
    """Return roughly the log odds that each frame is voiced at its candidate `f0`."""
    periodicity = -np.log(1.05 - repeats.correlation)
    level = 10 * np.log10(repeats.earlier_power / speaking)
    unsteadiness = abs(10 * np.log10(repeats.later_power / repeats.earlier_power))
    disagreement = abs(12 * np.log2(repeats.f0 / f0))
    signs_for = 5 * strengths + 0.7 * periodicity + 0.17 * level
    return np.asarray(2.5 + signs_for - 0.4 * unsteadiness - disagreement)


def hum_doubt(f0: Floats, share_of_speech: Floats) -> Floats:
    """Evidence against faint, regular frames: a clip may be too short for its hum to be found."""
    voice = f0 @ share_of_speech / (share_of_speech.sum() + SILENCE)
    faintest = np.where(f0 < min(_MAINS_AND_RUMBLE, 0.75 * voice), -15, -28)
    return np.asarray((faintest - 10 * np.log10(share_of_speech)).clip(0, 5))


def voiced_frames(evidence: Floats) -> NDArray[np.bool_]:
    """Follow the evidence, except for lone frames where it is slight."""
    costs = _SWITCH_COST * (1 - np.eye(2, dtype=np.float32))[:, :, None]
    return np.asarray(best_path(np.stack([np.zeros_like(evidence), evidence]), costs) == 1)
