"""The built-in contour coders."""

from praatprosody import ContourCoder, hookimpl
from praatprosody_coders.slopes import Slopes, TimedSlopes


@hookimpl
def praatprosody_contour_coders() -> list[type[ContourCoder]]:
    return [
        Slopes,
        TimedSlopes,
    ]
