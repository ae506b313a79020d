"""Who speaks when in a recording, and whether its TextGrid fits its sound."""

from collections.abc import Sequence
from itertools import compress
from typing import Literal, NamedTuple

import numpy as np

from praatprosody.errors import ProsodyError
from praatprosody.io.audio import Audio
from praatprosody.speech.marks import find_marks, middles, without
from praatprosody.speech.tiers import Grid, Interval, Word, seconds_covered
from praatprosody.speech.word_tiers import (
    WordTier,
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
    """`speech` is where this speaker talks, or None if the whole sound is theirs."""

    tier: str
    owner: str
    words: list[Word]
    speech: list[Interval] | None


def find_turns(
    grid: Grid | None, audio: Audio, wanted: Sequence[str], need: Need, notes: list[str]
) -> list[Turns]:
    whole = [Turns("", "", [], None)]
    if grid is None:
        if need == "intervals":
            raise ProsodyError("There is no TextGrid. Put one of the same name beside the sound.")
        return whole
    tiers = [] if list(wanted) == [NO_TIER] else _tiers(grid, wanted, need)
    _check_fit(grid, audio, tiers, notes)
    if need == "intervals":
        return [own for tier in tiers for own in _with_speech(grid, tier)]
    notes += [f'The tier "{tier.name}" has no words.' for tier in tiers if not tier.words]
    if not any(tier.words for tier in tiers):
        return whole
    return [Turns(tier.name, tier.owner, tier.words, tier.words) for tier in tiers]


def _tiers(grid: Grid, wanted: Sequence[str], need: Need) -> list[WordTier]:
    names = [part for name in wanted for part in _alternatives(name, grid)]
    if need == "intervals":
        return find_word_tiers(grid, names, pauses=True)
    tiers = find_word_tiers(grid, names)
    if need != "words":
        return tiers
    for tier in tiers:
        if kind := not_words(tier.words):
            raise ProsodyError(
                f'The tier "{tier.name}" holds {kind}, not words. {list_tiers(grid)} Choose with '
                f"`tier=`, align the words first, or set `tier=` to {NO_TIER} to mark syllables."
            )
        if not wanted and (spelt := _spelt_out(grid, tier)):
            raise ProsodyError(
                f'The tier "{tier.name}" holds codes, and "{spelt}" may hold the words. '
                f"{list_tiers(grid)} Choose with `tier=`."
            )
    ours = [tier for marks in find_marks(grid).values() for tier in marks.tiers]
    others = (words_of(tier) for tier in without(grid, ours).tiers if not tier.points)
    if not tiers and any(words and not not_words(words) for words in others):
        raise ProsodyError(
            f"No tier has a usual name for words. {list_tiers(grid)} "
            f"Choose with `tier=`, or set `tier=` to {NO_TIER} to mark syllables."
        )
    return tiers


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


def _with_speech(grid: Grid, tier: WordTier) -> list[Turns]:
    """A speaker's usual pitch comes from all their speech, not from the chosen intervals alone."""
    try:
        speakers = [found for found in find_word_tiers(grid) if found.words]
    except ProsodyError:
        speakers = []
    if not speakers:
        return [Turns(tier.name, tier.owner, tier.words, tier.words if tier.owner else None)]
    named = [s for s in speakers if s.name == tier.name or tier.name.startswith(f"{s.owner} - ")]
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
