"""The default tracker: candidates from the spectrum, then F0 and voicing from the waveform."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from praatprosody import Floats, PitchTrack, Recording, option
from praatprosody_trackers.band import HOP, low_bands
from praatprosody_trackers.candidates import COUNT
from praatprosody_trackers.doubling import doubled_frames
from praatprosody_trackers.signs import listen
from praatprosody_trackers.voicing import creaky_frames, judge, voiced_frames

_AT_ONCE = 5000  # frames
_TRUST = 0.4  # in the plain evidence, beside a network that has heard only simulated voices


@dataclass(frozen=True)
class Fast:
    """Many times faster than Praat's, from creak to children's voices with no range to set."""

    name: ClassVar[str] = "fast"
    label: ClassVar[str] = "ours, for any voice"
    streams: ClassVar[bool] = True

    floor: float = option(45.0, "lowest F0 in Hz", least=40, most=1000)
    ceiling: float = option(1200.0, "highest F0 in Hz", least=40, most=1200)

    def __post_init__(self) -> None:
        if self.floor >= self.ceiling:
            raise ValueError("the floor must be below the ceiling.")

    def track(self, recording: Recording) -> PitchTrack:
        return self.track_many([recording])[0]

    def track_many(self, recordings: Sequence[Recording]) -> list[PitchTrack]:
        """Return just what `track` would for each, but sooner if they are short."""
        # Once it has freed a block this big, glibc stops returning memory after every piece.
        np.empty(1 << 24, np.uint8)
        ends = np.cumsum([0, *(recording.frame_count for recording in recordings)])
        f0, creak = np.empty(ends[-1], np.float32), np.empty(ends[-1], bool)
        candidates, strengths = np.empty((2, ends[-1], COUNT), np.float32)
        columns, here = (f0, candidates, strengths, creak), slice(0, 0)
        for bands, kept in _groups(recordings):
            places, found = self._track_bands(bands)
            for place, part in zip(places, kept, strict=True):
                here = slice(here.stop, here.stop + part.stop - part.start)
                for column, values in zip(columns, found, strict=True):
                    column[here] = values[place][part]
        return [
            PitchTrack(each.start, f0[a:b], candidates[a:b], strengths[a:b], creak=creak[a:b])
            for each, a, b in zip(recordings, ends, ends[1:], strict=False)
        ]

    def _track_bands(self, bands: Sequence[Floats]) -> tuple[list[slice], list[Floats]]:
        """Return where each band lies, and F0, candidates, strengths and creak for them all."""
        heard = listen(bands, floor=self.floor, ceiling=self.ceiling)
        f0, voicing, creak = np.full((3, len(heard.signs)), np.nan, np.float32)
        f0[heard.frames] = heard.f0
        voicing[heard.frames], creak[heard.frames] = judge(heard.signs, heard.frames, heard.bands)
        voicing[heard.frames] += _TRUST * heard.evidence
        voiced = voiced_frames(voicing, f0)
        f0[~voiced] = np.nan
        doubled = doubled_frames(f0, self.ceiling)
        f0[doubled] *= 2
        missing = heard.found.strengths <= 0
        candidates, strengths = (
            np.where(missing, np.nan, values).T.copy().take(heard.spectra, axis=0)
            for values in (heard.found.f0, np.minimum(heard.found.strengths, 1))
        )
        frames = np.flatnonzero(voiced)
        candidates[frames, heard.contour.choice[heard.spectra[frames]]] = f0[frames]
        return heard.bands.frames, [f0, candidates, strengths, creaky_frames(creak) | doubled]


def _groups(recordings: Sequence[Recording]) -> Iterator[tuple[list[Floats], list[slice]]]:
    """Gather the recordings' stretches, with their slices, until there are enough for one array."""
    bands, slices, frames = [], [], 0
    for recording in recordings:
        for band, kept in low_bands(recording):
            bands.append(band)
            slices.append(kept)
            frames += len(band) // HOP
            if frames >= _AT_ONCE:
                yield bands, slices
                bands, slices, frames = [], [], 0
    if bands:
        yield bands, slices
