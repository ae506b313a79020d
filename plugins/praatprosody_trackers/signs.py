"""Each frame's likeliest F0, and the signs by which to judge whether it is a voice."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from praatprosody import Floats
from praatprosody_trackers.band import SILENCE, STEP, STRIDE, Bands, first_harmonics
from praatprosody_trackers.candidates import Candidates, find_candidates
from praatprosody_trackers.contours import Contour, follow_contours
from praatprosody_trackers.hum import remove_hum
from praatprosody_trackers.levels import echo_doubt, lesser_peak, level, measure_levels
from praatprosody_trackers.periods import compare_periods

_BELOW_SPEECH, _BELOW_HUM = 1e-4, 0.1  # a frame with less power than this is not looked at
_HOPELESS = -0.3  # nor is one whose contour has less of a lead
_SHRILL = 450  # Hz above which level swings without any echo, as single harmonics cross formants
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
    levels = measure_levels(smooth, bands)
    faintest = np.full(len(bands.inside), np.inf, np.float32)
    for place, hum_power in zip(bands.frames, hum_powers, strict=True):
        faintest[place] = max(_BELOW_HUM * hum_power, 100 * SILENCE)
    audible = levels.power > np.maximum(_BELOW_SPEECH * levels.speaking, faintest)
    found = find_candidates(bands, audible[::STRIDE], floor=floor, ceiling=ceiling)
    contour = follow_contours(found, bands)
    spectra, rough = _at_every_frame(contour)

    frames = np.flatnonzero(audible & (contour.lead > _HOPELESS)[spectra])
    guess = rough[frames]
    repeats = compare_periods(smooth, bands.samples, frames, guess)
    # Trust the waveform where it repeats exactly. Elsewhere meet the spectrum up to halfway.
    doubt = np.minimum(10 * (1 - repeats.correlation), 0.5)
    f0 = (repeats.f0 + doubt * (guess - repeats.f0)).clip(floor, ceiling)

    periodicity = -np.log(1.05 - repeats.correlation)
    disagreement = abs(12 * np.log2(repeats.f0 / guess))
    growth = np.log10(repeats.later_power / repeats.earlier_power)
    loudness = 10 * np.log10(repeats.earlier_power / levels.speaking[frames])
    # Roughly the log odds of voicing, from five signs whose weights were set on real speech.
    signs_for = 5 * contour.strength[spectra[frames]] + 0.7 * periodicity + 0.17 * loudness
    evidence = 2.5 + signs_for - 4 * abs(growth) - disagreement
    evidence -= echo_doubt(levels, frames) * (f0 < _SHRILL)

    of_spectra = [
        2 * contour.strength,
        contour.familiarity,
        contour.lead.clip(-1, 1),
        contour.lead_on_rival.clip(0, 1),
        *level(np.square(found.profile) / levels.speaking[::STRIDE]),
    ]
    of_periods = np.zeros((3, len(rough)), np.float32)
    of_periods[:, frames] = periodicity / 2, np.minimum(disagreement, 2), growth.clip(-2, 2)
    clarity = lesser_peak(found.strengths[0].reshape(-1, STEP // STRIDE).mean(axis=1), bands)
    of_frames = [levels.before, levels.after, np.log2(rough / 150)]
    of_surroundings = [levels.background, clarity.repeat(STEP), levels.fading, levels.ringing]
    rows = [*np.take(of_spectra, spectra, axis=1), *of_periods, *of_frames, *of_surroundings]
    signs = np.array(rows).T.copy()
    signs[~bands.inside] = -1
    return Heard(bands, frames, f0, evidence, signs, spectra, found, contour)


def _at_every_frame(contour: Contour) -> tuple[NDArray[np.intp], Floats]:
    """A frame between two spectra goes with the likelier, and its F0 lies between if they agree."""
    spectra, f0 = np.arange(len(contour.f0)).repeat(STRIDE), contour.f0.repeat(STRIDE)
    spectra[1:-1:STRIDE] += contour.lead[1:] > contour.lead[:-1]
    before, after = contour.f0[:-1], contour.f0[1:]
    agree = abs(np.log2(after / before)) < _SAME_CONTOUR
    agree &= np.minimum(contour.strength[:-1], contour.strength[1:]) > 0
    f0[1:-1:STRIDE] = np.where(agree, np.sqrt(before * after), contour.f0[spectra[1:-1:STRIDE]])
    return spectra, f0
