"""F0 every 10 ms."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from praatprosody.speech.recording import Recording
from praatprosody.speech.units import FRAMES_PER_SECOND, TIME_STEP, Floats, Seconds

PIECE: Seconds = 60.0
MARGIN: Seconds = 2.0

_NAN = np.float32(np.nan)


@dataclass(frozen=True, eq=False)
class PitchTrack:
    """F0 in Hz every 10 ms from `start`, NaN where unvoiced.

    A tracker may add what else it weighed, for correction in Praat's Pitch editor: `candidates`
    in Hz and their `strengths` from 0 to 1, each a row a frame, padded with NaN. It may also
    say for each frame whether there is `creak`, which can be too irregular to have an F0.

    A coder's track also has each frame's `intensity` in dB, which tells a pause from a voiceless
    consonant. It is 0 outside the speaker's words.
    """

    start: Seconds
    f0: Floats
    candidates: Floats | None = None
    strengths: Floats | None = None
    intensity: Floats | None = None
    creak: NDArray[np.bool_] | None = None

    @property
    def times(self) -> Floats:
        return self.start + np.arange(len(self.f0)) * TIME_STEP

    @property
    def voiced(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.f0)

    def only(self, keep: NDArray[np.bool_]) -> Self:
        """Return the track with every frame outside `keep` unvoiced."""
        f0, creak = (
            np.where(keep, self.f0, np.nan),
            None if self.creak is None else self.creak & keep,
        )
        return replace(self, f0=f0, candidates=None, strengths=None, creak=creak)

    def on_frames(self, start: Seconds, count: int) -> "PitchTrack":
        """Return `count` frames from `start`, each a copy of the nearest frame here."""
        first = int(np.floor((start - self.start) * FRAMES_PER_SECOND + 0.5 + 1e-6))
        low, high = max(first, 0), min(first + count, len(self.f0))

        def moved(values: NDArray[Any] | None, outside: np.generic = _NAN) -> Any:
            if values is None:
                return None
            result = np.full((count, *values.shape[1:]), outside)
            if low < high:
                result[low - first : high - first] = values[low:high]
            return result

        columns = moved(self.f0), moved(self.candidates), moved(self.strengths)
        return PitchTrack(start, *columns, creak=moved(self.creak, np.False_))


def track_in_pieces(recording: Recording, track: Callable[[Recording], PitchTrack]) -> PitchTrack:
    """Call `track` on overlapping pieces of about a minute, and join their middles.

    Examples
    --------
    >>> recording = pp.read_recording("examples/english/austen_0880.wav")
    >>> track = pp.track_in_pieces(recording, pp.tracker("praat").track)
    """
    if recording.duration <= PIECE + 2 * MARGIN:
        return track(recording)
    rate = -(-recording.rate // FRAMES_PER_SECOND) * FRAMES_PER_SECOND
    parts: list[PitchTrack] = []
    for piece in recording.pieces(rate, seconds=PIECE, margin=MARGIN):
        begin = recording.start + piece.first_frame * TIME_STEP
        part = track(Recording.from_samples(piece.samples, rate, begin - MARGIN))
        # The tracker may centre its frames; follow the first piece so that no time is rounded.
        origin = parts[0].start if parts else begin + (part.start - begin + 1e-9) % TIME_STEP - 1e-9
        parts.append(part.on_frames(origin + piece.first_frame * TIME_STEP, piece.frame_count))
    creak = [part.creak for part in parts if part.creak is not None]
    return PitchTrack(
        parts[0].start,
        np.concatenate([part.f0 for part in parts]),
        _stack([part.candidates for part in parts]),
        _stack([part.strengths for part in parts]),
        creak=np.concatenate(creak) if len(creak) == len(parts) else None,
    )


def _stack(parts: list[Floats | None]) -> Floats | None:
    known = [part for part in parts if part is not None]
    if len(known) < len(parts):
        return None
    width = max(part.shape[1] for part in known)
    return np.concatenate(
        [np.pad(p, ((0, 0), (0, width - p.shape[1])), constant_values=np.nan) for p in known]
    )
