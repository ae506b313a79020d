"""A voice's intervals on any tier, and its syllables and vowels from the best source there is."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import compress
from typing import Literal, NamedTuple

import numpy as np

from praatprosody.corpus.voice import Voice
from praatprosody.errors import ProsodyError
from praatprosody.speech.phones import find_vowels
from praatprosody.speech.syllables import syllables
from praatprosody.speech.tiers import Interval, Tier, edges_of, seconds_covered
from praatprosody.speech.word_tiers import find_tier, words_of

SYLLABLE_TIERS = ("syllables", "syllable", "syll", "syl", "MAS", "SyllAlign")
PHONE_TIERS = ("phones", "phone", "phonemes", "phoneme", "segments", "MAU", "PhonAlign", "ph")

# Outside a word tier only these are pauses. There `*`, `AP` and `(H)` are categories, `@` a vowel.
PAUSE = re.compile(r"[#_]+|<p:?>|h#|(?i:[<\[{(]?(?:sil|silence|sp|pau|pause|brth|eps)[>\]})]?)")
_NO_PHONE = re.compile(rf"{PAUSE.pattern}|[-+*]+|[<\[(].+|spn")


class Phones(NamedTuple):
    intervals: list[Interval]
    is_vowel: list[bool]

    @property
    def vowels(self) -> list[Interval]:
        return list(compress(self.intervals, self.is_vowel))


class Syllables(NamedTuple):
    """`source` says whether they are a tier's, the vowels of a tier, or were found in the sound."""

    intervals: list[Interval]
    source: Literal["syllable tier", "phone tier", "sound"]


def phones_of(voice: Voice) -> Phones:
    """Return the phones of the voice's own tier of phones, or none if there is no such tier."""
    tier = _tier_called(voice, PHONE_TIERS)
    phones = (
        [phone for phone in _in_speech(voice, tier.labelled) if not _NO_PHONE.fullmatch(phone.text)]
        if tier
        else []
    )
    vowels = find_vowels(phone.text for phone in phones)
    return Phones(phones, [phone.text in vowels for phone in phones]) if vowels else Phones([], [])


def syllables_of(voice: Voice, phones: Phones) -> Syllables:
    if tier := _tier_called(voice, SYLLABLE_TIERS):
        found = _in_speech(voice, words_of(tier)) or unlabelled_speech(voice, tier)
        if found:
            return Syllables(found, "syllable tier")
    if phones.intervals:
        return Syllables(_around_vowels(phones, voice.words), "phone tier")
    return Syllables(syllables(voice.recording, voice.track), "sound")


def unlabelled_speech(voice: Voice, tier: Tier) -> list[Interval]:
    """Return the empty intervals that are no pauses, for a tier that has only boundaries."""
    empty = [item._replace(text="") for item in tier.intervals if not item.text.strip()]
    if len(tier.intervals) < 2:
        return []
    if voice.turns.speech:
        return _in_speech(voice, empty)
    return list(compress(empty, voice.spans(empty).share(voice.track.voiced) >= 0.15))


def _tier_called(voice: Voice, names: Sequence[str]) -> Tier | None:
    # Where `align` had to call its words "words-2", its "phones-2" belong to them.
    ending = re.search(r"-\d+$", voice.turns.tier)
    names = [names[0] + ending[0], *names] if ending else names
    for name in names if voice.analysis.grid else ():
        with suppress(ProsodyError):
            if not (tier := find_tier(voice.analysis.grid, name, voice.turns.owner)).points:
                return tier
    return None


def _in_speech(voice: Voice, intervals: Sequence[Interval]) -> list[Interval]:
    """Keep the intervals that lie mostly in this speaker's words, if there are words."""
    if not voice.turns.speech:
        return list(intervals)
    starts, ends = edges_of(intervals)
    return list(
        compress(intervals, 2 * seconds_covered(intervals, voice.turns.speech) > ends - starts)
    )


def _around_vowels(phones: Phones, words: Sequence[Interval]) -> list[Interval]:
    """Give each vowel a syllable. It starts with its word, or else with one consonant."""
    starts, ends = edges_of(phones.intervals)
    word = np.searchsorted(edges_of(words)[0], (starts + ends) / 2)
    stretch = np.cumsum(np.r_[False, (np.diff(word) > 0) | (starts[1:] > ends[:-1] + 0.001)])
    vowels = np.flatnonzero(phones.is_vowel)
    opens = np.r_[True, np.diff(stretch[vowels]) > 0]
    after_vowel = np.r_[False, np.diff(vowels) == 1]
    first = np.where(opens, stretch.searchsorted(stretch[vowels]), vowels - ~after_vowel)
    stop = np.minimum(np.r_[first[1:], len(starts)], stretch.searchsorted(stretch[vowels], "right"))
    return [
        Interval(float(starts[one]), float(ends[other - 1]), "")
        for one, other in zip(first, stop, strict=True)
    ]


def between_pauses(intervals: Sequence[Interval], shortest_pause: float) -> list[Interval]:
    """Join intervals into the stretches that pauses set apart."""
    stretches: list[Interval] = []
    for start, end, _ in sorted(intervals):
        if stretches and start - stretches[-1].end < shortest_pause - 1e-6:
            stretches[-1] = stretches[-1]._replace(end=max(end, stretches[-1].end))
        else:
            stretches.append(Interval(start, end, ""))
    return stretches
