"""Which words are prominent, read from a tier in any of the usual conventions."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from praatprosody.errors import ProsodyError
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
from praatprosody.speech.tiers import Grid, Tier, Word
from praatprosody.speech.word_tiers import find_tier

# Of several labels on one word, the highest counts.
UNLABELLED, PLAIN, UNKNOWN, UNDECIDED, PROMINENT = range(5)

LONGEST_GAP = 50  # words in a row with no label; nobody has been through a longer stretch

_TONES = re.compile(r"(?:HiF0|%[re]|[HLMX][aip]?|[hl]|[-+*%!^¡<>()\[\].,;/\\?=~#\s])+")
_C_PROM = re.compile(r"[Ppzc@$%#_*+!\s]+")
_ON_SYLLABLES = re.compile(r"[SW]|[^Pp]*[Pp][^Pp]*")
_PLAIN = re.compile(r"0|[_#]+")


@dataclass
class Labels:
    """One speaker's labels in one file: a kind for each word, and how they came about."""

    kinds: list[int]
    origin: str = ""
    seen: Counter[tuple[int, str]] = field(default_factory=Counter)
    astray: int = 0


@dataclass(frozen=True)
class Scheme:
    """`tiers` are alternatives. The patterns, if given, must match a whole label."""

    tiers: tuple[str, ...] = ()
    prominent: str | None = None
    undecided: str | None = None

    def __post_init__(self) -> None:
        for flag, pattern in (("`prominent=`", self.prominent), ("`undecided=`", self.undecided)):
            try:
                re.compile(pattern or "")
            except re.error as error:
                raise ProsodyError(
                    f'{flag} "{pattern}" is no regular expression: {error.msg}. '
                    r"Write a star as \* and a question mark as \?."
                ) from None

    def read(self, grid: Grid | None, owner: str, words: Sequence[Word]) -> Labels:
        """Label one speaker's words. Our own stars count in checked stretches only."""
        if grid is None:
            return Labels([UNLABELLED] * len(words))
        tier = self._find(grid, owner)
        # Naming "A - tones" says nothing about B, even where B speaks at the same time.
        if tier and owner and _belongs_to_another(tier, owner, grid):
            tier = None
        if not self.tiers:
            for marks in reversed(_own_marks(grid)):
                if marks.owner == owner and any(marks.are_checked(words)):
                    return _read_marks(marks, words)
        if tier is None:
            return Labels([UNLABELLED] * len(words))
        if ours := [marks for marks in _own_marks(grid) if marks.stars is tier]:
            return _read_marks(ours[0], words)
        labels = self._read_tier(tier, words)
        if owner and owner not in tier.name:  # on a shared tier, these are the other speaker's
            labels.astray = 0
        return labels

    def kind(self, label: str, *, c_prom: bool = False) -> int:
        if self.undecided and re.fullmatch(self.undecided, label):
            return UNDECIDED
        if self.prominent:
            if re.fullmatch(self.prominent, label):
                return PROMINENT
            return UNDECIDED if self.undecided is None and _doubtful(label) else PLAIN
        if _doubtful(label):
            return UNDECIDED
        if label in ("1", "S", "W"):
            return PROMINENT
        if _C_PROM.fullmatch(label) and (c_prom or "p" in label.lower()):
            return PROMINENT if "p" in label.lower() else PLAIN
        if _TONES.fullmatch(label):
            return PROMINENT if STAR in label else PLAIN
        return PLAIN if _PLAIN.fullmatch(label) else UNKNOWN

    def _find(self, grid: Grid, owner: str) -> Tier | None:
        for name in self.tiers or (STARS,):
            try:
                return find_tier(grid, name, owner)
            except ProsodyError as error:
                if not str(error).startswith("There is no"):
                    raise
        return None

    def _read_tier(self, tier: Tier, words: Sequence[Word]) -> Labels:
        items, times = tier.labelled, middles(words)
        texts = {item.text for item in items}
        # In C-PROM a star is a breath.
        c_prom = "delivery" in tier.name.casefold() or bool(texts & {"P", "p"})
        kinds = {text: self.kind(text, c_prom=c_prom) for text in texts}
        labels = Labels([UNLABELLED] * len(words), f'the tier "{tier.name}"')
        for index, text in enumerate([] if tier.points else tier.labels_at(times)):
            if text:
                # A syllable may take in a small word, as in "l'eau", and belongs to one word only.
                shared = kinds[text] == PROMINENT and _ON_SYLLABLES.fullmatch(text)
                labels.kinds[index] = PLAIN if shared and not self.prominent else kinds[text]
        for item, place in zip(items, word_at(words, middles(items)), strict=True):
            if place is not None:
                labels.kinds[place] = max(labels.kinds[place], kinds[item.text])
                labels.seen[kinds[item.text], item.text] += 1
            elif kinds[item.text] == PROMINENT:
                labels.astray += bisect(times, item.start) == bisect(times, item.end)
        # Where plain words have a 0, a word with nothing has not been judged.
        if "0" not in texts and any(labels.kinds):
            labels.kinds = _fill_gaps(labels.kinds)
        return labels


def _belongs_to_another(tier: Tier, owner: str, grid: Grid) -> bool:
    prefix = tier.name.rpartition(" - ")[0]
    theirs = [name for name in grid.names if name.startswith(f"{prefix} - ")]
    return len(theirs) > 1 and prefix.casefold() != owner.casefold()


def _doubtful(label: str) -> bool:
    # ToBI's X*? is surely an accent, of a doubtful type.
    return label == "?" or (STAR in label and "?" in label and not label.startswith("X*?"))


def _fill_gaps(kinds: list[int]) -> list[int]:
    filled = []
    for kind, run in groupby(kinds):
        length = len(list(run))
        filled += [PLAIN if kind == UNLABELLED and length <= LONGEST_GAP else kind] * length
    return filled


def _own_marks(grid: Grid) -> list[Marks]:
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
            found.append(Marks(owner, tier, Tier(SCORES, tier.start, tier.end, ()), checked, None))
    return found


def _owner(tier: Tier, role: str) -> str | None:
    match = re.fullmatch(rf"(?:(.*) - )?{role}(?:-\d+)?", tier.name.strip(), re.I | re.S)
    return (match[1] or "") if match else None


def _read_marks(marks: Marks, words: Sequence[Word]) -> Labels:
    labels = Labels([], f'the checked stretches of "{marks.stars.name}"')
    for text, checked in zip(marks.labels(words), marks.are_checked(words), strict=True):
        doubt = UNDECIDED if _doubtful(text) else UNKNOWN
        kind = {1: PROMINENT, 0: PLAIN, None: doubt}[mark_value(text)] if checked else UNLABELLED
        labels.kinds.append(kind)
        if checked and text:
            labels.seen[kind, text] += 1
    return labels
