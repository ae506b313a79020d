"""The user's work in an earlier output, joined with the input as it is now."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from praatprosody.corpus.journal import OutputFolder
from praatprosody.corpus.sources import Source
from praatprosody.errors import ProsodyError
from praatprosody.io.atomic import digest
from praatprosody.io.textgrid import read_textgrid
from praatprosody.speech.marks import find_marks
from praatprosody.speech.tiers import Grid, Tier, edges_of

ADVICE = "Use another `out=`, or give `overwrite=True` to lose the edits."


def tier_digest(tier: Tier) -> str:
    """Identify a tier's labels and times, whatever form or precision it was saved in."""
    numbers = np.column_stack(edges_of(tier.intervals)).round(7) + 0.0
    return digest(numbers.tobytes() + "\0".join(item.text for item in tier.intervals).encode())[:16]


def tier_digests(grid: Grid | None) -> dict[str, str]:
    return {key: tier_digest(tier) for key, tier in _by_key(grid).items()}


def find_edits(folder: OutputFolder, sources: Sequence[Source]) -> None:
    for source in sources:
        earlier = folder.earlier(f"{source.stem}.TextGrid")
        if earlier and earlier.worked_on and not folder.is_input(earlier.path):
            source.earlier = earlier


def edited_elsewhere(folder: OutputFolder, source: Source, twins: Mapping[str, Any]) -> Path | None:
    """Find the user's work on this sound under the name that another input or place gave it."""
    for name, notes in twins.items() if source.earlier is None else ():
        was = [folder.folder / place for place in notes.get("sound", [])]
        same = source.sound in was or not any(place.exists() for place in was)
        twin = folder.earlier(name) if same and name != f"{source.stem}.TextGrid" else None
        if twin and twin.worked_on:
            return twin.path
    return None


def read_with_edits(source: Source) -> Grid | None:
    """Return the input's tiers, each as the user last changed it, then the output's other tiers."""
    given, earlier = source.read_grid(), source.earlier
    if earlier is None:
        return given
    edited = read_textgrid(earlier.path)
    if not find_marks(edited):
        raise ProsodyError(
            f"{earlier.path} lacks the tiers prominence and prominence-score, so its edits cannot "
            f"be kept. {ADVICE}"
        )
    before, theirs = earlier.notes.get("tiers", {}), _by_key(edited)
    tiers = []
    for key, tier in _by_key(given).items():
        own = theirs.pop(key, tier)
        now, in_output = tier_digest(tier), tier_digest(own)
        if now != in_output and before.get(key) not in (now, in_output):
            raise ProsodyError(
                f'The tier "{tier.name}" was changed both in the input and in {earlier.path}. '
                f"Make the two the same. {ADVICE}"
            )
        tiers.append(own if now != in_output and before.get(key) == now else tier)
    # A tier that the user has taken out of the input, and never touched in the output, goes.
    tiers += [tier for key, tier in theirs.items() if before.get(key) != tier_digest(tier)]
    return replace(given or edited, tiers=tuple(tiers))


def _by_key(grid: Grid | None) -> dict[str, Tier]:
    seen: Counter[str] = Counter()
    tiers = {}
    for tier in grid.tiers if grid else ():
        seen[tier.name] += 1
        tiers[f"{seen[tier.name]} {tier.name}"] = tier
    return tiers
