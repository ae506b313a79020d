"""The options that the `prominence` commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from praatprosody.corpus.options import CorpusOptions, Format, Names
from praatprosody.corpus.sources import Inputs
from praatprosody.labelling.model import MODEL_KIND, Model
from praatprosody.labelling.task import Task
from praatprosody.options import Option, Spec

_LABELS, _BASE = "Labels", "What to start from"
LABELLED_FOLDER = "the corrected or labelled folder"
CORPORA_FOLDER = "the folder that has a subfolder for each labelled corpus"

TaskName = Literal["prominence", "boundary", "accent-type", "boundary-tone"]

TASK_MEANINGS = {
    "automatic": "the model's, or prominence",
    "prominence": "which words stand out",
    "boundary": "where phrases end",
    "accent-type": "H*, L+H* and others",
    "boundary-tone": "L%, H% or %",
}


def model_option(help: str, group: str = "") -> Option:
    meanings = {"automatic": "as before, or usual"}
    return Option(
        help, metavar="FILE|NAME", group=group, label="Model", model=MODEL_KIND, meanings=meanings
    )


Features = Annotated[
    Spec | Sequence[Spec] | None,
    Option(
        "Feature sets. Default: pitch,intensity,spectral,duration for prominence; the shipped "
        "model's for types and tones; both for boundaries. See `plugins()`.",
        metavar="SET,...",
        label="Feature sets",
        note="empty = the usual",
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
    Option(
        "The column that names each corpus. Default: one for each input.",
        metavar="COLUMN",
        label="Column of corpora",
        note="optional",
    ),
]
TestSet = Annotated[
    Inputs | None, Option("Test on these recordings, and train on the others.", metavar="INPUT")
]
BaseModel = Annotated[
    str | Path | Model | None,
    model_option("The model to start from. Default: the shipped one.", _BASE),
]


class LabelOptions(CorpusOptions, total=False):
    """The options of every command that reads labels."""

    task: Annotated[
        TaskName | Task | None,
        Option(
            "What is labelled. Default: the task of `model=`, else prominence.",
            group=_LABELS,
            label="What is labelled",
            meanings=TASK_MEANINGS,
        ),
    ]
    labels: Annotated[
        Names,
        Option(
            "The tier of labels; give several for alternatives. Default: the marks that you have "
            "checked, else a tier with the name of ours.",
            metavar="TIER",
            group=_LABELS,
            label="Label tier",
            note="empty = checked marks",
        ),
    ]
    prominent: Annotated[
        str | None,
        Option(
            "The labels that mean prominent (or, for boundaries, a phrase's end), if they are "
            "your own.",
            metavar="REGEX",
            group=_LABELS,
        ),
    ]
    undecided: Annotated[
        str | None,
        Option("The labels whose words are to be left out.", metavar="REGEX", group=_LABELS),
    ]
    format: Format


class BaseOptions(LabelOptions, total=False):
    """The further options of a command that may start from a labelled corpus."""

    base: Annotated[
        Inputs | None,
        Option("A labelled corpus to start from, not a model.", metavar="INPUT", group=_BASE),
    ]
    base_labels: Annotated[
        Names,
        Option("The base corpus's labels. Default: as `labels=`.", metavar="TIER", group=_BASE),
    ]
    base_fields: Annotated[
        str | None, Option("`fields=` for the base corpus.", metavar="PATTERN", group=_BASE)
    ]
