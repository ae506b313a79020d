"""What `melody code`, `train` and `neighbours` say of their results."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

ENOUGH_SYMBOLS = 100_000

_COMMONEST, _RARE = 10, 10


def describe_codes(files: int, units: int, tokens: Counter[str]) -> str:
    commonest = " ".join(token for token, _ in tokens.most_common(_COMMONEST))
    return (
        f"Files coded: {files}. Interpausal units: {units}. "
        f"Symbols: {tokens.total()}, of {len(tokens)} kinds."
    ) + (f" Most frequent: {commonest}" if commonest else "")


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


def describe_neighbours(rows: Sequence[Mapping[str, Any]], unlike: Sequence[str]) -> Iterator[str]:
    """`rows` are those of `neighbours.csv`. The models' plugins differ in the kinds `unlike`."""
    for row in rows:
        if row["relation"] == "absent":
            yield (
                f'The contour "{row["contour"]}" is not in {row["model"]}. '
                "The ones most like it that are there are listed instead; ask for one of them."
            )
        elif row["relation"] == "asked" and row["count"] < _RARE:
            yield f"The contour is rare in {row['model']}, so its neighbours there say little."
    for kind in unlike:
        yield f"The models differ in their {kind} or its options, not only in speech."
