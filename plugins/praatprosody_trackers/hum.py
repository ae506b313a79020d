"""Mains hum: lines at multiples of 50 or 60 Hz that run on, in phase, through the pauses."""

from functools import cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from praatprosody import Floats
from praatprosody_trackers.band import RATE, SILENCE
from praatprosody_trackers.tape_hum import follow_hum

Phasors = NDArray[np.complexfloating[Any, Any]]

_BLOCKS_PER_SECOND = 10  # a block holds whole cycles of both 50 and 60 Hz
_BLOCK = RATE // _BLOCKS_PER_SECOND
_MAINS = 50, 60
_LINES = np.array(sorted({line for mains in _MAINS for line in range(mains, 601, mains)}))
_HIGHEST = 1500  # Hz to which hum is removed, once it shows in those lines
_MISTUNING = 0.006  # of the mains, or of a recorder's clock
_STEADINESS = 0.7  # of a line's phase from block to block
_FALSE_ALARMS = 0.02  # for each line
_LONGEST_NOTE = 4  # seconds for which a voice might hold 50 or 60 Hz
_SMOOTHING = (1 + (np.arange(-20, 21) / 5) ** 2) ** -2  # over blocks


def remove_hum(band: Floats) -> tuple[Floats, float]:
    """Return the band without its hum, and the power of what was taken out."""
    blocks = _blocks(band)
    if len(blocks) < _BLOCKS_PER_SECOND:
        return band, 0.0
    power = _block_power(band)
    # Hum is measured in the quiet blocks, where no voice covers it.
    quiet = _low(power)
    weights = (np.maximum(power - quiet, 0) + quiet / 4) ** -2 * (power > 2 * SILENCE)
    pairs = np.minimum(weights[1:], weights[:-1])
    if not pairs.any():
        return band, 0.0
    pairs /= pairs.sum()
    sought = _measure(blocks, _sought_waves())
    results = [(band, 0.0)]
    if len(lines := _find_lines(sought, power, pairs)):
        results = [_without_lines(band, lines, weights, pairs)]
    # Hum from a tape is off the mains and wanders, but still shows near 50 or 60 Hz.
    near_mains = _low(np.square(abs(sought[:, :2])).max(axis=1)) / 2
    loud_enough = near_mains > max(quiet / 20, power.mean() / 10_000)
    may_be_a_note = _is_one_note(power) and len(power) <= _LONGEST_NOTE * _BLOCKS_PER_SECOND
    if loud_enough and not may_be_a_note and (hum := follow_hum(band, weights)) is not None:
        results.append((band - hum, float(hum.var())))
    if len(results) == 1:
        return results[0]
    return min(results, key=lambda result: weights @ _block_power(result[0]))


def _without_lines(
    band: Floats, lines: Floats, weights: Floats, pairs: Floats
) -> tuple[Floats, float]:
    blocks = _blocks(band)
    waves, count = _waves(lines), -(-len(band) // _BLOCK)
    turning = np.exp(2j * np.pi * np.outer(np.arange(count), lines / _BLOCKS_PER_SECOND))
    still = _measure(blocks, waves) / turning[: len(blocks)]
    phasors = _smoothed(still * weights[:, None], count)
    phasors /= _smoothed(weights[:, None], count) + 1e-9
    # Far from any pause the voice leaks into the measure. Never take more than the pauses hold.
    amplitudes = np.sqrt(abs(pairs @ (still[1:] * still[:-1].conj())))
    phasors *= turning * np.minimum(1, amplitudes / (abs(phasors) + SILENCE))
    hum = phasors.astype(np.complex64).view(np.float32) @ waves.T
    return band - hum.ravel()[: len(band)], float(amplitudes @ amplitudes) / 2


def _find_lines(phasors: Phasors, power: Floats, pairs: Floats) -> Floats:
    """Return the exact frequencies of the hum, if any. `pairs` weighs each two blocks in a row."""
    turns, line_power = phasors[1:] * phasors[:-1].conj() / 2, abs(phasors) ** 2 / 2
    turn, quiet_power = pairs @ turns, pairs @ (line_power[1:] + line_power[:-1]) / 2
    mistuning = np.angle(turn) / (2 * np.pi) * _BLOCKS_PER_SECOND
    by_chance = float(np.sqrt(1 - _FALSE_ALARMS ** (pairs @ pairs)))  # how steady noise can seem
    hum = abs(turn) > max(_STEADINESS, by_chance) * quiet_power
    hum &= abs(mistuning) < _MISTUNING * _LINES
    hum[hum] = _low(line_power[power > 2 * SILENCE][:, hum]) > quiet_power[hum] / 4  # never stops
    # A line that swells and stays in phase belongs to a held note.
    overall = line_power.mean(axis=0)
    hum &= (overall < 2 * quiet_power) | (abs(turns.mean(axis=0)) < _STEADINESS * overall)
    if _is_one_note(power):
        # So does a sound with nothing else on top of it, unless it is plainly the mains.
        fundamental = quiet_power[hum & (_LINES <= 60)].sum() > quiet_power[hum].sum() / 100
        hum &= fundamental and len(power) > _LONGEST_NOTE * _BLOCKS_PER_SECOND
    if quiet_power[hum].sum() <= pairs @ power[1:] / 100:  # it is lost in the other noise
        return np.empty(0)
    # Lines that the voice hides are taken along with those that show.
    shown = {mains: quiet_power * hum * (_LINES % mains == 0) for mains in _MAINS}
    mains = max(shown, key=lambda mains: shown[mains].sum())
    tuning = 1 + np.average(mistuning / _LINES, weights=shown[mains] * _LINES**2)
    return np.asarray(np.arange(mains, _HIGHEST, mains) * tuning)


def _blocks(band: Floats) -> Floats:
    return band[: len(band) // _BLOCK * _BLOCK].reshape(-1, _BLOCK)


def _block_power(band: Floats) -> Floats:
    blocks = _blocks(band)
    return np.asarray(np.vecdot(blocks, blocks).astype(np.float64) / _BLOCK + SILENCE)


def _is_one_note(power: Floats) -> bool:
    return bool(_low(power) > power.mean() * 2 / 3)


def _smoothed(values: NDArray[Any], count: int) -> NDArray[Any]:
    """Return `count` rows, each a sum of those within two seconds, the nearest counting most."""
    rows = np.zeros((count + len(_SMOOTHING) - 1, values.shape[1]), values.dtype)
    rows[len(_SMOOTHING) // 2 :][: len(values)] = values
    spans = sliding_window_view(rows.view(np.float64), len(_SMOOTHING), axis=0)
    return np.asarray(spans @ _SMOOTHING).view(values.dtype)


def _low(values: Floats) -> Any:
    """The value that a seventh of the rows lie below."""
    return np.sort(values, axis=0)[len(values) // 7]


def _measure(blocks: Floats, waves: Floats) -> Phasors:
    return np.asarray(blocks @ waves * np.float32(2 / _BLOCK)).view(np.complex64)


def _waves(lines: Floats) -> Floats:
    """For each line, a column of cosine and one of negative sine."""
    phases = np.outer(np.arange(_BLOCK), 2 * np.pi / RATE * lines).astype(np.float32)
    return np.stack([np.cos(phases), -np.sin(phases)], axis=2).reshape(_BLOCK, -1)


@cache
def _sought_waves() -> Floats:
    return _waves(_LINES.astype(np.float64))
