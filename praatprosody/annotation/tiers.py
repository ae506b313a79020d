"""One speaker's new tiers and their rows of `words.csv`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from praatprosody.annotation.corrections import Labels, Work
from praatprosody.annotation.earlier import ADVICE, tier_digest
from praatprosody.annotation.written import written_notes
from praatprosody.errors import ProsodyError
from praatprosody.io.tables import Rows
from praatprosody.labelling.marking import Marking
from praatprosody.labelling.model import probability
from praatprosody.labelling.task import ACCENT_TYPE, BOUNDARY, BOUNDARY_TONE, PROMINENCE
from praatprosody.measures.words import measure_words
from praatprosody.speech.marks import (
    CHECKED,
    MELODY,
    SCORES,
    STAR,
    STARS,
    check_label,
    check_parts,
    is_checked,
    tier_name,
)
from praatprosody.speech.matching import middles
from praatprosody.speech.tiers import Grid, Interval, Tier, edges_of

_COLUMN_ORDER = (ACCENT_TYPE, BOUNDARY, BOUNDARY_TONE)


@dataclass(eq=False)
class VoiceAnnotation:
    """`fresh` has the models' marks. The user's work may be in the input and in the result."""

    fresh: Marking
    in_input: Work | None
    in_result: Work | None
    melody_digest: str = ""

    def __post_init__(self) -> None:
        self.voice, self.units = self.fresh.voice, self.fresh.units
        self.roles = self.fresh.models.roles
        self._works = [work for work in (self.in_input, self.in_result) if work]
        self.edits: dict[str, Labels] = {}
        self._inherited: dict[str, set[int]] = {}
        self._confirmed: dict[str, Labels] = {}
        for role in self.roles:
            self._gather(role)

    @cached_property
    def marking(self) -> Marking:
        given = {role: self._confirmed[role] | self.edits[role] for role in self.roles}
        for task in self.fresh.models.tasks:
            if task.within and task.within.tier != task.tier:
                # A word that the user has given an accent's type has an accent.
                stars, edited = given[task.within.tier], self.edits[task.within.tier]
                for index, label in self.edits[task.tier].items():
                    if label not in ("", "?") and index not in edited and not stars.get(index):
                        stars[index] = STAR
                # A star that was added gets a type, and one that was removed takes its type along.
                applies = self.fresh.with_given(given).yes(task.within)
                confirmed = self._confirmed[task.tier].items()
                kept = {i: own for i, own in confirmed if bool(own) == applies[i]}
                given[task.tier] = kept | self.edits[task.tier]
        return self.fresh.with_given(given)

    @cached_property
    def labels(self) -> dict[str, list[str]]:
        return {role: self.marking.labels(role) for role in self.roles}

    @cached_property
    def checks(self) -> list[str]:
        """Each unit's label on the checked tier. A mark that a model adds there is not checked."""
        found: Labels = {}
        for work in self._works:
            for index, label in work.checks.items():
                text, unchecked = check_parts(label)
                other = check_parts(found[index])[1] if index in found else unchecked
                found[index] = check_label(text, set(unchecked) & set(other))
        for index, label in found.items():
            text, unchecked = check_parts(label)
            given = self.marking.given
            added = [r for r in self.roles if self.labels[r][index] and index not in given[r]]
            found[index] = check_label(text, [*unchecked, *added])
        return [found.get(index, "") for index in range(len(self.units))]

    @property
    def kept(self) -> int:
        """How many units have a mark of the user's."""
        return len({index for own in self.marking.given.values() for index in own})

    @property
    def worked_on(self) -> bool:
        return bool(self.kept or any(work.melody_is_edited for work in self._works))

    @property
    def notes(self) -> dict[str, Any]:
        scores = self.fresh.scores(PROMINENCE)
        notes = written_notes(self.units, scores, self.labels, self.edits, self._inherited)
        return notes | {"melody": self.melody_digest}

    def with_melody(self, grid: Grid, coder: str | None) -> Grid:
        having = [work for work in self._works if work.marks.melody]
        edited = [work for work in having if work.melody_is_edited]
        kept = next(reversed(edited or (having if coder is None else [])), None)
        if kept and kept.marks.melody:
            self.melody_digest = kept.written.melody or ""
            if coder:
                note = f'The tier "{kept.marks.melody.name}" was kept as you edited it.'
                self.voice.analysis.notes.append(note)
            return self._with(grid, kept.marks.melody, MELODY)
        if coder is None:
            return grid
        coding = self.voice.code(coder)
        grid = grid.with_tier(self._name(MELODY), coding.intervals, points=coding.points)
        self.melody_digest = tier_digest(grid.tiers[-1])
        return grid

    def with_marks(self, grid: Grid) -> Grid:
        grid = self._with_labels(grid, STARS, self.labels[STARS])
        grid = self._with_labels(grid, SCORES, self.fresh.scores(PROMINENCE))
        grid = self._with(grid, self._checked_tier(grid), CHECKED)
        for role in (role for role in self.roles if role != STARS):
            grid = self._with_labels(grid, role, self.labels[role])
        return grid

    def rows(self) -> Rows:
        units, marking, tasks = self.units, self.marking, self.fresh.models.tasks
        logits, (starts, ends) = marking.logits(PROMINENCE), edges_of(units)
        later = dict.fromkeys([*_COLUMN_ORDER, *tasks])
        columns = {
            "index": range(1, len(units) + 1),
            "start": starts,
            "end": ends,
            "word": [unit.text for unit in units],
            "score": probability(logits),
            "logit": logits,
            "predicted": (logits >= 0).astype(int),
            "checked": [is_checked(label, STARS) for label in self.checks],
            **marking.columns([PROMINENCE]),
            **measure_words(self.voice, units),
            "pitch_source": self.voice.channel.pitch_source,
            "unit": marking.unit,
            "speaker_id": self.voice.identity.id,
            **marking.columns(task for task in later if task != PROMINENCE),
            "phrase_index": marking.phrase_indices,
            "nuclear": marking.nuclear,
        }
        return self.voice.rows(columns, middles(units))

    def _gather(self, role: str) -> None:
        """Join the input's marks with the result's. Those that only came from the input yield."""
        given, own = self.in_input, self.in_result
        edits, confirmed = (given.edits(role), given.confirmed(role)) if given else ({}, {})
        ours, seen = (own.edits(role), own.confirmed(role)) if own else ({}, {})
        taken = own.inherited(role, role) if own else set()
        checks = own.inherited(role, f"{role} {CHECKED}") if own else set()
        newer = {index: label for index, label in ours.items() if index not in taken}
        agreed = {index: label for index, label in seen.items() if index not in checks}
        self._note_offers(
            role, self._said(role, confirmed) | edits, self._said(role, agreed) | newer
        )
        older = {index: confirmed.get(index, ours[index]) for index in taken & ours.keys()}
        self.edits[role] = older | edits | newer
        self._confirmed[role] = seen | confirmed
        self._inherited[role] = self.edits[role].keys() - newer.keys()
        self._inherited[f"{role} {CHECKED}"] = self._confirmed[role].keys() - agreed.keys()

    def _said(self, role: str, confirmed: Labels) -> Labels:
        """An empty type in a checked stretch says nothing: its word has no accent, or a new one."""
        is_open = all(task.within for task in self.fresh.models.tasks if task.tier == role)
        return {index: label for index, label in confirmed.items() if label or not is_open}

    def _note_offers(self, role: str, offered: Labels, ours: Labels) -> None:
        """Refuse to choose between two marks, unless the user saw the input's and changed it."""
        known = self.in_result.offers(role) if self.in_result else {}
        for index, label in offered.items():
            if label not in (ours.get(index, label), known.get(index)):
                unit = self.units[index]
                raise ProsodyError(
                    f'"{unit.text}" at {unit.start:.2f} s has "{label}" on the tier "{role}" in '
                    f'the input, but "{ours[index]}" in the result, and both are a person\'s '
                    f"marks. Make the two the same. {ADVICE}"
                )
        for index, label in (known | offered).items():
            self._inherited.setdefault(f"{role}={label}", set()).add(index)

    def _checked_tier(self, grid: Grid) -> Tier:
        """Keep the user's stretches, and mend them where a word has moved into or out of one."""
        tier = Tier.filled("", grid.start, grid.end, [])
        if not self._works:
            return tier
        for work in self._works:
            if old := work.marks.checked:
                stretches = [
                    own._replace(text=work.without_missing(own.text)) for own in old.labelled
                ]
                tier = tier.overlaid(stretches)
        shown = zip(self.units, self.checks, tier.labels_at(middles(self.units)), strict=True)
        return tier.overlaid(
            [unit._replace(text=label) for unit, label, old in shown if label != old]
        )

    def _name(self, role: str) -> str:
        return tier_name(self.voice.turns.owner, role)

    def _with(self, grid: Grid, tier: Tier, role: str) -> Grid:
        named = replace(tier, name=grid.free_name(self._name(role)))
        return replace(grid, tiers=(*grid.tiers, named))

    def _with_labels(self, grid: Grid, role: str, labels: Sequence[str]) -> Grid:
        intervals = [
            Interval(start, end, index and labels[int(index)])
            for start, end, index in self._numbered.intervals
        ]
        return self._with(grid, replace(self._numbered, intervals=tuple(intervals)), role)

    @cached_property
    def _numbered(self) -> Tier:
        """The boundaries that all tiers of marks share, with each unit's index as its label."""
        grid = self.voice.analysis.grid_or_empty
        units = (Interval(*unit[:2], str(index)) for index, unit in enumerate(self.units))
        return Tier.filled("", grid.start, grid.end, units)
