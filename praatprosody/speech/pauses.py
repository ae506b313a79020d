"""Which labels on a word tier are pauses, by their spelling and by the sound."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import compress, pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from praatprosody.speech.spans import Spans, runs
from praatprosody.speech.tiers import Interval, Word, normalised
from praatprosody.speech.units import FRAMES_PER_SECOND, TIME_STEP, Floats, Seconds

NO_GUESSES = "none"

_BRACKETED = re.compile(r"<[^<>]*>|\{[^{}]*\}|\[[^][]*\]|\([^()]*\)|【[^【】]*】|〈[^〈〉]*〉")
_NOISE = re.compile(r"\+\+.+\+\+|&=.+|\*[^*]+\*")  # as CMU Sphinx, CHAT and subtitles write one
_PHONETIC = re.compile("[\u0250-\u02ff]")
_SPOKEN_SIGNS = frozenset("%&$€£¥§°=")
# In brackets, these stand for a word that was said but is not in the aligner's dictionary.
_UNKNOWN_WORDS = frozenset({"unk", "oov", "unknown", "bracketed"})
# Any label on silence is a pause. These are pauses on a breath or a noise too.
_USUAL = frozenset({"sil", "pau", "silence", "pause", "breath", "noise", "br", "ns", "ap"})
_NO_WORDS = frozenset({"sp", "brth", "h#"})

_SHORTEST_SILENCE = 20  # frames; the closure of a stop is shorter
_SPILL = 6  # frames of a neighbour's sound that an aligner may leave in an interval
_CLICK = 4  # frames of sound that do not end a silence
_VOWEL_DB = 15.0  # how far below the loudest speech a vowel may lie
_NEARBY, _SPREAD = 12, 3.0  # words that show the level; dB by which the loudest may exceed it
_ON_SILENCE = 0.2  # the least share of a pause's labels that stand on silence
_SHORTEST_WORD, _LONGEST_WORD = 0.1, 1.5

Mask = NDArray[np.bool_]
Spelling = Literal["word", "pause", "either"]


class Heard(NamedTuple):
    """A tier's words and labelled pauses. `trimmed` has words without the silence at an edge."""

    words: list[Word]
    pauses: list[Interval]
    trimmed: dict[Word, Word]


def is_pause(label: str) -> bool:
    """Say whether a label is no word whatever it sounds like: brackets or bare punctuation."""
    return _spelling(label) == "pause"


def by_spelling(labelled: Sequence[Interval], declared: Collection[str] = ()) -> Heard:
    """Tell words from pauses without the sound. The usual labels of pauses count as pauses."""
    spellings = _spellings(labelled, declared)
    pauses = [
        spelling == "pause"
        or (spelling == "either" and item.text.lower() in _USUAL and not item.text.istitle())
        for item, spelling in zip(labelled, spellings, strict=True)
    ]
    return Heard(*_parted(labelled, pauses), {})


def by_sound(
    labelled: Sequence[Interval],
    intensity: Floats,
    start: Seconds,
    declared: Collection[str] = (),
    others: Mask | None = None,
) -> Heard:
    """Tell words from pauses by an intensity contour that begins at `start`.

    `others` marks the frames in which another speaker has a word.
    """
    spellings = np.array(_spellings(labelled, declared))
    spans = Spans.of(labelled, start, len(intensity))
    spoken = intensity[spans.frames[(spellings != "pause")[spans.owners]]]
    if NO_GUESSES in _declared(declared) or not spoken.any():
        return by_spelling(labelled, declared)
    top = _speech_level(intensity, spans, spellings != "pause", _quantile(spoken[spoken > 0], 0.9))
    floor = _quantile(intensity[intensity > 0], 0.05)
    quiet = intensity < np.minimum(np.maximum(floor + 8, top - 30), top - 20)
    loud = intensity > top - _VOWEL_DB
    if others is not None:
        loud &= ~others
    silences = _silences(quiet)
    pauses, doubtful = spellings == "pause", spellings == "either"
    suspects = _on_silence(labelled, spans, quiet, intensity <= 0) if silences else set()
    suspects |= _fills_the_tier(labelled)
    if suspects or doubtful.any():
        shares = spans.mean(loud.astype(float))
        pauses |= _sound_like_pauses(labelled, doubtful, suspects, shares)
    words, left_out = _parted(labelled, pauses.tolist())
    return Heard(words, left_out, _trimmed(words, silences, loud, start) if silences else {})


def _speech_level(intensity: Floats, spans: Spans, may_be_words: Mask, overall: float) -> Any:
    """Return the level of loud speech at each frame. It is lower in a quiet passage."""
    kept = may_be_words & (spans.lengths > 0)
    peaks = spans.max(intensity)[kept]
    if len(peaks) <= _NEARBY:
        return overall
    around = np.sort(sliding_window_view(peaks, _NEARBY), axis=1)[:, 3 * _NEARBY // 4]
    # At a change of level, the quieter side decides, so that none of its words is lost.
    padded = np.pad(around, _NEARBY - 1, "edge")
    nearby = sliding_window_view(padded, _NEARBY).min(axis=1)
    return np.interp(
        np.arange(len(intensity)), spans.first[kept], np.minimum(nearby + _SPREAD, overall)
    )


def _on_silence(labelled: Sequence[Interval], spans: Spans, quiet: Mask, muted: Mask) -> set[str]:
    """Find the labels that stand on an interval with no sound in it."""
    long = spans.lengths >= _SHORTEST_SILENCE
    silent = long & (spans.lengths - spans.sum(quiet.astype(float)) <= _SPILL)
    if not silent.any():
        return set()
    labels = np.array([item.text for item in labelled])
    # A name that was silenced for privacy is still a word, unless its label fills other silences.
    erased = (spans.mean(muted.astype(float)) > 0.5) & (spans.lengths * TIME_STEP <= _LONGEST_WORD)
    everywhere, on_silence = Counter(labels.tolist()), Counter(labels[silent].tolist())
    # A weak word that an aligner has now and then put on a silence is no label of pauses.
    return {
        label
        for label in {
            *labels[silent & ~erased].tolist(),
            *(k for k, n in on_silence.items() if n > 1),
        }
        if on_silence[label] >= _ON_SILENCE * everywhere[label]
    }


def _fills_the_tier(labelled: Sequence[Interval]) -> set[str]:
    """A tier with no empty interval has a label for its pauses, and starts and ends with it."""
    same = len(labelled) > 2 and labelled[0].text == labelled[-1].text
    if same and all(one.end >= other.start for one, other in pairwise(labelled)):
        return {labelled[0].text}
    return set()


def _sound_like_pauses(
    labelled: Sequence[Interval], doubtful: Mask, suspects: set[str], loud_shares: Floats
) -> Mask:
    """Judge each interval by its own sound, and by that of the others with its label."""
    labels = [item.text for item in labelled]
    durations = np.array([item.end - item.start for item in labelled])
    total, strong = Counter(labels), Counter(compress(labels, loud_shares >= 0.3))
    mostly_weak = np.array([2 * strong[label] <= total[label] for label in labels])
    seldom_loud = {label for label in suspects if 3 * strong[label] < total[label]}
    suspect = doubtful | np.array([label in seldom_loud for label in labels])
    spoken = loud_shares >= np.where(mostly_weak, 0.6, 0.3)
    is_word = spoken & (durations >= _SHORTEST_WORD) & (durations <= _LONGEST_WORD)
    return np.asarray(suspect & ~is_word)


def _silences(quiet: Mask) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for first, stop in runs(quiet):
        near = joined and first - joined[-1][1] <= _CLICK
        joined.append((joined.pop()[0] if near else first, stop))
    return [(first, stop) for first, stop in joined if stop - first >= _SHORTEST_SILENCE]


def _trimmed(
    words: list[Word], silences: list[tuple[int, int]], loud: Mask, start: Seconds
) -> dict[Word, Word]:
    """Take the silence off each word's edges, where a speech recogniser has left it there."""
    trimmed: dict[Word, Word] = {}
    spans = Spans.of(words, start, len(loud))
    for begin, end in silences:
        overlapping = slice(spans.stop.searchsorted(begin), spans.first.searchsorted(end))
        for word in words[overlapping]:
            now = trimmed.get(word, word)
            first, stop = (round((time - start) * FRAMES_PER_SECOND) for time in now[:2])
            at_start, at_end = begin - first <= _SPILL, stop - end <= _SPILL
            if not (at_start or at_end):  # a breath may lie between the silence and the edge
                at_start = not loud[max(first + _SPILL, 0) : begin].any()
                at_end = not loud[end : stop - _SPILL].any()
            if min(end, stop) - max(begin, first) >= _SHORTEST_SILENCE and at_start != at_end:
                edge = round(start + (end if at_start else begin) * TIME_STEP, 6)
                trimmed[word] = now._replace(start=edge) if at_start else now._replace(end=edge)
    return trimmed


def _spellings(labelled: Sequence[Interval], declared: Collection[str]) -> list[Spelling]:
    labels, guess = {item.text for item in labelled}, NO_GUESSES not in _declared(declared)
    found: dict[str, Spelling] = {label: _spelling(label) if guess else "word" for label in labels}
    # Some transcribers put every word in square brackets.
    square = [label for label in labels if label[0] + label[-1] == "[]" and found[label] == "pause"]
    if len(square) >= 4 and 2 * len(square) > len(labels):
        found |= dict.fromkeys(square, "word")
    named = _declared(declared) - {NO_GUESSES}
    found |= {label: "pause" for label in labels if named and normalised(label) in named}
    return [found[item.text] for item in labelled]


@lru_cache(maxsize=50_000)
def _spelling(label: str) -> Spelling:
    text = unicodedata.normalize("NFKC", label).lower()
    letters = "".join(filter(str.isalnum, text))
    outside, removed = text, 1
    while removed:
        outside, removed = _BRACKETED.subn("", outside)
    if not any(map(str.isalnum, outside)):
        said = letters in _UNKNOWN_WORDS or text in _SPOKEN_SIGNS
        return "either" if said or (text[:1] == "[" and _PHONETIC.search(text)) else "pause"
    flagged = letters in _USUAL | _NO_WORDS and text[0] in "!#_$%@+"  # as Kaldi's `!SIL`
    if flagged or text in _NO_WORDS or _NOISE.fullmatch(text):
        return "pause"
    return "either" if text in _USUAL else "word"


def _declared(given: Collection[str]) -> set[str]:
    """Labels may be given one by one, or with commas between them."""
    return {normalised(label) for text in given for label in (text, *text.split(","))}


def _quantile(values: Floats, share: float) -> float:
    place = int(share * len(values))
    return float(np.partition(values, place)[place])


def _parted(
    labelled: Sequence[Interval], pauses: Sequence[bool]
) -> tuple[list[Word], list[Interval]]:
    marked = list(zip(labelled, pauses, strict=True))
    return [item for item, pause in marked if not pause], [item for item, pause in marked if pause]
