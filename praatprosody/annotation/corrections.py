"""Which marks are the user's own, and the words that they belong to now."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from praatprosody.annotation.earlier import ADVICE
from praatprosody.errors import ProsodyError
from praatprosody.speech.marks import Marks, middles, word_at
from praatprosody.speech.tiers import Word


def own_marks(
    marks: Marks, words: Sequence[Word], old_words: Sequence[Word], corrected: Sequence[float]
) -> dict[int, str]:
    """Return the user's label for each word that they changed or checked, by the word's index.

    `corrected` has the times of earlier corrections. The tiers alone no longer show one of those
    once a later model has come to agree with it.
    """
    places = _old_places(words, old_words)
    labels, guesses = marks.labels(places), marks.guesses(places)
    checked = marks.are_checked(places)
    remembered = set(word_at(places, corrected))
    scored = marks.scores.labelled
    unstarred = [
        word
        for word, label, guess in zip(
            scored, marks.labels(scored), marks.guesses(scored), strict=True
        )
        if guess and not label
    ]
    starred = marks.stars.labelled
    changed = [
        mark
        for mark, guess, seen in zip(
            starred, marks.guesses(starred), marks.are_checked(starred), strict=True
        )
        if seen or mark.text != guess
    ]
    edits = [*changed, *unstarred]
    for mark, number in zip(edits, word_at(places, middles(edits)), strict=True):
        if number is None and not any(mark.start <= time < mark.end for time in middles(places)):
            raise ProsodyError(
                f'Your mark at {mark.start:.2f} s on the tier "{marks.stars.name}" is on no word. '
                f"Move it onto one. {ADVICE}"
            )
    return {
        i: label
        for i, label in enumerate(labels)
        if label != guesses[i] or checked[i] or i in remembered
    }


def _old_places(words: Sequence[Word], old_words: Sequence[Word]) -> list[Word]:
    """After a new alignment, a mark follows its word and not its time."""
    places = list(words)
    new, old = [word.text for word in words], [word.text for word in old_words]
    if new == old:
        return list(old_words)
    for first, old_first, size in SequenceMatcher(None, new, old).get_matching_blocks():
        places[first : first + size] = old_words[old_first : old_first + size]
    return places
