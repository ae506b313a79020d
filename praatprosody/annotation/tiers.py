"""One recording's new TextGrid and its rows of `words.csv`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from praatprosody.annotation.corrections import own_marks
from praatprosody.annotation.earlier import tier_digest
from praatprosody.annotation.measurements import measure_words
from praatprosody.corpus.analysis import Voice
from praatprosody.io.tables import Rows
from praatprosody.io.textgrid import read_textgrid
from praatprosody.prominence.model import ProminenceModel, probability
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
from praatprosody.speech.word_tiers import words_of


@dataclass
class VoiceAnnotation:
    """One speaker's marks. `earlier` has their tiers from before, `noted` the journal's notes."""

    voice: Voice
    model: ProminenceModel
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
        return self.model.logits(self.voice.features(self.model.features, self.units))

    @cached_property
    def own(self) -> dict[int, str]:
        """The user's labels, by the unit's index."""
        if self.earlier is None:
            return {}
        return own_marks(
            self.earlier, self.units, self._old_words(), self.noted.get("corrected", [])
        )

    @cached_property
    def labels(self) -> list[str]:
        guesses = (STAR if logit >= 0 else "" for logit in self.logits.tolist())
        return [self.own.get(index, guess) for index, guess in enumerate(guesses)]

    @cached_property
    def checked(self) -> list[bool]:
        return self.earlier.are_checked(self.units) if self.earlier else [False] * len(self.units)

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
            return _with(grid, old)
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
        if self.earlier and self.earlier.checked:
            return _with(grid, self.earlier.checked)
        return grid.with_tier(self._name(CHECKED), [])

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
            "pitch_source": self.voice.analysis.pitch_source,
            "unit": "syllable" if self.voice.turns.speech is None else "word",
        }
        return self.voice.rows(columns, middles(units))

    def _name(self, role: str) -> str:
        return tier_name(self.voice.turns.owner, role)

    def _old_words(self) -> list[Word]:
        """Return the words as they stood beside the user's marks."""
        output = self.voice.analysis.source.earlier
        tiers = read_textgrid(output.path).tiers if output and self.voice.words else ()
        same = [tier for tier in tiers if tier.name == self.voice.turns.tier]
        return words_of(same[0]) if len(same) == 1 else self.units


def _with(grid: Grid, tier: Tier) -> Grid:
    return replace(grid, tiers=(*grid.tiers, replace(tier, name=grid.free_name(tier.name))))


def _labelled(units: Sequence[Word], labels: Sequence[str]) -> list[Interval]:
    return [Interval(unit.start, unit.end, text) for unit, text in zip(units, labels, strict=True)]
