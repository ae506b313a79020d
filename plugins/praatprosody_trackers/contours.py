"""Which candidate to follow: smooth contours, in the range that the voice keeps to nearby."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from praatprosody import Floats
from praatprosody_trackers.band import STEP, STRIDE, Bands
from praatprosody_trackers.candidates import COUNT, Candidates
from praatprosody_trackers.path import best_totals

# In units of a candidate's strength:
_WEAKEST = 0.19  # that is worth following
_JUMP_COST = 1.0 / STRIDE  # for an octave
_GAP_COST = 0.2 / STRIDE  # to start or end a contour
_STRANGENESS_COST = 0.3  # for a doubtful candidate outside the voice's range
_POINTS = 1 << 14  # to a unit; 20 minutes of them fit in 32 bits

_SPAN = 20  # steps on each side
_LOWEST, _BINS_PER_OCTAVE, _BIN_COUNT = 32.0, 6, 32


class Contour(NamedTuple):
    """The best candidate of each spectrum, whether or not it is a voice."""

    choice: NDArray[np.intp]
    f0: Floats
    strength: Floats
    familiarity: Floats
    lead: Floats  # of the best path through it over the best that has no contour here
    lead_on_rival: Floats  # and over the best through another candidate


def follow_contours(found: Candidates, bands: Bands) -> Contour:
    strengths, octaves = np.minimum(found.strengths, 1), np.log2(found.f0 / _LOWEST)
    familiarity = _familiarity(octaves, strengths, bands)
    merits = strengths - _STRANGENESS_COST * (1 - familiarity) * (1 - strengths)
    count = octaves.shape[1]
    scores = np.zeros((COUNT + 1, count), np.int32)
    scores[:COUNT] = _POINTS * np.where(strengths > 0, merits - _WEAKEST, -1)
    heights = (_POINTS * _JUMP_COST * octaves).astype(np.int32)
    costs = np.full((COUNT + 1, COUNT + 1, count - 1), _POINTS * _GAP_COST, np.int32)
    costs[COUNT, COUNT] = 0
    costs[:COUNT, :COUNT] = abs(heights[:, None, :-1] - heights[None, :, 1:])
    totals = best_totals(scores, costs)

    choice = totals[:COUNT].argmax(axis=0)
    chosen = choice * count + np.arange(count)
    best = totals.take(chosen)
    totals.put(chosen, -10 * _POINTS)
    leads = (best - np.stack([totals[COUNT], totals[:COUNT].max(axis=0)])).astype(np.float32)
    values = (each.take(chosen) for each in (found.f0, strengths, familiarity))
    return Contour(choice, *values, *leads / _POINTS)


def _familiarity(octaves: Floats, strengths: Floats, bands: Bands) -> Floats:
    """Rate each candidate from 0 to 1 by how much clear voice lies near it in pitch and time.

    Whatever is half as common as the commonest pitch rates 1, so two voices can both be at home.
    """
    steps, count = np.arange(octaves.shape[1]) // (STEP // STRIDE), len(bands.first)
    places = steps * _BIN_COUNT + (octaves * _BINS_PER_OCTAVE).astype(np.intp)
    clarity = np.rint(np.square(np.square(strengths[0])) * 1024)  # whole numbers add exactly
    heard = np.bincount(places[0], clarity, count * _BIN_COUNT).reshape(count, _BIN_COUNT)
    so_far = np.vstack([np.zeros(_BIN_COUNT), heard]).cumsum(axis=0)
    each = np.arange(count)
    first, last = (np.clip(each + side, bands.first, bands.last) for side in (-_SPAN, _SPAN))
    nearby = ((so_far[last + 1] - so_far[first]) @ _SPREADING).astype(np.float32)
    nearby /= nearby.max(axis=1, keepdims=True) / 2 + 1
    return np.asarray(np.minimum(nearby.take(places), 1))


_OCTAVES = np.arange(_BIN_COUNT) / _BINS_PER_OCTAVE
_SPREADING = np.rint(1024 * np.exp(-((np.subtract.outer(_OCTAVES, _OCTAVES) / 0.3) ** 2) / 2))
