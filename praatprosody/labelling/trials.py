"""A fair trial of models: which words train, which test, and what the baseline gets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import special

from praatprosody.errors import ProsodyError
from praatprosody.labelling.fitting import fit
from praatprosody.labelling.model import Model
from praatprosody.labelling.words import Words
from praatprosody.speech.units import Floats
from praatprosody.stats.accuracy import Scores
from praatprosody.stats.estimate import Estimate
from praatprosody.stats.groups import FOLDS, Caveat, Fold, Groups, Mask, lies_within, numbered

_COMPARED = 2000  # words are enough to see how far the folds' models differ
_NEVER = -1e3  # the logit of a class that a model does not have


@dataclass(frozen=True, eq=False)
class Trial:
    """`groups` are those of the tested words. With no `folds`, all are tested and none trains."""

    words: Words
    groups: Groups
    folds: Sequence[Fold]
    seed: int

    @classmethod
    def of(cls, words: Words, seed: int, test: Fold | None = None, least_speakers: int = 2) -> Self:
        """Use a fixed split, or else cross-validate if there is enough speech to."""
        groups = groups_of(words[test.test] if test else words, least_speakers)
        folds = [test] if test else groups.folds(seed) if groups.can_split else []
        return cls(words, groups, folds, seed)

    @cached_property
    def tested(self) -> Words:
        return self.words[self._is_tested]

    @property
    def required_folds(self) -> Sequence[Fold]:
        if not self.folds:
            raise ProsodyError(
                "There is too little labelled speech to hold any out. Label more, or score a "
                "model that is already trained with `model=`."
            )
        return self.folds

    def applied(self, model: Model) -> Scores:
        """Score a model that is already trained."""
        return self.scores(class_logits(model, self.tested)[None])

    def held_out(self, make: Callable[[Words], Model], minutes: float = np.inf) -> Scores:
        """Score each word by a model made without its fold, from at most `minutes` of words."""
        parts = (self.words[fold.training] for fold in self.required_folds)
        return self.of_folds([[make(self.drawn(part, minutes)) for part in parts]], minutes)

    def drawn(self, words: Words, minutes: float) -> Words:
        return words if minutes == np.inf else next(words.draws([minutes], [self.seed]))

    def of_folds(self, draws: Sequence[Sequence[Model]], minutes: float = np.inf) -> Scores:
        """Score a model for each fold, and average over several draws of their training words."""
        logits = np.empty((len(draws), len(self.words), len(self.words.classes)))
        for number, fold in enumerate(self.folds):
            words = self.words[fold.test]
            for own, models in zip(logits, draws, strict=True):
                own[fold.test] = class_logits(models[number], words)
        scores = self.scores(logits[:, self._is_tested])
        return self._with_training_error(scores, draws[0], minutes) if self.folds[1:] else scores

    def baseline(self, minutes: float = np.inf, training: Words | None = None) -> Scores:
        """Score the task's plainest cue alone, fitted to the same words as the model."""
        trial = replace(self, words=self.words.cue_alone())
        if training is None:
            scores = trial.held_out(_fit_cue, minutes)
        else:
            scores = trial.applied(_fit_cue(training.cue_alone()))
        if not self.words.task.yes_or_no:
            return scores
        cue = trial.tested.features.to_numpy(float)[:, 0]
        return replace(scores, ranking=cue, noise=0.0, shortfall=0.0)

    def scores(self, logits: Floats) -> Scores:
        yes_or_no = self.words.task.yes_or_no
        return Scores(self.tested.truth, logits, self.groups, self.seed, yes_or_no)

    def beside(self, scores: Scores, baseline: Scores) -> dict[str, Estimate]:
        """Return a model's measures, with the baseline's beside them."""
        cue = self.words.task.cue
        return scores.estimates | {f"{cue}_{m}": baseline.estimates[m] for m in ("accuracy", "auc")}

    @cached_property
    def _is_tested(self) -> Mask:
        tests = [fold.test for fold in self.folds] or [np.ones(len(self.words), bool)]
        return np.asarray(np.any(tests, axis=0))

    def _with_training_error(
        self, scores: Scores, models: Sequence[Model], minutes: float
    ) -> Scores:
        """Allow for two errors of cross-validation that a bootstrap of tested words does not see.

        Each word also trains the model that tests the others, so the variance that comes from
        training counts twice. A jackknife of the folds' models gives its share.

        A fold that is rich in a class is tested by a model that has seen less of it, which lowers
        the pooled AUC. Levelling the models' rates shows by how much.
        """
        some = self.words[np.arange(len(self.words)) % (len(self.words) // _COMPARED + 1) == 0]
        logits = np.array([class_logits(model, some) for model in models])
        logits -= logits.mean(axis=2, keepdims=True)
        used = np.mean([fold.training.mean() for fold in self.folds])
        used = min(used, minutes / self.words.minutes)
        between, whole = logits.var(axis=0).sum(axis=1).mean(), logits.var(axis=(0, 1)).sum()
        noise = float(min(between * used / (1 - used) / whole, 1.0)) if whole > 0 else 0.0
        rates = special.logsumexp(special.log_softmax(logits, axis=2), axis=1)
        tested_in = np.argmax([fold.test for fold in self.folds], axis=0)
        first = scores.logits[:1]
        raw, level = (self.scores(own).values["auc"] for own in (first, first - rates[tested_in]))
        return replace(scores, noise=noise, shortfall=max(0.0, level - raw))


def class_logits(model: Model, words: Words) -> Floats:
    """Return a model's logits with a column for each of the words' classes."""
    logits = model.logits(words.features)
    own = np.column_stack([np.zeros(len(words)), logits]) if logits.ndim == 1 else logits
    by_class, never = dict(zip(model.classes, own.T, strict=True)), np.full(len(words), _NEVER)
    return np.column_stack([by_class.get(name, never) for name in words.classes])


def gain_columns(scores: Scores, other: Scores, name: str) -> dict[str, Estimate]:
    return {f"{measure}_over_{name}": gain for measure, gain in scores.gain_over(other).items()}


def groups_of(words: Words, least_speakers: int = 2) -> Groups:
    """Keep speakers apart, and each column of `split_by=`. Failing both, files or stretches."""
    speakers, files, stretches, people = (
        numbered(words.keys[key]) for key in ("speaker", "recording", "stretch", "person")
    )
    count = speakers.max() + 1
    same_people = Caveat.SPEAKERS_MIXED if people.max() else Caveat.ONE_SPEAKER
    factors, caveats = {}, []
    if words.speakers_known:
        if count >= least_speakers or (count > 1 and "speaker" in words.apart):
            factors["speaker"] = speakers
        else:
            caveats.append(same_people)
    # With no column of speakers, each file counts as one. Copies of a sound stay together.
    elif files.max() > 0:
        caveats.append(Caveat.SPEAKERS_UNKNOWN)
        if files.max() + 1 >= least_speakers:
            factors["file"] = files
    elif count >= least_speakers:
        factors["speaker"] = speakers
    else:
        caveats.append(same_people)
    for name, column in words.apart.items():
        if name != "speaker":
            factors[name] = numbered(words.table[column])
            if factors[name].max() == 0:
                raise ProsodyError(
                    f'All words have the same "{name}". Leave it out of `split_by=`.'
                )
    if not factors:
        factors = {"file": files} if files.max() + 1 >= FOLDS else {"stretch": stretches}
    for name in list(factors):
        if any(lies_within(factors[name], own) for other, own in factors.items() if other != name):
            del factors[name]
    if any(0 < numbers.max() < FOLDS - 1 for numbers in factors.values()):
        caveats.append(Caveat.FEW_GROUPS)
    return Groups(factors, stretches, caveats, int(people.max()) + 1)


def _fit_cue(words: Words) -> Model:
    return fit(words, penalty=0.01)
