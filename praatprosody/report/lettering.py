"""Labels in any script, made to fit their room."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.textpath import text_to_path

_LARGEST, _SMALLEST, _TINY = 9.0, 6.0, 5.0


@contextmanager
def lettering_for(texts: Iterable[str]) -> Iterator["Lettering"]:
    """Inside `canvas`, add installed fonts for the letters that the usual one lacks."""
    families = list(matplotlib.rcParams["font.family"])
    letters = {letter for text in texts for letter in text if letter.isprintable()}
    lacking = _lacking(letters, font_manager.findfont(families[0]))
    for font in sorted(font_manager.fontManager.ttflist, key=_sans_first):
        upright = font.style == "normal" and "Last Resort" not in font.name
        if lacking and upright and (still := _lacking(lacking, font.fname)) != lacking:
            families, lacking = [*families, font.name], still
    with matplotlib.rc_context({"font.family": families}):
        yield Lettering("".join(sorted(lacking)))


@dataclass(frozen=True)
class Lettering:
    """Measures text in printer's points. `missing` has the letters that no font has."""

    missing: str

    def width(self, text: str, size: float, weight: str = "normal") -> float:
        font = font_manager.FontProperties(size=size, weight=weight)
        return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0])

    def fit(self, text: str, width: float, height: float, weight: str) -> dict[str, Any]:
        """Return the arguments of `Axes.text` that centre `text` in a box.

        It is made smaller, then turned on its side, and shortened only if neither is enough.
        """
        text = " ".join(text.split())[:200]
        length = max(self.width(text, 1, weight), 0.1)
        turned = width / length < _SMALLEST and height > width
        room = height if turned else width
        size = max(min(room / length, min(_SMALLEST + 1, width + 1) if turned else _LARGEST), _TINY)
        while len(text) > 2 and self.width(text, size, weight) > room + 2:
            text = f"{text[:-2]}…"
        return {
            "s": text,
            "size": size,
            "rotation": 90 * turned,
            "rotation_mode": "anchor",
            "ha": "center",
            "va": "center_baseline",
        }


def _lacking(letters: set[str], path: str) -> set[str]:
    try:
        font = font_manager.get_font(path)
    except (OSError, RuntimeError):  # removed since matplotlib listed it
        return letters
    return {letter for letter in letters if not font.get_char_index(ord(letter))}


def _sans_first(font: font_manager.FontEntry) -> tuple[bool, str, str]:
    return "Sans" not in font.name, font.name, font.fname
