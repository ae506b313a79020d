"""Each word's class for a task, read from our own tiers, a blind sample or the user's tier."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import groupby

from praatprosody.errors import ProsodyError
from praatprosody.labelling.conventions import NO, YES, Label, NoClass, doubtful
from praatprosody.labelling.task import Task
from praatprosody.speech.marks import (
    CHECKED,
    SCORES,
    STAR,
    STARS,
    Marks,
    find_marks,
    mark_value,
    middles,
    word_at,
)
from praatprosody.speech.samples import Sample, find_samples
from praatprosody.speech.tiers import Grid, Interval, Tier, Word
from praatprosody.speech.word_tiers import MissingTier, find_tier

UNLABELLED, UNKNOWN, UNDECIDED = NoClass

LONGEST_GAP = 50  # words in a row with no label; nobody has been through a longer stretch

# Of several labels on one word, the last of these counts. Any class but "no" counts before them.
_WEAKEST_FIRST = (UNLABELLED, NO, UNKNOWN, UNDECIDED)
_ON_SYLLABLES = re.compile(r"[SW]|[^Pp]*[Pp][^Pp]*")


class Origin(StrEnum):
    """Where labels come from. Only in checked stretches had the person seen a model's marks."""

    OWN_TIER = "own tier"
    CHECKED = "checked"
    BLIND = "blind"


@dataclass
class Labels:
    """One speaker's labels in one file. `texts` counts what was read as what.

    `astray` counts the labels that lie on no word. `annotator` is whom a blind sample is for.
    """

    of_words: list[Label]
    origin: Origin = Origin.OWN_TIER
    tier: str = ""
    texts: Counter[tuple[Label, str]] = field(default_factory=Counter)
    astray: int = 0
    annotator: str = ""

    @property
    def classed(self) -> list[bool]:
        return [isinstance(label, str) for label in self.of_words]


@dataclass(frozen=True)
class Scheme:
    """How labels are read. `tiers` are alternatives. A pattern must match a whole label."""

    task: Task
    tiers: tuple[str, ...] = ()
    prominent: str | None = None
    undecided: str | None = None

    def __post_init__(self) -> None:
        for option, pattern in (("prominent", self.prominent), ("undecided", self.undecided)):
            try:
                re.compile(pattern or "")
            except re.error as error:
                raise ProsodyError(
                    f'`{option}=` "{pattern}" is no regular expression: {error.msg}. '
                    r"Write a star as \* and a question mark as \?."
                ) from None
        if self.prominent and not self.task.yes_or_no:
            raise ProsodyError(
                f"Each label of {self.task.name} is a class. Leave out `prominent=`."
            )

    def read(self, grid: Grid | None, owner: str, words: Sequence[Word]) -> Labels:
        """Label one speaker's words. Our own tiers count in checked stretches only."""
        if grid is None:
            return Labels([UNLABELLED] * len(words))
        role, samples = self.task.tier, find_samples(grid)
        tier = self._find(grid, owner)
        # Naming "A - tones" says nothing about B, even where B speaks at the same time.
        if tier and owner and _belongs_to_another(tier, owner, grid):
            tier = None
        if tier and owner in samples and samples[owner].tier(role) is tier:
            return self._read_sample(samples[owner], tier, words)
        ours = _our_marks(grid)
        for marks in [] if self.tiers else reversed(ours):
            if marks.owner == owner and any(marks.are_checked(words, role)):
                return self._read_marks(marks, words)
        if tier is None:
            return Labels([UNLABELLED] * len(words))
        for marks in ours:
            if any(tier is own for own in marks.tiers):
                return self._read_marks(marks, words)
        labels = self._read_tier(tier, words)
        if owner and owner not in tier.name:  # on a shared tier, these are the other speaker's
            labels.astray = 0
        return labels

    def _find(self, grid: Grid, owner: str) -> Tier | None:
        for name in self.tiers or (self.task.tier,):
            with suppress(MissingTier):
                return find_tier(grid, name, owner)
        return None

    def _read_marks(self, marks: Marks, words: Sequence[Word]) -> Labels:
        role, within = self.task.tier, self.task.within
        counts = marks.are_checked(words, role)
        if within and within.tier != role:  # a type may be left over where a star was removed
            marked = map(mark_value, marks.labels(words, within.tier))
            counts = [own and mark == 1 for own, mark in zip(counts, marked, strict=True)]
        tier = marks.tier(role) or marks.stars
        return self._of_marks(tier, marks.labels(words, role), counts, Origin.CHECKED)

    def _read_sample(self, sample: Sample, tier: Tier, words: Sequence[Word]) -> Labels:
        marks = Marks(sample.owner, tier, _no_scores(tier), sample.tier(CHECKED), None)
        drawn = word_at(sample.stretches.labelled, middles(words))
        counts = [a and b is not None for a, b in zip(marks.are_checked(words), drawn, strict=True)]
        # Once a sample has been annotated, our marks stand beside the person's.
        origin = Origin.CHECKED if find_marks(sample.grid) else Origin.BLIND
        labels = self._of_marks(tier, marks.labels(words), counts, origin)
        labels.annotator = sample.annotator
        return labels

    def _of_marks(
        self, tier: Tier, texts: Sequence[str], counts: Sequence[bool], origin: Origin
    ) -> Labels:
        """Read a tier of ours, on which a word with nothing has been given a "no"."""
        read = replace(self, prominent=None)._convention(tier)

        def meaning(text: str) -> Label:
            if self.task.yes_or_no and (value := mark_value(text)) is not None:
                return str(value)
            return read(text) if text else UNLABELLED

        pairs = list(zip(texts, counts, strict=True))
        of_words = [meaning(text) if own else UNLABELLED for text, own in pairs]
        read_as = Counter((meaning(text), text) for text, own in pairs if own and text)
        return Labels(of_words, origin, tier.name, read_as)

    def _convention(self, tier: Tier) -> Callable[[str], Label]:
        usual = self.task.convention(tier)

        def read(text: str) -> Label:
            if self.undecided and re.fullmatch(self.undecided, text):
                return UNDECIDED
            if not self.prominent:
                label = usual(text)
                is_other = self.task.yes_or_no and label not in (NO, YES, UNDECIDED)
                return UNKNOWN if is_other else label
            if re.fullmatch(self.prominent, text):
                return YES
            return UNDECIDED if self.undecided is None and doubtful(text) else NO

        return read

    def _read_tier(self, tier: Tier, words: Sequence[Word]) -> Labels:
        items, times, read = tier.labelled, middles(words), self._convention(tier)
        meanings = {text: read(text) for text in {item.text for item in items}}
        labels = Labels([UNLABELLED] * len(words), Origin.OWN_TIER, tier.name)
        nothing = NO if self.task.yes_or_no else UNLABELLED
        for index, text in enumerate([] if tier.points else tier.labels_at(times)):
            if text:
                # A syllable may take in a small word, as in "l'eau", and belongs to one word only.
                syllable = (
                    self.task.yes_or_no and not self.prominent and _ON_SYLLABLES.fullmatch(text)
                )
                one_word = _is_marked(meanings[text]) and (syllable or self.task.at_end)
                labels.of_words[index] = nothing if one_word else meanings[text]
        places = _ended(words, items) if self.task.at_end else word_at(words, middles(items))
        for item, place in zip(items, places, strict=True):
            meaning = meanings[item.text]
            if place is not None:
                labels.of_words[place] = _stronger(labels.of_words[place], meaning)
                labels.texts[meaning, item.text] += 1
            elif _is_marked(meaning) and not self.task.at_end:
                labels.astray += bisect(times, item.start) == bisect(times, item.end)
        # Where plain words have a 0, a word with nothing has not been judged.
        has_zeros = meanings.get("0") is not None and not (self.task.at_end and "4" in meanings)
        if self.task.yes_or_no and not has_zeros and set(labels.of_words) - {UNLABELLED}:
            labels.of_words = _fill_gaps(labels.of_words)
        return labels


def _is_marked(label: Label) -> bool:
    return label not in _WEAKEST_FIRST


def _stronger(one: Label, other: Label) -> Label:
    if _is_marked(one) and _is_marked(other):  # two types of accent on one word
        return one if one == other else UNDECIDED
    return max(one, other, key=lambda own: (*_WEAKEST_FIRST, own).index(own))


def _ended(words: Sequence[Word], items: Sequence[Interval]) -> list[int | None]:
    """Return the word that ends at each label. One at the start of a phrase ends none."""
    times, within = middles(words), word_at(words, middles(items))
    places: list[int | None] = []
    for item, holder in zip(items, within, strict=True):
        last = bisect(times, item.end) - 1
        if item.start < item.end:
            places.append(last if last >= 0 and times[last] >= item.start else holder)
            continue
        later = words[last + 1].start if last + 1 < len(words) else None
        starts = last < 0 or (later and abs(item.end - later) < abs(item.end - words[last].end))
        places.append(None if starts else last)
    return places


def _belongs_to_another(tier: Tier, owner: str, grid: Grid) -> bool:
    prefix = tier.name.rpartition(" - ")[0]
    theirs = [name for name in grid.names if name.startswith(f"{prefix} - ")]
    return len(theirs) > 1 and prefix.casefold() != owner.casefold()


def _fill_gaps(labels: list[Label]) -> list[Label]:
    filled = []
    for label, run in groupby(labels):
        length = len(list(run))
        filled += [NO if label == UNLABELLED and length <= LONGEST_GAP else label] * length
    return filled


def _our_marks(grid: Grid) -> list[Marks]:
    """Find our star tiers, also where the user has renamed one or deleted the tiers beside it."""
    known = find_marks(grid).values()
    found = []
    for place, tier in enumerate(grid.tiers):
        later = grid.tiers[place + 1 :]
        if whole := [marks for marks in known if marks.stars is tier]:
            found += whole
            continue
        clues = [
            (tier, STARS),
            *((other, role) for other in later[:1] for role in (SCORES, CHECKED)),
        ]
        owner = next((own for clue in clues if (own := _owner(*clue)) is not None), None)
        if owner is None or tier.points:
            continue
        checked = next((other for other in later if _owner(other, CHECKED) == owner), None)
        texts = {item.text for item in tier.labelled}
        if STAR in texts or (checked and not texts):
            found.append(Marks(owner, tier, _no_scores(tier), checked, None, later))
    return found


def _no_scores(tier: Tier) -> Tier:
    return Tier(SCORES, tier.start, tier.end, ())


def _owner(tier: Tier, role: str) -> str | None:
    match = re.fullmatch(rf"(?:(.*) - )?{role}(?:-\d+)?", tier.name.strip(), re.I | re.S)
    return (match[1] or "") if match else None
