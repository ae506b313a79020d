"""Contours as users type and read them: `c=`, `3,0`, or any coder's tokens with spaces between."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress

from praatprosody import contracts, registry
from praatprosody.errors import ProsodyError
from praatprosody.speech.coding import Ngram

_NUMBER = re.compile(r"[-+\u2212]?\d[\d/.]*")


def traits(coder: str) -> contracts.Traits:
    return contracts.traits(registry.coder(coder))


def parse_contour(text: str, coder: str, known: Collection[str] = ()) -> Ngram:
    """Read a typed contour. `known` has the tokens of the corpus, to part those typed together."""
    words = text.split()
    if words and all(word in known for word in words):
        return tuple(words)
    parts = text.replace(",", " ").split()
    if not parts:
        raise ProsodyError("The contour is empty. Type one such as 3,0 or c=.")
    if traits(coder).numbered and all(map(_NUMBER.fullmatch, parts)):
        return _from_numbers(parts, coder, known)
    return tuple(token for part in parts for token in _parted(part, coder, known))


def as_text(tokens: Sequence[str], coder: str) -> str:
    """Write a contour so that it can be typed again: slopes as `b=C`, other tokens spaced."""
    return ("" if traits(coder).letters else " ").join(tokens)


def as_numbers(tokens: Sequence[str], coder: str) -> str:
    """Write `=C` as `0 -3`, or return "" if the coder's tokens are no numbers."""
    return " ".join(contracts.numbers(registry.coder(coder), tokens))


def contour_columns(tokens: Sequence[str], coder: str) -> dict[str, str]:
    return {"contour": as_text(tokens, coder), "numbers": as_numbers(tokens, coder)}


def sketch(tokens: Sequence[str], coder: str) -> list[tuple[float, float]]:
    """Return the corners of a contour, as time and semitones, or none if its coder cannot draw."""
    return contracts.sketch(registry.coder(coder), tokens)


def _from_numbers(parts: Sequence[str], coder: str, known: Collection[str]) -> Ngram:
    plugin, tokens = registry.coder(coder), []
    seen = {_number(token, coder): token for token in sorted(known)}
    for part in parts:
        number = part.replace("\u2212", "-").removeprefix("+")
        tokens.append(seen.get(number) or contracts.token(plugin, number))
        if not tokens[-1]:
            raise ProsodyError(
                f"The coder {plugin.name} has no symbol for {number}. "
                "Type numbers as the column `number` of its codes has them, such as 3,0."
            )
    return tuple(tokens)


def _parted(word: str, coder: str, known: Collection[str]) -> list[str]:
    if word in known:
        return [word]
    longest_first = sorted(known, key=len, reverse=True)
    for pattern in ("|".join(map(re.escape, longest_first)), r"\D\d*"):
        tokens = re.findall(pattern, word)
        if "".join(tokens) == word and all(t in known or _number(t, coder) for t in tokens):
            return tokens
    as_numbers([word], coder)  # a coder that knows its tokens says what is wrong with this one
    return [word]


def _number(token: str, coder: str) -> str:
    with suppress(ProsodyError):
        return as_numbers([token], coder)
    return ""
