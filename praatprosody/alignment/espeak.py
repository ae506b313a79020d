"""Pronunciations from the eSpeak that is inside Praat."""

import re
from functools import cache, lru_cache
from typing import Any

from praatprosody.errors import ProsodyError
from praatprosody.io.textgrid import grid_from_praat
from praatprosody.speech.phones import is_vowel, plain_letters

_NO_SOUND = re.compile(r"\(.*\)|-")  # "(en)" stands where eSpeak reads a word as foreign
_FINAL_L_UNSAID = ("fr", "pt-BR")
_GERMAN_R = "ɐ̯"  # after a vowel; eSpeak has no symbol for it


@cache
def languages() -> dict[str, str]:
    """Map eSpeak's codes to its names for the languages."""
    from parselmouth.praat import call

    table = call("Extract espeak data", "Language properties")
    rows = range(1, call(table, "Get number of rows") + 1)
    return {call(table, "Get value", i, "id"): call(table, "Get value", i, "name") for i in rows}


def find_language(language: str) -> str:
    """Return eSpeak's code for a code or a name. "English" is the first of its kinds."""
    wanted = language.strip().casefold()
    by_length = sorted(languages().items(), key=lambda item: len(item[0]))
    for spellings in (lambda code, name: (code, name), lambda code, name: name.split(" (")[:1]):
        for code, name in by_length:
            if wanted in map(str.casefold, spellings(code, name)):
                return code
    raise ProsodyError(
        f'eSpeak has no language "{language}". Leave out `language=` to use the letters as phones, '
        f"or give one of: {', '.join(sorted(languages()))}."
    )


@lru_cache(maxsize=100_000)
def pronounce(word: str, language: str) -> tuple[str, ...]:
    """Return a word's phones in IPA."""
    if "-" in word and not any(map(str.isdigit, word)):
        return tuple(
            phone for part in word.split("-") if part for phone in pronounce(part, language)
        )
    phones = _phones(word, language)
    if len(word) <= 2 and word.isalpha():
        # Alone, "a" and "в" would be read as the names of letters, so another word follows them.
        both, after = _phones(f"{word} 3", language), pronounce("3", language)
        if after and len(both) > len(after) and both[-len(after) :] == after:
            phones = both[: -len(after)]
    # eSpeak says an l that ends a word after a vowel, but in many languages does not report it.
    spelt = plain_letters(word).removesuffix("e" if language.startswith("en") else "")
    lost = spelt.endswith("l") and phones and is_vowel(phones[-1]) and "l" not in phones[-1]
    return (*phones, "l") if lost and not language.startswith(_FINAL_L_UNSAID) else phones


def _phones(text: str, language: str) -> tuple[str, ...]:
    from parselmouth.praat import call

    textgrid, _ = call(_synthesiser(language), "To Sound", text, "yes")
    phones: list[str] = []
    for _, _, label in grid_from_praat(textgrid).tiers[-1].labelled:
        phone = _GERMAN_R if (label, language) == ("?", "de") else _NO_SOUND.sub("", label)
        if phone[:1] == "j" and is_vowel(phone[1:]):
            phones += ["j", phone[1:]]
        elif plain_letters(phone):
            phones.append(phone)
        elif phones and phone.isalpha():
            phones[-1] += phone
    return tuple(phones)


@cache
def _synthesiser(language: str) -> Any:
    from parselmouth.praat import call

    synthesiser = call("Create SpeechSynthesizer", languages()[language], "Male1")
    # At eSpeak's own sampling rate Praat does not resample, which would be most of the work.
    call(synthesiser, "Speech output settings", 22050, 0.01, 1, 1, 175, "IPA")
    return synthesiser
