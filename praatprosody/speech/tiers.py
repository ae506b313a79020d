"""Labelled stretches of time: words, tiers and whole TextGrids."""

import unicodedata
from bisect import bisect, bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from praatprosody.speech.units import Floats, Seconds


class Interval(NamedTuple):
    """A label and its times. On a point tier, `start` equals `end`."""

    start: Seconds
    end: Seconds
    text: str


Word = Interval


def edges_of(intervals: Sequence[Interval]) -> tuple[Floats, Floats]:
    starts, ends = (np.array([item[edge] for item in intervals], np.float64) for edge in (0, 1))
    return starts, ends


def seconds_covered(intervals: Sequence[Interval], by: Sequence[Interval]) -> Floats:
    """Return how much of each interval lies inside any of `by`."""
    if not by:
        return np.zeros(len(intervals))
    (starts, ends), (begins, finishes) = edges_of(intervals), edges_of(sorted(by))
    finishes = np.maximum.accumulate(finishes)
    begins = np.maximum(begins, np.r_[-np.inf, finishes[:-1]])
    after = np.cumsum(finishes - begins)
    times, covered = np.c_[begins, finishes].ravel(), np.c_[np.r_[0, after[:-1]], after].ravel()
    return np.asarray(np.interp(ends, times, covered) - np.interp(starts, times, covered))


def shared_with(interval: Interval, items: Sequence[Any]) -> list[int]:
    """Return the places of the items that lie half in the interval, or that fill half of it."""
    first = bisect_left(items, interval.start, key=lambda item: item.end)
    stop = bisect(items, interval.end, key=lambda item: item.start)
    return [
        place
        for place, (start, end, *_) in enumerate(items[first:stop], first)
        if 2 * (min(end, interval.end) - max(start, interval.start))
        >= min(end - start, interval.end - interval.start)
    ]


@dataclass(frozen=True)
class Tier:
    """One tier, with its empty intervals, in order of time."""

    name: str
    start: Seconds
    end: Seconds
    intervals: tuple[Interval, ...]
    points: bool = False

    @classmethod
    def filled(
        cls,
        name: str,
        start: Seconds,
        end: Seconds,
        labelled: Iterable[Interval],
        *,
        points: bool = False,
    ) -> Self:
        """Build a tier that Praat can edit: clipped to its domain, with no gap or overlap."""
        intervals: list[Interval] = []
        if points:
            for time, _, text in sorted(labelled, key=lambda point: point.start):
                if intervals and intervals[-1].start == time:
                    text = f"{intervals.pop().text} {text}"
                if start <= time <= end:
                    intervals.append(Interval(time, time, text))
            return cls(name, start, end, tuple(intervals), points)
        reached = start
        for begin, finish, text in labelled:
            begin, finish = max(begin, start), min(finish, end)
            if finish <= begin:
                continue
            if begin > reached:
                intervals.append(Interval(reached, begin, ""))
            elif intervals and intervals[-1].start < begin < reached:
                intervals[-1] = intervals[-1]._replace(end=begin)
            elif finish > reached:
                begin = reached
            else:
                continue
            intervals.append(Interval(begin, finish, text))
            reached = finish
        if reached < end:
            intervals.append(Interval(reached, end, ""))
        return cls(name, start, end, tuple(intervals))

    @property
    def labelled(self) -> list[Interval]:
        """The intervals or points that have a label, without the spaces around it."""
        return [
            Interval(start, end, label)
            for start, end, text in self.intervals
            if (label := text.strip())
        ]

    def overlaid(self, others: Sequence[Interval]) -> "Tier":
        """Return the tier with `others`, which are in order, in place of what it has there."""
        if not others:
            return self
        starts, ends = [other.start for other in others], [other.end for other in others]
        parts = list(others)
        for start, end, text in self.labelled:
            for other in others[bisect(ends, start) : bisect_left(starts, end)]:
                parts.append(Interval(start, other.start, text))
                start = other.end
            parts.append(Interval(start, end, text))
        return Tier.filled(self.name, self.start, self.end, sorted(p for p in parts if p.text))

    def labels_at(self, times: ArrayLike) -> list[str]:
        """Return the label of the interval at each time, or "" where there is none."""
        moments = np.asarray(times, dtype=np.float64)
        found = np.searchsorted([item.start for item in self.intervals], moments, side="right") - 1
        return [
            self.intervals[i].text.strip() if i >= 0 and time <= self.intervals[i].end else ""
            for i, time in zip(found.tolist(), moments.tolist(), strict=True)
        ]

    def labels_in(self, starts: ArrayLike, ends: ArrayLike, middles: ArrayLike) -> list[str]:
        """Return the label at each stretch's middle or, of a point tier, all those inside it."""
        if not self.points:
            return self.labels_at(middles)
        points = self.labelled
        times = np.array([point.start for point in points])
        first, stop = (np.searchsorted(times, np.asarray(edge), "right") for edge in (starts, ends))
        return [" ".join(p.text for p in points[a:b]) for a, b in zip(first, stop, strict=True)]


@dataclass(frozen=True)
class Grid:
    """The contents of a TextGrid. Tier names may repeat or be empty."""

    start: Seconds
    end: Seconds
    tiers: tuple[Tier, ...] = ()

    @property
    def names(self) -> list[str]:
        return [tier.name for tier in self.tiers]

    def free_name(self, name: str) -> str:
        """Return `name`, or `name-2`, `name-3` and so on if a tier already has it."""
        names = self.names
        choices = [name, *(f"{name}-{number}" for number in range(2, len(names) + 2))]
        return next(choice for choice in choices if choice not in names)

    def with_tier(self, name: str, labelled: Iterable[Interval], *, points: bool = False) -> Self:
        """Return the grid with one more tier, under a name that is still free."""
        tier = Tier.filled(self.free_name(name), self.start, self.end, labelled, points=points)
        return replace(self, tiers=(*self.tiers, tier))


def normalised(label: str) -> str:
    """Make labels that look the same equal, however their accents are stored."""
    return unicodedata.normalize("NFC", label).strip()
