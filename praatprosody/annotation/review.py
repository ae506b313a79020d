"""Going through an annotated folder: which file needs a listener most, and marking it checked."""

from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from praatprosody.corpus.pairing import find_sources
from praatprosody.errors import ProsodyError
from praatprosody.folders import absolute
from praatprosody.speech.marks import CHECKED, Marks, find_marks, tier_name
from praatprosody.speech.samples import find_samples
from praatprosody.speech.tiers import Grid, Interval, Tier
from praatprosody.speech.units import Seconds


class Unchecked(NamedTuple):
    """`doubt` runs from 0, every score 0 or 1, to 1, every score 0.5. `start` is where to go on."""

    file: str
    tier: str
    words: int
    doubt: float
    start: Seconds
    sound: Path
    textgrid: Path


def review_queue(folder: str | Path) -> tuple[list[Unchecked], list[str]]:
    """List the files with unchecked words, and the problems of those that cannot be opened.

    Files that were begun come first, then the least certain.
    """
    queue, problems, annotated = [], [], False
    for source in find_sources([absolute(folder)]):
        try:
            marks = _to_go_through(source.read_grid())
        except ProsodyError as error:
            problems.append(f"{source.file}: {error}")
            continue
        annotated |= bool(marks)
        words = [word for own in marks for word in _unchecked(own)]
        if words and source.problem:
            problems.append(f"{source.file}: {source.problem}")
        elif words:
            doubt = fmean(1 - abs(2 * _score(word) - 1) for word in words)
            begun = any(own.checked and own.checked.labelled for own in marks)
            entry = Unchecked(
                source.file,
                ", ".join(own.stars.name for own in marks),
                len(words),
                doubt,
                min(words).start,
                source.sound,
                source.textgrid,
            )
            queue.append((not begun, -doubt, entry))
    if not annotated:
        raise ProsodyError(
            f"{folder} holds nothing annotated. Give the results folder of annotate."
        )
    return [entry for *_, entry in sorted(queue)], problems


def mark_checked(grid: Grid, start: Seconds, end: Seconds) -> Grid:
    """Label a stretch on every speaker's checked tier, keeping the labels that are there."""
    for marks in _to_go_through(grid):
        if marks.checked is None:
            grid = grid.with_tier(tier_name(marks.owner, CHECKED), [Interval(start, end, CHECKED)])
            continue
        old = marks.checked
        gaps = [
            Interval(max(start, gap.start), min(end, gap.end), CHECKED)
            for gap in Tier.filled("", old.start, old.end, old.labelled).intervals
            if not gap.text
        ]
        new = Tier.filled(old.name, old.start, old.end, sorted([*old.labelled, *gaps]))
        grid = replace(grid, tiers=tuple(new if tier is old else tier for tier in grid.tiers))
    return grid


def _to_go_through(grid: Grid | None) -> list[Marks]:
    """A blind sample has no scores, so its stretches stand in their place, all equally unsure."""
    blind = [sample.as_marks() for sample in find_samples(grid).values()]
    return blind or list(find_marks(grid).values())


def _unchecked(marks: Marks) -> list[Interval]:
    words = marks.scores.labelled
    return [word for word, seen in zip(words, marks.are_checked(words), strict=True) if not seen]


def _score(word: Interval) -> float:
    try:
        return float(word.text)
    except ValueError:
        return 0.5
