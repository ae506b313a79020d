"""29 broad sounds that most languages have, and which of them a phone or letter may be."""

import numpy as np

from praatprosody.alignment.spectra import Matrix
from praatprosody.speech.phones import plain_letters

STATES = 3  # the beginning, the middle and the end of a sound

# Each sound is named by the first of the symbols that count as it.
_VOWELS = ["i", "ɪɨᵻ", "e", "ɛæ", "aɑɐʌɶ", "oɔɒ", "uʊɯᵿ", "əɜɘɵɤɚɝɞ", "yʏøœʉ"]
_CONSONANTS = [
    *("p", "b", "t", "dðɟ", "kcq", "gɡ", "fθɸ", "vβ", "s", "z", "ʃʂɕçɬ", "ʒʐʑ", "xχɣħ", "hɦʔ"),
    *("m", "n", "l", "rʁ", "jʝ", "w"),
]
SOUNDS = _VOWELS + _CONSONANTS
SILENCE = len(SOUNDS) * STATES
COLUMNS = SILENCE + 1

_NUMBERS = {symbol: number for number, symbols in enumerate(SOUNDS) for symbol in symbols}
# What else a symbol often stands for, in spelling or in casual speech.
_ALSO = {
    **{"a": "ɛəeo", "e": "ɛəɪi", "i": "ɪjaə", "o": "uəa", "u": "yəwa", "y": "iɪja", "ə": "ɪɛa"},
    **{"ɪ": "ieə", "ɛ": "ea", "c": "stʃ", "g": "xʒkn", "j": "ʒxi", "x": "ksʃ", "w": "vuo"},
    **{"h": "xʃdf", "s": "zʃ", "z": "sʒ", "v": "fw", "d": "t", "b": "p", "r": "ə", "ʁ": "x"},
    **{"t": "dfʃs", "p": "fb", "l": "uo"},
}
# Beside the sound itself, which has 1: those others, any vowel or any consonant, and anything.
_ALSO_SHARE, _KIND_SHARE, _ANY_SHARE = 0.5, 0.3, 0.03


def sounds_of(phone: str) -> list[int]:
    """Return the sound in each state of a phone: a diphthong or an affricate has two."""
    return [_NUMBERS[symbol] for symbol in _symbols(phone)]


def expected_sounds(phone: str) -> Matrix:
    """Return for each state of a phone the share of each column, before anything is learnt."""
    shares = np.full((STATES, COLUMNS), _ANY_SHARE / COLUMNS, np.float32)
    for state, symbol in enumerate(_symbols(phone)):
        own = shares[state, state:SILENCE:STATES]
        kind = slice(len(_VOWELS)) if _NUMBERS[symbol] < len(_VOWELS) else slice(len(_VOWELS), None)
        own[kind] += _KIND_SHARE / len(own[kind])
        own[_NUMBERS[symbol]] += 1
        for other in _ALSO.get(symbol, ""):
            own[_NUMBERS[other]] += _ALSO_SHARE / len(_ALSO[symbol])
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


def _symbols(phone: str) -> str:
    letters = plain_letters(phone)
    if not phone.isascii():
        # These stand for one sound where Cyrillic or Greek is transliterated.
        for pair, symbol in (("sh", "ʃ"), ("zh", "ʒ"), ("kh", "x"), ("ch", "tʃ"), ("ng", "n")):
            letters = letters.replace(pair, symbol)
    if not letters:
        return ""
    first, last = letters[0], letters[-1]
    if first == "y" != last:
        return "j" + last * 2
    return first + (first if _NUMBERS[first] < len(_VOWELS) else last) + last
