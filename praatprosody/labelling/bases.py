"""What `adapt` and `curve` start from: a stored model, or a base corpus."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from praatprosody import registry
from praatprosody.errors import ProsodyError
from praatprosody.labelling.feature_sets import default_features, feature_specs, set_name
from praatprosody.labelling.fitting import Base, fit
from praatprosody.labelling.labels import Origin
from praatprosody.labelling.model import DEFAULT_MODEL, Model
from praatprosody.labelling.run import LabelledRun
from praatprosody.labelling.stored import StoredModel
from praatprosody.labelling.task import find_task
from praatprosody.labelling.words import Words

_SHARED_OPTIONS = ("tier", "pauses", "tracker", "jobs", "scheduler", "cache", "quiet", "progress")


class Start:
    """The options that name a base, checked before any recording is read.

    `options` are those for the command's `LabelledRun`.
    """

    def __init__(
        self,
        model: str | Path | Model | None,
        features: Any,
        penalty: float | None,
        options: Mapping[str, Any],
    ) -> None:
        self.corpus, self.penalty = options.get("base"), penalty
        self.labels, self.fields = options.get("base_labels"), options.get("base_fields")
        if self.corpus and model and model != DEFAULT_MODEL:
            raise ProsodyError("Give `model=` or `base=`, not both: each is a base to start from.")
        if not self.corpus and (self.labels or self.fields):
            raise ProsodyError(
                "`base_labels=` and `base_fields=` describe a base corpus. "
                "Give one with `base=`, or leave them out."
            )
        task = options.get("task")
        self.stored = None if self.corpus else StoredModel(model or DEFAULT_MODEL, task)
        task = self.stored.task if self.stored else find_task(task)
        own = self.stored.features if self.stored else []
        wanted = feature_specs(features or default_features(task))
        self.added = [spec for spec in wanted if set_name(spec) not in map(set_name, own)]
        self.name = self.stored.name if self.stored else "base corpus"
        self.options: dict[str, Any] = {
            **options,
            "task": task,
            "features": [*own, *self.added],
            "model": self.stored and self.name,
            "penalty": penalty,
            "default_tracker": self.stored.tracker if self.stored else registry.DEFAULT_TRACKER,
        }

    def prepare(self, run: LabelledRun) -> tuple[Base, Words]:
        """Return the base, and the run's words with the features that adapting may use."""
        target = run.words()
        if self.stored:
            model = self.stored.applied_to(target, run)
            # Corrections keep the model's inventory; a tier of the user's own has its own.
            if (target.keys["origin"] != Origin.OWN_TIER).any():
                target = target.with_classes(model.classes)
            specs = feature_specs([*model.features, *self.added])
            return Base(model, None, self.penalty), target.only(specs)
        words = self._read_corpus(run)
        if words.unit != target.unit:
            raise ProsodyError(
                f"`base=` has {words.unit}s, but `inputs=` {target.unit}s. Use one kind."
            )
        shared = words.keys["recording"].isin(target.recordings)
        if shared.all():
            raise ProsodyError("`base=` holds only recordings of `inputs=`. Give another corpus.")
        if shared.any():
            run.say(f"Left out of the base: {shared.sum()} words of recordings also in `inputs=`.")
        target = target.with_classes(words.classes)
        words = words[~shared].with_classes(target.classes)
        model = replace(fit(words, self.penalty), recordings=words.recordings)
        return Base(model, words, self.penalty), target

    def _read_corpus(self, run: LabelledRun) -> Words:
        assert self.corpus is not None
        options: dict[str, Any] = {n: v for n, v in run.options.items() if n in _SHARED_OPTIONS}
        options |= {"task": run.task, "features": run.specs, "fields": self.fields}
        options["labels"] = self.labels or run.scheme.tiers
        if not self.labels:
            options |= {"prominent": run.scheme.prominent, "undecided": run.scheme.undecided}
        try:
            with LabelledRun("base", self.corpus, None, "", **options) as own:
                words = own.words()
        except ProsodyError as error:
            raise ProsodyError(f"`base=`: {error}".replace("`labels=`", "`base_labels=`")) from None
        run.say(*(f"Base corpus. {line}" for line in own.result.summary))
        run.result.failures += [f"`base=`: {failure}" for failure in own.result.failures]
        run.result.record["base_files"] = own.result.record["files"]
        return words
