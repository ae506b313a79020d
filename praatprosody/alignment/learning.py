"""Learning the phones from the corpus: align, measure each state's frames, and align again."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from praatprosody.alignment.boundaries import mean_boundaries
from praatprosody.alignment.fit import fits, lowest_fit
from praatprosody.alignment.model import Heard, Model, hear
from praatprosody.alignment.spectra import Matrix
from praatprosody.alignment.utterance import (
    ANY_PHONE,
    FIRST_PHONE,
    NOISE,
    PAUSE,
    SPEECH,
    Chain,
    Utterance,
    chain_of,
)
from praatprosody.alignment.viterbi import Route, Trellis, best_routes
from praatprosody.speech.spans import Indices
from praatprosody.speech.units import FRAMES_PER_SECOND, Floats

PASSES = 4
_JUDGED = (0, 2)  # the passes from which on utterances that do not fit are left out
_PASSES_FROM_NOTHING = 14
_LEAST_FROM_NOTHING = 90  # seconds

# How many frames' worth of trust goes to what was expected of a state.
_SHARES_PRIOR, _GAUSSIAN_PRIOR = 20.0, 60.0


class _Speech:
    """Utterances, heard once for all passes."""

    def __init__(self, utterances: Sequence[Utterance], model: Model) -> None:
        self.chains = [chain_of(own, model.first_rows) for own in utterances]
        self.heard = Heard(*map(np.vstack, zip(*map(hear, utterances), strict=True)))
        self.lengths = np.array([len(own.frames) for own in utterances])

    def trellises(self, model: Model) -> list[Trellis]:
        scores = np.split(model.scores(self.heard), np.cumsum(self.lengths)[:-1])
        return [Trellis(own, c.rows, c.jumps) for own, c in zip(scores, self.chains, strict=True)]


def learn(utterances: Sequence[Utterance], passed: Callable[[int], None] = lambda _: None) -> Model:
    """Learn from utterances of at most `LONGEST_PIECE` frames. `passed` hears of each pass."""
    model = start = Model.unlearnt().knowing(utterances)
    if not utterances:
        return replace(model, lowest_fit=lowest_fit([]))
    speech = _Speech(utterances, model)
    seconds = speech.lengths / FRAMES_PER_SECOND
    for number in range(PASSES):
        trellises = speech.trellises(model)
        routes = best_routes(trellises)
        if number in _JUDGED:
            found = fits(trellises, routes)
            model = replace(model, lowest_fit=lowest_fit(found))
            trusted = np.array(found) > model.lowest_fit
        rows = np.concatenate(list(map(_rows, trellises, speech.chains, routes, trusted)))
        del trellises
        model = _measured(model, start, speech.heard, rows)
        misled = number == 0 and trusted.mean() < 0.5 and seconds.sum() > _LEAST_FROM_NOTHING
        if misled and len(utterances) > 4 and (learnt := _from_nothing(speech, start)):
            model, start, trusted = learnt, _blank(start), np.isfinite(found)
        passed(number)
    return replace(model, minutes=round(float(seconds[trusted].sum()) / 60, 2))


def _from_nothing(speech: _Speech, expected: Model) -> Model | None:
    """Learn phones whose symbols say nothing of their sounds, as in a font of one's own.

    Wrong transcripts would be learnt as well, so the model counts only if it fits utterances that
    it has not learnt from.
    """
    model = start = _blank(expected)
    held_out = np.arange(len(speech.chains)) % 5 == 0
    for number in range(_PASSES_FROM_NOTHING):
        trellises = speech.trellises(model)
        if number == 0:
            rows = np.concatenate(list(map(_spread_evenly, trellises)))
        else:
            routes = best_routes(trellises)
            usable = np.isfinite([route.score for route in routes])
            rows = np.concatenate(list(map(_rows, trellises, speech.chains, routes, usable)))
        rows[held_out.repeat(speech.lengths)] = NOISE
        model = _measured(model, start, speech.heard, rows)
    trellises = list(compress(speech.trellises(model), held_out))
    # A model that has learnt nothing finds any words likely, which must not pass for a fit.
    found = np.array(fits(trellises, best_routes(trellises), least_gap=0))
    return model if np.mean(found > lowest_fit([])) > 0.5 else None


def _blank(model: Model) -> Model:
    shares = model.shares.copy()
    shares[FIRST_PHONE:] = shares[SPEECH]
    return replace(model, shares=shares)


def _spread_evenly(trellis: Trellis) -> Indices:
    spoken = trellis.scores[:, SPEECH] > trellis.scores[:, PAUSE]
    states, rows = trellis.columns[trellis.columns > SPEECH], np.full(len(spoken), PAUSE)
    rows[spoken] = states[np.arange(spoken.sum()) * len(states) // max(spoken.sum(), 1)]
    return rows


def _rows(trellis: Trellis, chain: Chain, route: Route, trusted: bool) -> Indices:
    """Return the model's row for each frame. Nothing is learnt from `NOISE`."""
    if not trusted:
        return np.full(len(route.states), NOISE)
    states, edges = mean_boundaries(trellis.scores, chain, route.states)
    return chain.rows[states].repeat(np.diff(edges.round().astype(int)))


def _measured(model: Model, start: Model, heard: Heard, rows: Indices) -> Model:
    shares, gaussians = start.shares.copy(), start.gaussians.copy()
    spoken = (rows != PAUSE).astype(np.float32)
    overall = (spoken @ heard.terms).astype(float) / max(spoken.sum(), 1)
    for row in set(rows.tolist()) - {NOISE, ANY_PHONE} if spoken.any() else ():
        frames = np.flatnonzero(rows == row)
        if row != PAUSE:
            parts = heard.sounds[frames] * model.shares[row]
            counts = (1 / parts.sum(axis=1)) @ parts + _SHARES_PRIOR * start.shares[row]
            shares[row] = counts / counts.sum()
        sums = heard.terms[frames].sum(axis=0, dtype=float) + _GAUSSIAN_PRIOR * overall
        gaussians[row] = _gaussian(sums) - _gaussian(overall)
    return replace(model, shares=shares, gaussians=gaussians)


def _gaussian(sums: Floats) -> Matrix:
    """Return the factors that turn a frame's terms into its log density."""
    means, squares = np.split(sums[:-1] / sums[-1], 2)
    precisions = 1 / (np.maximum(squares - means**2, 0) + 1e-3)
    constant = (np.log(precisions) - means**2 * precisions).sum() / 2
    return np.asarray(np.r_[means * precisions, -precisions / 2, constant], np.float32)
