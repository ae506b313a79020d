"""A word's phones, divided into syllables."""

from itertools import pairwise

from praatprosody.alignment.pronunciation import UNKNOWN, Pronunciation
from praatprosody.speech.phones import is_vowel, plain_letters

_SONORITY = {"jw": 3, "lrʁ": 2, "mn": 1}  # stops and fricatives have 0
_SYLLABIC = "\u0329"


def syllable_starts(word: Pronunciation) -> list[int]:
    """Return the number of the first phone of each syllable.

    A syllable begins with as many consonants as rise in sonority towards its vowel. Vowel letters
    side by side count as one vowel. Where a word's sounds are not known, neither are its syllables.
    """
    phones = word.phones
    if UNKNOWN in phones:
        return []
    nuclei = [i for i, phone in enumerate(phones) if is_vowel(phone) or _SYLLABIC in phone]
    starts = [0]
    for before, start in pairwise(nuclei):
        if start - before > 1:
            start -= 1
            while start - before > 1 and _rises(phones[start - 1], phones[start], word.by_letters):
                start -= 1
        elif word.by_letters:
            continue
        starts.append(start)
    return starts


def _rises(first: str, second: str, by_letters: bool) -> bool:
    # Letters such as "ch" and "th" are one sound.
    digraph = by_letters and second == "h" != first
    return digraph or _sonority(second) - _sonority(first) >= 2


def _sonority(phone: str) -> int:
    letter = plain_letters(phone)[:1]
    return next((level for letters, level in _SONORITY.items() if letter in letters), 0)
