"""The options of the commands on intervals."""

from pathlib import Path
from typing import Annotated, Literal

from praatprosody.corpus.options import CorpusOptions, Names, coder_option
from praatprosody.melody.model import MelodyModel
from praatprosody.options import Option, Spec

Only = Annotated[
    Names,
    Option(
        "Keep intervals with this label. Default: all but pauses.",
        metavar="LABEL",
        label="Only these labels",
        note="a; b",
    ),
]
Each = Annotated[
    Literal["phrase", "tune"] | None,
    Option(
        "Take each phrase, or each nuclear tune, in place of a tier's intervals. "
        "`tier=` then names the words.",
        label="Take each",
        meanings={
            "automatic": "interval of the tier",
            "phrase": "as found in the sound",
            "tune": "last accent to phrase end",
        },
    ),
]
Stylisation = Annotated[
    Spec | None,
    coder_option("Use the contour as this coder stylises it. Default: as it was tracked."),
]
Embedding = Annotated[
    str | Path | MelodyModel | None,
    Option(
        "Describe a contour by the embedding of its code in this melody model.",
        metavar="FILE|NAME",
        label="Melody model",
        model="melody",
    ),
]


def tier_option(help: str, note: str = "") -> Option:
    return Option(help, metavar="NAME", label="Interval tier", note=note)


class IntervalOptions(CorpusOptions, total=False):
    tier: Annotated[Names, tier_option("The tier with the intervals. Default: the words.")]
