"""The words of a transcript, apart from its punctuation and its remarks."""

import re
import unicodedata
from collections.abc import Sequence
from statistics import fmean

from praatprosody.errors import ProsodyError

REMARK = ""  # stands for [laughs] and the like: something may be heard, but no word

_REMARKS = r"\[[^\[\]]*\]|<[^<>]*>|\{[^{}]*\}|\(\(.*?\)\)|\([^()]*\)|\*\w[^*]*\*|&=\S+|\?{2,}"
# Brackets that touch letters are a part of the word, as in "goin(g)".
_TOKEN = re.compile(rf"(?P<remark>{_REMARKS})(?!\w)|[^\s—…]+")
_REMARK_AFTER_WORD = re.compile(r"(?<=\S)(?=\[[^\[\]]{3,}\](?!\w))")
_RUN_TOGETHER = re.compile(r"(?<=[^\W\d])(--+|\.{2,}|[,;])(?=[^\W\d])|[\0-\x1f]")
_BRACKETED_IPA = re.compile(r"\s*\[([^\[\]]*[ɐ-˿][^\[\]]*)\]\s*")
# Apostrophes and hyphens are letters in many orthographies, and mark clitics in others.
_PUNCTUATION = '.,;:!?¿¡"“”„‟«»‹›–/|‖*_#+=~<>。，、！？：；「」『』،؛؟।॥։።፣♪'
_BRACKETS = (("(", ")"), ("[", "]"), ("{", "}"), ("‘", "’"))
# The mean length beyond which the pieces between spaces cannot be words.
_UNSPACED = {
    ("CJK", "HIRAGANA", "KATAKANA"): 4.5,
    ("THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN"): 12,
}


def split_words(text: str) -> list[str]:
    """Return the words as they are spelt, with `REMARK` for each remark in brackets."""
    if phonetic := _BRACKETED_IPA.fullmatch(text):
        text = phonetic[1]
    words = []
    for token in _TOKEN.finditer(_REMARK_AFTER_WORD.sub(" ", _RUN_TOGETHER.sub(" ", text))):
        word = REMARK if token["remark"] else bare(token[0])
        if token["remark"] or any(letter.isalnum() or letter in "&%" for letter in word):
            words.append(word)
    return words


def check_spaces(words: Sequence[str]) -> None:
    """Refuse a transcript whose script has no spaces, unless somebody has put them in."""
    for scripts, longest in _UNSPACED.items():
        own = [word for word in words if word and unicodedata.name(word[0], "").startswith(scripts)]
        if 2 * len(own) > len(words) and fmean(map(len, own)) > longest:
            raise ProsodyError(
                f'The transcript has no spaces in "{max(own, key=len)[:20]}". '
                "Put a space between words, by hand or with a word segmenter for the language."
            )


def bare(token: str) -> str:
    word = token.strip(_PUNCTUATION)
    for opening, closing in _BRACKETS:
        if word.startswith(opening) and closing not in word[:-1]:
            word = word[1:].removesuffix(closing)
        elif opening not in word and closing != "’":
            word = word.removesuffix(closing)
    if len(word) > 2 and word[0] == word[-1] == "'":
        word = word[1:-1]
    return word if word == token else bare(word)
