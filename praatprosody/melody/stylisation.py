"""The contour that a code stands for, put back on the voice so that it can be heard."""

import io
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import soundfile

from praatprosody import contracts, registry
from praatprosody.corpus.voice import Voice
from praatprosody.errors import ProsodyError
from praatprosody.io.pitch import format_pitch, format_pitch_tier
from praatprosody.io.praat_objects import call, object_from_bytes, sound_from_samples
from praatprosody.speech.cleaning import clean_contour
from praatprosody.speech.coding import Coding
from praatprosody.speech.pitch import PitchTrack
from praatprosody.speech.recording import Recording, Samples
from praatprosody.speech.spans import Spans
from praatprosody.speech.tiers import Interval
from praatprosody.speech.units import FRAMES_PER_SECOND, TIME_STEP, hertz, semitones

LONGEST_MINUTES = 60

_PIECE = 20 * FRAMES_PER_SECOND
_LEVEL = 1e-3  # semitones
_CLEARANCE = 5  # frames between a cut and voicing, so that no period is cut in two


def stylise_voice(voice: Voice, coder: str, coding: Coding) -> PitchTrack:
    """Return the contour that a voice's code stands for, on the frames of its track."""
    plugin, track = registry.coder(coder), voice.track_with_intensity
    line = contracts.decode(plugin, coding, voice.speaker).on_frames(track.start, len(track.f0))
    if not contracts.traits(plugin).movements:
        return line
    # A code of movements has no heights, and its rounding adds up until the line has left the
    # voice. So each level, and each run of movements, is moved to the height where it was spoken.
    spans = voice.spans([Interval(s.start, s.end + TIME_STEP / 2, "") for s in coding.symbols])
    drawn, lifts = semitones(line.f0), np.full(len(line.f0), np.nan)
    moves = spans.max(drawn) - spans.min(drawn) > _LEVEL
    starts_run = np.ones(len(moves), dtype=bool)
    starts_run[1:] = ~(moves[1:] & moves[:-1] & (spans.first[1:] <= spans.stop[:-1]))
    runs = Spans(spans.first[starts_run], spans.stop[np.roll(starts_run, -1)])
    lifts[runs.frames] = runs.mean(semitones(clean_contour(track).f0) - drawn)[runs.owners]
    return PitchTrack(track.start, hertz(drawn + lifts))


def resynthesis(recording: Recording, track: PitchTrack, stylised: PitchTrack) -> bytes:
    """Return a WAV file as long as `recording`, with `stylised` in place of its F0, `track`.

    This is Praat's overlap-add. What is unvoiced in `track` stays as it was.
    """
    if recording.duration > LONGEST_MINUTES * 60:
        raise ProsodyError(
            f"Sounds over {LONGEST_MINUTES} minutes are not resynthesised. Extract a part of it."
        )
    times, f0 = stylised.times[stylised.voiced], stylised.f0[stylised.voiced]
    file = io.BytesIO()
    with soundfile.SoundFile(file, "w", recording.rate, 1, "PCM_16", format="WAV") as wav:
        for first, stop, samples in _pieces(recording, _cuts(track)):
            own = PitchTrack(0.0, track.f0[first:stop])
            if len(times) and own.voiced.any():
                wanted = np.interp(track.start + first * TIME_STEP + own.times, times, f0)
                samples = _overlap_add(samples, recording.rate, own, PitchTrack(0.0, wanted))
            wav.write(samples.clip(-1, 1))
    return file.getvalue()


def _cuts(track: PitchTrack) -> list[int]:
    """Return frames at least a piece apart, in pauses, from the first frame to past the last."""
    near_voicing = np.convolve(track.voiced, np.ones(2 * _CLEARANCE + 1))[_CLEARANCE:-_CLEARANCE]
    quiet = np.flatnonzero(near_voicing[:-_CLEARANCE] == 0)
    cuts = [0]
    while (place := np.searchsorted(quiet, cuts[-1] + _PIECE)) < len(quiet):
        cuts.append(int(quiet[place]))
    return [*cuts, len(track.f0)]


def _pieces(recording: Recording, cuts: list[int]) -> Iterator[tuple[int, int, Samples]]:
    blocks, held = recording.blocks(), np.empty(0, np.float32)
    for first, stop in pairwise(cuts):
        start, end = (frame * recording.rate // FRAMES_PER_SECOND for frame in (first, stop))
        length = min(end, recording.length) - start
        while len(held) < length:
            held = np.concatenate([held, next(blocks)])
        yield first, stop, held[:length]
        held = held[length:]


def _overlap_add(samples: Samples, rate: int, track: PitchTrack, wanted: PitchTrack) -> Samples:
    end = len(samples) / rate
    pitch = object_from_bytes(format_pitch(track, 0.0, end, np.zeros(len(track.f0))))
    manipulation = call([sound_from_samples(samples, rate), pitch], "To Manipulation")
    tier = object_from_bytes(format_pitch_tier(wanted, 0.0, end))
    call([manipulation, tier], "Replace pitch tier")
    return np.asarray(call(manipulation, "Get resynthesis (overlap-add)").values[0], np.float32)
