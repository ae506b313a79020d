"""A recording's outline, by which it is known again after it was cleaned up or converted."""

from dataclasses import replace

import numpy as np

from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.journal import Notes
from praatprosody.corpus.tracks import Channel
from praatprosody.errors import ProsodyError
from praatprosody.speech.units import Floats, Seconds, semitones

_POINTS = 80
_MOST_DB, _MOST_SEMITONES = 3.0, 1.0
_LEAST_SHARE = 0.7
_SAME_LENGTH: Seconds = 0.05


def outline(channel: Channel) -> dict[str, object]:
    """Note the intensity and the F0 at a few frames: dB and semitones, in tenths."""
    step = len(channel.intensity) // _POINTS + 1
    tenths = np.nan_to_num(10 * _samples(channel, step), posinf=0, neginf=0).round().astype("<i2")
    return {"channel": channel.number, "step": step, "values": tenths.tobytes().hex()}


def is_same_recording(analysis: Analysis, notes: Notes, end: Seconds) -> bool:
    """Say whether a result with these notes, whose TextGrid ends at `end`, is of this sound.

    Another take, or a copy with another melody, is another recording.
    """
    if notes.get("digest", analysis.digest) == analysis.digest:
        return True
    if not (noted := notes.get("outline")):  # release 0.1.0 kept none
        return abs(analysis.audio.end - end) < _SAME_LENGTH
    number = noted["channel"] if noted["channel"] <= analysis.audio.channels else 0
    # Apart, so that nothing of this look is reported as the run's.
    channel = Analysis(replace(analysis.source, pitch=None), analysis.reading).channel(number)
    now = _samples(channel, noted["step"])
    then = np.frombuffer(bytes.fromhex(noted["values"]), "<i2").reshape(2, -1) / 10
    if abs(now.shape[1] - then.shape[1]) > 0.2 * then.shape[1]:
        return False
    shared = min(now.shape[1], then.shape[1])
    now, then = now[:, :shared], then[:, :shared]
    # Taking out noise changes the quiet frames, and a new gain changes all by the same amount.
    louder = (now[0] - then[0])[then[0] >= np.median(then[0])]
    higher = (now[1] - then[1])[np.isfinite(now[1]) & (then[1] != 0)]
    return _mostly(louder - np.median(louder), _MOST_DB) and _mostly(higher, _MOST_SEMITONES)


def check_result_fits(analysis: Analysis) -> None:
    """Refuse to read the marks of a result as those of a recording that has taken its name."""
    result = analysis.source.result
    if not result or result.notes.get("digest") == analysis.digest:
        return
    grid = analysis.source.read_grid()
    if grid and not is_same_recording(analysis, result.notes, grid.end):
        raise ProsodyError(
            f"{result.path} was made from another recording than this one. Put that recording "
            "back, or run `annotate()` on the corpus again, with that results folder as `out=`."
        )


def _samples(channel: Channel, step: int) -> Floats:
    track = channel.track.on_frames(channel.recording.start, len(channel.intensity))
    return np.array([channel.intensity[::step], semitones(track.f0[::step])], dtype=np.float64)


def _mostly(differences: Floats, most: float) -> bool:
    return bool(np.sum(np.abs(differences) <= most) >= _LEAST_SHARE * len(differences))
