"""Which tiers of a TextGrid hold words, whose they are, and which labels are pauses."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from statistics import fmean, median
from typing import NamedTuple

from praatprosody.errors import ProsodyError
from praatprosody.speech.marks import middles, word_at
from praatprosody.speech.tiers import Grid, Tier, Word

USUAL_NAMES = (
    *("words", "word", "wrd", "ORT-MAU", "ORT", "TokensAlign"),
    *("mots", "Wörter", "woorden", "palabras", "parole", "sanat", "slova", "слова"),
)
# As in "A - words" (MFA, FAVE), "A_words" and "words@A" (ELAN).
_OWNED = ("(?P<owner>.+?) - {}", "(?P<owner>.+?)[ _:-]+{}", "{}[@_ ](?P<owner>.+)")
_SILENCES = "sil|sp|pau|brth|SIL|SP|PAU|BRTH|<p:?>"
_NOISES = "sil|silence|sp|sl|eps|/?s|pause|br|breath|ns|noise|nib|usb|lg|laugh|laughter|cg|ls"
_PAUSE = re.compile(
    rf"{_SILENCES}|(?i:[<\[{{(](?!s])(?:{_NOISES})[>\]}})])|[#_+*@.,;:…-]+|\([\d.]+\)"
)


class WordTier(NamedTuple):
    """`owner` is the "A" of "A - words", or "" in a file with one speaker."""

    name: str
    owner: str
    words: list[Word]


def words_of(tier: Tier) -> list[Word]:
    return [word for word in tier.labelled if not _PAUSE.fullmatch(word.text)]


def find_word_tiers(
    grid: Grid, wanted: Sequence[str] = (), *, pauses: bool = False
) -> list[WordTier]:
    """Return a tier for each speaker: those that `wanted` names or numbers, else the usual ones.

    Of wanted tiers that cover the same speech, the first is taken, so names can be alternatives.
    With `pauses`, labels such as `sil` count too.
    """
    found = _matches(grid, wanted or USUAL_NAMES, loosely=not wanted)
    if wanted and not found:
        raise ProsodyError(
            f"There is no interval tier {' or '.join(map(_in_quotes, wanted))}. "
            f"{list_tiers(grid)} Choose with `tier=`."
        )
    tiers = {}
    for i, owner in found.items():
        tier = grid.tiers[i]
        tiers[i] = WordTier(
            tier.name or str(i + 1), owner, tier.labelled if pauses else words_of(tier)
        )
    for first, second in combinations(found, 2):
        if first not in tiers or second not in tiers:
            continue
        one, other = tiers[first], tiers[second]
        numbered = str(second + 1) in wanted
        alike = one.owner == other.owner and not (one.owner or (one.words and other.words))
        if alike:
            del tiers[second if one.words else first]
        elif (one.name == other.name and not numbered) or (one.owner == other.owner and not wanted):
            raise _ambiguous(grid, first, second)
        elif not (one.owner and other.owner) and _same_speech(one.words, other.words):
            if not wanted:
                raise _ambiguous(grid, first, second)
            del tiers[second]
    # A speaker keeps their name when the other speaker's tier is not asked for.
    usual = _matches(grid, USUAL_NAMES, loosely=True)
    speakers = usual if len(set(usual.values()) - {""}) > 1 else {}
    owners = [
        speakers.get(i) or (tier.owner or tier.name if len(tiers) > 1 else "")
        for i, tier in tiers.items()
    ]
    return [
        tier._replace(owner=owner if owners.count(owner) == 1 else f"{owner} {i + 1}")
        for (i, tier), owner in sorted(zip(tiers.items(), owners, strict=True))
    ]


def find_tier(grid: Grid | None, name: str, owner: str = "") -> Tier:
    """Find any tier by name or number. A speaker's own "A - name" comes first."""
    if grid is None:
        raise ProsodyError(f'There is no TextGrid, so no tier "{name}". Add one of the same name.')
    for spelling in (str, _folded):
        for full in [f"{owner} - {name}", f"{name}@{owner}", name] if owner else [name]:
            tiers = [tier for tier in grid.tiers if spelling(tier.name) == spelling(full)]
            if len(tiers) > 1:
                raise ProsodyError(f'Several tiers are "{full}". {list_tiers(grid)} Give a number.')
            if tiers:
                return tiers[0]
    if name.isdecimal() and 1 <= int(name) <= len(grid.tiers):
        return grid.tiers[int(name) - 1]
    raise ProsodyError(f'There is no tier "{name}". {list_tiers(grid)} Choose one of them.')


def not_words(words: Sequence[Word]) -> str:
    """Return "utterances" or "phones" if the intervals look like those, else ""."""
    if not words:
        return ""
    durations = [word.end - word.start for word in words]
    phrases = fmean(len(word.text.split()) >= 3 for word in words) > 0.5
    if (phrases and median(durations) > 0.7) or median(durations) > 2.5:
        return "utterances"
    short = fmean(len(word.text.rstrip("012:ː")) <= 2 for word in words) > 0.8
    return "phones" if len(words) >= 6 and short and median(durations) < 0.115 else ""


def list_tiers(grid: Grid) -> str:
    listed = (f'{number} "{name}"' for number, name in enumerate(grid.names, 1))
    return f"The tiers are: {', '.join(listed)}."


def _matches(grid: Grid, names: Sequence[str], *, loosely: bool) -> dict[int, str]:
    """Map the index of each matching interval tier to its owner, in the order of `names`."""
    tiers = tuple((i, tier.name) for i, tier in enumerate(grid.tiers) if not tier.points)
    return _matching_names(tiers, tuple(names), loosely)


@lru_cache  # the files of a corpus have the same tiers
def _matching_names(
    numbered: tuple[tuple[int, str], ...], names: tuple[str, ...], loosely: bool
) -> dict[int, str]:
    tiers = {i: _tidy(name) for i, name in numbered}
    found: dict[int, str] = {}
    for name in map(_tidy, names):
        same = [i for i in tiers if tiers[i].casefold() == name.casefold()]
        exact = [] if loosely else [i for i in same if tiers[i] == name]
        number = [int(name) - 1] if name.isdecimal() and int(name) - 1 in tiers else []
        found = found | {i: found.get(i, "") for i in exact or same or number}
    for forms in (_OWNED[:1], _OWNED[1:]):
        # "content_words" beside "words" is no second speaker.
        if found and (forms != _OWNED[:1] or not loosely):
            break
        choices = f"(?:{'|'.join(re.escape(_tidy(name)) for name in names)})"
        for form in forms:
            pattern = re.compile(form.format(choices), re.IGNORECASE)
            for i, text in tiers.items():
                if i not in found and (match := pattern.fullmatch(text)):
                    found[i] = match["owner"]
    return found


def _same_speech(one: list[Word], other: list[Word]) -> bool:
    def covered(words: list[Word], by: list[Word]) -> float:
        return fmean(index is not None for index in word_at(by, middles(words)))

    return bool(one and other) and min(covered(one, other), covered(other, one)) > 0.8


def _ambiguous(grid: Grid, first: int, second: int) -> ProsodyError:
    return ProsodyError(
        f"Tiers {first + 1} and {second + 1} could each hold the words. {list_tiers(grid)} "
        "Choose with `tier=`, by name or number."
    )


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip()


def _folded(name: str) -> str:
    return _tidy(name).casefold()


def _in_quotes(name: str) -> str:
    return f'"{name}"'
