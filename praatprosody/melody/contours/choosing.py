"""Which intervals are meant: those of a tier, or each phrase or nuclear tune."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.run import Run
from praatprosody.corpus.sources import Source
from praatprosody.corpus.turns import Need
from praatprosody.corpus.voice import Voice
from praatprosody.errors import ProsodyError
from praatprosody.labelling.marking import Marking, mark_voice
from praatprosody.labelling.task import ACCENT_TYPE, BOUNDARY_TONE
from praatprosody.measures.segments import PAUSE, unlabelled_speech
from praatprosody.speech.marks import middles
from praatprosody.speech.tiers import Interval, shared_with
from praatprosody.speech.word_tiers import find_tier, list_tiers, words_of

Columns = dict[str, Any]

_AROUND = " .,;:!?"


@dataclass(eq=False)
class Chosen:
    """The chosen intervals of one voice."""

    voice: Voice
    intervals: list[Interval]

    @cached_property
    def marking(self) -> Marking:
        """The speaker's words, or else syllables, with their accents and phrases."""
        return mark_voice(self.voice.by_words())

    def table(self, own: Mapping[str, Any]) -> Columns:
        """Return a row for each interval: where it is, the `own` columns, and the user's."""
        starts, ends, labels = ([item[part] for item in self.intervals] for part in range(3))
        where = {"start": starts, "end": ends, "label": labels}
        return self.voice.table(
            {**where, **own, "speaker_id": self.voice.identity.id}, middles(self.intervals)
        )

    @cached_property
    def holders(self) -> Columns:
        """The columns that say in which words and phrase each interval lies."""
        marking = self.marking
        places = [shared_with(item, marking.units) for item in self.intervals]
        has_words = marking.unit == "word"
        return {
            "word": [
                " ".join(marking.units[place].text for place in own).strip() for own in places
            ],
            "word_index": [own[0] + 1 if own and has_words else None for own in places],
            "phrase_index": [marking.phrase_indices[own[0]] if own else None for own in places],
        }


@dataclass(frozen=True)
class Choice:
    """`only` has the labels to keep, if not all. `each` is "phrase", "tune", or None for a tier."""

    only: tuple[str, ...] = ()
    each: str | None = None

    @property
    def need(self) -> Need:
        return "words" if self.each else "intervals"

    def of(self, analysis: Analysis) -> Iterator[Chosen]:
        if not analysis.voices:
            raise ProsodyError(
                f"There is no tier of words to measure. {list_tiers(analysis.grid_or_empty)} "
                "Choose the intervals with `tier=`, or give `each='phrase'`."
            )
        for voice in analysis.voices:
            chosen = Chosen(voice, [])
            found = _phrases(chosen.marking, self.each) if self.each else self._of_tier(voice)
            chosen.intervals = [item for item in found if not self.only or item.text in self.only]
            if chosen.intervals:
                yield chosen
            elif alike := _alike(self.only, found):
                analysis.notes.append(
                    f'A file has the label "{alike}", but `only=` must match exactly.'
                )

    def _of_tier(self, voice: Voice) -> list[Interval]:
        if self.only:
            return voice.words
        if voice.turns.tier == voice.by_words().turns.tier:
            return voice.by_words().words
        declared = voice.analysis.pauses
        labelled = [i for i in voice.words if not (PAUSE.fullmatch(i.text) or i.text in declared)]
        if labelled:
            return labelled
        tier = find_tier(voice.analysis.grid, voice.turns.tier, voice.turns.owner)
        return [] if words_of(tier) else unlabelled_speech(voice.by_words(), tier)


def _alike(wanted: tuple[str, ...], intervals: list[Interval]) -> str:
    """Return a label that differs from a wanted one only in capitals or punctuation."""
    plain = {label.casefold().strip(_AROUND) for label in wanted} - {""}
    return next((i.text for i in intervals if i.text.casefold().strip(_AROUND) in plain), "")


def _phrases(marking: Marking, each: str) -> list[Interval]:
    """A tune runs from the phrase's last accent to its end. Either is labelled as `H*+L L%`."""
    types, tones = marking.classes(ACCENT_TYPE), marking.classes(BOUNDARY_TONE)
    found = []
    for _, numbers in groupby(range(len(marking.units)), marking.phrase_indices.__getitem__):
        places = list(numbers)
        nuclear = [place for place in places if marking.nuclear[place]]
        if first := places if each == "phrase" else nuclear:
            label = " ".join(
                filter(None, [*(types[place] for place in nuclear), tones[places[-1]]])
            )
            found.append(
                Interval(marking.units[first[0]].start, marking.units[places[-1]].end, label)
            )
    return found


def row_of(table: Columns, index: int) -> Columns:
    return {
        name: cells if isinstance(cells, str) else cells[index] for name, cells in table.items()
    }


def paths_of(source: Source) -> dict[str, str]:
    """The columns with which Praat can open a row."""
    parts = {"sound": source.sound, "textgrid": source.textgrid}
    return {name: str(path) if isinstance(path, Path) else "" for name, path in parts.items()}


def count_intervals(run: Run, total: int, missing: int, lack: str = "") -> None:
    if not total:
        notes = [note for fate in run.files.values() for note in fate.get("notes", ())]
        why = [note for note in notes if "`only=`" in note][:1]
        raise ProsodyError(
            " ".join(["No labelled interval was found. Check `tier=` and `only=`.", *why])
        )
    run.result.record["intervals"] = {"count": total, "missing": missing}
    lack = lack or "too little voicing for a contour"
    run.say(f"Intervals: {total}." + (f" With {lack}: {missing}." if missing else ""))
