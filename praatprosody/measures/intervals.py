"""What is measured on any interval of any tier.

Nothing is normalised by file or speaker, since that would hide the effects of focus.
"""

from collections.abc import Sequence

import numpy as np

from praatprosody.corpus.voice import Voice
from praatprosody.measures.contour import has_contour, steady_f0
from praatprosody.speech.cleaning import LARGEST_STEP
from praatprosody.speech.loudness import loudness
from praatprosody.speech.spans import Spans
from praatprosody.speech.tiers import Interval, edges_of
from praatprosody.speech.units import TIME_STEP, Floats, semitones

# The slope of a line fitted to five frames, as weights on the four steps between them.
_VELOCITY = np.array([2, 3, 3, 2]) / 10 / TIME_STEP


def measure_intervals(voice: Voice, intervals: Sequence[Interval]) -> dict[str, Floats]:
    """Return a column for each measure, with NaN where an interval does not have it."""
    spans, track = voice.spans(intervals), voice.track
    starts, ends = edges_of(voice.spoken(intervals))
    # Praat's "Get mean" averages energy by default, not decibels.
    energy = spans.mean(10 ** (voice.intensity.astype(np.float64) / 10))
    creak = getattr(track, "creak", None)
    return {
        "duration": (ends - starts).round(6),
        **_pitch_measures(steady_f0(track), spans, track.start),
        "intensity_mean": (10 * np.log10(energy)).round(2),
        "intensity_max": spans.max(voice.intensity).round(2),
        "spectral_balance": _spectral_balance(voice, spans).round(2),
        "voiced_share": spans.share(track.voiced).round(3),
        "creak_share": np.full(len(starts), np.nan)
        if creak is None
        else spans.share(creak).round(3),
    }


def _pitch_measures(f0: Floats, spans: Spans, start: float) -> dict[str, Floats]:
    pitch = semitones(f0)
    lowest, highest, velocity = spans.min(f0), spans.max(f0), _velocity(pitch)
    rise, fall = spans.max(velocity).round(1), spans.min(velocity).round(1)
    measures = {
        "f0_min": lowest.round(2),
        "f0_mean": spans.mean(f0).round(2),
        "f0_max": highest.round(2),
        "f0_min_time": start + spans.argmax(-f0) * TIME_STEP,
        "f0_max_time": start + spans.argmax(f0) * TIME_STEP,
        "f0_range": (12 * np.log2(highest / lowest)).round(2),
        "f0_slope": _slopes(pitch, spans).round(2),
        "f0_steepest_rise": np.where(rise > 0, rise, np.nan),
        "f0_steepest_fall": np.where(fall < 0, fall, np.nan),
    }
    table = np.where(has_contour(spans.count(f0), spans), list(measures.values()), np.nan)
    return dict(zip(measures, table, strict=True))


def _velocity(pitch: Floats) -> Floats:
    """Return semitones a second around each frame that has 50 ms of unbroken voicing."""
    steps = np.full(len(pitch) + 3, np.nan)
    steps[2:-2] = pitch[1:] - pitch[:-1]
    steps[np.abs(steps) > LARGEST_STEP] = np.nan
    return np.convolve(steps, _VELOCITY, "valid")


def _slopes(pitch: Floats, spans: Spans) -> Floats:
    """Fit a line to each span by least squares, and return its semitones a second."""
    heard = ~np.isnan(pitch[spans.frames])
    owners, frames = spans.owners[heard], spans.frames[heard]
    times, values = (frames - spans.first[owners]) * TIME_STEP, pitch[frames]
    count, time, value, product, square = (
        np.bincount(owners, terms, len(spans.first))
        for terms in (None, times, values, times * values, times * times)
    )
    spread = count * square - time * time
    return np.asarray((count * product - time * value) / np.where(count > 1, spread, np.nan))


def _spectral_balance(voice: Voice, spans: Spans) -> Floats:
    """Return the energy from 800 to 3400 Hz over that from 150 to 800 Hz, in dB."""
    whole, upper = (spans.sum(band * band * band) for band in loudness(voice.recording))
    audible = (spans.max(voice.intensity) > 0) & (upper > 0) & (whole > upper)
    return np.asarray(
        10 * np.log10(np.where(audible, upper, np.nan) / np.where(audible, whole - upper, 1))
    )
