"""Which tiers of a TextGrid hold words, and whose they are."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import combinations
from statistics import fmean, median
from typing import NamedTuple

from praatprosody.errors import ProsodyError
from praatprosody.speech.marks import middles, word_at
from praatprosody.speech.pauses import by_spelling
from praatprosody.speech.tiers import Grid, Interval, Tier, Word, normalised

USUAL_NAMES = (
    *("words", "word", "wrd", "wd", "ORT-MAU", "ORT", "TokensAlign"),
    *("mots", "Wörter", "woorden", "palabras", "parole", "sanat", "slova", "слова"),
)
# LaBB-CAT has these for words, and others for whole utterances.
_DOUBTFUL_NAMES = ("transcript", "orthography")
# As in "A - words" (MFA, FAVE), "A_words", "word - A" (LaBB-CAT) and "wd@A" (ELAN, DoReCo).
# A later group is tried only where no tier fits an earlier one.
_OWNED = (
    ("(?P<owner>.+?) - {}",),
    ("{} - (?P<owner>.+)", "(?P<owner>.+?)[ _:-]+{}", "{}[@_ ](?P<owner>.+)"),
    ("(?P<owner>.+?)[ _:-]+{}_.+",),
)
_SPELT_LAYER = re.compile("text|ort|form|spell", re.IGNORECASE)
_NUMBER = re.compile(r"-?\d+([.,]\d+)?(e-?\d+)?%?")


class MissingTier(ProsodyError):
    """The TextGrid has no tier of the name that was asked for."""


class WordTier(NamedTuple):
    """`owner` is the "A" of "A - words", or "" in a file with one speaker.

    `words` are those of the `labelled` intervals that are not spelt as pauses.
    """

    name: str
    owner: str
    words: list[Word]
    labelled: list[Interval]


def words_of(tier: Tier) -> list[Word]:
    """Return a tier's words as far as their spelling tells. `Voice.words` also uses the sound."""
    return by_spelling(tier.labelled).words


def find_word_tiers(
    grid: Grid, wanted: Sequence[str] = (), *, pauses: Collection[str] | None = ()
) -> list[WordTier]:
    """Return a tier for each speaker: those that `wanted` names or numbers, else the usual ones.

    Of wanted tiers that cover the same speech, the first is taken, so names can be alternatives.
    `pauses` are the labels that the user has declared. With None, no label is a pause.
    """
    usual = _usual(grid)
    found = _without_layers(grid, _matches(grid, wanted, loosely=False)) if wanted else usual
    if wanted and not found:
        raise ProsodyError(
            f"There is no interval tier {' or '.join(map(_in_quotes, wanted))}. "
            f"{list_tiers(grid)} Choose with `tier=`."
        )
    tiers = {}
    for i, owner in found.items():
        labelled = grid.tiers[i].labelled
        words = labelled if pauses is None else by_spelling(labelled, pauses).words
        tiers[i] = WordTier(grid.tiers[i].name or str(i + 1), owner, words, labelled)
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
    speakers = usual if len(set(usual.values()) - {""}) > 1 else {}
    owners = [
        speakers.get(i) or (tier.owner or tier.name if len(tiers) > 1 else "")
        for i, tier in tiers.items()
    ]
    return [
        tier._replace(owner=owner if owners.count(owner) == 1 else f"{owner} {i + 1}")
        for (i, tier), owner in sorted(zip(tiers.items(), owners, strict=True))
    ]


def belongs_to(name: str, owner: str) -> bool:
    """Say whether a tier's name says that it is this speaker's."""
    name, owner = _folded(name), _folded(owner)
    return name.startswith(f"{owner} - ") or name.endswith((f"@{owner}", f" - {owner}"))


def has_word_tier(grid: Grid) -> bool:
    return bool(_matches(grid, USUAL_NAMES, loosely=True))


def find_tier(grid: Grid | None, name: str, owner: str = "") -> Tier:
    """Find any tier by name or number. A speaker's own "A - name" comes first."""
    if grid is None:
        raise ProsodyError(f'There is no TextGrid, so no tier "{name}". Add one of the same name.')
    for spelling in (str, _folded):
        for full in _names_for(name, owner):
            tiers = [tier for tier in grid.tiers if spelling(tier.name) == spelling(full)]
            if len(tiers) > 1:
                raise ProsodyError(f'Several tiers are "{full}". {list_tiers(grid)} Give a number.')
            if tiers:
                return tiers[0]
    if name.isdecimal() and 1 <= int(name) <= len(grid.tiers):
        return grid.tiers[int(name) - 1]
    # The only speaker of a file has no name in our tables, but their tiers may carry one.
    if not owner and len(speakers := set(_usual(grid).values()) - {""}) == 1:
        return find_tier(grid, name, speakers.pop())
    raise MissingTier(f'There is no tier "{name}". {list_tiers(grid)} Choose one of them.')


def only_others_have(grid: Grid, name: str, owner: str, owners: Sequence[str]) -> bool:
    """Say whether this speaker lacks a tier that another of the `owners` has."""
    names = set(map(_folded, grid.names))
    having = [who for who in owners if names & set(map(_folded, _names_for(name, who)))]
    return bool(having) and owner not in having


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


def _names_for(name: str, owner: str) -> list[str]:
    owned = [f"{owner} - {name}", f"{name}@{owner}", f"{name} - {owner}"]
    return [*owned, name, f"{owner}_{name}", f"{name}_{owner}"] if owner else [name]


def _usual(grid: Grid) -> dict[int, str]:
    found = _matches(grid, USUAL_NAMES, loosely=True)
    if not found:
        found = _matches(grid, _DOUBTFUL_NAMES[:1], loosely=True)
        found = found or _matches(grid, _DOUBTFUL_NAMES[1:], loosely=True)
        labels = [word.text for i in found for word in words_of(grid.tiers[i])]
        if not labels or fmean(" " in label for label in labels) > 0.1:
            return {}
        if any(not_words(words_of(grid.tiers[i])) for i in found):
            return {}
    return _without_layers(grid, found)


def _without_layers(grid: Grid, found: dict[int, str]) -> dict[int, str]:
    """Of tiers with the same boundaries, such as words_text and words_ipa, keep the spelt one."""
    owned = [i for i, owner in found.items() if owner]
    if len(owned) < 2:
        return found
    words = {i: words_of(grid.tiers[i]) for i in owned}
    # A layer that has not been filled in has the boundaries alone.
    edges = {i: _edges(words[i] or grid.tiers[i].intervals) for i in owned}
    kept: list[int] = []
    for i in sorted(owned, key=lambda i: _rank_as_words(grid.names[i], words[i])):
        others = (edges[k] for k in kept if words[k] and grid.names[k] != grid.names[i])
        if not any(len(edges[i] & e) >= 0.8 * min(len(edges[i]), len(e)) for e in others):
            kept.append(i)
    if len(kept) == len(owned):
        return found
    # What all the remaining names share is the layer's name, as in words_text@A and words_text@B.
    parts = {i: re.split("[@_]", found[i]) for i in kept}
    shared = set.intersection(*map(set, parts.values())) if len(kept) > 1 else set()
    owners = {i: "_".join(part for part in parts[i] if part not in shared) for i in kept}
    return {i: owners.get(i) or owner for i, owner in found.items() if i in kept or not owner}


def _rank_as_words(name: str, words: list[Word]) -> tuple[bool, bool, int]:
    numbers = all(_NUMBER.fullmatch(word.text) for word in words)
    return numbers, not _SPELT_LAYER.search(name), -len(words)


def _edges(intervals: Sequence[Interval]) -> set[tuple[float, float]]:
    return {(round(item.start, 3), round(item.end, 3)) for item in intervals}


def _matches(grid: Grid, names: Sequence[str], *, loosely: bool) -> dict[int, str]:
    """Map the index of each matching interval tier to its owner, in the order of `names`."""
    tiers = tuple((i, tier.name) for i, tier in enumerate(grid.tiers) if not tier.points)
    return _matching_names(tiers, tuple(names), loosely)


@lru_cache  # the files of a corpus have the same tiers
def _matching_names(
    numbered: tuple[tuple[int, str], ...], names: tuple[str, ...], loosely: bool
) -> dict[int, str]:
    tiers = {i: normalised(name) for i, name in numbered}
    found: dict[int, str] = {}
    for name in map(normalised, names):
        same = [i for i in tiers if tiers[i].casefold() == name.casefold()]
        exact = [] if loosely else [i for i in same if tiers[i] == name]
        number = [int(name) - 1] if name.isdecimal() and int(name) - 1 in tiers else []
        found = found | {i: found.get(i, "") for i in exact or same or number}
    for forms in _OWNED:
        # "content_words" beside "words" is no second speaker.
        if found and (forms != _OWNED[0] or not loosely):
            break
        choices = f"(?:{'|'.join(re.escape(normalised(name)) for name in names)})"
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


def _folded(name: str) -> str:
    return normalised(name).casefold()


def _in_quotes(name: str) -> str:
    return f'"{name}"'
