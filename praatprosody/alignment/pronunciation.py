"""A word's phones: from the user's dictionary, else from eSpeak, else its letters."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from praatprosody.alignment import espeak
from praatprosody.io.dictionary import read_dictionary
from praatprosody.speech.phones import in_ipa, is_vowel, plain_letters
from praatprosody.speech.spelling import REMARK

Phones = tuple[str, ...]

UNKNOWN = "spn"  # speech whose sounds are not known, as MFA writes it

_SOME_SPEECH = (UNKNOWN,) * 3
_UNINTELLIGIBLE = re.compile(r"x{2,}|y{3}|w{3}")
_HUM = re.compile(r"[hm][hm-]*m")  # eSpeak would spell these out
_LONGEST_WORD = 60  # letters; more is a web address or the like
_PHONES_A_DIGIT = 3


class Pronunciation(NamedTuple):
    """`labels` go on the tier, and `phones` are the same in IPA or letters."""

    labels: Phones
    phones: Phones
    by_letters: bool = False


@dataclass(frozen=True)
class Lexicon:
    """`language` is eSpeak's code, or "" for none."""

    language: str = ""
    dictionary: Path | None = None

    @property
    def entries(self) -> Mapping[str, Pronunciation]:
        if self.dictionary is None:
            return {}
        return _entries(self.dictionary, self.dictionary.stat().st_mtime_ns)

    def pronounce(self, word: str) -> Pronunciation:
        spelt = folded(word)
        if word == REMARK:
            return Pronunciation((), ())
        if listed := self.look_up(word):
            return listed
        if _UNINTELLIGIBLE.fullmatch(spelt) or len(spelt) > _LONGEST_WORD:
            return Pronunciation(_SOME_SPEECH, _SOME_SPEECH)
        if self.language and not _HUM.fullmatch(spelt):
            # Capitals throughout may be an abbreviation, which eSpeak knows how to say.
            text = re.sub(r"[\\()\[\]{}]", "", word if word.isupper() else spelt)
            if spoken := espeak.pronounce(text, self.language):
                return Pronunciation(spoken, spoken)
        letters = letters_of(spelt) or _SOME_SPEECH
        return Pronunciation(letters, letters, by_letters=True)

    def look_up(self, word: str) -> Pronunciation | None:
        """Find a word in the dictionary, or else each of the parts that its hyphens divide."""
        entries, spelt = self.entries, folded(word)
        if spelt in entries:
            return entries[spelt]
        parts = [entries.get(part) for part in spelt.strip("'-").split("-")]
        found = [part for part in parts if part]
        if len(found) < len(parts):
            return None
        labels = tuple(label for part in found for label in part.labels)
        return Pronunciation(labels, tuple(phone for part in found for phone in part.phones))


@lru_cache(maxsize=1)
def _entries(path: Path, _modified: int) -> dict[str, Pronunciation]:
    """Of a word's pronunciations take the likeliest or, among equals, the first."""
    lines = sorted(read_dictionary(path), key=lambda line: -line[1])
    ipa = in_ipa(label for _, _, labels in lines for label in labels)
    phones = {
        label: phone if plain_letters(phone) and label not in (UNKNOWN, "sil") else UNKNOWN
        for label, phone in ipa.items()
    }
    return {
        folded(word): Pronunciation(labels, tuple(map(phones.__getitem__, labels)))
        for word, _, labels in reversed(lines)
    }


def folded(word: str) -> str:
    return unicodedata.normalize("NFC", word.lower().replace("’", "'").replace("i\u0307", "i"))


@lru_cache(maxsize=100_000)
def letters_of(word: str) -> Phones:
    """Return the letters, each with the marks that follow it."""
    # Digits after a letter are tones. Those before any letter are a number, said we know not how.
    number = re.match(r"\W*(\d[\d.,:/-]*)", word)
    digits = len(re.sub(r"\D", "", number[1]).rstrip("0")) if number else 0
    phones = [UNKNOWN] * (_PHONES_A_DIGIT * max(digits, 1) if number else 0)
    for letter in word:
        category = unicodedata.category(letter)
        if category[0] not in "LM" or letter in "ˈˌ":
            continue
        sounds = plain_letters(letter)
        if sounds and category in ("Lo", "Mc", "Mn") and letter not in "ʔǀǁǂǃ":
            # In scripts without capitals a sign is often a whole syllable.
            phones += sounds
        elif sounds:
            phones.append(letter)
        elif phones and phones[-1] != UNKNOWN:
            phones[-1] += letter
    return tuple(_with_glides(phones))


def _with_glides(phones: list[str]) -> list[str]:
    """Write the y of "yes" and "mayo" as j, so that each label is a vowel or a consonant."""
    vowel = [True, *(is_vowel(phone) and phone != "y" for phone in phones), False]
    return [
        "j" if phone == "y" and vowel[i] and vowel[i + 2] else phone
        for i, phone in enumerate(phones)
    ]
