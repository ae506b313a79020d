"""The look that all figures share, and their saving. Import this inside a function: it is slow."""

import io
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# Okabe and Ito's colours, which readers with any kind of colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
# Lines differ in these too, so that a figure still reads when it is printed in grey.
DASHES: tuple[Any, ...] = (
    "-",
    (0, (4, 1.5)),
    (0, (1, 1.2)),
    (0, (5, 1.2, 1, 1.2)),
    (0, (8, 2)),
    (0, (3, 1, 1, 1, 1, 1)),
    (0, (2, 2)),
)
MARKERS = "os^DvPX"
DPI = 300  # what journals ask for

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
    "savefig.dpi": DPI,
    "svg.hashsalt": "praatprosody",
}
# Without a date, the same result is the same file.
_NO_DATE = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


class StyledFigure(Figure):
    """A figure that keeps its look when it is saved later, and that a notebook shows."""

    style: dict[str, Any]

    def savefig(self, *arguments: Any, **keywords: Any) -> None:
        with matplotlib.rc_context(self.style), quiet_fonts():  # type: ignore[arg-type]
            super().savefig(*arguments, **keywords)

    def to_bytes(self, format: str) -> bytes:
        return render(self, format)

    def _repr_png_(self) -> bytes:
        return render(self, dpi=110)


@contextmanager
def canvas(width: float, height: float) -> Iterator[StyledFigure]:
    """Yield a figure, in inches. Draw it inside the block."""
    with matplotlib.rc_context(_STYLE), quiet_fonts():  # type: ignore[arg-type]
        figure = StyledFigure(figsize=(width, height), layout="constrained")
        figure.style = dict(_STYLE)
        yield figure


def render(figure: Figure, format: str = "png", *, dpi: int = DPI) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=format, dpi=dpi, metadata=_NO_DATE[format])
    return file.getvalue()


@contextmanager
def quiet_fonts() -> Iterator[None]:
    """A command says once which letters are missing. matplotlib would say it for each of them."""
    log = logging.getLogger("matplotlib.font_manager")
    level = log.level
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        log.setLevel(logging.ERROR)
        try:
            yield
        finally:
            log.setLevel(level)
