"""One voice's marks for every task: the user's where there are any, and else the models'."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import accumulate
from operator import attrgetter
from pathlib import Path
from typing import Any, Self

import numpy as np

from praatprosody.corpus.voice import Voice
from praatprosody.errors import ProsodyError
from praatprosody.labelling.conventions import NO, YES
from praatprosody.labelling.model import DEFAULT_MODEL, Model, likeliest, probability
from praatprosody.labelling.task import BOUNDARY, PROMINENCE, TASKS, Task
from praatprosody.speech.marks import BOUNDARIES, STAR, STARS, TYPES, Marks, find_marks, mark_value
from praatprosody.speech.syllables import syllables
from praatprosody.speech.tiers import Interval, Tier, Word
from praatprosody.speech.units import Floats

OneModel = str | Path | Model
ModelChoice = OneModel | Sequence[OneModel] | Mapping[Task, OneModel]

_SILENT_LOGIT = -10.0


@dataclass(frozen=True)
class Models:
    """A model for each task, for words and for syllables. `chosen` are not the shipped ones."""

    for_words: Mapping[Task, Model]
    for_syllables: Mapping[Task, Model]
    chosen: Mapping[str, Model] = field(default_factory=dict)

    @classmethod
    def load(cls, choice: ModelChoice = DEFAULT_MODEL, besides: Sequence[Model] = ()) -> Self:
        """Take for each task the chosen model, else the one in `besides`, else the shipped one."""
        chosen: dict[Task, Model] = {}
        for task, name in by_task(choice):
            if name == DEFAULT_MODEL:
                continue
            model = Model.load(name, task=task)
            if (task := task or _task_of(model)) in chosen:
                raise ProsodyError(f"`model=` has two models for {task.name}. Give one.")
            chosen[task] = model
        taken = {task.name for task in chosen}
        chosen |= {_task_of(model): model for model in besides if model.task not in taken}
        bare = {task: model.bare() for task, model in chosen.items()}
        named = {task.name: model for task, model in chosen.items()}
        return cls(_shipped(False) | bare, _shipped(True) | bare, named)

    def bare(self) -> "Models":
        """Return what workers need."""
        return Models(self.for_words, self.for_syllables)

    @property
    def tasks(self) -> list[Task]:
        return list(self.for_words)

    @property
    def roles(self) -> list[str]:
        """The names of the tasks' tiers, in the order in which they stand."""
        return list(dict.fromkeys([STARS, TYPES, BOUNDARIES, *(task.tier for task in self.tasks)]))

    @property
    def features(self) -> list[str]:
        return list(dict.fromkeys(spec for m in self.for_words.values() for spec in m.features))

    @property
    def tracker(self) -> str:
        return self.for_words[PROMINENCE].tracker


def _task_of(model: Model) -> Task:
    """A task that is not one of ours has a tier and a column of its name."""
    return TASKS.get(model.task) or Task(model.task, model.task, model.task, tuple(model.classes))


def by_task(choice: ModelChoice) -> list[tuple[Task | None, OneModel]]:
    names = [choice] if isinstance(choice, OneModel) else choice
    pairs = names.items() if isinstance(names, Mapping) else ((None, name) for name in names)
    return list(pairs)


@cache
def _shipped(syllables: bool) -> dict[Task, Model]:
    return {task: Model.load(task=task, syllables=syllables).bare() for task in TASKS.values()}


def units_of(voice: Voice, marks: Marks | None) -> list[Word]:
    """Return the words or, if there are none, the syllables: those in `marks`, if it is given."""
    if voice.turns.speech is not None:
        return voice.words
    if marks:  # the user's marks belong to the syllables that they saw
        return [unit._replace(text="") for unit in marks.scores.labelled]
    found, turns = syllables(voice.recording, voice.track), voice.turns.utterances
    return [_within(syllable, turns) for syllable in found] if turns else found


def _within(syllable: Word, utterances: Sequence[Word]) -> Word:
    """Cut a syllable to the utterances that it overlaps: sound outside them is somebody else's."""
    first = bisect_right(utterances, syllable.start, key=attrgetter("end"))
    stop = bisect_left(utterances, syllable.end, key=attrgetter("start"))
    if first >= stop:
        return syllable
    start, end = utterances[first].start, utterances[stop - 1].end
    return syllable._replace(start=max(syllable.start, start), end=min(syllable.end, end))


@dataclass(eq=False)
class Marking:
    """What each task says of each unit. A model is applied only when it is needed.

    `given` has the user's labels, by the tier's role and the unit's index.
    """

    voice: Voice
    units: list[Word]
    models: Models
    given: Mapping[str, Mapping[int, str]] = field(default_factory=dict)
    _sets: dict[str, Mapping[str, Floats]] = field(default_factory=dict)
    _logits: dict[Task, Floats] = field(default_factory=dict)
    _classes: dict[Task, list[str | None]] = field(default_factory=dict)

    @property
    def unit(self) -> str:
        return "syllable" if self.voice.turns.speech is None else "word"

    def with_given(self, given: Mapping[str, Mapping[int, str]]) -> Self:
        """Return the marks with other labels of the user's. Nothing is measured again."""
        return replace(self, given=given, _classes={})

    def model(self, task: Task) -> Model:
        return (self.models.for_words if self.unit == "word" else self.models.for_syllables)[task]

    def logits(self, task: Task) -> Floats:
        if task not in self._logits:
            logits = self.model(task).logits(self._features(self.model(task).features))
            if task == PROMINENCE:
                # A word that was silenced, as names are for privacy, still has its length.
                erased = self.voice.erased(self.units)
                logits = np.where(erased, np.minimum(logits, _SILENT_LOGIT), logits)
            self._logits[task] = logits
        return self._logits[task]

    def scores(self, task: Task) -> list[str]:
        """Return the probabilities of a yes as a tier shows them."""
        logits = self.logits(task)
        # A score that was rounded up to 0.50 would read as a star that the user has removed.
        shown = np.where(logits >= 0, probability(logits), probability(logits).clip(max=0.49))
        return [f"{score:.2f}" for score in shown.tolist()]

    def predicted(self, task: Task) -> list[str]:
        """Return the model's class for every unit, also for those that the task is not about."""
        classes = self.model(task).classes
        return [classes[number] for number in likeliest(self.logits(task)).tolist()]

    def classes(self, task: Task) -> list[str | None]:
        """Return each unit's class: None if the user was undecided, or the task is not about it."""
        if task not in self._classes:
            indices = range(len(self.units))
            within = self.classes(task.within) if task.within else [YES] * len(self.units)
            given = self._given_classes(task)
            wanted = any(within[index] == YES and index not in given for index in indices)
            guesses = self.predicted(task) if wanted else [""] * len(self.units)
            self._classes[task] = [
                given.get(index, guesses[index]) if within[index] == YES else None
                for index in indices
            ]
        return self._classes[task]

    def labels(self, role: str) -> list[str]:
        """Return what stands on a tier. Of two tasks that share it, the finer gives the label."""
        labels = [""] * len(self.units)
        for task in (task for task in self.models.tasks if task.tier == role):
            for index, own in enumerate(self.classes(task)):
                if own and not (task.yes_or_no and own == NO):
                    labels[index] = STAR if task.yes_or_no else own
        given = self.given.get(role, {})
        return [given.get(index, label) for index, label in enumerate(labels)]

    def yes(self, task: Task) -> list[bool]:
        return [own == YES for own in self.classes(task)]

    @cached_property
    def phrase_indices(self) -> list[int]:
        """The number of each unit's phrase, from 1."""
        return list(accumulate(self.yes(BOUNDARY), initial=1))[:-1]

    @cached_property
    def nuclear(self) -> list[bool]:
        """Whether each unit has the last accent of its phrase."""
        accents = enumerate(zip(self.phrase_indices, self.yes(PROMINENCE), strict=True))
        last = set({phrase: index for index, (phrase, accent) in accents if accent}.values())
        return [index in last for index in range(len(self.units))]

    def columns(self, tasks: Iterable[Task]) -> dict[str, Any]:
        """Return these tasks' columns of `words.csv`."""
        columns: dict[str, Any] = {}
        for task in tasks:
            if task.score_column:
                columns[task.score_column] = probability(self.logits(task))
            cells = self.classes(task)
            columns[task.column] = [
                (None if own is None else int(own)) if task.yes_or_no else own or ""
                for own in cells
            ]
        return columns

    def _given_classes(self, task: Task) -> dict[int, str | None]:
        labels = self.given.get(task.tier, {})
        if not labels:
            return {}
        texts = set(labels.values()) - {""}
        shown = tuple(
            Interval(0, 0, text) for text in {*texts, *self.model(task).classes} - {NO, YES}
        )
        read = task.convention(Tier(task.tier, 0, 0, shown))
        classes = {text: own if isinstance(own := read(text), str) else None for text in texts}
        if task.yes_or_no:
            marked = {t: str(value) for t in (*texts, "") if (value := mark_value(t)) is not None}
            classes = {t: own if own in (NO, YES) else None for t, own in classes.items()} | marked
            if unknown := sorted(text for text in texts - {"?"} if classes[text] is None):
                self.voice.analysis.notes.append(
                    f'The label "{unknown[0]}" on the tier "{task.tier}" is not understood, so its '
                    "word counts as undecided."
                )
        elif task.within and task.within.tier == task.tier:
            # A plain mark says that a phrase ends, and leaves its tone to the model.
            labels = {i: text for i, text in labels.items() if mark_value(text) is None}
        return {index: classes.get(text) for index, text in labels.items()}

    def _features(self, specs: Sequence[str]) -> dict[str, Floats]:
        """A feature set that several models share is measured once."""
        for spec in (spec for spec in specs if spec not in self._sets):
            self._sets[spec] = self.voice.features([spec], self.units)
        return {name: values for spec in specs for name, values in self._sets[spec].items()}


def mark_voice(voice: Voice, models: Models | None = None) -> Marking:
    """Return a voice's marks: as they stand where its TextGrid has our tiers, else the models'."""
    models, marks = models or Models.load(), find_marks(voice.analysis.grid).get(voice.turns.owner)
    units = units_of(voice, marks)
    roles = [role for role in models.roles if marks and marks.tier(role)]
    given = {role: dict(enumerate(marks.labels(units, role))) for role in roles if marks}
    for task in models.tasks:
        if task.within and task.within.tier != task.tier and task.tier in given:
            stars, types = given[task.within.tier], given[task.tier]
            if strays := [index for index, label in types.items() if label and not stars[index]]:
                types.update(dict.fromkeys(strays, ""))
                voice.analysis.notes.append(
                    f'Labels on "{task.tier}" count only on words with a star. `annotate()` brings '
                    "the two tiers into line with your corrections."
                )
    return Marking(voice, units, models, given)
