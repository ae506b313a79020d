"""Praat's Picture window."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

from praatprosody.praat.job import Job
from praatprosody.praat.reply import Reply

RESTORE_VIEWPORT = "Select outer viewport: left, right, top, bottom"

RESTORE_PEN = (
    'Colour: {extractNumber (info$, "Red:"), extractNumber (info$, "Green:"), '
    'extractNumber (info$, "Blue:")}',
    'Line width: extractNumber (info$, "Line width:")',
    'nocheck do (extractLine$ (info$, "Line type: ") + " line")',
)
_SMALLEST = 0.75
# The codes of Praat's GraphicsP.h. Settings leave no ink, and texts are stored as 8-byte words.
_SET_VIEWPORT = 101
_SETTINGS = {102, 103, 104, *range(119, 129), *range(139, 148), 157, 159, 164, 165, 167, 168}
_NUMBERS_BEFORE_TEXT = {105: 3, 160: 5}
_TRIGRAPHS = str.maketrans(
    {"\\": r"\bs", "%": r"\% ", "#": r"\# ", "^": r"\^ ", "_": r"\_ ", "\n": " "}
)


def plain(text: str) -> str:
    """Keep Praat from reading a label's characters as italic, bold, superscript or subscript."""
    return text.translate(_TRIGRAPHS)


def note_viewport(reply: Reply) -> None:
    """Give the script `info$`, and the selection's `left`, `right`, `top` and `bottom`."""
    reply.lines.append("info$ = Picture info")
    for side in ("left", "right", "top", "bottom"):
        reply.lines.append(f'{side} = extractNumber (info$, "Outer viewport {side}:")')


class Page(NamedTuple):
    """The Picture window's height, and how far down it has been drawn in, in inches."""

    height: float
    used: float

    @classmethod
    def read(cls, content: bytes) -> "Page":
        """Read a Praat picture file: a list of operations, each with its count of numbers."""
        height = int(content[12:16]) if content[12:16].isdigit() else 12
        place, bottom, used = 20, 0.0, 0.0
        while place + 8 <= len(content):
            code, count = map(int, struct.unpack_from(">2f", content, place))
            place += 8
            if count < 0:
                (count,), place = struct.unpack_from(">i", content, place), place + 4
            if code == _SET_VIEWPORT:
                bottom = height - struct.unpack_from(">4f", content, place)[2]
            elif code not in _SETTINGS:
                used = max(used, bottom)
            place += 4 * count + 4 * (count - _NUMBERS_BEFORE_TEXT.get(code, count))
        return cls(height, used)


class Drawing(NamedTuple):
    """A figure's size in inches, and its commands. It has none if it is too detailed for Praat."""

    name: str
    width: float
    height: float
    commands: list[str] | None


def draw_figures(job: Job, reply: Reply, drawings: Sequence[Drawing]) -> None:
    """Draw as wide as the selection, but below whatever is there. Leave the last one selected."""
    if not drawings:
        return
    page = Page.read(job.picture())
    left, right, top = (float(job[f"viewport_{side}"]) for side in ("left", "right", "top"))
    top, drawn = max(top, page.used), None
    note_viewport(reply)
    for name, width, height, commands in drawings:
        # Much smaller letters could not be read.
        scale = max(min((right - left) / width, 1), _SMALLEST)
        place = left, left + width * scale, top, top + height * scale
        if commands is None:
            reply.say([f"{name} has too much detail for the Picture window. Open the file."])
        elif place[3] > page.height and top > 0:
            reply.say([f'{name} has no room in the Picture window. Make room with "Erase all".'])
        else:
            reply.do("Select inner viewport", *place)
            reply.lines += [f"scale = {scale}", *commands]
            reply.say([f"{name} is in the Picture window{', further down' * (top > 0)}."])
            top, drawn = place[3], place
    if drawn:
        reply.do("Select outer viewport", *drawn)
        reply.lines += RESTORE_PEN
