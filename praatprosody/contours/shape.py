"""A voice's contour over any stretches, normalised in time, and its shape as a vector."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from praatprosody.corpus.analysis import Voice
from praatprosody.melody.cleaning import clean_contour
from praatprosody.speech.spans import Indices, Spans
from praatprosody.speech.units import Floats, semitones

POINTS = 20
FEWEST_VOICED_FRAMES = 3
LEAST_VOICED_SHARE = 0.15

_REPLACED = 1.0  # semitones; a frame that cleaning moved further was an error


@dataclass(frozen=True, eq=False)
class Contour:
    """Cleaned `pitch` in semitones from the speaker's median. It is NaN in pauses.

    `heard` marks the frames that were measured and not interpolated.
    """

    pitch: Floats
    heard: NDArray[np.bool_]

    @classmethod
    def of(cls, voice: Voice) -> Self:
        median = voice.speaker.f0_median
        pitch = semitones(clean_contour(voice.track).f0, median)
        return cls(pitch, np.abs(pitch - semitones(voice.track.f0, median)) < _REPLACED)

    @cached_property
    def _heard_frames(self) -> Indices:
        return np.flatnonzero(self.heard)

    @cached_property
    def _area(self) -> Floats:
        """The running sum of the pitch, with pauses bridged."""
        frames = np.flatnonzero(~np.isnan(self.pitch))
        bridged = np.interp(np.arange(len(self.pitch)), frames, self.pitch[frames])
        return np.concatenate([[0.0], np.cumsum(bridged)])

    def voiced_frames(self, spans: Spans) -> Indices:
        first, stop = np.searchsorted(self._heard_frames, [spans.first, spans.stop])
        return np.asarray(stop - first)

    def usable(self, spans: Spans) -> NDArray[np.bool_]:
        """Tell which spans have enough voicing to have a contour."""
        needed = np.maximum(FEWEST_VOICED_FRAMES, LEAST_VOICED_SHARE * spans.lengths)
        return np.asarray(self.voiced_frames(spans) >= needed)

    def voiced_part(self, spans: Spans) -> Spans:
        """Trim usable spans to run from their first voiced frame to their last."""
        first, stop = np.searchsorted(self._heard_frames, [spans.first, spans.stop])
        return Spans(self._heard_frames[first], self._heard_frames[stop - 1] + 1)

    def slices(self, spans: Spans, count: int = POINTS) -> Floats:
        """Return the mean pitch of `count` equal slices of each span's voiced part, or NaN."""
        result = np.full((len(spans.first), count), np.nan)
        if (usable := self.usable(spans)).any():
            part = self.voiced_part(Spans(spans.first[usable], spans.stop[usable]))
            edges = np.linspace(part.first, part.stop, count + 1, axis=1)
            frames = np.minimum(edges.astype(np.intp), len(self.pitch) - 1)
            below, above = self._area[frames], self._area[frames + 1]
            areas = below + (above - below) * (edges - frames)
            result[usable] = np.diff(areas) / np.diff(edges)
        return result

    def vectors(self, spans: Spans, *, height: bool = True) -> Floats:
        """Describe each span's shape. Without `height`, its place in the voice does not count."""
        slices = self.slices(spans)
        centred = slices if height else slices - slices.mean(axis=1, keepdims=True)
        return np.asarray(centred / np.sqrt(POINTS))


def positions(count: int) -> Floats:
    """Return the middles of `count` equal slices of an interval that runs from 0 to 1."""
    return (np.arange(count) + 0.5) / count
