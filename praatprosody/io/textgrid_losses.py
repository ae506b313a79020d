"""What Praat's TextGrid reader loses without a word, noticed from the file's own text."""

import codecs
import re
from collections import Counter
from itertools import islice

from praatprosody.errors import ProsodyError
from praatprosody.speech.tiers import Grid

_NANOSECOND = 1e-9
_ADVICE = "Mend that in a text editor. Do not save the file from Praat, which would keep the loss."
# Praat sees strings and free-standing numbers, and passes over comments and all other words.
_VALUE = re.compile(
    r'(?:\s+|![^\r\n]*|[^\s"+\-\d]\S*)*+'
    r'(?:"(?P<string>[^"]*(?:""[^"]*)*)"|(?P<number>[-+\d]\S*)|"|$)',
    re.ASCII,
)
_NOT_PLAIN = re.compile(r"[^ -~]")


class Source:
    """The strings and numbers of a text TextGrid, with their places in the file."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name = name
        # Only quotes and digits matter here, and Latin-1 keeps every 8-bit encoding's bytes.
        wide = content.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE))
        self.codec = "utf-16" if wide else "latin-1"
        self.text = content.removeprefix(codecs.BOM_UTF8).decode(self.codec, errors="replace")
        if "\0" in self.text:
            self.text = self.text.replace("\0", "")
            if re.search(r"[^ -~\t\r\n]", self.text) or content.count(0) < len(content) // 2:
                raise ProsodyError(
                    f"{name} looks like UTF-16 without a byte order mark, which Praat garbles. "
                    "Save it as UTF-8 from a text editor."
                )
        self.chronological = "chronological" in self.text[:40]
        self.values = [value for value in _VALUE.finditer(self.text) if value.lastgroup]
        for value in self.values:
            if value["number"] and re.search(r"\d,\d", value["number"]):
                raise self._loss(
                    value, f"the time {value['number']} has a decimal comma, not a point"
                )

    def without_zero_lengths(self) -> bytes | None:
        """Start each zero-length interval 1 ns earlier, or Praat drops the one after it."""
        starts = []
        points = False
        for first, second, label in zip(
            self.values, self.values[1:], self.values[2:], strict=False
        ):
            if label["string"] in ("IntervalTier", "TextTier"):
                points = label["string"] == "TextTier"
            elif label["string"] is not None and first["number"] and second["number"]:
                time = _number(first["number"])
                if time == _number(second["number"]) and not (points or self.chronological):
                    starts.append((first, time))
        if not starts:
            return None
        waiting = Counter(time for _, time in starts)
        parts, reached = [], 0
        for value, time in starts:
            parts += [self.text[reached : value.start("number")]]
            parts += [repr(time - waiting[time] * _NANOSECOND)]
            waiting[time] -= 1
            reached = value.end()
        return "".join([*parts, self.text[reached:]]).encode(self.codec)

    def check_nothing_lost(self, grid: Grid) -> None:
        strings = (value for value in self.values if value["string"])
        written = list(islice(strings, 1 if self.chronological else 2, None))
        read = [
            text
            for tier in grid.tiers
            for text in (
                "TextTier" if tier.points else "IntervalTier",
                tier.name,
                *(interval.text for interval in tier.intervals),
            )
            if text
        ]
        if len(written) <= len(read):
            return
        left = Counter(_NOT_PLAIN.sub("", text) for text in read)
        for value in written:
            plain = _NOT_PLAIN.sub("", value["string"].replace('""', '"'))
            left[plain] -= 1
            if left[plain] < 0:
                raise self._loss(
                    value,
                    f'Praat would lose the label "{plain}": it has the time of the one before it, '
                    'lies beyond a "size" that is too small, or follows a lone quotation mark',
                )

    def _loss(self, value: re.Match[str], cause: str) -> ProsodyError:
        line = len(re.findall(r"\r\n?|\n", self.text[: value.start(value.lastgroup or 0)])) + 1
        return ProsodyError(f"In {self.name}, line {line}, {cause}. {_ADVICE}")


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return float("nan")
