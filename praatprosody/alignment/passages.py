"""A recording's transcript and sound, made ready to align."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from praatprosody.alignment.pronunciation import Lexicon, Pronunciation
from praatprosody.alignment.spectra import Spectra, levelled
from praatprosody.alignment.utterance import Utterance
from praatprosody.errors import ProsodyError
from praatprosody.io.audio import Audio
from praatprosody.speech.spelling import check_spaces, split_words
from praatprosody.speech.tiers import Interval, Tier
from praatprosody.speech.units import FRAMES_PER_SECOND, Seconds

LONGEST_MINUTES = 30  # of sound under one undivided transcript

_OVERHANG = 1.0  # seconds; subtitles often stay on after the sound has ended
_MOST_WORDS_A_SECOND = 12
_LEAST_JUDGED = 200  # frames by which a level is judged
_MARGIN = 110  # frames of context, with room for mending rough times


class Said(NamedTuple):
    """A labelled interval of the transcript, and the words in it."""

    interval: Interval
    words: list[str]


@dataclass(frozen=True, eq=False)
class Passage:
    """What was said, with its sound. Frame 0 of the utterance's spectra lies at `origin`."""

    interval: Interval
    words: list[str]
    pronunciations: list[Pronunciation]
    utterance: Utterance
    origin: Seconds

    def time(self, frame: float) -> Seconds:
        """The first and last frames stand for the interval's own edges, which are exact."""
        time = round(self.origin + frame / FRAMES_PER_SECOND, 3)
        frames, (start, end, _) = self.utterance.frames, self.interval
        return start if frame <= frames.start else end if frame >= frames.stop else time

    def frame(self, time: Seconds) -> int:
        frame = round((time - self.origin) * FRAMES_PER_SECOND)
        return min(max(frame, 0), len(self.utterance.spectra))

    def between(self, start: Seconds, end: Seconds, words: slice = slice(None)) -> "Passage":
        """Return some of the words, as lying between other times."""
        stop = max(self.frame(end), 1)
        frames = range(min(self.frame(start), stop - 1), stop)
        own = replace(self.utterance, frames=frames, words=self.utterance.words[words])
        interval = Interval(start, end, self.interval.text)
        return Passage(interval, self.words[words], self.pronunciations[words], own, self.origin)


def what_is_said(tier: Tier, audio: Audio) -> list[Said]:
    """Return the intervals that have words. Refuse at once what cannot be aligned."""
    said = []
    for start, end, text in tier.labelled:
        if not any(words := split_words(text)):
            continue
        if end > audio.end + _OVERHANG or start >= audio.end or start < audio.start - _OVERHANG:
            raise ProsodyError(
                f"The transcript has words at {start:.2f} to {end:.2f} s, but the sound runs from "
                f"{audio.start:.2f} to {audio.end:.2f} s. Check that they belong together."
            )
        if end - start > 60 * LONGEST_MINUTES + 1:
            raise ProsodyError(
                f"One undivided transcript covers {(end - start) / 60:.0f} minutes, and the limit "
                f"is {LONGEST_MINUTES}. Divide it on a tier, in Praat or ELAN, or cut the sound."
            )
        said.append(Said(Interval(max(start, audio.start), min(end, audio.end), text), words))
    words = [word for own in said for word in own.words]
    check_spaces(words)
    if len(words) > _MOST_WORDS_A_SECOND * audio.duration + 1:
        raise ProsodyError(
            f"The transcript has {len(words)} words, which cannot be said in "
            f"{audio.duration:.1f} s. Check that it belongs to this sound."
        )
    return said


def passages_of(
    said: Sequence[Said], spectra: Spectra, start: Seconds, lexicon: Lexicon
) -> list[Passage]:
    """Give one speaker's intervals their phones and their spectra, which begin at `start`."""
    spans = [
        range(*(round((time - start) * FRAMES_PER_SECOND) for time in own.interval[:2]))
        for own in said
    ]
    passages = []
    for i, ((interval, words), span) in enumerate(zip(said, spans, strict=True)):
        # A word or two show little of the microphone, so their neighbours are judged with them.
        judged = [span] if len(span) >= _LEAST_JUDGED else spans[max(i - 1, 0) : i + 2]
        rows = np.concatenate([spectra[own.start : own.stop + 1] for own in judged])
        first = max(span.start - _MARGIN, 0)
        own = levelled(spectra[first : span.stop + _MARGIN], rows if len(rows) else spectra[-1:])
        pronunciations = [lexicon.pronounce(word) for word in words]
        last = max(min(span.stop - first, len(own)), 1)
        frames = range(min(span.start - first, last - 1), last)
        utterance = Utterance(own, frames, tuple(word.phones for word in pronunciations))
        origin = start + first / FRAMES_PER_SECOND
        passages.append(Passage(interval, words, pronunciations, utterance, origin))
    return passages
