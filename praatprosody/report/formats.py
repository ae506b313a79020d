"""The formats of figures. Commands check one here before they spend time on matplotlib."""

from typing import Literal, get_args

from praatprosody.errors import ProsodyError

FigureFormat = Literal["png", "svg", "pdf"]

FORMATS: tuple[FigureFormat, ...] = get_args(FigureFormat)


def check_format(form: str | None) -> None:
    if form is not None and form not in FORMATS:
        raise ProsodyError(f'There is no format "{form}". Choose from: {", ".join(FORMATS)}.')
