"""Praat's own pitch analysis, through parselmouth."""

from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Literal

import numpy as np

from praatprosody import TIME_STEP, PitchTrack, Recording, option, track_in_pieces

LOWEST, HIGHEST = 50.0, 800.0
KEPT_CANDIDATES = 6

_SURVEY_RATE, _SURVEY_STEP = 8000, 0.04
_PERIODS_PER_WINDOW = 3


@dataclass(frozen=True)
class Praat:
    """Praat's autocorrelation or cross-correlation (Boersma 1993), in the voice's own range."""

    name: ClassVar[str] = "praat"
    label: ClassVar[str] = "Praat's own method"
    streams: ClassVar[bool] = True

    method: Literal["ac", "cc"] = option("ac", "autocorrelation or cross-correlation")
    floor: float | None = option(None, "lowest F0 in Hz; found if not given", least=20, most=1000)
    ceiling: float | None = option(
        None, "highest F0 in Hz; found if not given", least=40, most=4000
    )

    def __post_init__(self) -> None:
        if self.floor and self.ceiling and self.floor >= self.ceiling:
            raise ValueError("the floor must be below the ceiling.")

    def track(self, recording: Recording) -> PitchTrack:
        floor, ceiling = self.pitch_range(recording)
        analyse = partial(_analyse, method=self.method, floor=floor, ceiling=ceiling)
        return track_in_pieces(recording, analyse)

    def pitch_range(self, recording: Recording) -> tuple[float, float]:
        """Find whichever limit is not given from a first, coarse pass, after Hirst (2011)."""
        if self.floor and self.ceiling:
            return self.floor, self.ceiling
        floor = self.floor or min(LOWEST, (self.ceiling or HIGHEST) / 2)
        ceiling = self.ceiling or max(HIGHEST, 2 * floor)
        found = [np.empty(0)]
        for piece in recording.pieces(_SURVEY_RATE, margin=_PERIODS_PER_WINDOW / floor):
            pitch = _sound(piece.samples, _SURVEY_RATE).to_pitch_ac(
                time_step=_SURVEY_STEP, pitch_floor=floor, pitch_ceiling=ceiling
            )
            f0 = pitch.selected_array["frequency"]
            found.append(f0[f0 > 0])
        voiced = np.concatenate(found)
        if not len(voiced):
            return floor, ceiling
        # Deciles where Hirst has quartiles, to leave room for a second voice that speaks less.
        low, high = np.quantile(voiced, [0.1, 0.9])
        return self.floor or max(floor, 0.75 * low), self.ceiling or 1.5 * high


def _sound(samples: Any, rate: int, start: float = 0.0) -> Any:
    import parselmouth

    return parselmouth.Sound(samples.astype(np.float64), rate, start)


def _analyse(recording: Recording, *, method: str, floor: float, ceiling: float) -> PitchTrack:
    if recording.duration <= _PERIODS_PER_WINDOW / floor + TIME_STEP:  # Praat would refuse it
        return PitchTrack(recording.start, np.full(recording.frame_count, np.nan, np.float32))
    sound = _sound(recording.read(), recording.rate, recording.start)
    to_pitch = sound.to_pitch_ac if method == "ac" else sound.to_pitch_cc
    pitch = to_pitch(time_step=TIME_STEP, pitch_floor=floor, pitch_ceiling=ceiling)
    table = pitch.to_array().T  # a row a frame, the chosen candidate first
    frequencies, strengths = table["frequency"], table["strength"]
    voiced = (frequencies > 0) & (frequencies < ceiling)
    frequencies = np.where(voiced, frequencies, np.nan).astype(np.float32)
    strengths = np.where(voiced, strengths.clip(0, 1), np.nan).astype(np.float32)
    f0 = frequencies[:, 0].copy()
    ranks = -strengths
    ranks[voiced[:, 0], 0] = -np.inf
    kept = np.argsort(ranks, axis=1, kind="stable")[:, :KEPT_CANDIDATES]
    return PitchTrack(
        pitch.x1,
        f0,
        np.take_along_axis(frequencies, kept, axis=1),
        np.take_along_axis(strengths, kept, axis=1),
    )
