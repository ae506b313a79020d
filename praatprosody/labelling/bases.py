"""What `adapt` and `curve` start from: a stored model, or a base corpus."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from praatprosody import registry
from praatprosody.corpus.options import Names
from praatprosody.corpus.sources import Inputs
from praatprosody.errors import ProsodyError
from praatprosody.labelling.comparing import StoredModel
from praatprosody.labelling.fitting import Base, check_penalty, fit
from praatprosody.labelling.model import DEFAULT_MODEL
from praatprosody.labelling.reading import LabelledRun
from praatprosody.labelling.words import Words, feature_specs

_SHARED_OPTIONS = ("tier", "tracker", "jobs", "scheduler", "cache", "quiet", "progress")


class Start:
    """The options that name a base, checked before any recording is read."""

    def __init__(
        self,
        model: str | Path | None,
        corpus: Inputs | None,
        labels: Names,
        fields: str | None,
        features: Names,
        penalty: float | None,
    ) -> None:
        check_penalty(penalty)
        if corpus and model and model != DEFAULT_MODEL:
            raise ProsodyError("Give `model=` or `base=`, not both: each is a base to start from.")
        if not corpus and (labels or fields):
            raise ProsodyError(
                "`base_labels=` and `base_fields=` describe a base corpus. "
                "Give one with `base=`, or leave them out."
            )
        self.corpus, self.labels, self.fields, self.penalty = corpus, labels, fields, penalty
        self.stored = None if corpus else StoredModel(model or DEFAULT_MODEL)
        own = self.stored.features if self.stored else []
        names = {spec.partition(":")[0] for spec in own}
        self.added = [s for s in feature_specs(features) if s.partition(":")[0] not in names]
        self.features = [*own, *self.added]
        self.tracker = self.stored.tracker if self.stored else registry.DEFAULT_TRACKER
        self.name = self.stored.name if self.stored else "base corpus"
        self.settings = {
            "model": self.stored and self.name,
            "base": corpus,
            "base_labels": labels,
            "base_fields": fields,
            "penalty": penalty,
        }

    def prepare(self, run: LabelledRun, target: Words) -> tuple[Base, Words]:
        """Return the base, and the target's words with the features that adapting may use."""
        if self.stored:
            model = self.stored.applied_to(target, run)
            return Base(model, None, self.penalty), target.only(
                feature_specs([*model.features, *self.added])
            )
        words = self._read_corpus(run)
        if words.unit != target.unit:
            raise ProsodyError(
                f"`base=` has {words.unit}s, but `inputs=` {target.unit}s. Use one kind."
            )
        shared = words.among("recording", target.recordings)
        if shared.all():
            raise ProsodyError("`base=` holds only recordings of `inputs=`. Give another corpus.")
        if shared.any():
            run.say(f"Left out of the base: {shared.sum()} words of recordings also in `inputs=`.")
            words = words[~shared]
        model = replace(fit(words, self.penalty), recordings=words.recordings)
        return Base(model, words, self.penalty), target

    def _read_corpus(self, run: LabelledRun) -> Words:
        assert self.corpus is not None
        options: dict[str, Any] = {n: v for n, v in run.options.items() if n in _SHARED_OPTIONS}
        if not self.labels:
            options |= {"prominent": run.scheme.prominent, "undecided": run.scheme.undecided}
        labels = self.labels or run.scheme.tiers
        try:
            with LabelledRun(
                "base",
                self.corpus,
                None,
                "",
                labels=labels,
                features=run.specs,
                fields=self.fields,
                **options,
            ) as own:
                words = own.words()
        except ProsodyError as error:
            raise ProsodyError(f"`base=`: {error}".replace("`labels=`", "`base_labels=`")) from None
        run.say(*(f"Base corpus. {line}" for line in own.result.summary))
        run.result.failures += [f"`base=`: {failure}" for failure in own.result.failures]
        run.result.record["base_files"] = own.result.record["files"]
        return words
