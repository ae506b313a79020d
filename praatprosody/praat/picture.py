"""Praat's Picture window."""

import struct
from collections.abc import Sequence

from praatprosody.praat.reply import Reply

_WIDTH = 6.0  # inches, Praat's own default
_PAGE = 12.0

_TRIGRAPHS = str.maketrans(
    {"\\": r"\bs", "%": r"\% ", "#": r"\# ", "^": r"\^ ", "_": r"\_ ", "\n": " "}
)


def plain(text: str) -> str:
    """Keep Praat from reading a label's characters as italic, bold, superscript or subscript."""
    return text.translate(_TRIGRAPHS)


def paste_figures(reply: Reply, figures: Sequence[bytes]) -> None:
    """Paint PNG figures one below the other, from the corner of the selected viewport."""
    if not figures:
        return
    shapes = [struct.unpack(">II", png[16:24]) for png in figures]
    width = min(_WIDTH, _PAGE / sum(high / wide for wide, high in shapes))
    reply.lines += [
        "picture$ = Picture info",
        'left = extractNumber (picture$, "Outer viewport left:")',
        'top = extractNumber (picture$, "Outer viewport top:")',
    ]
    reached = 0.0
    for png, (wide, high) in zip(figures, shapes, strict=True):
        bottom = reached + width * high / wide
        reply.do("Read from file", reply.file(png, ".png"))
        reply.lines += [
            f"Select inner viewport: left, left + {width}, top + {reached}, top + {bottom}",
            "Paint image: 0, 0, 0, 0",
            "Remove",
        ]
        reached = bottom
    reply.lines.append(f"Select outer viewport: left, left + {width}, top, top + {reached}")
