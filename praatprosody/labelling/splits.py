"""Which words stay together: in the folds of a cross-validation, and when resampling."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from praatprosody.errors import ProsodyError
from praatprosody.labelling.model import Model
from praatprosody.labelling.words import Codes, Mask, Words, codes_of
from praatprosody.speech.units import Floats

FEW = 5
Fold = tuple[Mask, Mask]


@dataclass(frozen=True, eq=False)
class Units:
    """`factors` numbers each word's unit, for each kind of unit that is kept apart.

    `stretches` are the smallest units: no interval is narrower than theirs. `notes` tell the user
    what the units allow to conclude.
    """

    factors: Mapping[str, Codes]
    stretches: Codes
    notes: Sequence[str] = ()

    @property
    def can_split(self) -> bool:
        return all(codes.max() > 0 for codes in self.factors.values())

    def __str__(self) -> str:
        return " and ".join(f"{name} ({codes.max() + 1})" for name, codes in self.factors.items())

    def folds(self, seed: int) -> list[Fold]:
        """Return masks of training and test words. Each word is tested once.

        No training word shares a unit of any kind with a test word.
        """
        if not self.can_split:
            raise ProsodyError(
                "There is too little labelled speech to hold any out. Label more, or score a "
                "model that is already trained with `model=`."
            )
        generator = np.random.default_rng(seed)
        count = FEW if len(self.factors) < 3 else 3
        dealt = [
            (generator.permutation(codes.max() + 1) % count)[codes]
            for codes in self.factors.values()
        ]
        folds: list[Fold] = []
        for cell in product(range(count), repeat=len(dealt)):
            inside = np.array([own == number for own, number in zip(dealt, cell, strict=True)])
            shared = inside.sum(axis=0)
            training, test = shared == 0, shared == len(cell)
            if test.any() and not training.any():
                raise ProsodyError(
                    f"Keeping apart each {self} leaves nothing to train on. See `split_by=`."
                )
            if test.any():
                folds.append((training, test))
        return folds


def units_of(words: Words, split_by: Sequence[str] = (), *, least_speakers: int = 2) -> Units:
    """Keep speakers apart, and each column of `split_by`. Failing both, files or stretches."""
    factors, notes = {}, []
    speakers = codes_of(words.keys["speaker"])
    count = speakers.max() + 1
    if not words.speakers_known:
        notes.append(
            "No column `speaker` says who speaks (`fields=`), so each file counts as another "
            "person. If some are the same, the figures may not hold for new speakers."
        )
    elif count >= least_speakers or (count > 1 and "speaker" in split_by):
        factors["speaker"] = speakers
    else:
        notes.append(_these_speakers(words))
    for name in split_by:
        codes = codes_of(words.about[name])
        if name != "speaker" and codes.max() == 0:
            raise ProsodyError(f'All words have the same "{name}". Leave it out of `split_by=`.')
        if name != "speaker":
            factors[name] = codes
    files, stretches = codes_of(words.keys["recording"]), codes_of(words.keys["stretch"])
    if not words.speakers_known:
        # Each file or word tier counts as a speaker; copies of one sound stay together.
        if files.max() + 1 >= least_speakers:
            factors = {"file": files} | factors
        elif count >= least_speakers and files.max() == 0:
            factors, notes = {"speaker": speakers} | factors, []
        elif files.max() == 0:
            notes = [_these_speakers(words)]
    if not factors:
        factors = {"file": files} if files.max() + 1 >= FEW else {"stretch": stretches}
    for name in list(factors):
        if any(_lies_within(factors[name], codes) for n, codes in factors.items() if n != name):
            del factors[name]
    if any(0 < codes.max() < FEW - 1 for codes in factors.values()):
        notes.append("So few units say little about others, and the intervals are wide.")
    return Units(factors, stretches, notes)


def _lies_within(finer: Codes, coarser: Codes) -> bool:
    """Say whether keeping the coarser units apart does so for the finer, as sentences for files."""
    return bool(len(np.unique(finer * (coarser.max() + 1) + coarser)) == finer.max() + 1)


def _these_speakers(words: Words) -> str:
    if (count := len(set(words.keys["person"]))) == 1:
        return "There is one speaker only, so the figures hold for that speaker and no other."
    return f"The {count} speakers are not kept apart, so the figures hold for them and no others."


def held_out(words: Words, folds: Sequence[Fold], make: Callable[[Words], Model]) -> Floats:
    """Return each word's logit under a model made without its fold; NaN if it is in no test."""
    logits = np.full(len(words), np.nan)
    for training, test in folds:
        logits[test] = make(words[training]).logits(words[test].features)
    return logits


def check_minutes(minutes: Sequence[float]) -> None:
    if not all(0 < amount < np.inf for amount in minutes):
        raise ProsodyError("`minutes=` must be above 0.")


def draw_minutes(words: Words, minutes: Sequence[float], seed: Sequence[int]) -> Iterator[Words]:
    """Yield random stretches that add up to each number of minutes. Each draw holds the smaller."""
    stretches = codes_of(words.keys["stretch"])
    rank = np.random.default_rng(seed).permutation(stretches.max() + 1)[stretches]
    order = np.argsort(rank, kind="stable")
    before = np.empty(len(words))
    before[order] = np.cumsum(words.seconds[order]) - words.seconds[order]
    return (words[before < 60 * limit] for limit in minutes)
