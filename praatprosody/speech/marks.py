"""The tiers that `annotate` adds, recognised again in a TextGrid that a user has worked on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from praatprosody.errors import ProsodyError
from praatprosody.speech.tiers import Grid, Tier, Word

MELODY, STARS, SCORES, CHECKED = "melody", "prominence", "prominence-score", "checked"
STAR = "*"

_SCORES_NAME = re.compile(rf"(?:(?P<owner>.*) - )?{SCORES}(?:-\d+)?", re.DOTALL)
_SCORE = re.compile(r"[01]\.\d+")


def tier_name(owner: str, role: str) -> str:
    return f"{owner} - {role}" if owner else role


@dataclass(frozen=True)
class Marks:
    """One speaker's tiers. The user may have removed the melody and the checked tier."""

    owner: str
    stars: Tier
    scores: Tier
    checked: Tier | None
    melody: Tier | None

    @property
    def tiers(self) -> list[Tier]:
        return [tier for tier in (self.melody, self.stars, self.scores, self.checked) if tier]

    def labels(self, words: Sequence[Word]) -> list[str]:
        """Read each word's mark, also where the user has put it on a part of the word."""
        labels = self.stars.labels_at(middles(words))
        marked = self.stars.labelled
        for mark, index in zip(marked, word_at(words, middles(marked)), strict=True):
            if index is not None and not labels[index]:
                labels[index] = mark.text
        return labels

    def are_checked(self, words: Sequence[Word]) -> list[bool]:
        if self.checked is None:
            return [False] * len(words)
        return [bool(label) for label in self.checked.labels_at(middles(words))]

    def guesses(self, words: Sequence[Word]) -> list[str]:
        """Return the mark that the model gave each word, from its score."""
        scores = self.scores.labels_at(middles(words))
        return [STAR if _SCORE.fullmatch(score) and float(score) >= 0.5 else "" for score in scores]


def middles(words: Sequence[Word]) -> list[float]:
    return [(word.start + word.end) / 2 for word in words]


def word_at(words: Sequence[Word], times: Sequence[float]) -> list[int | None]:
    """Return the index of the word at each time."""
    numbered = tuple(sorted(word._replace(text=str(i)) for i, word in enumerate(words)))
    return [int(text) if text else None for text in Tier("", 0, 0, numbered).labels_at(times)]


def mark_value(label: str) -> int | None:
    """Read a label of the star tier as 1, 0, or None where the user was undecided."""
    if not label:
        return 0
    return {"1": 1, "0": 0}.get(label, 1 if set(label) == {STAR} else None)


def find_marks(grid: Grid | None) -> dict[str, Marks]:
    """Find our tiers for each owner. Where names repeat with a suffix, ours are the last."""
    found = {}
    tiers = grid.tiers if grid else ()
    for scores in tiers:
        match = _SCORES_NAME.fullmatch(scores.name)
        if not match or scores.points or not _holds_scores(scores):
            continue
        owner = match["owner"] or ""
        stars, checked, melody = (_last(tiers, owner, role) for role in (STARS, CHECKED, MELODY))
        if stars is None or stars.points:
            continue
        place = next(i for i, tier in enumerate(tiers) if tier is stars)
        # A melody tier that does not stand directly above the stars came with the input.
        melody = melody if place and melody is tiers[place - 1] else None
        found[owner] = Marks(owner, stars, scores, checked, melody)
    return found


def without(grid: Grid, tiers: Sequence[Tier]) -> Grid:
    return replace(grid, tiers=tuple(t for t in grid.tiers if not any(t is own for own in tiers)))


def _holds_scores(tier: Tier) -> bool:
    labels = [bool(_SCORE.fullmatch(interval.text)) for interval in tier.labelled]
    return 2 * sum(labels) >= len(labels)


def _last(tiers: Sequence[Tier], owner: str, role: str) -> Tier | None:
    pattern = re.compile(rf"{re.escape(tier_name(owner, role))}(?:-\d+)?")
    last = next((tier for tier in reversed(tiers) if pattern.fullmatch(tier.name)), None)
    if last and sum(tier.name == last.name for tier in tiers) > 1:
        raise ProsodyError(f'Several tiers are "{last.name}". Rename the one that is a copy.')
    return last
