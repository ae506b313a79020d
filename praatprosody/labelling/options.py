"""The options that the `prominence` commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from praatprosody.corpus.options import CorpusOptions, Names
from praatprosody.corpus.sources import Inputs
from praatprosody.options import Option, Spec

_LABELS, _BASE = "Labels", "What to start from"
LABELLED_FOLDER = "the corrected or labelled folder"


def model_option(help: str, group: str = "") -> Option:
    return Option(
        help, metavar="FILE|NAME", group=group, label="Prominence model", model="prominence"
    )


LabelTiers = Annotated[
    Names,
    Option(
        "The tier of labels; give several for alternatives. Default: the stars that you have "
        "checked, else a tier called prominence.",
        metavar="TIER",
        group=_LABELS,
        label="Label tier",
        hint="Leave the label tier empty to use the stars that you have checked.",
    ),
]
Features = Annotated[
    Spec | Sequence[Spec] | None,
    Option(
        "Feature sets. Default: pitch,intensity,spectral,duration. See `plugins()`.",
        metavar="SET,...",
        label="Feature sets",
        plugin="features",
    ),
]
Penalty = Annotated[
    float | None,
    Option("The L2 penalty (1/C). Default: learnt from the training words.", metavar="NUMBER"),
]
SplitBy = Annotated[
    Names, Option("Keep this column's values apart too, as speakers are.", metavar="COLUMN")
]
By = Annotated[
    str | None,
    Option("The column that names each corpus. Default: one for each input.", metavar="COLUMN"),
]
TestSet = Annotated[
    Inputs | None, Option("Test on these recordings, and train on the others.", metavar="INPUT")
]
BaseModel = Annotated[
    str | Path | None, model_option("The model to start from. Default: the shipped one.", _BASE)
]
BaseCorpus = Annotated[
    Inputs | None,
    Option("A labelled corpus to start from, in place of a model.", metavar="INPUT", group=_BASE),
]
BaseLabels = Annotated[
    Names, Option("The base corpus's labels. Default: as `labels=`.", metavar="TIER", group=_BASE)
]
BaseFields = Annotated[
    str | None, Option("`fields=` for the base corpus.", metavar="PATTERN", group=_BASE)
]


class LabelOptions(CorpusOptions, total=False):
    """These add regular expressions for the labels of a user's own convention."""

    prominent: Annotated[
        str | None,
        Option(
            "The labels that mean prominent, if they are your own.", metavar="REGEX", group=_LABELS
        ),
    ]
    undecided: Annotated[
        str | None,
        Option("The labels whose words are to be left out.", metavar="REGEX", group=_LABELS),
    ]
