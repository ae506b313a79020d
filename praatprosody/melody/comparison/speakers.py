"""The units of resampling: speakers or, where they are unknown, recordings."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from praatprosody.melody.coded_speech import CodedSpeech
from praatprosody.speech.spans import Indices
from praatprosody.speech.units import Floats

# After this many seconds, more of a speaker's speech says less about the group than a new speaker.
HALF_WEIGHT_SECONDS = 20.0

_STRETCH_MILLISECONDS = 30_000


class Side(NamedTuple):
    """One side of many comparisons: for each, a row of how much each of `members` counts."""

    members: Indices
    shares: Floats

    @classmethod
    def whole(cls, members: Indices) -> Self:
        return cls(members, np.ones((1, len(members))))


@dataclass(frozen=True, eq=False)
class Speakers:
    """Each speaker's name, group, and `person`, which is equal for one person in two groups.

    A group with one speaker is `lone`, and cannot be tested. Stretches of its recordings stand in
    for speakers, so that its own noise can still be taken out of a distance.
    """

    names: list[str]
    groups: Indices
    persons: Indices
    lone: list[bool]
    of_unit: Indices
    seconds: Floats

    @classmethod
    def of(cls, speech: CodedSpeech, *, paired: bool) -> Self:
        numbers = {group: number for number, group in enumerate(speech.groups)}
        heard = defaultdict(set)
        for talk in speech.talks:
            heard[talk.group].add(talk.identity.group)
        lone = [len(heard[group]) < 2 for group in speech.groups]
        found: dict[object, int] = {}
        persons: dict[object, int] = {}
        rows: list[tuple[str, int, int]] = []
        of_unit = []
        stretches = (speech.unit_times[:, 0] // _STRETCH_MILLISECONDS).tolist()
        for number, stretch in zip(speech.unit_talks.tolist(), stretches, strict=True):
            talk = speech.talks[number]
            group, who = numbers[talk.group], talk.identity
            key = (group, number, stretch) if lone[group] else (group, who.group)
            if key not in found:
                person = key if lone[group] else who.group if paired else who.person
                found[key] = len(rows)
                rows.append((who.name, group, persons.setdefault(person, len(persons))))
            of_unit.append(found[key])
        names, groups, links = zip(*rows, strict=True)
        seconds = np.bincount(of_unit, speech.seconds).astype(np.float64)
        return cls(list(names), np.array(groups), np.array(links), lone, np.array(of_unit), seconds)

    @cached_property
    def members(self) -> list[Indices]:
        return [np.flatnonzero(self.groups == group) for group in range(len(self.lone))]

    @cached_property
    def weights(self) -> Floats:
        """From 0 to 1: in proportion to a little speech, and the same for anybody with plenty."""
        return self.seconds / (self.seconds + HALF_WEIGHT_SECONDS)

    def of_talk(self, speech: CodedSpeech) -> Indices:
        return self.of_unit[np.flatnonzero(np.diff(speech.unit_talks, prepend=-1))]

    def units(self, members: Indices) -> Indices:
        return np.flatnonzero(np.isin(self.of_unit, members))

    def twins(self, members: Indices) -> tuple[Indices, Indices]:
        """Return the places in `members` of each person who is there twice."""
        order = np.argsort(self.persons[members], kind="stable")
        again = np.flatnonzero(np.diff(self.persons[members][order]) == 0)
        return order[again], order[again + 1]

    def permuted(
        self, first: int, second: int, count: int, random: np.random.Generator
    ) -> tuple[Side, Side]:
        """Return two groups as they are, and then `count` times with their speakers shuffled.

        Whoever is in both groups has their two parts swapped or not.
        """
        members = np.concatenate([self.members[first], self.members[second]])
        dealt = np.tile(self.groups[members] == first, (count + 1, 1))
        one, other = self.twins(members)
        free = np.setdiff1d(np.arange(len(members)), [one, other])
        dealt[1:, free] = random.permuted(dealt[1:, free], axis=1)
        dealt[1:, one] = random.random((count, len(one))) < 0.5
        dealt[:, other] = ~dealt[:, one]
        return Side(members, dealt.astype(np.float32)), Side(members, (~dealt).astype(np.float32))

    def bootstrapped(self, count: int, random: np.random.Generator) -> list[Side]:
        """Weigh every person at random (Rubin's Bayesian bootstrap), which empties no group."""
        shares = random.standard_exponential((count, self.persons.max() + 1), np.float32)
        return [Side(members, shares[:, self.persons[members]]) for members in self.members]

    def halved(self, group: int, count: int, random: np.random.Generator) -> tuple[Side, Side]:
        members = self.members[group]
        halves = random.permuted(np.tile(np.arange(len(members)) % 2.0, (count, 1)), axis=1)
        return Side(members, halves), Side(members, 1 - halves)


def effective_number(weights: Floats) -> float:
    """Return how many equal contributors would give as steady a mean (Kish)."""
    return float(weights.sum() ** 2 / (weights**2).sum())
