"""A voice's contour over any stretches, normalised in time, and its shape as a vector."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from praatprosody.corpus.voice import Voice
from praatprosody.speech.cleaning import LARGEST_STEP, clean_contour
from praatprosody.speech.interpausal import PAUSE, units_of_frames
from praatprosody.speech.pitch import PitchTrack
from praatprosody.speech.spans import Indices, Spans
from praatprosody.speech.units import Floats, semitones

POINTS = 20
FEWEST_VOICED_FRAMES = 3
LEAST_VOICED_SHARE = 0.15

_HEIGHT_WEIGHT = 0.5
_MOVEMENT_WEIGHT = 4.0
_WINDOWS, _WINDOW_SD = 9, 0.12  # as a share of the interval


def steady_f0(track: PitchTrack) -> Floats:
    """Return F0 in Hz without octave errors and stray frames. Every table's F0 is measured on it.

    A frame is stray unless it is among three in a row without a jump. The rest of the coders'
    cleaning is not used, as it takes the peaks of lively speech for errors.
    """
    f0 = clean_contour(track, leaps_only=True).f0
    joined = np.zeros(len(f0) + 3, dtype=bool)
    joined[2:-2] = np.abs(np.diff(semitones(f0))) <= LARGEST_STEP
    triples = joined[:-1] & joined[1:]
    return np.where(triples[:-2] | triples[1:-1] | triples[2:], f0, np.nan)


def has_contour(voiced_frames: NDArray[Any], spans: Spans) -> NDArray[np.bool_]:
    """Tell which spans have enough voicing for their F0 to be their own, not a neighbour's."""
    needed = np.maximum(FEWEST_VOICED_FRAMES, LEAST_VOICED_SHARE * spans.lengths)
    return np.asarray(voiced_frames >= needed)


@dataclass(frozen=True, eq=False)
class Contour:
    """`pitch` is in semitones from the speaker's median, and NaN where nothing was measured."""

    pitch: Floats

    @classmethod
    def of(cls, voice: Voice) -> Self:
        return cls(semitones(steady_f0(voice.track), voice.speaker.f0_median))

    @cached_property
    def heard(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.pitch)

    @cached_property
    def bridged(self) -> Floats:
        """The pitch with every gap interpolated."""
        frames = self._heard_frames
        if not len(frames):
            return self.pitch
        return np.asarray(np.interp(np.arange(len(self.pitch)), frames, self.pitch[frames]))

    @cached_property
    def continuous(self) -> Floats:
        """The pitch interpolated through consonants, but not through pauses."""
        units = units_of_frames(self._heard_frames, PAUSE)
        return np.where(units.mask(len(self.pitch)), self.bridged, np.nan)

    @cached_property
    def _heard_frames(self) -> Indices:
        return np.flatnonzero(self.heard)

    @cached_property
    def _area(self) -> Floats:
        return np.cumsum(self.bridged) - self.bridged

    def voiced_frames(self, spans: Spans) -> Indices:
        first, stop = np.searchsorted(self._heard_frames, [spans.first, spans.stop])
        return np.asarray(stop - first)

    def usable(self, spans: Spans) -> NDArray[np.bool_]:
        return has_contour(self.voiced_frames(spans), spans)

    def voiced_part(self, spans: Spans) -> Spans:
        """Trim usable spans to run from their first voiced frame to their last."""
        first, stop = np.searchsorted(self._heard_frames, [spans.first, spans.stop])
        return Spans(self._heard_frames[first], self._heard_frames[stop - 1] + 1)

    def slices(self, spans: Spans) -> Floats:
        """Return the mean pitch of equal slices of each span, or NaN if it is not usable.

        Only a span's own frames count: the first and the last voiced one are held to its edges.
        """
        result = np.full((len(spans.first), POINTS), np.nan)
        if (usable := self.usable(spans)).any():
            spans = Spans(spans.first[usable], spans.stop[usable])
            part = self.voiced_part(spans)
            edges = np.linspace(spans.first, spans.stop, POINTS + 1, axis=1)
            frames = edges.astype(np.intp).clip(part.first[:, None], part.stop[:, None] - 1)
            areas = self._area[frames] + self.bridged[frames] * (edges - frames)
            result[usable] = np.diff(areas) / np.diff(edges)
        return result

    def vectors(self, spans: Spans, *, height: bool = True) -> Floats:
        """Describe each span by its slices, and by how much it rises and falls around nine places.

        The windows around those places overlap, so a peak may come a syllable later and still be
        near. The square root makes a movement's presence count for more than its size. Height in
        the voice counts half, as it varies with much besides the tune, or not at all.
        """
        slices = self.slices(spans)
        lowered = slices - (1 - _HEIGHT_WEIGHT * height) * slices.mean(axis=1, keepdims=True)
        steps = np.diff(slices)
        movements = [np.maximum(sign * steps, 0) @ _windows() for sign in (1, -1)]
        vectors = np.hstack([lowered, *_MOVEMENT_WEIGHT * np.sqrt(movements)])
        return np.asarray(vectors / np.sqrt(POINTS))


def positions(count: int) -> Floats:
    """Return the middles of `count` equal slices of an interval that runs from 0 to 1."""
    return (np.arange(count) + 0.5) / count


@cache
def _windows() -> Floats:
    """Weights that turn the steps between slices into semitones to a quarter of the interval."""
    offsets = positions(POINTS - 1)[:, None] - np.linspace(0, 1, _WINDOWS)
    weights = np.exp(-0.5 * (offsets / _WINDOW_SD) ** 2)
    return np.asarray(weights / weights.sum(axis=0) * (POINTS - 1) / 4)
