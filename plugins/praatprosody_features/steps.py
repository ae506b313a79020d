"""What the intonation network hears: pitch and loudness in steps of about 40 ms.

Each word has a whole number of steps and pauses have none, so a word is heard alike wherever it
lies in a file.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from praatprosody import Floats

STEP = 4  # frames
MOST_STEPS = 75  # a longer word is heard faster
LONG_PAUSE = 50  # frames; nothing carries over a pause this long
NEARBY = 8  # words on each side, whose pitch and loudness a word is heard against
STEP_INPUTS, WORD_INPUTS = 21, 6

_POINTS = np.array([0.25, 0.75])  # where in a step the contours are read
_TIE = 0.013  # aligners put edges exactly on frames, where rounding must not choose the side

Indices = NDArray[np.intp]


class Contours(NamedTuple):
    """F0 in Hz, NaN where unvoiced, and the two contours of `loudness`, at each frame."""

    f0: Floats
    whole: Floats
    upper: Floats


class Steps(NamedTuple):
    """A row of `inputs` for each step, and of `word_inputs` for each word.

    A word has `counts` steps. `stretches` numbers the speech between long pauses, for each word.
    """

    inputs: Floats
    word_inputs: Floats
    counts: Indices
    stretches: Indices


def hear(contours: Contours, starts: Floats, ends: Floats, syllabic: bool | Floats) -> Steps:
    """Turn words, with their edges in frames, into steps. `syllabic` says they are syllables."""
    durations = np.maximum(ends - starts, 1)
    counts = np.maximum(np.minimum(durations / STEP + 0.5 + _TIE, MOST_STEPS), 1).astype(np.intp)
    pauses = np.full(len(starts) + 1, float(LONG_PAUSE))
    pauses[1:-1] = np.minimum(np.maximum(starts[1:] - ends[:-1], 0), LONG_PAUSE)
    stretches = (pauses[:-1] > LONG_PAUSE - _TIE).cumsum()
    first = counts.cumsum() - counts
    owners = np.arange(len(counts)).repeat(counts)
    place = np.arange(len(owners)) - first[owners]

    times = (place[:, None] + _POINTS) * (durations / counts)[owners, None] + starts[owners, None]
    frames = (times + (0.5 + _TIE)).astype(np.intp).ravel()
    f0, whole, upper = (contour.take(frames, mode="clip") for contour in contours)
    voiced = f0 > 0
    pitch = _bridged(f0, voiced, stretches[owners].repeat(2))

    length = np.log(durations / 25)
    weight = whole * voiced
    terms = [weight, weight * pitch, weight * pitch**2, whole, whole**2, upper, upper**2]
    sums = np.add.reduceat(terms, 2 * first, axis=1)
    nearby = _totals_nearby(np.concatenate([sums, [np.ones(len(length)), length]]), stretches)
    register, square, loud, effort, tempo = nearby[[1, 2, 4, 6, 8]] / np.maximum(
        nearby[[0, 0, 3, 5, 7]], 1e-12
    )
    spread = np.sqrt(np.maximum(square - register**2, 0) + 0.5)

    word_inputs = np.empty((WORD_INPUTS, len(counts)), np.float32)
    word_inputs[:2] = np.minimum([length, length - tempo], 2)
    word_inputs[2:4] = np.sqrt(np.array([pauses[:-1], pauses[1:]]) / LONG_PAUSE)
    word_inputs[4] = syllabic
    word_inputs[5] = np.log(spread / 2)

    scales = np.array([register, nearby[0] > 0, spread, loud + 1e-12, effort + 1e-12])
    register, heard, spread, loud, effort = scales.repeat(2 * counts, axis=1)
    slope = np.zeros(len(pitch))
    slope[1:] = pitch[1:] - pitch[:-1]
    slope[2 * first[pauses[:-1] > LONG_PAUSE - _TIE]] = 0
    height = np.minimum(np.maximum(pitch - register, -14), 14) * heard
    points = [height / 4, height / spread, np.tanh(slope * heard), voiced]
    points += [np.minimum(whole / loud, 3) * 2 - 1.5, np.minimum(upper / effort, 3) * 2 - 1.5]

    inputs = np.empty((len(owners), STEP_INPUTS), np.float32)
    inputs[:, :12] = np.array(points, np.float32).T.reshape(-1, 12)
    inputs[:, 12:18] = word_inputs.T[owners]
    inputs[:, 18] = 0.6**place
    inputs[:, 19] = 0.6 ** (counts[owners] - 1 - place)
    inputs[:, 20] = (place + 0.5) / counts[owners] * 2 - 1
    return Steps(inputs, word_inputs.T, counts, stretches)


def _bridged(f0: Floats, voiced: NDArray[np.bool_], stretches: Indices) -> Floats:
    """Return semitones, with straight lines across what is voiceless."""
    if not voiced.any():
        return np.zeros(len(f0))
    # Stretches are set far apart, so that the pitch is held level at their ends.
    places = np.arange(len(f0)) + 1e9 * stretches
    return np.asarray(np.interp(places, places[voiced], 12 * np.log2(f0[voiced] / 150)))


def _totals_nearby(values: Floats, stretches: Indices) -> Floats:
    """Sum each row over the words nearby, as far as the stretch goes."""
    index = np.arange(len(stretches))
    first = np.maximum(index - NEARBY, stretches.searchsorted(stretches))
    stop = np.minimum(index + NEARBY + 1, stretches.searchsorted(stretches, "right"))
    running = np.zeros((len(values), len(index) + 1))
    values.cumsum(axis=1, out=running[:, 1:])
    return running[:, stop] - running[:, first]
