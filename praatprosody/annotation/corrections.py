"""Which marks are the user's own, and the speakers and words that they belong to now."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from praatprosody.annotation.earlier import ADVICE, Version, tier_digest
from praatprosody.annotation.written import Written, as_written, spelling_digest
from praatprosody.corpus.voice import Voice
from praatprosody.errors import ProsodyError
from praatprosody.labelling.marking import Marking
from praatprosody.labelling.task import PROMINENCE
from praatprosody.speech.marks import STARS, Marks, check_label, check_parts, is_checked
from praatprosody.speech.matching import (
    Pairs,
    middles,
    pair_by_spelling,
    same_times,
    spellings,
    word_at,
)
from praatprosody.speech.tiers import Tier, Word
from praatprosody.speech.word_tiers import words_of

Labels = dict[int, str]  # by the unit's index

_FAR = 0.25  # seconds; a word that a new alignment moves further was not heard where it is now


def marks_of(voices: Sequence[Voice], version: Version | None) -> list[Marks | None]:
    """Find each voice's earlier tiers: by its name or, if that has changed, by its words."""
    found = dict(version.marks) if version else {}
    chosen = [found.pop(voice.turns.owner, None) for voice in voices]
    for marks in found.values():
        free = [i for i, voice in enumerate(voices) if not chosen[i] and _fit(marks, voice.words)]
        if free:
            chosen[free[0]] = marks
        elif version and not _words_beside(marks, version) and _is_worked_on(marks, version):
            raise ProsodyError(
                f'Your work on the tier "{marks.stars.name}" fits no speaker any more. '
                f"Give their word tier its old name. {ADVICE}"
            )
    return chosen


def marked_syllables(voice: Voice, marks: Marks | None, version: Version | None) -> Marks | None:
    """Return the marks whose units a voice without words is to keep: not those of words."""
    if not (voice.turns.speech is None and marks and version and _words_beside(marks, version)):
        return marks
    blank = [unit._replace(text="") for unit in marks.scores.labelled]
    if as_written(marks, version.notes).spelling == spelling_digest(blank):
        return marks  # the user has a tier of their own on our syllables
    if _is_worked_on(marks, version):
        raise ProsodyError(
            f'Your work on the tier "{marks.stars.name}" is on words, but this run marks '
            f"syllables. Give the word tier with `tier=`. {ADVICE}"
        )
    return None


def unused_tiers(version: Version | None, used: Sequence[Marks | None]) -> list[Tier]:
    """Return our tiers for the speakers that this run leaves out."""
    unused = [m for m in version.marks.values() if m not in used] if version else []
    return [tier for marks in unused for tier in marks.tiers]


@dataclass(eq=False)
class Work:
    """What the user did to one speaker's tiers in one TextGrid, by the units that there are now.

    `fresh` has the models' own marks for those units.
    """

    marks: Marks
    version: Version
    fresh: Marking

    @cached_property
    def written(self) -> Written:
        return as_written(self.marks, self.version.notes)

    def edits(self, role: str) -> Labels:
        """Return the labels that the user has set or removed, now or before an earlier run."""
        labels, written = self._labels(role), self._as_written(role)
        corrected = self._words_of(self.written.corrected.get(role, ()))
        edits = {i: own for i, own in enumerate(labels) if own != written[i] or i in corrected}
        self._check_none_is_lost(role, edits)
        return self._now(edits)

    def inherited(self, role: str, key: str) -> set[int]:
        """Return the units whose label came with the input, and has not been changed since."""
        if not (units := self.written.inherited.get(key)):
            return set()
        labels, written = self._labels(role), self._by_word(self.written.labels[role])
        return set(self._now({i: "" for i in self._words_of(units) if labels[i] == written[i]}))

    def offers(self, role: str) -> Labels:
        """Return the marks that the input had when this result last took them over."""
        keys = (key for key in self.written.inherited if key.startswith(f"{role}="))
        units = {key: self._words_of(self.written.inherited[key]) for key in keys}
        return self._now({i: key[len(role) + 1 :] for key, own in units.items() for i in own})

    def confirmed(self, role: str) -> Labels:
        """Return the labels in the stretches that are checked for this tier."""
        labels = self._now(dict(enumerate(self._labels(role))))
        return {i: labels[i] for i, check in self.checks.items() if is_checked(check, role)}

    @cached_property
    def missing(self) -> list[str]:
        """The tiers that the user cannot have checked, as they were not there."""
        return [role for role in self.fresh.models.roles if self.marks.tier(role) is None]

    @cached_property
    def checks(self) -> Labels:
        labels = enumerate(self.marks.checks(self._words, self._pairs))
        checks = self._now({i: self.without_missing(label) for i, label in labels if label})
        units, places = self.fresh.units, self._places
        return {
            i: own for i, own in checks.items() if _gap(units[i], self._words[places[i]]) < _FAR
        }

    def without_missing(self, check: str) -> str:
        text, unchecked = check_parts(check)
        return check_label(text, [*unchecked, *self.missing])

    @property
    def melody_is_edited(self) -> bool:
        noted, melody = self.written.melody, self.marks.melody
        # Without the journal nobody can tell, and it is coded anew unless it would then be lost.
        if melody is None or noted is None:
            return bool(melody and self.version.is_result)
        return noted != tier_digest(melody)

    @cached_property
    def _words(self) -> list[Word]:
        """The units as they stand in that TextGrid."""
        voice, scored = self.fresh.voice, self.marks.scores.labelled
        if voice.turns.speech is None or same_times(voice.words, scored):
            return self.fresh.units
        return _words_beside(self.marks, self.version, voice) or voice.words

    @cached_property
    def _pairs(self) -> Pairs:
        """The scored unit of each of those."""
        words, same = self._words, len(self._words) == len(self.marks.scores.labelled)
        if same and words and words[0].text and spelling_digest(words) == self.written.spelling:
            return {index: index for index in range(len(words))}
        return self.marks.pairs(words)

    @cached_property
    def _spelt_alike(self) -> Pairs:
        return pair_by_spelling(self.fresh.units, self._words)

    @cached_property
    def _places(self) -> Pairs:
        """After a new alignment, a mark follows its word and not its time.

        But if the transcript was mended, a word that has left its place was heard as another.
        """
        units, pairs = self.fresh.units, self._spelt_alike
        if spellings(units) == spellings(self._words):
            return pairs
        kept = {new: old for new, old in pairs.items() if _gap(units[new], self._words[old]) < 0}
        if moved := [units[index] for index in pairs if index not in kept]:
            self.fresh.voice.analysis.notes.append(
                f'Words such as "{moved[0].text}" lie elsewhere in the sound now, so their marks '
                "were made anew, and are not checked."
            )
        return kept

    def _now(self, labels: Labels) -> Labels:
        return {new: labels[old] for new, old in self._places.items() if old in labels}

    def _labels(self, role: str) -> list[str]:
        return self.marks.labels(self._words, role, self._pairs)

    def _as_written(self, role: str) -> list[str]:
        """Return the labels that we gave. Only those of the stars can be read from the scores."""
        if self.marks.tier(role) is None:
            return self._labels(role)
        if role == STARS:
            return self._by_word(self.marks.guesses())
        if role in self.written.labels:
            return self._by_word(self.written.labels[role])
        if self._scored_alike:
            stars = self._now(dict(enumerate(self._labels(STARS))))
            again = self.fresh.with_given({STARS: stars}).labels(role)
            plain = self.fresh.labels(role)
            guesses = zip(self._labels(role), plain, again, strict=True)
            return [own if own == other else guess for own, guess, other in guesses]
        known = {"", *(c for t in self.fresh.models.tasks for c in self.fresh.model(t).classes)}
        self._note_doubt(role)
        return [label if label in known else "" for label in self._labels(role)]

    @cached_property
    def _scored_alike(self) -> bool:
        """Whether the present models made these tiers, and so show what the user has changed."""
        scored = self.marks.scores.labelled
        return same_times(self.fresh.units, scored) and [
            unit.text for unit in scored
        ] == self.fresh.scores(PROMINENCE)

    def _note_doubt(self, role: str) -> None:
        if self.marks.marked(role):
            self.fresh.voice.analysis.notes.append(
                f'The tier "{role}" is of another model, and has no journal that would show your '
                "corrections. Only those in checked stretches were kept."
            )

    @cached_property
    def _word_of_unit(self) -> list[int | None]:
        """Units that the user has joined belong to one word."""
        found = word_at(self._words, middles(self.marks.scores.labelled))
        for word, unit in self._pairs.items():
            found[unit] = word
        return found

    def _words_of(self, units: Iterable[int]) -> set[int]:
        return {word for unit in units if (word := self._word_of_unit[unit]) is not None}

    def _by_word(self, labels: Sequence[str]) -> list[str]:
        found = [""] * len(self._words)
        for word, unit in self._pairs.items():
            found[word] = labels[unit]
        for other, label in zip(self._word_of_unit, labels, strict=True):
            if other is not None and not found[other]:
                found[other] = label
        return found

    def _check_none_is_lost(self, role: str, edits: Labels) -> None:
        placed = set(self._spelt_alike.values())
        lost = [
            self._words[index] for index, label in edits.items() if label and index not in placed
        ]
        scored, marked = self.marks.scores.labelled, self.marks.marked(role)
        ours = self.marks.guesses() if role == STARS else self.written.labels.get(role)
        corrected = set(self.written.corrected.get(role, ()) if role != STARS else ())
        on_words, on_units = (word_at(own, middles(marked)) for own in (self._words, scored))
        covering = set(word_at(marked, middles(scored)))
        for number, (mark, word, unit) in enumerate(zip(marked, on_words, on_units, strict=True)):
            if unit is None:
                lost += [mark] if word is None and number not in covering else []
            elif self._word_of_unit[unit] is None and ours is not None:
                lost += [mark] if mark.text != ours[unit] or unit in corrected else []
        if lost:
            raise ProsodyError(
                f'Your mark at {lost[0].start:.2f} s on the tier "{role}" is on no word, or on one '
                f"that the input no longer has. Move or delete it. {ADVICE}"
            )


def _words_beside(marks: Marks, version: Version, voice: Voice | None = None) -> list[Word]:
    """Return the words that stood beside these marks: on the voice's tier, if that is there."""
    tiers = [tier for tier in version.rest.tiers if not tier.points]
    named = [tier for tier in tiers if voice and tier.name == voice.turns.tier]
    if voice and len(named) == 1:
        same = named[0] in voice.analysis.grid_or_empty.tiers
        return voice.words if same else words_of(named[0])
    return next((words for words in map(words_of, tiers) if _fit(marks, words)), [])


def _is_worked_on(marks: Marks, version: Version) -> bool:
    scored, written = marks.scores.labelled, as_written(marks, version.notes)
    ours = {**written.labels, STARS: marks.guesses()}
    edited = any(marks.tier(r) and marks.labels(scored, r) != list(own) for r, own in ours.items())
    return edited or any(written.corrected.values()) or any(marks.checks(scored))


def _gap(one: Word, other: Word) -> float:
    """Return the seconds between two words: less than 0 if they overlap."""
    return max(one.start, other.start) - min(one.end, other.end)


def _fit(marks: Marks, words: Sequence[Word]) -> bool:
    """Say whether these are the words that were scored, but for a few moved boundaries."""
    scored = {word[:2] for word in marks.scores.labelled}
    return 2 * sum(word[:2] in scored for word in words) > max(len(scored), len(words))
