"""How well an utterance's transcript fits its sound."""

from collections.abc import Sequence

import numpy as np

from praatprosody.alignment.sounds import STATES
from praatprosody.alignment.spectra import Matrix
from praatprosody.alignment.utterance import FIRST_PHONE, PAUSE, SPEECH
from praatprosody.alignment.viterbi import Route, Trellis, best_routes

_PHONE_COST = 3.0  # keeps the free path from changing its phone at every chance
_JUMBLES = (0.3, 0.5, 0.7)  # how far the words are turned round, to see how wrong ones score
_LEAST_GAP = 1.3  # a frame, between wrong words and the best; jumbling "no no no" changes nothing
_LOWEST, _BELOW_USUAL = 0.35, 0.33


def fits(
    trellises: Sequence[Trellis], routes: Sequence[Route], least_gap: float = _LEAST_GAP
) -> list[float]:
    """Place each transcript's log likelihood between two others.

    1 is as likely as the best sequence of any phones, and 0 as its own phones in a wrong order.
    The fit is NaN where the words cannot be fitted in.
    """
    jumbled = best_routes([_jumbled(own, share) for own in trellises for share in _JUMBLES])
    wrongs = np.reshape([route.score for route in jumbled], (-1, len(_JUMBLES))).mean(axis=1)
    bests = _free_scores([own.scores for own in trellises])
    found = []
    for (scores, rows, jumps, _), route, wrong, best in zip(
        trellises, routes, wrongs, bests, strict=True
    ):
        if not np.isfinite(route.score):
            found.append(np.nan)
            continue
        spoken = (rows[route.states] != PAUSE) | (scores[:, SPEECH] > scores[:, PAUSE])
        # Each pause that a route leaves out adds to its score.
        best += jumps[1:-1][rows[1:-1] == PAUSE].sum()
        gap = max(best - wrong, least_gap * spoken.sum(), 1)
        found.append(float(1 - (best - route.score) / gap))
    return found


def lowest_fit(found: Sequence[float]) -> float:
    """Return the fit below which a transcript is doubted, given those of a corpus."""
    known = [fit for fit in found if np.isfinite(fit)]
    return round(max(float(np.median(known)) - _BELOW_USUAL if known else 0, _LOWEST), 3)


def _jumbled(trellis: Trellis, share: float) -> Trellis:
    count = len(trellis.columns)
    order = np.r_[0, np.roll(np.arange(1, count - 1), round(share * count)), count - 1]
    return trellis._replace(columns=trellis.columns[order], jumps=trellis.jumps[order])


def _free_scores(scores: Sequence[Matrix]) -> Matrix:
    """Score the best path on which any phone or a pause may follow any other, for all at once."""
    order = sorted(range(len(scores)), key=lambda i: -len(scores[i]))
    lengths = np.array([len(scores[i]) for i in order])
    frames, starts = np.vstack([scores[i] for i in order]), np.cumsum(lengths) - lengths
    phones = np.full(
        (STATES, len(order), (frames.shape[1] - FIRST_PHONE) // STATES), -np.inf, np.float32
    )
    between = np.zeros(len(order), np.float32)  # the best path that has just ended a phone or pause
    for time, count in enumerate((-lengths).searchsorted(-np.arange(lengths[0])).tolist()):
        now, going, ended = frames[starts[:count] + time], phones[:, :count], between[:count]
        going[1:] = np.maximum(going[1:], going[:-1])
        np.maximum(going[0], ended[:, None] - _PHONE_COST, out=going[0])
        going += now[:, FIRST_PHONE:].reshape(count, -1, STATES).transpose(2, 0, 1)
        np.maximum(ended + now[:, PAUSE], going[-1].max(axis=1, initial=-np.inf), out=ended)
    return between[np.argsort(order)]
