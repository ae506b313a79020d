"""Curves: F0 at evenly spaced points in one interval, or in each of several in a row."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from praatprosody.corpus.voice import Voice
from praatprosody.measures.contour import Contour, positions
from praatprosody.measures.segments import between_pauses
from praatprosody.melody.contours.choosing import Chosen
from praatprosody.speech.spans import Spans
from praatprosody.speech.tiers import Interval, edges_of
from praatprosody.speech.units import TIME_STEP, Floats, Seconds

Across = Literal["intervals", "context"]

BETWEEN_SENTENCES: Seconds = 1.0
CONTEXT = ("before", "target", "after")
_SHORTEST_CONTEXT: Seconds = 0.05


class Part(NamedTuple):
    """One interval of a curve. `chosen` is the number of the chosen interval that it stands for."""

    interval: Interval
    curve: int
    name: str
    chosen: int


class Points(NamedTuple):
    """A row for each part. `pitch` is bridged through consonants, `filled` through all gaps."""

    times: Floats
    pitch: Floats
    voiced: NDArray[np.bool_]
    filled: Floats


def parts_of(chosen: Chosen, across: Across | None) -> list[Part]:
    """Each interval is a curve of its own, unless `across` joins it with its neighbours."""
    numbered = list(enumerate(chosen.intervals))
    if across is None:
        return [Part(item, number + 1, "", number) for number, item in numbered]
    speech = [*chosen.marking.units, *chosen.intervals]
    sentences = between_pauses(speech, BETWEEN_SENTENCES)
    places = np.searchsorted(edges_of(sentences)[0], edges_of(chosen.intervals)[0], "right")
    if across == "intervals":
        curves = np.unique(places, return_inverse=True)[1].tolist()
        return [Part(item, curves[number] + 1, item.text, number) for number, item in numbered]
    parts = []
    for number, (start, end, label) in numbered:
        sentence = sentences[places[number] - 1]
        edges = sentence.start, start, end, sentence.end
        parts += [
            Part(Interval(first, last, label), number + 1, name, number)
            for name, first, last in zip(CONTEXT, edges, edges[1:], strict=False)
            if name == "target" or last - first >= _SHORTEST_CONTEXT
        ]
    return parts


def sample(voice: Voice, contour: Contour, parts: Sequence[Part], count: int) -> Points:
    """Read F0 at the middles of `count` equal slices of each part."""
    intervals = [part.interval for part in parts]
    starts, ends = edges_of(intervals)
    times = starts[:, None] + (ends - starts)[:, None] * positions(count)
    frames, numbers = (times - voice.track.start) / TIME_STEP, np.arange(len(contour.pitch))
    nearest = np.rint(frames).astype(np.intp).clip(0, len(numbers) - 1)
    between = np.interp(frames, numbers, contour.continuous)
    pitch = np.where(np.isnan(between), contour.continuous[nearest], between)
    # What counts is the voicing of the whole curve: a voiceless word inside one is bridged.
    spans, curves = voice.spans(intervals), np.array([part.curve for part in parts])
    first, last = curves.searchsorted(curves), curves.searchsorted(curves, "right") - 1
    whole = Spans(spans.first[first], spans.stop[last])
    usable = contour.usable(whole)
    pitch[~usable] = np.nan
    filled = pitch.copy()
    if usable.any():
        heard = contour.voiced_part(Spans(whole.first[usable], whole.stop[usable]))
        held = frames[usable].clip(heard.first[:, None], heard.stop[:, None] - 1)
        own = pitch[usable]
        filled[usable] = np.where(np.isnan(own), np.interp(held, numbers, contour.bridged), own)
    return Points(times, pitch, contour.heard[nearest] & ~np.isnan(pitch), filled)


class Layout(NamedTuple):
    """The parts that curves have, in order. They go by name, or else by their place."""

    names: list[str]
    by_name: bool

    @classmethod
    def of(cls, curves: Iterable[Sequence[str]], across: Across | None) -> "Layout":
        """Labels such as pre, focus and post go by name, so that a curve may lack one of them."""
        different = {tuple(names) for names in curves}
        longest = CONTEXT if across == "context" else max(sorted(different), key=len)
        if len(set(longest)) == len(longest) and all(
            [name for name in longest if name in names] == list(names) for names in different
        ):
            return cls(list(longest), by_name=True)
        places = [
            {names[place] for names in different if place < len(names)}
            for place in range(len(longest))
        ]
        return cls(
            [own.pop() if len(own) == 1 else str(n) for n, own in enumerate(places, 1)],
            by_name=False,
        )

    def numbers(self, parts: Sequence[Part]) -> list[int]:
        """Return each part's place in the layout, from 1."""
        if self.by_name:
            return [self.names.index(part.name) + 1 for part in parts]
        return [number for names in names_by_curve(parts) for number in range(1, len(names) + 1)]


def names_by_curve(parts: Sequence[Part]) -> list[list[str]]:
    return [[part.name for part in own] for _, own in groupby(parts, lambda part: part.curve)]
