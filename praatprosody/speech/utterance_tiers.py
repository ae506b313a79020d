"""Who speaks when, in a TextGrid that has a tier of utterances for each speaker but no words."""

import re
from itertools import combinations

from praatprosody.speech.tiers import Interval, Tier, seconds_covered
from praatprosody.speech.word_tiers import WordTier, not_words, words_of

_NAMES = "tx|text|txt|trs|transcript|transcription|utt|utterances?|sentences?|phrases?|turns?|ref"
_OWNED = (
    re.compile(rf"(?:{_NAMES})(?:@| - |_)(?P<owner>.+)", re.IGNORECASE),
    re.compile(rf"(?P<owner>.+?)(?: - |_)(?:{_NAMES})(?:[_-].*)?", re.IGNORECASE),
    re.compile(r".+@(?P<owner>.+)"),
)
_NOBODY = re.compile(r"note|comment|remark|misc|noise|event|topic|transl|gloss", re.IGNORECASE)


def find_utterance_tiers(tiers: list[Tier]) -> list[WordTier]:
    """Return a tier for each speaker, with utterances for its words, or none if one person speaks.

    The tiers are named as `tx@A` and `A - utterances` are, or after the speakers alone.
    """
    found = [
        WordTier(tier.name, "", words, tier.labelled)
        for tier in tiers
        if (words := words_of(tier)) and not _NOBODY.search(tier.name)
    ]
    names = [tier.name for tier in found]
    fullest_first = sorted(found, key=lambda t: (t.name.startswith("ref"), -_seconds(t.words)))
    for pattern in _OWNED:
        owned: dict[str, WordTier] = {}
        for tier in fullest_first:
            if match := pattern.fullmatch(tier.name.strip()):
                owned.setdefault(match["owner"], tier._replace(owner=match["owner"]))
        if _take_turns(speakers := sorted(owned.values(), key=lambda t: names.index(t.name))):
            return speakers
    speakers = [tier._replace(owner=tier.name) for tier in found if holds_utterances(tier.words)]
    return speakers if _take_turns(speakers) and len(set(names)) == len(names) else []


def _take_turns(tiers: list[WordTier]) -> bool:
    """Tiers that cover the same stretches are not speakers, but a text and its translation."""
    return (
        len(tiers) > 1
        # After an @, ELAN always names a speaker.
        and any("@" in tier.name or holds_utterances(tier.words) for tier in tiers)
        and not any(_lies_within(a.words, b.words) for a, b in combinations(tiers, 2))
    )


def holds_utterances(items: list[Interval]) -> bool:
    return not_words(items) == "utterances" or 2 * sum(" " in i.text for i in items) > len(items)


def _seconds(items: list[Interval]) -> float:
    return sum(item.end - item.start for item in items)


def _lies_within(one: list[Interval], other: list[Interval]) -> bool:
    shorter, longer = sorted(map(_seconds, (one, other)))
    shared = float(seconds_covered(one, other).sum())
    # A listener's "mm" also lies inside the other's turn, but shares no boundary with it.
    edges = {item.start for item in one} & {item.start for item in other}
    return shared > 0.6 * longer or (shared > 0.9 * shorter and bool(edges))
