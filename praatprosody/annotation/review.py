"""Going through an annotated folder: which file needs a listener most, and marking it checked."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from praatprosody.corpus.pairing import find_sources
from praatprosody.errors import ProsodyError
from praatprosody.folders import absolute
from praatprosody.speech.marks import (
    CHECKED,
    Marks,
    check_label,
    check_parts,
    find_marks,
    middles,
    tier_name,
)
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

    Files that were begun come first, then the least certain, and last those whose stars are all
    checked, but not their other tiers.
    """
    queue, problems, annotated = [], [], False
    for source in find_sources([absolute(folder)]):
        try:
            marks = to_go_through(source.read_grid())
        except ProsodyError as error:
            problems.append(f"{source.file}: {error}")
            continue
        annotated |= bool(marks)
        words = [word for own in marks for word in _unchecked(own)]
        if words and source.problem:
            problems.append(f"{source.file}: {source.problem}")
        elif words:
            doubt = fmean(1 - abs(2 * _score(word) - 1) for word in words)
            checks = [seen for own in marks for seen in own.are_checked(own.scores.labelled)]
            entry = Unchecked(
                source.file,
                ", ".join(own.stars.name for own in marks),
                len(words),
                doubt,
                min(words).start,
                source.sound,
                source.textgrid,
            )
            queue.append((all(checks), not any(checks), -doubt, entry))
    if not annotated:
        raise ProsodyError(
            f"{folder} holds nothing annotated. Give the results folder of annotate."
        )
    return [entry for *_, entry in sorted(queue)], problems


def mark_checked(grid: Grid, start: Seconds, end: Seconds, unchecked: Sequence[str] = ()) -> Grid:
    """Label a stretch on every speaker's checked tier, keeping the user's texts that are there.

    It then holds for every tier of marks, but for those whose roles are in `unchecked`.
    """
    for marks in to_go_through(grid):
        name = grid.free_name(tier_name(marks.owner, CHECKED))
        old = marks.checked or Tier(name, grid.start, grid.end, ())
        stretches = []
        for part in Tier.filled("", start, end, old.labelled).intervals:
            text, before = check_parts(part.text) if part.text else (CHECKED, unchecked)
            stretches.append(part._replace(text=check_label(text, set(before) & set(unchecked))))
        shown = zip(stretches, old.labels_at(middles(stretches)), strict=True)
        new = old.overlaid([part for part, label in shown if part.text != label])
        tiers = tuple(new if tier is old else tier for tier in grid.tiers)
        grid = replace(grid, tiers=tiers if marks.checked else (*tiers, new))
    return grid


def to_go_through(grid: Grid | None) -> list[Marks]:
    """A blind sample has no scores, so its stretches stand in their place, all equally unsure."""
    blind = [sample.as_marks() for sample in find_samples(grid).values()]
    return blind or list(find_marks(grid).values())


def to_do(grid: Grid) -> list[Interval]:
    """Return the words, or a sample's stretches, that nobody has checked."""
    return [unit for marks in to_go_through(grid) for unit in _unchecked(marks)]


def _unchecked(marks: Marks) -> list[Interval]:
    """Return the units with a mark on any tier that nobody has checked."""
    units = marks.scores.labelled
    labels = marks.checks(units)
    done = {own for own in set(labels) - {""} if not any(map(marks.tier, check_parts(own)[1]))}
    return [unit for unit, label in zip(units, labels, strict=True) if label not in done]


def _score(word: Interval) -> float:
    try:
        return float(word.text)
    except ValueError:
        return 0.5
