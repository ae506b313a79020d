"""Who speaks when in a recording, and whether its TextGrid fits its sound."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import compress
from typing import Literal, NamedTuple

import numpy as np

from praatprosody.errors import ProsodyError
from praatprosody.io.audio import Audio
from praatprosody.speech.marks import find_marks, middles, without
from praatprosody.speech.pauses import Heard
from praatprosody.speech.tiers import Grid, Interval, Tier, Word, seconds_covered
from praatprosody.speech.utterance_tiers import find_utterance_tiers, holds_utterances
from praatprosody.speech.word_tiers import (
    WordTier,
    belongs_to,
    find_word_tiers,
    list_tiers,
    not_words,
    words_of,
)

# What a command needs of a TextGrid: real words if it has any, any turns that it may have,
# the labelled intervals of `tier=`, or nothing.
Need = Literal["words", "any", "intervals", "sound"]

NO_TIER = "none"

_OVERHANG = 0.1  # seconds; aligners round up, and decoders of MP3 differ
_MISMATCH = 1.0


class Turns(NamedTuple):
    """`speech` is where this speaker's words lie, or None if the recording has no words.

    Without words, `utterances` may still say where this one of several speakers talks.
    `pauses` are the labels that were not taken for words, and `trimmed` has the words that have
    silence at an edge, without it.
    """

    tier: str
    owner: str
    words: list[Word]
    speech: list[Interval] | None
    utterances: list[Interval] | None = None
    pauses: Sequence[Interval] = ()
    trimmed: Mapping[Word, Word] = {}

    @property
    def stretches(self) -> list[Interval] | None:
        """Where this speaker talks, or None if the whole sound is theirs."""
        return self.utterances if self.speech is None else self.speech


def find_turns(
    grid: Grid | None,
    audio: Audio,
    wanted: Sequence[str],
    need: Need,
    notes: list[str],
    *,
    pauses: Collection[str],
    listen: Callable[[list[WordTier]], list[Heard]],
) -> list[Turns]:
    """`pauses` are the labels that the user declared. `listen` tells the others by the sound."""
    if grid is None:
        if need == "intervals":
            raise ProsodyError("There is no TextGrid. Put one of the same name beside the sound.")
        return [_WHOLE]
    tiers = [] if list(wanted) == [NO_TIER] else _tiers(grid, wanted, need, pauses)
    _check_fit(grid, audio, tiers, notes)
    if need == "intervals":
        return [own for tier in tiers for own in _with_speech(grid, tier, pauses, listen)]
    turns = [
        Turns(tier.name, tier.owner, words, [trimmed.get(w, w) for w in words], None, out, trimmed)
        for tier, (words, out, trimmed) in zip(tiers, listen(tiers), strict=True)
    ]
    notes += [f'The tier "{own.tier}" has no words.' for own in turns if not own.words]
    return turns if any(own.words for own in turns) else _without_words(grid, notes)


_WHOLE = Turns("", "", [], None)


def _without_words(grid: Grid, notes: list[str]) -> list[Turns]:
    """Keep speakers apart by their word tiers, if those are not wanted, or by their utterances."""
    speakers = _speakers(grid, ())
    speakers = speakers if len(speakers) > 1 else find_utterance_tiers(_users_tiers(grid))
    if speakers and "" in find_marks(grid):
        notes.append("Its speakers are measured as one, since their marks are on one tier.")
        return [_WHOLE]
    return [Turns(tier.name, tier.owner, [], None, tier.words) for tier in speakers] or [_WHOLE]


def _users_tiers(grid: Grid) -> list[Tier]:
    ours = [tier for marks in find_marks(grid).values() for tier in marks.tiers]
    return [tier for tier in without(grid, ours).tiers if not tier.points]


def _speakers(grid: Grid, pauses: Collection[str]) -> list[WordTier]:
    try:
        return [found for found in find_word_tiers(grid, pauses=pauses) if found.words]
    except ProsodyError:
        return []


def _tiers(
    grid: Grid, wanted: Sequence[str], need: Need, pauses: Collection[str]
) -> list[WordTier]:
    names = [part for name in wanted for part in _alternatives(name, grid)]
    tiers = find_word_tiers(grid, names, pauses=None if need == "intervals" else pauses)
    if need != "words":
        return tiers
    for tier in tiers:
        if kind := not_words(tier.words):
            raise ProsodyError(
                f'The tier "{tier.name}" holds {kind}, not words. {list_tiers(grid)} Choose with '
                f"`tier=`, run `align()` first, or set `tier=` to {NO_TIER} to mark syllables."
            )
        if not wanted and (spelt := _spelt_out(grid, tier)):
            raise ProsodyError(
                f'The tier "{tier.name}" holds codes, and "{spelt}" may hold the words. '
                f"{list_tiers(grid)} Choose with `tier=`."
            )
    if not tiers and _may_hold_words(grid):
        raise ProsodyError(
            f"No tier has a usual name for words. {list_tiers(grid)} "
            f"Choose with `tier=`, or set `tier=` to {NO_TIER} to mark syllables."
        )
    return tiers


def _may_hold_words(grid: Grid) -> bool:
    tiers = _users_tiers(grid)
    speakers = find_utterance_tiers(tiers)
    speakers = speakers if any(holds_utterances(speaker.words) for speaker in speakers) else []
    # The tiers of a speaker who says little look like words, and share their boundaries.
    turns = {item[:2] for speaker in speakers for item in speaker.words}
    others = (words for words in map(words_of, tiers) if {w[:2] for w in words} - turns)
    return any(not not_words(words) for words in others)


def _spelt_out(grid: Grid, tier: WordTier) -> str:
    """Name a tier with longer labels at the same times, if this one has only a few letters."""
    labels = {word.text for word in tier.words}
    if len(tier.words) >= 4 and len(labels) <= 3 and all(len(label) == 1 for label in labels):
        for other in grid.tiers:
            texts = other.labels_at(middles(tier.words))
            if all(text[:1].isalpha() for text in texts) and 2 * len(set(texts)) > len(texts) + 3:
                return other.name
    return ""


def _alternatives(name: str, grid: Grid) -> list[str]:
    return [name] if name in grid.names else name.replace("|", ",").split(",")


def _with_speech(
    grid: Grid,
    tier: WordTier,
    pauses: Collection[str],
    listen: Callable[[list[WordTier]], list[Heard]],
) -> list[Turns]:
    """A speaker's usual pitch comes from all their speech, not from the chosen intervals alone."""
    speakers = _speakers(grid, pauses)
    heard = dict(zip((speaker.name for speaker in speakers), listen(speakers), strict=True))
    speakers = [speaker._replace(words=heard[speaker.name].words) for speaker in speakers]
    if tier.name in heard:  # the chosen intervals are words
        words, out, trimmed = heard[tier.name]
        speech = [trimmed.get(word, word) for word in words]
        return [Turns(tier.name, tier.owner, tier.words, speech, None, out, trimmed)]
    speakers = speakers or find_utterance_tiers(_users_tiers(grid))
    if not speakers:
        return [Turns(tier.name, tier.owner, tier.words, tier.words if tier.owner else None)]
    named = [s for s in speakers if s.name == tier.name or belongs_to(tier.name, s.owner)]
    speakers = named or speakers
    # On a tier that speakers share, an interval is theirs who says most in it.
    said = np.array([seconds_covered(tier.words, speaker.words) for speaker in speakers])
    if len(speakers) > 1 and not said.any(axis=0).all():
        lone = tier.words[int(said.any(axis=0).argmin())]
        raise ProsodyError(
            f'"{lone.text}" at {lone.start:.2f} s on the tier "{tier.name}" covers no speaker\'s '
            f'words. Move it, or use tiers such as "{speakers[0].owner} - {tier.name}".'
        )
    turns = []
    for number, speaker in enumerate(speakers):
        own = list(compress(tier.words, said.argmax(axis=0) == number))
        turns.append(Turns(tier.name, speaker.owner or tier.owner, own, [*speaker.words, *own]))
    return turns


def _check_fit(grid: Grid, audio: Audio, tiers: list[WordTier], notes: list[str]) -> None:
    both = (
        f"The TextGrid runs from {grid.start:.2f} to {grid.end:.2f} s, "
        f"but the sound from {audio.start:.2f} to {audio.end:.2f} s"
    )
    for word in (word for tier in tiers for word in tier.words):
        if word.end > audio.end + _OVERHANG or word.start < audio.start - _OVERHANG:
            raise ProsodyError(
                f'{both}, and "{word.text}" at {word.start:.2f} s lies outside it. '
                "Check that they belong together, and that the sound is complete."
            )
    covered = min(grid.end, audio.end) - max(grid.start, audio.start)
    # A grid that starts later was cut from this sound, and kept its times.
    excerpt = grid.start > audio.start + _OVERHANG and grid.end <= audio.end + _OVERHANG
    if not excerpt and audio.duration - covered > _MISMATCH and covered < 0.55 * audio.duration:
        raise ProsodyError(
            f'{both}. Check that they belong together; if they do, use "Extend time" in Praat.'
        )
    if max(abs(grid.start - audio.start), abs(grid.end - audio.end)) > _MISMATCH:
        notes.append(f"{both}.")
