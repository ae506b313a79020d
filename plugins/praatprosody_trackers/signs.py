"""Each frame's likeliest F0, and the signs by which to judge whether it is a voice."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from praatprosody import Floats
from praatprosody_trackers.band import HOP, SILENCE, STEP, STRIDE, Bands, first_harmonics
from praatprosody_trackers.candidates import Candidates, find_candidates
from praatprosody_trackers.contours import Contour, follow_contours
from praatprosody_trackers.hum import remove_hum
from praatprosody_trackers.periods import Repeats, compare_periods

_SIGN_COUNT = 18
_NEAR, _FAR = 3, 20  # steps
_BELOW_SPEECH, _BELOW_HUM = 1e-4, 0.1  # a frame with less power than this is not looked at
_HOPELESS = -0.3  # nor is one whose contour has less of a lead
_DRY, _ECHO_DOUBT = -0.25, 60  # a fall of 25 dB in 60 ms is dry
_SHRILL = 450  # Hz above which level also swings as single harmonics cross the formants
_SAME_CONTOUR = 0.3  # octaves from one spectrum to the next


class Heard(NamedTuple):
    """`frames` are those that may be voiced, and `f0` and `evidence` have a value for each."""

    bands: Bands
    frames: NDArray[np.intp]
    f0: Floats
    evidence: Floats
    signs: Floats  # a row for every frame, each value within a few units of 0
    spectra: NDArray[np.intp]  # for every frame, the spectrum whose candidates it takes
    found: Candidates
    contour: Contour


def listen(stretches: Sequence[Floats], *, floor: float, ceiling: float) -> Heard:
    """Analyse stretches of low band as one array. Each gets the answer that it would get alone."""
    cleaned, hum_powers = zip(*map(remove_hum, stretches), strict=True)
    bands = Bands(cleaned)
    smooth = first_harmonics(bands)
    halves = np.vecdot(*[smooth.reshape(-1, HOP // 2)] * 2) / (HOP // 2) + SILENCE
    early, late = np.roll(halves[1::2], 1), halves[0::2]  # the 5 ms on each side of a frame
    power = (np.roll(late, 1) + early + late + halves[1::2]) / 4
    speaking, background = _levels(power, bands)
    faintest = np.full(len(power), np.inf, np.float32)
    for place, hum_power in zip(bands.frames, hum_powers, strict=True):
        faintest[place] = max(_BELOW_HUM * hum_power, 100 * SILENCE)
    loud = speaking.repeat(STEP)
    audible = power > np.maximum(_BELOW_SPEECH * loud, faintest)
    found = find_candidates(bands, audible[::STRIDE], floor=floor, ceiling=ceiling)
    contour = follow_contours(found, bands)
    spectra, rough = _at_every_frame(contour)

    frames = np.flatnonzero(audible & (contour.lead > _HOPELESS)[spectra])
    repeats = compare_periods(smooth, bands.samples, frames, rough[frames])
    # Trust the waveform where it repeats exactly. Elsewhere meet the spectrum up to halfway.
    doubt = np.minimum(10 * (1 - repeats.correlation), 0.5)
    f0 = (repeats.f0 + doubt * (rough[frames] - repeats.f0)).clip(floor, ceiling)

    of_spectrum = [
        2 * contour.strength,
        contour.familiarity,
        contour.lead.clip(-1, 1),
        contour.lead_on_rival.clip(0, 1),
        *_level(np.square(found.profile) / loud[::STRIDE]),
    ]
    of_periods = [
        -np.log(1.05 - repeats.correlation) / 2,
        np.minimum(abs(np.log2(repeats.f0 / rough[frames])) * 12, 2),
        np.log10(repeats.later_power / repeats.earlier_power).clip(-2, 2),
    ]
    signs = np.zeros((len(power), _SIGN_COUNT), np.float32)
    signs[:, :8] = np.stack(of_spectrum, axis=1)[spectra]
    signs[frames, 8:11] = np.stack(of_periods, axis=1)
    signs[:, 11], signs[:, 12] = _level(early / loud), _level(late / loud)
    signs[:, 13] = np.log2(rough / 150)
    signs[:, 14] = _level(background / speaking).repeat(STEP)
    clarity = found.strengths[0].reshape(-1, STEP // STRIDE).mean(axis=1)
    signs[:, 15] = _lesser_peak(clarity, bands).repeat(STEP)
    signs[:, 16] = _level(power / _recent_peak(power))
    signs[:, 17] = _level(_steepest_fall(power, loud, np.isfinite(faintest), bands)).repeat(STEP)
    signs[np.isinf(faintest)] = -1  # beyond the ends
    evidence = _weigh(repeats, rough[frames], contour.strength[spectra[frames]], loud[frames])
    # In a room, speech never falls fast to the background, and what fades is likely an echo.
    echoing = (signs[frames, 17] - np.maximum(signs[frames, 14], _DRY)).clip(0, 0.3)
    evidence -= _ECHO_DOUBT * echoing * np.minimum(1 - signs[frames, 16], 0.4) * (f0 < _SHRILL)
    return Heard(bands, frames, f0, evidence, signs, spectra, found, contour)


def _weigh(repeats: Repeats, f0: Floats, strength: Floats, loud: Floats) -> Floats:
    """Roughly the log odds of voicing, from five signs whose weights were set on real speech."""
    periodicity = -np.log(1.05 - repeats.correlation)
    level = 10 * np.log10(repeats.earlier_power / loud)
    unsteadiness = abs(10 * np.log10(repeats.later_power / repeats.earlier_power))
    disagreement = abs(12 * np.log2(repeats.f0 / f0))
    signs_for = 5 * strength + 0.7 * periodicity + 0.17 * level
    return np.asarray(2.5 + signs_for - 0.4 * unsteadiness - disagreement)


def _levels(power: Floats, bands: Bands) -> tuple[Floats, Floats]:
    """For each step, the power of the speech nearby and that of the quietest step nearby."""
    peaks = np.maximum.reduceat(power, np.arange(0, len(power), STEP))
    return _lesser_peak(peaks, bands), peaks[bands.nearby(_FAR, _FAR)].min(axis=0)


def _lesser_peak(values: Floats, bands: Bands) -> Floats:
    """The lesser of the peak before each step and the peak after, each looking a little past it.

    So a short pause is held to the speech around it, and a quiet turn is not held to a loud one.
    """
    before, after = bands.nearby(_FAR, _NEAR), bands.nearby(_NEAR, _FAR)
    return np.asarray(np.minimum(values[before].max(axis=0), values[after].max(axis=0)))


def _recent_peak(power: Floats) -> Floats:
    """The most power in the last 80 ms, of which a frame may be only the echo."""
    for frames in 1, 2, 4:
        power = np.maximum(power, np.roll(power, frames))
    return power


def _steepest_fall(power: Floats, loud: Floats, inside: NDArray[np.bool_], bands: Bands) -> Floats:
    """The least share of its power that speech nearby has left after 60 ms. A room leaves much."""
    counts = (power > loud / 30) & np.roll(inside, -7)
    left = np.where(counts, np.roll(power, -6) / power, 1)
    least = np.minimum.reduceat(left, np.arange(0, len(power), STEP))
    return np.asarray(least[bands.nearby(_FAR, _FAR)].min(axis=0))


def _at_every_frame(contour: Contour) -> tuple[NDArray[np.intp], Floats]:
    """A frame between two spectra goes with the likelier, and its F0 lies between if they agree."""
    spectra, f0 = np.arange(len(contour.f0)).repeat(STRIDE), contour.f0.repeat(STRIDE)
    spectra[1:-1:STRIDE] += contour.lead[1:] > contour.lead[:-1]
    before, after = contour.f0[:-1], contour.f0[1:]
    agree = abs(np.log2(after / before)) < _SAME_CONTOUR
    agree &= np.minimum(contour.strength[:-1], contour.strength[1:]) > 0
    f0[1:-1:STRIDE] = np.where(agree, np.sqrt(before * after), contour.f0[spectra[1:-1:STRIDE]])
    return spectra, f0


def _level(share: Floats) -> Floats:
    """From -1 at 40 dB below the speech to 1 at its level."""
    return np.asarray(np.log10(share.clip(1e-4, 1e3)) / 2 + 1)
