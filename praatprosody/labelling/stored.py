"""A model that is already trained, as `evaluate`, `adapt` and `curve` use it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from praatprosody.labelling.model import Model
from praatprosody.labelling.run import LabelledRun
from praatprosody.labelling.task import Task, find_task
from praatprosody.labelling.words import Words


class StoredModel:
    """A shipped model has one version for words and one for syllables."""

    def __init__(self, model: str | Path | Model, task: str | Task | None) -> None:
        wanted = find_task(task) if task else None
        self.name = "your model" if isinstance(model, Model) else str(model)
        self.title = "Your model" if isinstance(model, Model) else f"The model {model}"
        self.by_unit = {
            unit: Model.load(model, task=wanted, syllables=unit == "syllable")
            for unit in ("word", "syllable")
        }
        self.task = wanted or find_task(self.by_unit["word"].task)
        self.tracker = self.by_unit["word"].tracker
        self.features = [spec for own in self.by_unit.values() for spec in own.features]

    def applied_to(self, words: Words, run: LabelledRun) -> Model:
        """Return the model for these words, and say what would make its figures misleading."""
        model = self.by_unit[words.unit]
        run.say(*trained_on(model, words, self.title))
        if run.options.get("tracker") and words.tracker != model.tracker:
            run.say(f"The model was made with the tracker {model.tracker}, not {words.tracker}.")
        if (unit := model.about.get("unit", words.unit)) != words.unit:
            run.say(f"The model was trained on {unit}s, but these units are {words.unit}s.")
        return model


def trained_on(model: Model, words: Words, name: str) -> Iterator[str]:
    if seen := len(set(words.recordings) & set(model.recordings)):
        yield (
            f"{name} was trained on {seen} of these {len(words.recordings)} "
            "recordings, so its figures may be too good for new speech."
        )


def in_inventory(model: Model, words: Words, run: LabelledRun) -> Words:
    """Replace each label that a model does not have by the nearest that it has, and say so."""
    foreign = {own: words.task.nearest(own) for own in words.classes if own not in model.classes}
    nearest = {own: other for own, other in foreign.items() if other and other in model.classes}
    if nearest:
        pairs = ", ".join(f"{own} as {other}" for own, other in nearest.items())
        run.say(f"Labels that the model does not have count as its nearest class: {pairs}.")
    if rest := [own for own in foreign if own not in nearest]:
        run.say(f"Labels that the model never gives count as its errors: {', '.join(rest)}.")
    keys = words.keys.assign(label=[nearest.get(own, own) for own in words.keys["label"]])
    return replace(words, keys=keys, classes=(*model.classes, *rest))
