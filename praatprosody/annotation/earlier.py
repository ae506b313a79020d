"""The user's work in earlier results, joined with the input as it is now."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.journal import Notes
from praatprosody.corpus.origins import find_noted
from praatprosody.corpus.outline import is_same_recording
from praatprosody.errors import ProsodyError
from praatprosody.io.atomic import digest
from praatprosody.io.textgrid import read_textgrid
from praatprosody.speech.marks import Marks, find_marks, without
from praatprosody.speech.tiers import Grid, Tier, edges_of

ADVICE = 'Or use another `out=`, or give `overwrite=True` to move the edits to "replaced".'


class Version(NamedTuple):
    """An annotated TextGrid: each speaker's tiers of ours, and the `rest`.

    `notes` has what the journal noted of the versions that it may come from, newest first.
    """

    marks: dict[str, Marks]
    rest: Grid
    notes: Sequence[Notes]
    is_result: bool = False  # in the folder that is being written

    @classmethod
    def of(cls, grid: Grid, notes: Sequence[Notes], roles: Sequence[str]) -> "Version":
        found, ours = {}, []
        for owner, marks in find_marks(grid).items():
            noted = [own["voices"][owner] for own in notes if owner in own.get("voices", {})]
            if noted and not any("labels" in own for own in noted):
                marks = replace(marks, below=())  # release 0.1.0 wrote no further tier
            found[owner] = marks
            ours += [*marks.tiers, *filter(None, map(marks.tier, roles))]
        return cls(found, without(grid, ours), notes)


@dataclass(eq=False)
class History:
    """A recording's input and its earlier result, each read once. `roles` are our tiers'."""

    analysis: Analysis
    roles: Sequence[str]

    @cached_property
    def given(self) -> Version | None:
        source = self.analysis.source
        notes = source.result.versions if source.result else ()
        return Version.of(grid, notes, self.roles) if (grid := source.read_grid()) else None

    @cached_property
    def edited(self) -> Version | None:
        """The earlier result, if the user has worked on it and it is of this recording."""
        earlier = self.analysis.source.earlier
        if earlier is None:
            return None
        grid = read_textgrid(earlier.path)
        if not is_same_recording(self.analysis, earlier.notes, grid.end):
            folder = earlier.path.parents[self.analysis.source.stem.count("/")]
            if (other := find_noted(folder, earlier.notes, "sound")) and not self._is_sound(other):
                raise ProsodyError(
                    f"{earlier.path} has your edits for another sound of this name, {other}. "
                    f"Give both folders as inputs in one run. {ADVICE}"
                )
            self.analysis.notes.append(
                "This is another recording than the one that you corrected under this name, so it "
                "was annotated anew."
            )
            return None
        if not find_marks(grid):
            raise ProsodyError(
                f"{earlier.path} lacks the tiers prominence and prominence-score, so its edits "
                f"cannot be kept. Put them back. {ADVICE}"
            )
        return Version.of(grid, earlier.versions, self.roles)._replace(is_result=True)

    @cached_property
    def grid(self) -> Grid | None:
        """The input's tiers, each as the user last changed it, then those that they have added."""
        given, edited = self.given, self.edited
        if given is None or edited is None:
            return version.rest if (version := given or edited) else None
        before, theirs = self._before, _by_key(edited.rest)
        tiers = []
        for key, tier in _by_key(given.rest).items():
            own = theirs.pop(key, tier)
            now, in_result = tier_digest(tier), tier_digest(own)
            untouched = now, before.get(key), self._noted.get("tiers", {}).get(key)
            if before.get(key) != now and in_result not in untouched:
                self._allow_both_changed(tier.name)
                tiers.append(own)
                continue
            tiers.append(own if now != in_result and before.get(key) == now else tier)
        # A tier that the user has taken out of the input, and never touched in the result, goes.
        tiers += [tier for key, tier in theirs.items() if before.get(key) != tier_digest(tier)]
        return replace(given.rest, tiers=tuple(tiers))

    @property
    def notes(self) -> dict[str, Any]:
        """The digests of the corpus's own tiers, and of those last taken from another result."""
        before = self._noted
        digests = tier_digests(self.given.rest) if self.given else before.get("tiers", {})
        if result := self.analysis.source.result:
            return {"tiers": result.notes.get("tiers", {}), "taken": digests}
        return {"tiers": digests} | ({"taken": before["taken"]} if "taken" in before else {})

    @property
    def voice_notes(self) -> dict[str, Any]:
        noted = [own.notes[0] for own in (self.given, self.edited) if own and own.notes]
        return {owner: own for notes in noted for owner, own in notes.get("voices", {}).items()}

    @property
    def worked_on(self) -> bool:
        """Whether the new result takes over anything from a TextGrid that the user worked on."""
        source = self.analysis.source
        in_result = self.edited and source.earlier and source.earlier.worked_on
        return bool(in_result or (source.result and source.result.worked_on))

    def _allow_both_changed(self, name: str) -> None:
        """The user's tier goes before one that `align` has made anew, but not before their own."""
        source = self.analysis.source
        if not source.aligned:
            raise ProsodyError(
                f'The tier "{name}" was changed both in the input and in the result '
                f"{source.stem}.TextGrid. Make the two the same. To keep the result's, give the "
                "results folder as the input and a new `out=`. To keep the input's, give "
                '`overwrite=True`, which moves your edits to "replaced".'
            )
        self.analysis.notes.append(
            f'The tier "{name}" was kept as you corrected it, in place of the new alignment.'
        )

    def _is_sound(self, path: Path) -> bool:
        sound = self.analysis.source.sound
        return isinstance(sound, Path) and path.samefile(sound)

    @property
    def _noted(self) -> Notes:
        return self.edited.notes[0] if self.edited and self.edited.notes else {}

    @property
    def _before(self) -> Notes:
        """The input's tiers as the result last took them over."""
        from_result = self.analysis.source.result and "taken" in self._noted
        before: Notes = self._noted.get("taken" if from_result else "tiers", {})
        return before


def read_with_edits(roles: Sequence[str], analysis: Analysis) -> Grid | None:
    analysis.history = History(analysis, roles)
    grid: Grid | None = analysis.history.grid
    return grid


def tier_digest(tier: Tier) -> str:
    """Identify a tier's labels and times, whatever form or precision it was saved in."""
    numbers = np.column_stack(edges_of(tier.intervals)).round(7) + 0.0
    return digest(numbers.tobytes() + "\0".join(item.text for item in tier.intervals).encode())[:16]


def tier_digests(grid: Grid) -> dict[str, str]:
    return {key: tier_digest(tier) for key, tier in _by_key(grid).items()}


def _by_key(grid: Grid) -> dict[str, Tier]:
    seen: Counter[str] = Counter()
    tiers = {}
    for tier in grid.tiers:
        seen[tier.name] += 1
        tiers[f"{seen[tier.name]} {tier.name}"] = tier
    return tiers
