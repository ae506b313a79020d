"""Each group against the mean of the others, on measures that every speaker has."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from praatprosody.melody.comparison.plain import CONDITIONS
from praatprosody.melody.comparison.rooms import simulation
from praatprosody.melody.comparison.speakers import Speakers, effective_number
from praatprosody.melody.comparison.uncertainty import holm
from praatprosody.speech.units import Floats

# Real rooms may change a measure more than simulated ones that sound as bad.
CAUTION = 1.5
REVERSED = 0.5  # and by this share of that in the opposite direction


def contrast(
    values: Floats,
    names: Sequence[str],
    groups: Sequence[str],
    speakers: Speakers,
    allowances: Floats | float = 0.0,
) -> pd.DataFrame:
    """Test with Welch's t whether a group's mean lies further from the others' than is allowed.

    `values` has a row for each speaker and a column for each of `names`. `allowances` are those
    of `room_allowances`. Holm's correction covers the whole table.
    """
    allowed = np.broadcast_to(allowances, (2, len(groups), len(names)))
    tables = [
        pd.DataFrame({"group": groups, "measure": name} | _test(own, speakers, allowance))
        for name, own, allowance in zip(names, values.T, np.moveaxis(allowed, 2, 0), strict=True)
    ]
    table = pd.concat(tables, ignore_index=True)
    # With two groups, the second's test is the first's over again.
    copies = 2 if len(groups) == 2 else 1
    return table.assign(p_holm=holm(table["p"].to_numpy()[::copies]).repeat(copies))


def room_allowances(shifts: Floats, recordings: pd.DataFrame | None) -> Floats:
    """Return how far its recordings could put each group above the others, and how far below.

    `shifts` has each simulated condition's effect on each measure. It counts as far as the group's
    `recordings` differ in the way that the condition does, and in full if those are unknown.
    """
    if recordings is None or recordings["mean"].isna().any():
        return np.asarray(np.abs(shifts).max(axis=0))
    gaps = (recordings["mean"] - recordings["others"]).to_numpy().reshape(len(CONDITIONS), -1).T
    ways = simulation().shifts(CONDITIONS)
    likeness = gaps @ ways.T / (ways**2).sum(axis=1)
    effects = CAUTION * likeness[:, :, None] * shifts
    up, down = effects.max(axis=1), -effects.min(axis=1)
    return np.asarray(np.maximum([up, down], REVERSED * np.array([down, up])))


def _test(values: Floats, speakers: Speakers, allowances: Floats) -> dict[str, Floats]:
    known, count = ~np.isnan(values), len(speakers.members)
    means, sizes = np.full((2, count), np.nan)
    # A row for each group, of each person's part in the error of its mean.
    errors = np.zeros((count, speakers.persons.max() + 1))
    for group, members in enumerate(speakers.members):
        if len(own := members[known[members]]):
            weights = speakers.weights[own] / speakers.weights[own].sum()
            means[group], sizes[group] = weights @ values[own], effective_number(weights)
            parts = weights * (values[own] - means[group]) / np.sqrt(1 - weights + 1e-12)
            np.add.at(errors[group], speakers.persons[own], parts)
    freedom = np.where(sizes > 1, sizes - 1, np.nan)
    variances = (errors**2).sum(axis=1)
    margins = stdtrit(freedom, 0.975) * np.sqrt(variances)

    rest = (1 - np.eye(count)) / (count - 1)
    others, signs = rest @ means, np.eye(count) - rest
    shares = signs**2 * variances + 1e-18
    welch = shares.sum(axis=1) ** 2 / (shares**2 / np.nan_to_num(freedom, nan=1)).sum(axis=1)
    # Someone who is in several groups counts once.
    people = len(np.unique(speakers.persons[known]))
    welch, error = np.minimum(welch, people - 1), np.linalg.norm(signs @ errors, axis=1) + 1e-9
    gaps, allowances = (
        np.abs(means - others),
        np.where(means > others, allowances[0], allowances[1]),
    )
    p = stdtr(welch, (allowances - gaps) / error) + stdtr(welch, (-allowances - gaps) / error)
    untested = np.array(speakers.lone) | np.isnan(freedom)
    p[untested | ((~untested).sum() < 2)] = np.nan
    return {
        "speakers": np.bincount(speakers.groups, known).astype(np.intp),
        "mean": means,
        "mean_low": means - margins,
        "mean_high": means + margins,
        "others": others,
        "room_allowance": allowances,
        "p": p,
    }
