"""The list of commands. A door imports only the one that is asked for, as the user is waiting."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

GROUPS = {
    "melody": "Melody as symbols, vectors and contours.",
    "prominence": "Train, adapt and evaluate models of accents and phrase ends.",
}


class Command(NamedTuple):
    """A command's name in the shell and in Python, the module that declares it, and a summary."""

    name: str
    python_name: str
    module: str
    summary: str

    def load(self) -> Callable[..., Any]:
        module = import_module(f"praatprosody.{self.module}")
        function: Callable[..., Any] = getattr(module, self.python_name.rpartition(".")[2])
        return function


COMMANDS = (
    Command(
        "check",
        "check",
        "annotation.check",
        "Report what a corpus holds and what is wrong with it, without analysing it.",
    ),
    Command(
        "align",
        "align",
        "alignment.align",
        "Find the words, syllables and phones of transcripts, in any language.",
    ),
    Command(
        "annotate",
        "annotate",
        "annotation.annotate",
        "Mark prominent words and code the melody: TextGrids and words.csv.",
    ),
    Command(
        "plot",
        "plot",
        "annotation.plot",
        "Draw F0 over the words, with their accents and tones.",
    ),
    Command(
        "profile",
        "profile",
        "measures.profile",
        "Tempo, pauses, pitch, rhythm and accents: a row for each speaker.",
    ),
    Command("pitch", "track_pitch", "corpus.pitch", "Track F0: a pitch file for each sound."),
    Command(
        "sample",
        "sample",
        "labelling.sample",
        "Draw stretches to label blind, so that the marks' accuracy can be measured.",
    ),
    Command(
        "prominence adapt",
        "prominence.adapt",
        "labelling.adapt",
        "Fit a model to a few corrected minutes, and say whether it got better.",
    ),
    Command(
        "prominence train",
        "prominence.train",
        "labelling.train",
        "Train a model on labelled words.",
    ),
    Command(
        "prominence evaluate",
        "prominence.evaluate",
        "labelling.evaluate",
        "Measure accuracy on held-out words, with baselines and intervals.",
    ),
    Command(
        "prominence features",
        "prominence.features",
        "labelling.features",
        "Write a table with a row for each word and a column for each feature.",
    ),
    Command(
        "prominence cross",
        "prominence.cross",
        "labelling.experiments.cross",
        "Train on each corpus or language, and test on each other one.",
    ),
    Command(
        "prominence ablate",
        "prominence.ablate",
        "labelling.experiments.ablate",
        "Evaluate each feature set alone.",
    ),
    Command(
        "prominence divergence",
        "prominence.divergence",
        "labelling.experiments.divergence",
        "Measure how differently corpora or languages mark prominence.",
    ),
    Command(
        "prominence curve",
        "prominence.curve",
        "labelling.experiments.curve",
        "Show accuracy against minutes labelled, with and without a base.",
    ),
    Command(
        "melody contours",
        "contours.extract",
        "melody.commands.contours",
        "Time-normalised F0, measures and mean contours of intervals.",
    ),
    Command(
        "melody search",
        "contours.search",
        "melody.commands.search",
        "Find the stretches most like a typed contour or an example.",
    ),
    Command(
        "melody cluster",
        "contours.cluster",
        "melody.commands.cluster",
        "Group similar contours: a table, prototypes, a figure and a new tier.",
    ),
    Command(
        "melody vectors",
        "contours.vectors",
        "melody.commands.vectors",
        "A vector for each interval. Similar contours lie close together.",
    ),
    Command(
        "melody code",
        "melody.code",
        "melody.commands.code",
        "Turn melody into symbols: TextGrids, codes.csv and units.csv.",
    ),
    Command(
        "melody train",
        "melody.train",
        "melody.commands.train",
        "Train melody embeddings on sound, or on melody that is coded already.",
    ),
    Command(
        "melody neighbours",
        "melody.neighbours",
        "melody.commands.neighbours",
        "List and draw the contours nearest to one, in each model.",
    ),
    Command(
        "melody compare",
        "melody.compare",
        "melody.commands.compare",
        "Compare languages, dialects or styles by their melody: report.html and distances.csv.",
    ),
)


def find_command(name: str) -> Command | None:
    """Find a command by its name in the shell or in Python."""
    return next((own for own in COMMANDS if name in (own.name, own.python_name)), None)
