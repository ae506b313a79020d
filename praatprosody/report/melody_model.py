"""What `melody train` says of its model."""

from collections.abc import Iterator, Mapping
from typing import Any

ENOUGH_SYMBOLS = 100_000


def describe_melody_model(
    about: Mapping[str, Any], contours: int, dimensions: int
) -> Iterator[str]:
    if about["units"] == about["symbols"]:
        yield "Each unit is one symbol, so the units around it in its file are its context."
    yield (
        f"Trained on {about['minutes']:g} minutes of speech without its pauses: {about['files']} "
        f"files, {about['units']} interpausal units, {about['symbols']} symbols."
    )
    yield f"The model has {contours} contours, in {dimensions} dimensions."
    if about["symbols"] < ENOUGH_SYMBOLS:
        yield (
            f"With fewer than {ENOUGH_SYMBOLS} symbols, a contour's nearest neighbours are partly "
            "chance: other speech of the same kind would change most of them."
        )
