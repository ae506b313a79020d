"""The tiers that `annotate` adds, recognised again in a TextGrid that a user has worked on."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from praatprosody.errors import ProsodyError
from praatprosody.speech.matching import (
    Pairs,
    overlap,
    pair_by_time,
    pair_moved,
    same_times,
)
from praatprosody.speech.matching import middles as middles
from praatprosody.speech.matching import word_at as word_at
from praatprosody.speech.tiers import Grid, Interval, Tier, Word

MELODY, STARS, SCORES, CHECKED = "melody", "prominence", "prominence-score", "checked"
TYPES, BOUNDARIES = "accent-type", "boundary"
STAR = "*"

_SCORES_NAME = re.compile(rf"(?:(?P<owner>.*) - )?{SCORES}(?:-\d+)?", re.DOTALL)
_SCORE = re.compile(r"[01]\.\d+")
_EXCEPTIONS = re.compile(r"(.*?) ?\(except ([^()]+)\)", re.DOTALL)


def tier_name(owner: str, role: str) -> str:
    return f"{owner} - {role}" if owner else role


@dataclass(frozen=True)
class Marks:
    """One speaker's tiers, of which the user may have removed all but the stars and the scores.

    A tier's role is its name without the speaker's. `below` has the tiers after the stars.
    The marks belong to the units that were scored, so they stay with a word whose boundary moves.
    A caller that knows which scored unit each word is gives `pairs`.
    """

    owner: str
    stars: Tier
    scores: Tier
    checked: Tier | None
    melody: Tier | None
    below: tuple[Tier, ...] = ()

    @property
    def tiers(self) -> list[Tier]:
        first = self.melody, self.stars, self.scores, self.checked
        return [tier for tier in (*first, self.tier(TYPES), self.tier(BOUNDARIES)) if tier]

    def tier(self, role: str) -> Tier | None:
        """Return our tier for a task. Unlike one of the user's, it lies on the scored units."""
        if role == STARS:
            return self.stars
        tier = _last(self.below, self.owner, role)
        if tier is None or tier.points:
            return None
        if not self.scores.intervals:  # they were deleted, so only the name can tell
            return tier
        ours, its = ({item.start for item in own.intervals} for own in (self.scores, tier))
        return tier if 2 * len(ours & its) >= len(its) else None

    def pairs(self, words: Sequence[Word]) -> Pairs:
        return pair_by_time(words, self.scores.labelled)

    def labels(
        self, words: Sequence[Word], role: str = STARS, pairs: Pairs | None = None
    ) -> list[str]:
        """Read each word's mark, also where the user has put it on a part of the word."""
        marked = self.marked(role)
        pairs = self.pairs(words) if pairs is None else pairs
        found = word_at(marked, self._times(words, pairs))
        # Of a word that was split, only one part keeps the mark.
        found = [own if i in pairs or not pairs else None for i, own in enumerate(found)]
        labels = ["" if own is None else marked[own].text for own in found]
        taken = set(found)
        left = [mark for number, mark in enumerate(marked) if number not in taken]
        for mark, index in zip(left, word_at(words, middles(left)), strict=True):
            if index is not None and not labels[index]:
                labels[index] = mark.text
        return labels

    def marked(self, role: str = STARS) -> list[Interval]:
        """Return a tier's labels, with any boundary that was only moved back at the scores'."""
        if (tier := self.tier(role)) is None:
            return []
        own, scored = tier.intervals, self.scores.intervals
        if same_times(own, scored):
            return tier.labelled
        pairs = pair_moved(own, scored)
        moved = (
            scored[pairs[i]]._replace(text=item.text) if i in pairs else item
            for i, item in enumerate(own)
        )
        return replace(tier, intervals=tuple(moved)).labelled

    def checks(self, words: Sequence[Word], pairs: Pairs | None = None) -> list[str]:
        """Return the label of the checked stretch that each word is in."""
        if self.checked is None or not self.checked.labelled:
            return [""] * len(words)
        pairs = self.pairs(words) if pairs is None else pairs
        labels = self.checked.labels_at(self._times(words, pairs))
        if self.scores.labelled and len(pairs) < len(words):
            # A word that was split off, or was taken for a pause, was never shown as one to judge.
            stars = self.labels(words, STARS, pairs)
            labels = [own if i in pairs or stars[i] else "" for i, own in enumerate(labels)]
        return labels

    def are_checked(self, words: Sequence[Word], role: str = STARS) -> list[bool]:
        if self.tier(role) is None:
            return [False] * len(words)
        return [is_checked(label, role) for label in self.checks(words)]

    def guesses(self) -> list[str]:
        """Return the mark that the model gave each scored unit, from its score."""
        scores = (unit.text for unit in self.scores.labelled)
        return [STAR if _SCORE.fullmatch(score) and float(score) >= 0.5 else "" for score in scores]

    def _times(self, words: Sequence[Word], pairs: Pairs) -> list[float]:
        """Return a time that lies in each word both as it is and as it was scored."""
        scored = self.scores.labelled
        return middles(
            [
                (overlap(word, scored[pairs[i]]) or scored[pairs[i]]) if i in pairs else word
                for i, word in enumerate(words)
            ]
        )


def check_parts(label: str) -> tuple[str, list[str]]:
    """Split a label of the checked tier into the user's text and the roles that it leaves out."""
    match = _EXCEPTIONS.fullmatch(label)
    return (match[1], re.split(r"\s*,\s*", match[2].strip())) if match else (label, [])


def check_label(text: str, unchecked: Iterable[str]) -> str:
    """Label a stretch that is checked, but for the tiers with these roles."""
    roles = ", ".join(sorted(set(unchecked)))
    return f"{text} (except {roles})" if text and roles else text


def is_checked(label: str, role: str) -> bool:
    return bool(label) and role not in check_parts(label)[1]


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
        found[owner] = Marks(owner, stars, scores, checked, melody, tiers[place + 1 :])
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
