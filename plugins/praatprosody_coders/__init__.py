"""The built-in contour coders."""

from praatprosody import ContourCoder, hookimpl


@hookimpl
def praatprosody_contour_coders() -> list[type[ContourCoder]]:
    return []
