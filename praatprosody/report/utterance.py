"""What the figure of an utterance shows, for matplotlib and for Praat's Picture window alike."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from praatprosody.speech.loudness import smooth
from praatprosody.speech.marks import mark_value
from praatprosody.speech.pitch import PitchTrack
from praatprosody.speech.recording import Recording
from praatprosody.speech.spans import Spans
from praatprosody.speech.tiers import Interval, Tier
from praatprosody.speech.units import TIME_STEP, Floats, Hertz, Seconds

LONGEST_LINE: Seconds = 4.5
SOUND_RATE = 10_000

_LEAST_RANGE = 2 ** (10 / 12)  # so that a level voice looks level
_HEADROOM = 2 ** (1.5 / 12)
_NO_PITCH = (75.0, 300.0)


class MarkedWord(NamedTuple):
    """A word with its star and score, its accent's type, and its label on the tier boundary."""

    start: Seconds
    end: Seconds
    text: str
    mark: str
    score: str
    accent: str = ""
    boundary: str = ""
    phrase_final: bool = False

    @property
    def prominent(self) -> bool:
        return mark_value(self.mark) == 1


class Excerpt(NamedTuple):
    """A part of a sound, at the rate that a spectrogram up to 5 kHz needs."""

    start: Seconds
    samples: Floats

    @classmethod
    def of(cls, recording: Recording, start: Seconds, end: Seconds) -> "Excerpt":
        first, stop = (round((time - recording.start) * SOUND_RATE) for time in (start, end))
        parts, reached = [], 0
        for block in recording.blocks(SOUND_RATE):
            parts.append(block[max(first - reached, 0) : stop - reached].copy())
            if (reached := reached + len(block)) >= stop:
                break
        return cls(start, np.concatenate(parts))

    def between(self, start: Seconds, end: Seconds) -> "Excerpt":
        first, stop = (max(round((time - self.start) * SOUND_RATE), 0) for time in (start, end))
        return Excerpt(self.start + first / SOUND_RATE, self.samples[first:stop])


_Timed = TypeVar("_Timed", Interval, MarkedWord)


@dataclass(frozen=True, eq=False)
class VoicePicture:
    """One speaker. `speaker` is "" if there is no other, and `stylised` is NaN where undrawn.

    With `syllables`, `words` are syllables without text. With `points`, symbols have no length.
    `tiers` are the user's own, and `overlay` is another recording's F0 on this one's time.
    """

    speaker: str
    f0: PitchTrack
    stylised: PitchTrack
    words: tuple[MarkedWord, ...]
    symbols: tuple[Interval, ...]
    points: bool = False
    syllables: bool = False
    tiers: tuple[Tier, ...] = ()
    fixed_range: tuple[Hertz, Hertz] | None = None
    overlay: PitchTrack | None = None
    sound: Excerpt | None = None

    @property
    def has_tones(self) -> bool:
        return any(word.accent or word.boundary for word in self.words)

    @property
    def pitch_range(self) -> tuple[Hertz, Hertz]:
        """The floor and ceiling of a logarithmic axis that, unless fixed, holds every point."""
        if self.fixed_range:
            return self.fixed_range
        tracks = filter(None, (self.f0, self.stylised, self.overlay))
        shown = np.concatenate([track.f0[track.voiced] for track in tracks])
        if not len(shown):
            return _NO_PITCH
        low, high = float(shown.min()), float(shown.max())
        margin = max(_HEADROOM, math.sqrt(_LEAST_RANGE * low / high))
        return low / margin, high * margin

    @property
    def pitch_ticks(self) -> list[int]:
        """Round frequencies for that axis, about evenly spread."""
        low, high = self.pitch_range
        ticks: list[int] = []
        for step in (100, 50, 25, 10, 5):
            for tick in range(step, int(high) + 1, step):
                apart = all(abs(math.log(tick / other, high / low)) > 0.15 for other in ticks)
                if tick >= low and apart and (len(ticks) < 3 or step >= 50):
                    ticks.append(tick)
        return sorted(ticks)

    def between(self, start: Seconds, end: Seconds) -> Self:
        return replace(
            self,
            f0=_part(self.f0, start, end),
            stylised=_part(self.stylised, start, end),
            words=_inside([_seen_until(word, end) for word in self.words], start, end),
            symbols=_inside(self.symbols, start, end),
            tiers=tuple(replace(t, intervals=_inside(t.intervals, start, end)) for t in self.tiers),
            overlay=_part(self.overlay, start, end) if self.overlay else None,
            sound=self.sound.between(start, end) if self.sound else None,
        )


@dataclass(frozen=True, eq=False)
class Picture:
    """A sound from `start` to `end`. Words and symbols are cut off at those times."""

    name: str
    start: Seconds
    end: Seconds
    voices: tuple[VoicePicture, ...]
    overlay_name: str = ""

    def between(self, start: Seconds, end: Seconds) -> Self:
        voices = tuple(voice.between(start, end) for voice in self.voices)
        return replace(self, start=start, end=end, voices=voices)

    def lines(self, longest: Seconds = LONGEST_LINE) -> Iterator[tuple[Seconds, Seconds]]:
        """Yield stretches short enough to read. They break between words, best at a pause.

        Long silences are passed over.
        """
        count, width = math.ceil((self.end - self.start) / TIME_STEP), round(longest / TIME_STEP)
        speech, cost = self._break_costs(count)
        frames, first = np.flatnonzero(speech), 0
        while count - first > width and (place := np.searchsorted(frames, first)) < len(frames):
            if frames[place] - first > width // 4:
                first = int(frames[place]) - width // 20
                continue
            # Lines of about one length, so that no stub is left at the end.
            even = (count - first) / math.ceil((count - first) / width)
            lengths = np.arange(width // 3, width + 1)
            length = int(lengths[np.argmin(cost[first + lengths] + abs(lengths - even) / width)])
            yield self._time(first), self._time(first + length)
            first += length
        if first == 0 or speech[first:].any():
            yield self._time(first), self._time(first + width)

    def _time(self, frame: int) -> Seconds:
        return min(self.start + frame * TIME_STEP, self.end)

    def _break_costs(self, count: int) -> tuple[NDArray[np.bool_], Floats]:
        """Return which frames are speech, and how bad a place each is to end a line."""
        speech, cost = np.zeros(count, dtype=bool), np.zeros(count)
        for voice in self.voices:
            words = Spans.of([Interval(*word[:3]) for word in voice.words], self.start, count)
            inside = words.mask(count)
            speech |= inside | voice.f0.on_frames(self.start, count).voiced
            inside[words.first[words.lengths > 0]] = False
            cost += inside
        return speech, cost + 0.6 * smooth(speech.astype(np.float64), 0.1)


def _seen_until(word: MarkedWord, end: Seconds) -> MarkedWord:
    """A phrase does not end where its last word is cut off."""
    is_cut = word.phrase_final and word.start < end < word.end - 1.5 * TIME_STEP
    return word._replace(boundary="", phrase_final=False) if is_cut else word


def _part(track: PitchTrack, start: Seconds, end: Seconds) -> PitchTrack:
    span = Spans.of([Interval(start, end, "")], track.start, len(track.f0))
    first, stop = int(span.first[0]), int(span.stop[0])
    return PitchTrack(track.start + first * TIME_STEP, track.f0[first:stop])


def _inside(items: Sequence[_Timed], start: Seconds, end: Seconds) -> tuple[_Timed, ...]:
    """Cut items to a stretch, and leave out the slivers that rounding makes at its edges."""
    return tuple(
        item._replace(start=max(item.start, start), end=min(item.end, end))
        for item in items
        if (start <= item.start and item.end <= end and item.start < end)
        or min(item.end, end) - max(item.start, start) > 1.5 * TIME_STEP
    )
