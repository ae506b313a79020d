"""A transcript in any of the forms that people have, as tiers."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from praatprosody.errors import ProsodyError
from praatprosody.io.elan import ElanTier, read_elan
from praatprosody.io.subtitles import Cue, read_subtitles, read_whisper
from praatprosody.io.text import read_text
from praatprosody.speech.marks import tier_name
from praatprosody.speech.spelling import bare, split_words
from praatprosody.speech.tiers import Grid, Interval, Tier
from praatprosody.speech.transcript import Role, Transcript
from praatprosody.speech.units import Seconds
from praatprosody.speech.word_tiers import USUAL_NAMES, not_words

UTTERANCES = "utterances"
WITH_WORD_TIMES = (".eaf", ".json")

_LARGEST_MB = 200
_SHORTEST = 0.02  # seconds given to a word that a recogniser left without any
_WORDS = re.compile(rf"(?i)(?<![^\W_])({'|'.join(map(re.escape, USUAL_NAMES))}|wd)(T|(?![^\W_]))")
_NOT_WORDS = re.compile(r"(?i)gls|gloss|pos|punct")
_TIMED_LINE = re.compile(r"\s*\d+(\.\d+)?\s+\d+(\.\d+)?\s+\S.*")


def read_transcript(path: Path, start: Seconds, end: Seconds) -> Transcript:
    """Read the transcript of a sound that runs from `start` to `end`."""
    if path.stat().st_size > _LARGEST_MB * 1e6:
        raise ProsodyError(f"{path.name} is over the limit of {_LARGEST_MB} MB for a transcript.")
    match path.suffix.lower():
        case ".eaf":
            return _from_elan(path, start, end)
        case ".json":
            return _from_cues(*read_whisper(path), start, end)
        case ".srt" | ".vtt":
            return _from_cues(read_subtitles(path), [], start, end)
    text = read_text(path)
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) > 1 and all(map(_TIMED_LINE.fullmatch, lines)):
        raise ProsodyError(
            f"{path.name} holds times and labels, as HTK and Audacity write them. "
            "Save it as a TextGrid, or give the text alone."
        )
    return plain_transcript(text, start, end)


def plain_transcript(text: str, start: Seconds, end: Seconds) -> Transcript:
    """Take a text as one utterance that fills the sound."""
    return Transcript(
        _grid({UTTERANCES: [Interval(0, end - start, " ".join(text.split()))]}, start, end)
    )


def _from_elan(path: Path, start: Seconds, end: Seconds) -> Transcript:
    tiers = read_elan(path)
    speakers = {tier.role.speaker for tier in tiers if tier.intervals}
    for_words = [t.name for t in tiers if _WORDS.search(t.name) and not _NOT_WORDS.search(t.name)]
    for_words = for_words or [tier.name for tier in tiers if _repeats_words(tier, tiers)]
    named, roles, word_tiers = {}, {}, []
    for name, role, intervals, timed in tiers:
        if name in for_words:
            if timed and intervals and not not_words(intervals):
                usual = tier_name(role.speaker if len(speakers - {""}) > 1 else "", "words")
                taken = usual in named or any(tier.name == usual for tier in tiers)
                word_tiers.append(name := name if taken else usual)
            else:
                # Words without times of their own must not be taken for a word tier.
                name = f"({name})"
        named[name], roles[name] = intervals, role
    return Transcript(_grid(named, start, end), roles, word_tiers=tuple(word_tiers))


def _repeats_words(tier: ElanTier, tiers: Sequence[ElanTier]) -> bool:
    """Say whether a tier of any name has one by one the words of its speaker's utterances."""
    own = [bare(one.text).lower() for one in tier.intervals]
    for other in tiers:
        if (
            tier.timed
            and other.role.speaker == tier.role.speaker
            and 0 < 2 * len(other.intervals) < len(own)
        ):
            words = Counter(
                word.lower() for one in other.intervals for word in split_words(one.text)
            )
            if (Counter(own) & words).total() > 0.8 * len(own):
                return True
    return False


def _from_cues(cues: list[Cue], words: list[Cue], start: Seconds, end: Seconds) -> Transcript:
    if words and not cues:
        text = " ".join(word.interval.text for word in words)
        cues = [Cue("", Interval(0, end - start, text))]
    speakers = list(dict.fromkeys(cue.speaker for cue in [*cues, *words]))
    tiers, roles = {}, {}
    for speaker in speakers:
        owner = (speaker or "unnamed") if len(speakers) > 1 else ""
        roles[name := tier_name(owner, UTTERANCES)] = Role(owner)
        tiers[name] = _joined(cue.interval for cue in cues if cue.speaker == speaker)
        if own := [cue.interval for cue in words if cue.speaker == speaker]:
            tiers[tier_name(owner, "words")] = _each_with_time(own)
    return Transcript(
        _grid(tiers, start, end),
        roles,
        rough_times=True,
        word_tiers=tuple(name for name in tiers if name not in roles),
    )


def _joined(cues: Iterable[Interval]) -> list[Interval]:
    """Put cues in order, and join those of which a tier could hold only one."""
    joined: list[Interval] = []
    for begin, finish, lines in sorted(cues, key=lambda cue: cue.start):
        text = " ".join(lines.split())
        if joined and (begin == joined[-1].start or finish <= max(begin, joined[-1].end)):
            last = joined.pop()
            begin, finish, text = last.start, max(last.end, finish), f"{last.text} {text}"
        joined.append(Interval(begin, finish, text))
    return joined


def _each_with_time(words: Sequence[Interval]) -> list[Interval]:
    """Whisper leaves some words without any duration, and a tier would lose them."""
    timed: list[Interval] = []
    for begin, finish, text in words:
        begin = max(begin, timed[-1].start + _SHORTEST) if timed else begin
        timed.append(Interval(begin, max(finish, begin + _SHORTEST), bare(text) or text))
    return timed


def _grid(tiers: dict[str, list[Interval]], start: Seconds, end: Seconds) -> Grid:
    """Nothing is cut off at the sound's end, so that a transcript that is too long is noticed."""
    moved = {
        name: [Interval(one.start + start, one.end + start, one.text) for one in intervals]
        for name, intervals in tiers.items()
    }
    end = max([end, *(one.end for intervals in moved.values() for one in intervals)])
    return Grid(
        start, end, tuple(Tier.filled(name, start, end, own) for name, own in moved.items())
    )
