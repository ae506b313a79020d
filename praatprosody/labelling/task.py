"""A task is something that is said about each word, such as whether it is prominent."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from praatprosody.errors import ProsodyError
from praatprosody.labelling import conventions
from praatprosody.labelling.conventions import NO, YES, Convention


@dataclass(frozen=True)
class Task:
    """What is labelled, where the labels stand, and how they are read.

    Parameters
    ----------
    name
        As `task=` and model files give it.
    tier
        The tier that `annotate` writes, and that is read unless `labels=` names another.
    column
        The column of `words.csv` that has each word's class.
    classes
        Our inventory. A model has its own, from the labels that it was trained on.
    convention
        Given a tier, returns the function that reads one of its labels.
    within
        A yes-or-no task. If given, only words that have its yes get a class.
    adjective
        What a word with a yes is called.
    score_column
        The column of `words.csv` that has the probability of a yes.
    at_end
        Whether a label stands at its word's end, as a boundary tone does.
    nearest
        Given a class of another inventory, returns the nearest of ours, or None.
    cue
        What a model is compared with: the word's duration alone, or the pause after it.

    Examples
    --------
    >>> Task("register", "register", "register", ("low", "mid", "high")).yes_or_no
    False
    """

    name: str
    tier: str
    column: str
    classes: tuple[str, ...] = (NO, YES)
    convention: Convention = conventions.as_written
    within: "Task | None" = None
    adjective: str = "marked"
    score_column: str | None = None
    at_end: bool = False
    nearest: Callable[[str], str | None] = conventions.no_shape
    cue: Literal["duration", "pause"] = "duration"

    @property
    def yes_or_no(self) -> bool:
        return self.classes == (NO, YES)

    def column_names(self, classes: Iterable[str]) -> dict[str, str]:
        """Say what each class is called in the names of a table's columns."""
        if self.yes_or_no:
            return {YES: self.column, NO: "other"}
        return {own: own for own in sorted(classes)}


PROMINENCE = Task(
    "prominence",
    tier="prominence",
    column="prominent",
    convention=conventions.prominence,
    adjective="prominent",
    score_column="score",
)
BOUNDARY = Task(
    "boundary",
    tier="boundary",
    column="phrase_final",
    convention=conventions.phrase_ends,
    adjective="phrase-final",
    score_column="boundary_score",
    at_end=True,
    cue="pause",
)
ACCENT_TYPE = Task(
    "accent-type",
    tier="accent-type",
    column="accent_type",
    classes=("H*", "H*+L", "L+H*", "L*+H", "L*", "H+L*"),
    convention=conventions.accents,
    within=PROMINENCE,
    nearest=conventions.accent_shape,
)
# It shares the tier of phrase ends: a word ends a phrase if it has a tone there.
BOUNDARY_TONE = Task(
    "boundary-tone",
    tier="boundary",
    column="boundary_tone",
    classes=("L%", "H%", "%"),
    convention=conventions.boundary_tones,
    within=BOUNDARY,
    at_end=True,
    nearest=conventions.boundary_shape,
)

TASKS = {task.name: task for task in (PROMINENCE, BOUNDARY, ACCENT_TYPE, BOUNDARY_TONE)}


def find_task(task: str | Task | None) -> Task:
    if not task or isinstance(task, Task):
        return task or PROMINENCE
    if task not in TASKS:
        raise ProsodyError(f'There is no task "{task}". Choose from: {", ".join(TASKS)}.')
    return TASKS[task]
