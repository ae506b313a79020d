"""Groups of similar vectors, in memory that grows with their number and not with its square."""

from typing import NamedTuple

import numpy as np

from praatprosody.errors import ProsodyError
from praatprosody.speech.spans import Indices
from praatprosody.speech.units import Floats

MOST_TRIED = 8

_SAMPLE = 2000  # a silhouette compares every pair
_FIT_SAMPLE = 10_000


class Grouping(NamedTuple):
    """Each vector's group, from 0 for the largest, and its distance from that group's centre.

    `silhouettes` has the score of each number of groups that was tried.
    """

    groups: Indices
    distances: Floats
    silhouettes: dict[int, float]


def group(vectors: Floats, count: int | None, seed: int) -> Grouping:
    """Group by k-means. With no `count`, the best mean silhouette (Rousseeuw 1987) chooses it."""
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    order = np.random.default_rng(seed).permutation(len(vectors))
    fitted, scored = vectors[order[:_FIT_SAMPLE]], order[:_SAMPLE]
    different = len(np.unique(fitted.round(6), axis=0))
    if different < (needed := count or 3):
        raise ProsodyError(
            f"There are {different} different contours, and {needed} are needed. "
            "Add recordings, or give a smaller `clusters=`."
        )
    models, silhouettes = {}, {}
    for size in [count] if count else range(2, min(MOST_TRIED, different - 1) + 1):
        models[size] = KMeans(size, n_init=10, random_state=seed).fit(fitted)
        groups = models[size].predict(vectors[scored])
        defined = 1 < len(set(groups)) < len(scored)
        silhouettes[size] = float(silhouette_score(vectors[scored], groups)) if defined else np.nan
    model = models[max(silhouettes, key=silhouettes.__getitem__)]
    groups = model.predict(vectors)
    distances = np.linalg.norm(vectors - model.cluster_centers_[groups], axis=1)
    ranks = np.argsort(np.argsort(-np.bincount(groups), kind="stable"))
    return Grouping(ranks[groups], distances, silhouettes)
