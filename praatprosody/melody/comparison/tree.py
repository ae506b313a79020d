"""Groups joined into a tree, with the support of each branch."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from scipy.cluster.hierarchy import linkage as join

from praatprosody.speech.units import Floats

Linkage = Literal["average", "complete", "single"]


class Branch(NamedTuple):
    """Two nodes joined. Groups are the first nodes, and each branch is the next one."""

    left: int
    right: int
    height: float
    support: float | None


def grow(distances: Floats, resampled: Floats, linkage: Linkage) -> list[Branch]:
    """Join groups by the distances of their pairs. `resampled` has a row of those a resample.

    Distances keep their sign: as ties at zero, every resample would join them in the same order.
    """
    seen = Counter(clade for row in resampled for clade in _clades(_joins(row, linkage)))
    joins = _joins(distances, linkage)
    return [
        Branch(
            int(left),
            int(right),
            max(float(height), 0.0),
            seen[clade] / len(resampled) if len(resampled) and number < len(joins) else None,
        )
        for number, ((left, right, height, _), clade) in enumerate(
            zip(joins, _clades(joins), strict=True), 1
        )
    ]


def newick(branches: Sequence[Branch], groups: Sequence[str]) -> str:
    """Write the tree with support in percent. Two groups are their join's height apart."""
    nodes = [(_quoted(group), 0.0) for group in groups]
    for left, right, height, support in branches:
        below = [f"{text}:{(height - own) / 2:.6f}" for text, own in (nodes[left], nodes[right])]
        label = "" if support is None else round(100 * support)
        nodes.append((f"({','.join(below)}){label}", height))
    return f"{nodes[-1][0]};\n"


def _joins(distances: Floats, linkage: Linkage) -> Floats:
    lowest = distances.min()
    return np.asarray(join(distances - lowest, linkage) + np.array([0, 0, lowest, 0]))


def _clades(joins: Floats) -> list[int]:
    """Return the groups under each join, as the bits of a number."""
    nodes = [1 << group for group in range(len(joins) + 1)]
    for left, right in joins[:, :2].astype(int).tolist():
        nodes.append(nodes[left] | nodes[right])
    return nodes[len(joins) + 1 :]


def _quoted(name: str) -> str:
    # Outside quotes, Newick reads an underscore as a space.
    plain = re.fullmatch(r"[A-Za-z0-9.-]+", name)
    return name if plain else "'" + " ".join(name.splitlines()).replace("'", "''") + "'"
