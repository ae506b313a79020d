"""Which marks are the user's own, and the speakers and words that they belong to now."""

import math
from collections.abc import Sequence
from difflib import SequenceMatcher

from praatprosody.annotation.earlier import ADVICE
from praatprosody.corpus.analysis import Voice
from praatprosody.errors import ProsodyError
from praatprosody.speech.marks import Marks, find_marks, middles, without, word_at
from praatprosody.speech.tiers import Grid, Interval, Word
from praatprosody.speech.word_tiers import words_of

_NOWHERE = Word(-math.inf, -math.inf, "")


def marks_of(voices: Sequence[Voice], grid: Grid) -> list[Marks | None]:
    """Find each voice's earlier tiers: by its name or, if that has changed, by its words."""
    found = find_marks(grid)
    chosen = [found.pop(voice.turns.owner, None) for voice in voices]
    for marks in found.values():
        free = [i for i, voice in enumerate(voices) if not chosen[i] and _fit(marks, voice.words)]
        if free:
            chosen[free[0]] = marks
        elif not scored_words(marks, grid) and (_edits(marks) or _has_checks(marks)):
            raise ProsodyError(
                f'Your work on the tier "{marks.stars.name}" fits no speaker any more. '
                f"Give their word tier its old name. {ADVICE}"
            )
    return chosen


def scored_words(marks: Marks, grid: Grid, name: str = "") -> list[Word]:
    """Return the words that stood beside these marks: those of the tier `name`, if it is there."""
    ours = [tier for own in find_marks(grid).values() for tier in own.tiers]
    tiers = [tier for tier in without(grid, ours).tiers if not tier.points]
    named = [tier for tier in tiers if tier.name == name]
    if len(named) == 1:
        return words_of(named[0])
    return next((words for words in map(words_of, tiers) if _fit(marks, words)), [])


def old_places(words: Sequence[Word], old_words: Sequence[Word]) -> list[Word]:
    """Return where each word was. After a new alignment, a mark follows its word, not its time."""
    new, old = ([_spelling(word) for word in own] for own in (words, old_words))
    if new == old or not old_words:
        return list(old_words or words)
    places = [_NOWHERE] * len(words)
    for _, first, stop, old_first, old_stop in SequenceMatcher(None, new, old).get_opcodes():
        before = old_words[old_first:old_stop]
        if stop - first == len(before):  # the same words, or the same ones respelt
            places[first:stop] = before
        elif before:  # words that were split or joined are known only if they have not moved
            for index in range(first, stop):
                if any(words[index].start == word.start for word in before):
                    places[index] = words[index]
    return places


def own_marks(marks: Marks, places: Sequence[Word], corrected: Sequence[float]) -> dict[int, str]:
    """Return the user's label for each word that they changed or checked, by the word's index.

    `corrected` has the times of earlier corrections. The tiers alone no longer show one of those
    once a later model has come to agree with it.
    """
    edits = _edits(marks)
    for mark, number in zip(edits, word_at(places, middles(edits)), strict=True):
        if number is None and not any(mark.start <= time < mark.end for time in middles(places)):
            raise ProsodyError(
                f'Your mark at {mark.start:.2f} s on the tier "{marks.stars.name}" is on no word, '
                f"or on one that the input no longer has. Move or delete it. {ADVICE}"
            )
    guesses, checked = marks.guesses(places), marks.are_checked(places)
    remembered = set(word_at(places, corrected))
    return {
        i: label
        for i, label in enumerate(marks.labels(places))
        if label != guesses[i] or checked[i] or i in remembered
    }


def _edits(marks: Marks) -> list[Interval]:
    """The stars that the user has removed, set or confirmed."""
    scored, starred = marks.scores.labelled, marks.stars.labelled
    removed = zip(scored, marks.labels(scored), marks.guesses(scored), strict=True)
    present = zip(starred, marks.guesses(starred), marks.are_checked(starred), strict=True)
    return [word for word, label, guess in removed if guess and not label] + [
        mark for mark, guess, seen in present if seen or mark.text != guess
    ]


def _has_checks(marks: Marks) -> bool:
    return bool(marks.checked and marks.checked.labelled)


def _fit(marks: Marks, words: Sequence[Word]) -> bool:
    """Say whether these are the words that were scored, but for a few moved boundaries."""
    scored = {word[:2] for word in marks.scores.labelled}
    return 2 * sum(word[:2] in scored for word in words) > max(len(scored), len(words))


def _spelling(word: Word) -> str:
    return "".join(filter(str.isalnum, word.text.casefold()))
