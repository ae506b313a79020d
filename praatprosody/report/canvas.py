"""The look that all figures share, and their saving. Import this inside a function: it is slow."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# Okabe and Ito's colours, which readers with any kind of colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")

_STYLE = {
    "font.family": "DejaVu Sans",  # ships with matplotlib, and has IPA and Cyrillic
    "font.size": 9,
    "text.parse_math": False,  # a label with $ in it is text
    "axes.formatter.use_mathtext": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "praatprosody",
}
# Without a date, the same result is the same file.
_NO_DATE = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


@contextmanager
def canvas(width: float, height: float) -> Iterator[Figure]:
    """Yield a figure, in inches. Draw and `render` it inside the block."""
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        yield Figure(figsize=(width, height), layout="constrained")


def render(figure: Figure, format: str = "png", *, dpi: int = 200) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=format, dpi=dpi, metadata=_NO_DATE[format])
    return file.getvalue()
