"""Phones in IPA, SAMPA, ARPAbet or plain letters, and which of them are vowels."""

import re
import unicodedata
from collections.abc import Iterable

from anyascii import anyascii


def _table(pairs: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in pairs.split())


_VOWELS = "aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻᵿ"
# Transliterating would blur these, or give them a vowel letter.
_CONSONANTS = "ʃʒʂʐɕʑçʝχɣʁħɦθðβɸɟɡɬʔ"
_GLIDES = _table("й=j ў=w ɥ=w ʎ=l ɰ=w ʕ=ʔ ɚ=ə")
_NOT_SYLLABIC = "\u032f"
_ARPABET_VOWELS = _table(
    "AA=ɑ AE=æ AH=ʌ AH0=ə AO=ɔ AW=aʊ AX=ə AX-H=ə AXR=ɚ AY=aɪ EH=ɛ ER=ɝ EY=eɪ IH=ɪ IX=ɨ IY=i OW=oʊ "
    "OY=ɔɪ UH=ʊ UW=u UX=ʉ"
)
_ARPABET = _ARPABET_VOWELS | _table(
    "CH=tʃ DH=ð DX=ɾ EL=l EM=m EN=n ENG=ŋ EPI=ʔ HH=h HV=ɦ JH=dʒ NG=ŋ NX=n Q=ʔ SH=ʃ TH=θ Y=j ZH=ʒ"
)
_SAMPA = str.maketrans(
    _table("A=ɑ E=ɛ I=ɪ M=ɯ O=ɔ Q=ɒ U=ʊ V=ʌ Y=ʏ @=ə {=æ }=ʉ &=ɶ 1=ɨ 2=ø 3=ɜ 6=ɐ 7=ɤ 8=ɵ 9=œ")
    | _table("4=ɾ 5=ɫ ?=ʔ B=β C=ç D=ð G=ɣ H=ɥ J=ɲ K=ɬ L=ʎ N=ŋ R=ʁ S=ʃ T=θ X=χ Z=ʒ :=ː")
)
_POSITION = re.compile(r"_[BIES]$")  # Kaldi's mark of a phone's place in its word


def find_vowels(labels: Iterable[str]) -> set[str]:
    """Return those of a tier's labels that are vowels. Syllabic consonants are not.

    Give all the labels at once, since they show the notation: `V` and `Y` are vowels in SAMPA and
    consonants in ARPAbet.
    """
    return {label for label, phone in in_ipa(labels).items() if is_vowel(phone)}


def in_ipa(labels: Iterable[str]) -> dict[str, str]:
    """Rewrite ARPAbet and SAMPA labels. Others stay as they are, but a bracketed one is ""."""
    bare = {label: _POSITION.sub("", label.strip()) for label in set(labels)}
    bare = {label: "" if text.startswith(tuple("<[(")) else text for label, text in bare.items()}
    sampa = {label: _from_sampa(text) for label, text in bare.items()}
    codes = {label: text.upper().rstrip("012") for label, text in bare.items()}
    votes = [codes[label] in _ARPABET_VOWELS for label in bare if is_vowel(bare[label].lower())]
    stressed = any(re.fullmatch("[A-Z]{2}[012]", text) for text in bare.values())
    if not stressed and 2 * sum(votes) <= len(votes):
        return sampa
    return {
        label: _ARPABET.get(text.upper()) or _ARPABET.get(codes[label]) or text.lower()
        for label, text in bare.items()
    }


def is_vowel(phone: str) -> bool:
    """Say whether a phone in IPA, or a letter of any alphabet, is a vowel."""
    letters = plain_letters(phone).lstrip("ʔ")
    return bool(letters) and letters[0] in _VOWELS and phone[1:2] != _NOT_SYLLABIC


def plain_letters(phone: str) -> str:
    """Write a phone or a letter of any alphabet in IPA or Latin letters, without its marks."""
    letters = []
    for letter in unicodedata.normalize("NFC", phone.lower()):
        base, category = unicodedata.normalize("NFD", letter)[0], unicodedata.category(letter)
        if letter in _GLIDES or letter in _CONSONANTS:
            letters.append(_GLIDES.get(letter, letter))
        elif base in _VOWELS:
            letters.append(base)
        elif category[0] in "LM" and category != "Lm" and not "\u0300" <= letter < "\u0370":
            letters += filter(str.isalpha, anyascii(letter).lower())
    return "".join(letters)


def _from_sampa(label: str) -> str:
    if not label.isascii():
        return label
    # A digit after a small letter is a tone, and "_" begins a diacritic.
    plain = re.sub(r"(?<=[a-z])[0-57-9]+$|_[^^]", "", label)
    return plain.replace("_^", _NOT_SYLLABIC).translate(_SAMPA)
