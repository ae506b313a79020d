"""Praat's Picture window."""

import struct
from collections.abc import Sequence

from praatprosody.praat.reply import Reply

RESTORE_VIEWPORT = "Select outer viewport: left, right, top, bottom"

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


def paste_figures(reply: Reply, figures: Sequence[bytes]) -> None:
    """Fit the first PNG into the selected viewport, and each further one into as much below it."""
    if not figures:
        return
    note_viewport(reply)
    for number, png in enumerate(figures):
        wide, high = struct.unpack(">II", png[16:24])
        reply.lines += [
            f"upper = top + {number} * (bottom - top)",
            "Select inner viewport: left, right, upper, upper + bottom - top",
            "Axes: 0, 1, 0, 1",
            'Paint rectangle: "white", 0, 1, 0, 1',
            f"width = min (right - left, (bottom - top) * {wide / high})",
            f"Select inner viewport: left, left + width, upper, upper + width * {high / wide}",
        ]
        reply.do("Read from file", reply.file(png, ".png"))
        reply.lines += ["Paint image: 0, 0, 0, 0", "Remove"]
    reply.lines.append(RESTORE_VIEWPORT)
