"""Which channel carries a speaker's voice."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from praatprosody.io.audio import Audio, mix
from praatprosody.speech.intensity import slice_edges
from praatprosody.speech.units import FRAMES_PER_SECOND, Floats

MIX = 0

_CLEARER_DB = 3.0
_LOUDER_DB = 6.0
_SILENT_DB = 20.0  # without words, a quieter channel may be a second speaker
_CANCELLED_DB = 1.5


def channel_powers(audio: Audio) -> Floats:
    """Return the power in each frame: first of the mix, then of each channel."""
    frames = audio.recording().frame_count
    totals = np.zeros((2, frames, audio.channels + 1))
    position = 0
    for block in audio.blocks():
        edges, first = slice_edges(position, len(block), audio.rate, FRAMES_PER_SECOND)
        for column, samples in enumerate([mix(block), *block.T] if len(block) else []):
            rows = slice(first, first + len(edges))
            totals[0, rows, column] += np.add.reduceat(samples, edges)
            totals[1, rows, column] += np.add.reduceat(samples * samples, edges)
        position += len(block)
    means = totals / (audio.rate / FRAMES_PER_SECOND)
    powers: Floats = np.maximum(means[1] - means[0].mean(axis=0) ** 2, 0)
    return powers.astype(np.float32)


def choose_channel(powers: Floats, speaking: NDArray[np.bool_] | None) -> int:
    """Choose a channel, counted from 1, or `MIX` where the channels are alike.

    A speaker's own microphone is the one that is loudest during their words compared with the
    rest of the time. That holds whatever gain each microphone had.
    """
    during = powers if speaking is None or not speaking.any() else powers[speaking]
    own = during.mean(axis=0, dtype=np.float64) + 1e-20
    mixed, levels = _decibels(own[0]), _decibels(own[1:])
    loudest = int(levels.argmax())
    if speaking is not None and speaking.any() and (~speaking).sum() >= FRAMES_PER_SECOND // 2:
        # Below a thousandth of the voice, a difference is one of noise floors and not of bleed.
        rest = powers[~speaking, 1:].mean(axis=0, dtype=np.float64) + 1e-3 * own[1:]
        contrast = np.where(levels > levels[loudest] - 40, levels - _decibels(rest), -np.inf)
        if np.ptp(contrast) > _CLEARER_DB:
            return int(contrast.argmax()) + 1
    unequal = np.ptp(levels) > (_SILENT_DB if speaking is None else _LOUDER_DB)
    unrelated = _decibels(own[1:].sum() / len(levels) ** 2)
    return loudest + 1 if unequal or mixed < unrelated - _CANCELLED_DB else MIX


def _decibels(power: ArrayLike) -> Floats:
    return np.asarray(10 * np.log10(np.asarray(power)))
