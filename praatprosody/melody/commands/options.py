"""The options that the `melody` commands share."""

from typing import Annotated

from praatprosody.corpus.options import PLUGIN, CorpusOptions, Names
from praatprosody.options import Option
from praatprosody.speech.units import Seconds

SKIP = Option("Leave out the start of each sound.", least=0, metavar="SECONDS")
Skip = Annotated[Seconds, SKIP]
Only = Annotated[
    Names,
    Option(
        "Keep intervals with this label. Default: all but pauses.",
        metavar="LABEL",
        label="Only these labels",
    ),
]


def backend_option(help: str) -> Option:
    return Option(help, metavar=PLUGIN, plugin="backend")


class IntervalOptions(CorpusOptions, total=False):
    tier: Annotated[
        Names,
        Option(
            "The tier with the intervals. Default: the words.",
            metavar="NAME",
            label="Interval tier",
        ),
    ]
