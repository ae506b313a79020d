"""The options that the `melody` commands share."""

from typing import Annotated

from praatprosody.corpus.options import PLUGIN
from praatprosody.options import Option
from praatprosody.speech.units import Seconds

SKIP = Option("Leave out the start of each sound.", least=0, metavar="SECONDS")
Skip = Annotated[Seconds, SKIP]


def backend_option(help: str) -> Option:
    return Option(help, metavar=PLUGIN, label="Method", plugin="backend")
