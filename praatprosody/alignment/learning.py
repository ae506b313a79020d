"""Learning the phones from the corpus: align, measure each state's frames, and align again."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from praatprosody.alignment.boundaries import mean_boundaries
from praatprosody.alignment.fit import fits, lowest_fit
from praatprosody.alignment.model import Heard, Model, hear
from praatprosody.alignment.spectra import Matrix
from praatprosody.alignment.utterance import ANY_PHONE, NOISE, PAUSE, Chain, Utterance, chain_of
from praatprosody.alignment.viterbi import Route, Trellis, best_routes
from praatprosody.speech.spans import Indices
from praatprosody.speech.units import FRAMES_PER_SECOND, Floats

PASSES = 4
_JUDGED = (0, 2)  # the passes from which on utterances that do not fit are left out

# How many frames' worth of trust goes to what was expected of a state.
_SHARES_PRIOR, _GAUSSIAN_PRIOR = 20.0, 60.0


def learn(utterances: Sequence[Utterance], passed: Callable[[int], None] = lambda _: None) -> Model:
    """Learn from utterances of at most `LONGEST_PIECE` frames. `passed` hears of each pass."""
    model = start = Model.unlearnt().knowing(utterances)
    if not utterances:
        return replace(model, lowest_fit=lowest_fit([]))
    chains = [chain_of(own, model.first_rows) for own in utterances]
    heard = Heard(*map(np.vstack, zip(*map(hear, utterances), strict=True)))
    lengths = np.array([len(own.frames) for own in utterances])
    seconds, trusted = lengths / FRAMES_PER_SECOND, np.ones(len(utterances), bool)
    for number in range(PASSES):
        parts = zip(np.split(model.scores(heard), np.cumsum(lengths)[:-1]), chains, strict=True)
        trellises = [Trellis(scores, chain.rows, chain.jumps) for scores, chain in parts]
        routes = best_routes(trellises)
        if number in _JUDGED:
            found = fits(trellises, routes)
            model = replace(model, lowest_fit=lowest_fit(found))
            trusted = np.array(found) > model.lowest_fit
        trusted &= np.isfinite([route.score for route in routes])
        rows = np.concatenate(list(map(_rows, trellises, chains, routes, trusted)))
        model = _measured(model, start, heard, rows)
        passed(number)
    return replace(model, minutes=round(float(seconds[trusted].sum()) / 60, 2))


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
