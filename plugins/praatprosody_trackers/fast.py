"""The default tracker: candidates from the spectrum, then F0 and voicing from the waveform."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from praatprosody import Floats, PitchTrack, Recording, option
from praatprosody_trackers.band import SILENCE, first_harmonics, low_bands
from praatprosody_trackers.candidates import COUNT, Candidates, find_candidates
from praatprosody_trackers.hum import remove_hum
from praatprosody_trackers.path import best_path
from praatprosody_trackers.periods import Repeats, compare_periods
from praatprosody_trackers.register import familiarity
from praatprosody_trackers.voicing import (
    frame_power,
    hum_doubt,
    speaking_power,
    voiced_frames,
    weigh_evidence,
)

_BELOW_SPEECH, _BELOW_HUM = 1e-4, 0.1  # a frame with less power than this is not looked at

# In units of a candidate's strength:
_WEAKEST = 0.19  # that is worth following
_JUMP_COST = 1.0  # for an octave
_GAP_COST = 0.2  # to start or end a contour
_STRANGENESS_COST = 0.3  # for a doubtful candidate outside the voice's range


@dataclass(frozen=True)
class Fast:
    """Many times faster than Praat's, from creak to children's voices with no range to set."""

    name: ClassVar[str] = "fast"
    streams: ClassVar[bool] = True

    floor: float = option(45.0, "lowest F0 in Hz", least=40, most=1000)
    ceiling: float = option(800.0, "highest F0 in Hz", least=40, most=1000)

    def __post_init__(self) -> None:
        if self.floor >= self.ceiling:
            raise ValueError("the floor must be below the ceiling.")

    def track(self, recording: Recording) -> PitchTrack:
        # Once it has freed a block this big, glibc stops returning memory after every piece.
        np.empty(1 << 24, np.uint8)
        f0 = np.empty(recording.frame_count, np.float32)
        candidates, strengths = np.empty((2, len(f0), COUNT), np.float32)
        here = slice(0, 0)
        for band, kept in low_bands(recording):
            part, found = self._track_band(band)
            missing = found.strengths <= 0
            found.f0[missing] = found.strengths[missing] = np.nan
            here = slice(here.stop, here.stop + kept.stop - kept.start)
            f0[here], candidates[here] = part[kept], found.f0.T[kept]
            strengths[here] = np.minimum(found.strengths.T[kept], 1)
        return PitchTrack(recording.start, f0, candidates, strengths)

    def _track_band(self, band: Floats) -> tuple[Floats, Candidates]:
        band, hum_power = remove_hum(band)
        smooth = first_harmonics(band)
        power = frame_power(smooth)
        residue = max(_BELOW_HUM * hum_power, 100 * SILENCE)
        loud = speaking_power(power)
        audible = power > np.maximum(_BELOW_SPEECH * loud, residue)
        found = find_candidates(band, audible, floor=self.floor, ceiling=self.ceiling)

        states = _follow_contours(found)
        frames = np.flatnonzero(states < COUNT)
        chosen = states[frames], frames
        rough = found.f0[chosen]
        repeats = compare_periods(smooth, frames, rough)
        speaking = speaking_power(power, found.strengths[0])
        evidence = np.full(len(power), -100, np.float32)
        evidence[frames] = weigh_evidence(repeats, rough, found.strengths[chosen], speaking[frames])
        evidence[frames] -= hum_doubt(rough, (power / loud)[frames])

        f0 = np.full(len(power), np.nan, np.float32)
        f0[frames] = found.f0[chosen] = _refine(rough, repeats).clip(self.floor, self.ceiling)
        f0[~voiced_frames(evidence)] = np.nan
        return f0, found


def _follow_contours(found: Candidates) -> NDArray[np.intp]:
    """Choose a candidate in each frame, or `COUNT` for none, so as to make smooth contours."""
    strengths, octaves = np.minimum(found.strengths, 1), np.log2(found.f0)
    strangeness = (1 - familiarity(found.f0, strengths)) * (1 - strengths)
    scores = np.full((COUNT + 1, octaves.shape[1]), _WEAKEST, np.float32)
    scores[:COUNT] = np.where(strengths > 0, strengths - _STRANGENESS_COST * strangeness, -1)
    costs = np.full((COUNT + 1, COUNT + 1, octaves.shape[1] - 1), _GAP_COST, np.float32)
    costs[COUNT, COUNT] = 0
    costs[:COUNT, :COUNT] = _JUMP_COST * abs(octaves[:, None, :-1] - octaves[None, :, 1:])
    return best_path(scores, costs)


def _refine(rough: Floats, repeats: Repeats) -> Floats:
    """Trust the waveform where it repeats exactly. Elsewhere meet the spectrum up to halfway."""
    doubt = np.minimum(10 * (1 - repeats.correlation), 0.5)
    return np.asarray(repeats.f0 + doubt * (rough - repeats.f0))
