"""The annotators of a blind sample, and how far they agree with each other."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np

from praatprosody.errors import ProsodyError
from praatprosody.labelling.labels import Origin
from praatprosody.labelling.trials import Trial, groups_of
from praatprosody.labelling.words import Words


def by_annotator(words: Words) -> dict[str, Words]:
    """Divide the words by who labelled them, if several people have labelled a sample."""
    blind = words[words.keys["origin"] == Origin.BLIND]
    if not (blind.places.has_duplicates or blind.keys["annotator"].nunique() > 1):
        return {"": words}
    # Copies of a sample for one annotator are told apart by their folders.
    for key in ("annotator", "corpus"):
        parts = {name: words[words.keys[key] == name] for name in sorted(set(words.keys[key]))}
        if len(blind) == len(words) and not any(
            own.places.has_duplicates for own in parts.values()
        ):
            return parts
    raise ProsodyError(
        "Some words of the sample are labelled more than once. Give each annotator's folder as an "
        "input of its own, and no other."
    )


def agreement_rows(annotators: Mapping[str, Words], seed: int) -> list[dict[str, Any]]:
    """Compare each two annotators on the words that both have labelled."""
    rows = []
    for (one, first), (other, second) in combinations(annotators.items(), 2):
        matches = second.places.get_indexer(first.places)
        if len(both := first[matches >= 0]):
            theirs = np.eye(len(both.classes))[second.truth[matches[matches >= 0]]]
            scores = Trial(both, groups_of(both), [], seed).scores(theirs[None])
            measures = {"agreement": scores.estimates["accuracy"], "kappa": scores.kappa}
            rows.append({"annotator": one, "other": other, "words": len(both), **measures})
    return rows
