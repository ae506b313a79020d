"""One recording's new TextGrid and its rows of `words.csv`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from praatprosody.annotation.corrections import old_places, own_marks, scored_words
from praatprosody.annotation.earlier import tier_digest
from praatprosody.corpus.analysis import Voice
from praatprosody.io.tables import Rows
from praatprosody.io.textgrid import read_textgrid
from praatprosody.labelling.model import Model, probability
from praatprosody.measures.words import measure_words
from praatprosody.speech.marks import (
    CHECKED,
    MELODY,
    SCORES,
    STAR,
    STARS,
    Marks,
    mark_value,
    middles,
    tier_name,
)
from praatprosody.speech.syllables import syllables
from praatprosody.speech.tiers import Grid, Interval, Tier, Word
from praatprosody.speech.units import Floats

_SILENT_LOGIT = -10.0


@dataclass
class VoiceAnnotation:
    """One speaker's marks. `earlier` has their tiers from before, `noted` the journal's notes."""

    voice: Voice
    model: Model
    earlier: Marks | None
    noted: Mapping[str, Any]
    melody_digest: str = ""

    @cached_property
    def units(self) -> list[Word]:
        if self.voice.turns.speech is not None:
            return self.voice.words
        if self.earlier:  # the user's corrections belong to the syllables that they saw
            return [unit._replace(text="") for unit in self.earlier.scores.labelled]
        return syllables(self.voice.recording, self.voice.track)

    @cached_property
    def logits(self) -> Floats:
        logits = self.model.logits(self.voice.features(self.model.features, self.units))
        # A word that was silenced, as names are for privacy, still has its length.
        silent = self.voice.erased(self.units)
        return np.where(silent, np.minimum(logits, _SILENT_LOGIT), logits)

    @cached_property
    def own(self) -> dict[int, str]:
        """The user's labels, by the unit's index."""
        if self.earlier is None:
            return {}
        return own_marks(self.earlier, self._places, self.noted.get("corrected", []))

    @cached_property
    def labels(self) -> list[str]:
        guesses = (STAR if logit >= 0 else "" for logit in self.logits.tolist())
        return [self.own.get(index, guess) for index, guess in enumerate(guesses)]

    @cached_property
    def checked(self) -> list[bool]:
        return self.earlier.are_checked(self._places) if self.earlier else [False] * len(self.units)

    @property
    def notes(self) -> dict[str, Any]:
        """What the journal keeps, so that the next run can tell the user's edits."""
        corrected = [self.units[index] for index in self.own if not self.checked[index]]
        return {"corrected": middles(corrected), "melody": self.melody_digest}

    def with_melody(self, grid: Grid, coder: str | None) -> Grid:
        old = self.earlier.melody if self.earlier else None
        self.melody_digest = self.noted.get("melody", "")
        edited = (
            old and self.voice.analysis.source.earlier and tier_digest(old) != self.melody_digest
        )
        if old and (edited or coder is None):
            if coder:
                self.voice.analysis.notes.append(
                    f'The tier "{old.name}" was kept as you edited it.'
                )
            return self._with(grid, old, MELODY)
        if coder is None:
            return grid
        coding = self.voice.code(coder)
        grid = grid.with_tier(self._name(MELODY), coding.intervals, points=coding.points)
        self.melody_digest = tier_digest(grid.tiers[-1])
        return grid

    def with_prominence(self, grid: Grid) -> Grid:
        # A score that was rounded up to 0.50 would read as a star that the user has removed.
        scores = [
            f"{score if logit >= 0 else min(score, 0.49):.2f}"
            for score, logit in zip(
                probability(self.logits).tolist(), self.logits.tolist(), strict=True
            )
        ]
        grid = grid.with_tier(self._name(STARS), _labelled(self.units, self.labels))
        grid = grid.with_tier(self._name(SCORES), _labelled(self.units, scores))
        if not (self.earlier and self.earlier.checked):
            return grid.with_tier(self._name(CHECKED), [])
        if self.earlier.are_checked(self.units) == self.checked:
            return self._with(grid, self.earlier.checked, CHECKED)
        # The words have moved, and what was checked moves with them.
        labels = self.earlier.checked.labels_at(middles(self._places))
        return grid.with_tier(self._name(CHECKED), _labelled(self.units, labels))

    def rows(self) -> Rows:
        units = self.units
        columns = {
            "index": range(1, len(units) + 1),
            "start": [unit.start for unit in units],
            "end": [unit.end for unit in units],
            "word": [unit.text for unit in units],
            "score": probability(self.logits),
            "logit": self.logits,
            "predicted": (self.logits >= 0).astype(int),
            "checked": self.checked,
            "prominent": list(map(mark_value, self.labels)),
            **measure_words(self.voice, units),
            "pitch_source": self.voice.channel.pitch_source,
            "unit": "syllable" if self.voice.turns.speech is None else "word",
            "speaker_id": self.voice.identity.id,
        }
        return self.voice.rows(columns, middles(units))

    def _name(self, role: str) -> str:
        return tier_name(self.voice.turns.owner, role)

    @cached_property
    def _places(self) -> list[Word]:
        """Where each unit stood when the user worked on it."""
        output = self.voice.analysis.source.earlier
        if not (output and self.earlier and self.voice.words):
            return self.units
        old_grid = read_textgrid(output.path)
        return old_places(self.units, scored_words(self.earlier, old_grid, self.voice.turns.tier))

    def _with(self, grid: Grid, tier: Tier, role: str) -> Grid:
        named = replace(tier, name=grid.free_name(self._name(role)))
        return replace(grid, tiers=(*grid.tiers, named))


def _labelled(units: Sequence[Word], labels: Sequence[str]) -> list[Interval]:
    return [Interval(unit.start, unit.end, text) for unit, text in zip(units, labels, strict=True)]
