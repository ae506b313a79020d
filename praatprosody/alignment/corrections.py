"""What the user has corrected in an earlier alignment, and how it is kept."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from praatprosody.alignment.model import Model
from praatprosody.alignment.passages import Passage
from praatprosody.alignment.pronunciation import Lexicon, folded
from praatprosody.alignment.tiers import Layers, align_passages, joined
from praatprosody.io.atomic import digest
from praatprosody.speech.marks import middles
from praatprosody.speech.tiers import Interval, seconds_covered

_LEAST_A_PHONE = 0.04  # seconds


class Written(NamedTuple):
    """What the journal notes of an utterance: digests of its text, and of each tier as aligned."""

    start: float
    end: float
    text: str
    layers: Sequence[str]


class Corrected(NamedTuple):
    """An utterance as the user left it. `edited` says which of its layers they changed."""

    written: Written
    layers: Layers
    edited: list[bool]


def fingerprint(intervals: Sequence[Interval]) -> str:
    # Praat saves times with fewer digits than Python does.
    rounded = [(round(start, 5) + 0.0, round(end, 5), text) for start, end, text in intervals]
    return digest(repr(rounded).encode())[:10]


def noted(said: Interval, layers: Layers, before: Corrected | None = None) -> Written:
    """A layer that the user edited gets no digest, so it counts as theirs from now on."""
    edited = before.edited if before else [False] * len(layers)
    digests = ["" if mine else fingerprint(own) for own, mine in zip(layers, edited, strict=True)]
    return Written(said.start, said.end, _text(said), digests)


def find_corrected(written: Sequence[Written], layers: Layers) -> list[Corrected]:
    """Return the utterances in which the user's tiers differ from those that we wrote."""
    corrected = []
    for own, now in zip(written, _shared_out(layers, written), strict=True):
        # To remove or empty a whole tier is to ask for it again.
        edited = [
            bool(whole) and fingerprint(now[i]) != own.layers[i] for i, whole in enumerate(layers)
        ]
        if any(edited) and layers.words:
            corrected.append(Corrected(own, now, edited))
    return corrected


def corrected_for(
    passages: Sequence[Passage], corrected: Sequence[Corrected]
) -> list[Corrected | None]:
    """Give each passage the corrections that lie in it, also if its times have changed."""
    by_times = {own.written[:2]: own for own in corrected}
    found = [by_times.pop(passage.interval[:2], None) for passage in passages]
    for own in by_times.values():
        parts = _shared_out(own.layers, [passage.interval for passage in passages])
        for i, part in enumerate(parts):
            if part.words:
                both = [own._replace(layers=part), *filter(None, [found[i]])]
                edited = [any(flags) for flags in zip(*(one.edited for one in both), strict=True)]
                layers = joined([one.layers for one in both])
                found[i] = Corrected(own.written._replace(text=""), layers, edited)
    return found


def keeping(model: Model, lexicon: Lexicon, passage: Passage, corrected: Corrected) -> Layers:
    """Return the user's words, and align only those that the transcript has gained since.

    Syllables and phones that the user has not touched are fitted to their words again.
    """
    words = corrected.layers.words
    gaps: list[Passage] = []
    if corrected.written.text != _text(passage.interval):
        words, gaps = _matched(passage, words)
    fresh = _layers(model, gaps)
    edges = {time for phone in corrected.layers.phones for time in phone[:2]}
    whole = seconds_covered(words, corrected.layers.phones).tolist()
    moved = [
        word
        for word, covered in zip(words, whole, strict=True)
        if not ({word.start, word.end} <= edges and covered > word.end - word.start - 1e-6)
    ]
    refitted = _layers(model, [_one_word(passage, word, lexicon) for word in moved])
    kept = [words]
    for own, again, edited in zip(
        corrected.layers[1:], refitted[1:], corrected.edited[1:], strict=True
    ):
        if edited:
            kept.append(_apart_from(own, fresh.words))
        else:
            still = sorted(set(words) - set(moved))
            kept.append([*(set(own) - set(_apart_from(own, still))), *again])
    return joined([Layers(*kept), fresh])


def _text(said: Interval) -> str:
    return digest(said.text.encode())[:10]


def _layers(model: Model, passages: Sequence[Passage]) -> Layers:
    return joined([piece.layers for own in align_passages(model, passages) for piece in own])


def _shared_out(layers: Layers, among: Sequence[Written | Interval]) -> Iterator[Layers]:
    """Give each interval to the utterance that is nearest to its middle."""
    borders = [(one.end + other.start) / 2 for one, other in pairwise(among)]
    parts = [Layers([], [], []) for _ in among]
    for number, layer in enumerate(layers if among else ()):
        for interval, middle in zip(layer, middles(layer), strict=True):
            parts[bisect(borders, middle)][number].append(interval)
    return iter(parts)


def _apart_from(intervals: Sequence[Interval], words: Sequence[Interval]) -> list[Interval]:
    shared = seconds_covered(intervals, words).tolist()
    return [one for one, seconds in zip(intervals, shared, strict=True) if seconds < 1e-6]


def _one_word(passage: Passage, word: Interval, lexicon: Lexicon) -> Passage:
    part, spoken = passage.between(word.start, word.end), lexicon.pronounce(word.text)
    utterance = replace(part.utterance, words=(spoken.phones,), tight=True)
    return replace(part, words=[word.text], pronunciations=[spoken], utterance=utterance)


def _matched(passage: Passage, words: list[Interval]) -> tuple[list[Interval], list[Passage]]:
    """Return the user's words that the new transcript still has, and the passages between them."""
    spelt = [folded(word.text) for word in words], list(map(folded, passage.words))
    blocks = SequenceMatcher(None, *spelt, autojunk=False).get_matching_blocks()
    pinned = {new + i: words[old + i] for old, new, size in blocks for i in range(size)}
    while True:
        gaps, cramped = [], set()
        for before, after in pairwise([-1, *pinned, len(passage.words)]):
            start = pinned[before].end if before in pinned else passage.interval.start
            end = pinned[after].start if after in pinned else passage.interval.end
            gap = passage.between(start, end, slice(before + 1, after))
            if phones := sum(map(len, gap.utterance.words)):
                gaps.append(gap)
                if end - start < _LEAST_A_PHONE * phones:
                    cramped |= {before, after} & pinned.keys()
        if not cramped:
            return [word._replace(text=passage.words[i]) for i, word in pinned.items()], gaps
        # A new word needs room, which its neighbours have to give.
        pinned = {i: word for i, word in pinned.items() if i not in cramped}
