"""What a label means in the usual conventions: ToBI and its relatives, C-PROM, PoLaR, numbers.

Each convention is given the tier, since the same label means different things on different tiers.
"""

import re
from collections.abc import Callable
from enum import Enum

from praatprosody.speech.tiers import Tier

NO, YES = "0", "1"


class NoClass(Enum):
    """Why a word has no class."""

    UNLABELLED = "not labelled"
    UNKNOWN = "not known"
    UNDECIDED = "undecided"


Label = str | NoClass
Convention = Callable[[Tier], Callable[[str], Label]]

_TONES = re.compile(r"(?:HiF0|%[re]|[HLMX][aip]?|[hl]|[-+*%!^¡<>()\[\].,;/\\?=~#\s])+")
_C_PROM = re.compile(r"[Ppzc@$%#_*+!\s]+")
_NOTHING = re.compile(r"0|[_#]+")
_BREAK_INDEX = re.compile(r"[0-4][-p]{0,2}")
_GROUP_END = re.compile(r"1|B|\|+|‖")
# A tone after the percent sign starts a phrase (%H), and %r is a restart.
_FINAL_TONE = re.compile(r"(?:[!^]?[HLM]-)?(?:[!^]?[HLMX])*%(?![!^]?[HLMre])")
_INITIAL_TONE = re.compile(r"%(?:[HLM]+(?![*+])|[re])")
_PHRASE_ACCENT = re.compile(r"[!^]?[HL]-")
_ACCENT_SHAPES = {
    "H*+L": r"H\*L.*",
    "L+H*": r"LH\*.*",
    "L*+H": r"H?L\*H.*",
    "H+L*": r"HL\*|HH\*L?",  # ToBI's H+!H* is an early peak too
    "H*": r"H\*H?",
    "L*": r"L\*L?",
}


def doubtful(label: str) -> bool:
    # ToBI's X*? is surely an accent, of a doubtful type.
    return label == "?" or ("*" in label and "?" in label and not label.startswith("X*?"))


def as_written(tier: Tier) -> Callable[[str], Label]:
    """Each label is a class."""
    return lambda label: NoClass.UNDECIDED if label == "?" else label


def prominence(tier: Tier) -> Callable[[str], Label]:
    # In C-PROM a star is a breath.
    c_prom = "delivery" in tier.name.casefold() or bool(_texts(tier) & {"P", "p"})

    def read(label: str) -> Label:
        if doubtful(label):
            return NoClass.UNDECIDED
        if label in ("1", "S", "W"):
            return YES
        if _C_PROM.fullmatch(label) and (c_prom or "p" in label.lower()):
            return YES if "p" in label.lower() else NO
        if _TONES.fullmatch(label):
            return YES if "*" in label else NO
        return NO if _NOTHING.fullmatch(label) else NoClass.UNKNOWN

    return read


def phrase_ends(tier: Tier) -> Callable[[str], Label]:
    """The ends of intonation phrases: a boundary tone, break index 4, or a plain mark."""
    indices = any(_BREAK_INDEX.fullmatch(text) for text in _texts(tier) - {NO, YES})

    def read(label: str) -> Label:
        if label in ("?", "%?"):
            return NoClass.UNDECIDED
        if indices and _BREAK_INDEX.fullmatch(label):
            return YES if label.startswith("4") else NO
        if _GROUP_END.fullmatch(label):
            return YES
        if _TONES.fullmatch(label):
            return YES if _FINAL_TONE.search(label) else NO
        return NO if _NOTHING.fullmatch(label) else NoClass.UNKNOWN

    return read


def accents(tier: Tier) -> Callable[[str], Label]:
    """A starred tone is a class, without the edge tones that are written next to it."""
    if not _holds_tones(tier):
        return as_written(tier)

    def read(label: str) -> Label:
        if label == "?" or ("*" in label and "?" in label):
            return NoClass.UNDECIDED
        if not _TONES.fullmatch(label):
            return NoClass.UNKNOWN
        for edge_tone in (_INITIAL_TONE, _FINAL_TONE, _PHRASE_ACCENT):
            label = edge_tone.sub("", label)
        typed = [tone for tone in label.split() if "*" in tone and tone.strip("*")]
        return typed[-1] if typed else NoClass.UNLABELLED

    return read


def boundary_tones(tier: Tier) -> Callable[[str], Label]:
    """A final boundary tone is a class, with its phrase accent if that is in the same label."""
    if not _holds_tones(tier):
        return lambda label: NoClass.UNLABELLED if label in (NO, YES) else as_written(tier)(label)

    def read(label: str) -> Label:
        if label == "?" or "%?" in label:
            return NoClass.UNDECIDED
        if not (_TONES.fullmatch(label) or label in (NO, YES)):
            return NoClass.UNKNOWN
        return tone[0] if (tone := _FINAL_TONE.search(label)) else NoClass.UNLABELLED

    return read


def accent_shape(accent: str) -> str | None:
    """Return our accent type that is nearest to one of another inventory: H*+L for ToDI's !H*L."""
    tones = re.sub(r"[^HL*]", "", accent)
    return next((shape for shape, own in _ACCENT_SHAPES.items() if re.fullmatch(own, tones)), None)


def boundary_shape(tone: str) -> str | None:
    """Return our boundary tone that is nearest to one of another inventory."""
    if tone.replace("!", "") == "H-L%":  # ToBI's plateau
        return "%"
    return {"L%": "L%", "H%": "H%", "M%": "%", "%": "%"}.get(tone[-2:])


def no_shape(label: str) -> None:
    return None


def _texts(tier: Tier) -> set[str]:
    return {item.text for item in tier.labelled}


def _holds_tones(tier: Tier) -> bool:
    return any(_TONES.fullmatch(text) and set(text) & set("*%") for text in _texts(tier))
