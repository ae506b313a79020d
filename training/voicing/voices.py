"""Speech whose glottal pulses are known: real sentences spoken again by a simulated larynx."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from praatprosody_trackers.band import RATE
from scipy import fft, ndimage, signal

from praatprosody import Floats
from training.voicing.sentences import HERTZ, SIZE, TICK, TICKS, Flags, Sentence

_REGISTERS = [0.48, 0.37, 0.1, 0.05]  # men, women, children, and voices that always creak
_LEAD = 48  # samples of a response that come before its pulse


class Speech(NamedTuple):
    """A sound, and at each tick its true F0 (0 if unvoiced), creak and period doubling."""

    samples: Floats
    f0: Floats
    creaky: Flags
    doubled: Flags


def respeak(sentence: Sentence, random: Generator) -> Speech:
    """Say the sentence again with another pitch and another voice quality."""
    count, voiced = len(sentence.f0), sentence.voiced.copy()
    usual = np.median(sentence.f0[voiced])
    low, high = [(75, 150), (150, 280), (280, 1000), (48, 75)][random.choice(4, p=_REGISTERS)]
    level = sentence.spectra[:, (HERTZ > 70) & (HERTZ < 700)].sum(axis=1)
    # The envelope rises before the voice does, since its window looks ahead.
    faint = level < ndimage.maximum_filter1d(level, 7, origin=-3) / between(random, 2, 6)
    voiced &= ~(faint & ~ndimage.minimum_filter1d(voiced, 11, origin=5))
    # And the folds often swing on for a cycle or two after Praat has lost them.
    for _ in range(random.integers(4, 14)):
        voiced[1:] |= voiced[:-1] & (level[1:] > level.max() / 10_000)
    register = between(random, low, high)
    f0 = register * (sentence.f0 / usual) ** random.uniform(0.7, 1.5)
    jitter = between(random, 0.002, 0.02) * np.exp(0.6 * wander(random, count, 30))
    breath = between(random, 0.015, 0.2) * np.exp(0.7 * wander(random, count, 30))
    gain = np.ones(count)
    creaky, doubled = np.zeros((2, count), bool)
    creakiness = random.choice([0, 0.1, 0.3]) * (register < 280)
    for (run,) in ndimage.find_objects(ndimage.label(voiced)[0]):
        since = np.arange(run.stop - run.start) / TICKS
        until = since[::-1]
        # The folds are least regular as they start and stop.
        for edge, bend in (since, random.normal(0.05, 0.08)), (until, random.normal(-0.04, 0.09)):
            near = np.exp(-edge / random.uniform(0.008, 0.03))
            f0[run] *= 2 ** (bend * near)
            jitter[run] += 0.06 * random.random() ** 2 * near
            breath[run] += 0.4 * random.random() ** 2 * near
        end = np.clip(1 - until / random.uniform(0.06, 0.25), 0, 1)
        if random.random() < creakiness:
            part = np.minimum(3 * end, 1)
            f0[run] *= (np.minimum(random.uniform(42, 85), 0.8 * f0[run]) / f0[run]) ** part
            jitter[run] += random.uniform(0.03, 0.14) * part
            creaky[run] = part > 0.6
        elif random.random() < creakiness / 2:
            doubled[run] = np.roll(end > 0, -random.integers(len(end)) * random.integers(2))
        elif random.random() < 0.2:  # a fall that dies away
            f0[run] *= 2 ** (-random.uniform(0.1, 0.6) * end)
            gain[run] *= 10 ** (-random.uniform(0, 0.7) * end)
            breath[run] += random.uniform(0, 0.6) * end
            jitter[run] += random.uniform(0, 0.03) * end
    f0 = f0.clip(42, 1200)
    spectra = sentence.spectra * gain[:, None] ** 2
    # Under the old F0 the envelope has a hole, which the new fundamental must not fall into.
    filled = np.maximum(spectra, spectra[:, [round(usual / HERTZ[1])]] * random.uniform(0.1, 1))
    pulses, sounding = _pulses(
        np.where(usual > HERTZ, filled, spectra), f0, voiced, jitter, doubled, random
    )
    # Turbulence is weak at the lowest frequencies, in breath and in voiced fricatives alike.
    hiss = np.minimum(breath[:, None] * (0.25 + HERTZ / 900), 1) ** 2
    edge = 1 / (1 + (between(random, 150, 700) / (HERTZ + 1)) ** 3)
    noise = _noise(spectra * np.where(voiced[:, None], hiss, edge), random)
    # Away from the voice the recording itself is kept, with its bursts, breaths and clicks.
    new = ndimage.uniform_filter1d(ndimage.maximum_filter1d(1.0 * voiced, 25, origin=2), 5)
    new = np.repeat(new.clip(0, 1), TICK)
    samples = pulses + noise * np.sqrt(new) + sentence.samples * np.sqrt(1 - new)
    creaky = (creaky | doubled | (f0 < 58)) & sounding
    return Speech(samples, f0 * sounding, creaky, doubled & sounding)


def _pulses(
    spectra: Floats, f0: Floats, voiced: Flags, jitter: Floats, doubled: Flags, random: Generator
) -> tuple[Floats, Flags]:
    """Return the pulses as the vocal tract passes them, and the ticks that lie among them."""
    cycles = np.cumsum(f0) / TICKS
    ticks = np.interp(np.arange(1, cycles[-1]), cycles, np.arange(len(f0)))
    at = ticks.astype(int)
    periods, odd = TICKS / f0[at], np.arange(len(at)) % 2 * doubled[at]
    slips = jitter[at] * periods * random.normal(size=len(at))
    ticks += signal.lfilter([1], [1, -0.7], slips) + odd * periods * random.uniform(0, 0.1)
    heights = np.exp(np.minimum(4 * jitter[at], 0.35) * random.normal(size=len(at)))
    heights *= np.sqrt(periods * TICK) * (1 - odd * random.uniform(0.2, 0.7))
    at = ticks.astype(int).clip(0, len(f0) - 1)
    ticks, heights, periods, at = (each[voiced[at]] for each in (ticks, heights, periods, at))

    # A minimum-phase response, but for the slow opening of the glottis that comes before it.
    levels = np.log(spectra[np.minimum(at + 1, len(f0) - 1)]) / 2
    levels -= np.log1p((0.6 * f0[at, None] / (HERTZ + 1)) ** 4)
    cepstra = fft.irfft(levels) * np.r_[1, np.full(SIZE // 2 - 1, 2), np.zeros(SIZE // 2)]
    places = ticks.clip(0, len(f0) - 1) * TICK
    delays = _LEAD + places[:, None] % 1
    opening = random.uniform(0, 3) * np.exp(-HERTZ / (2 * f0[at, None]))
    phases = opening - 2 * np.pi * HERTZ / RATE * delays
    responses = fft.irfft(np.exp(fft.rfft(cepstra) + 1j * phases)) * heights[:, None]
    where = places.astype(int)[:, None] + np.arange(SIZE)
    samples = np.bincount(where.ravel(), responses.ravel(), len(f0) * TICK + SIZE)

    sounding = np.zeros(len(f0), bool)
    for tick, following, period in zip(ticks, [*ticks[1:], np.inf], periods, strict=False):
        end = following + period / 2 if following - tick < 1.8 * period else tick + period / 2
        sounding[max(int(tick + 0.3 * period) + 1, 0) : max(int(end) + 1, 0)] = True
    return samples[_LEAD:][: len(f0) * TICK].astype(float), sounding


def _noise(spectra: Floats, random: Generator) -> Floats:
    """Noise whose power spectrum follows `spectra` from tick to tick."""
    white = random.standard_normal((len(spectra), TICK), np.float32)
    bursts = fft.rfft(np.pad(white, ((0, 0), (SIZE // 2, SIZE // 2 - TICK))))
    bursts = fft.irfft(bursts * np.sqrt(spectra, dtype=np.float32))
    where = TICK * np.arange(len(spectra))[:, None] + np.arange(SIZE)
    return np.bincount(where.ravel(), bursts.ravel())[SIZE // 2 :][: white.size].astype(float)


def whisper(sentence: Sentence, random: Generator) -> Speech:
    cut = 1 / (1 + (between(random, 250, 700) / (HERTZ + 1)) ** 4)
    sharper = sentence.spectra * _formants(random) ** random.uniform(0, 2)
    return unvoiced(_noise(sharper * cut, random))


def unvoiced(samples: Floats) -> Speech:
    nothing = np.zeros(len(samples) // TICK)
    return Speech(samples, nothing, nothing > 0, nothing > 0)


def notes(random: Generator) -> Speech:
    """Held vowels, glides and pure tones, as in a voice clinic or a perception experiment."""
    count = 3 * TICKS
    f0 = between(random, 48, 1150) * 2 ** (
        random.choice([0, 0.05, 0.3]) * wander(random, count, 80)
    )
    f0 = f0.clip(46, 1200)
    voiced = wander(random, count, 60) > random.choice([-9, -0.7])
    swell = np.repeat(np.exp(random.uniform(0, 0.6) * wander(random, count, 100)), TICK)
    if random.random() < 0.3:
        phases = 2 * np.pi * np.cumsum(np.repeat(f0, TICK)) / RATE
        samples = np.sin(phases) * ndimage.uniform_filter1d(np.repeat(1.0 * voiced, TICK), 20)
    else:
        spectra = np.tile(_formants(random) ** 2 / (1 + (HERTZ / 150) ** 2), (count, 1))
        jitter = np.full(count, between(random, 0.0005, 0.01))
        samples, voiced = _pulses(spectra, f0, voiced, jitter, np.zeros(count, bool), random)
    f0 = f0 * voiced
    return Speech(samples * swell, f0, (f0 > 0) & (f0 < 58), f0 < 0)


def _formants(random: Generator) -> Floats:
    """The gain of a vocal tract at each frequency."""
    centres = np.array([[random.uniform(270, 900)], [random.uniform(900, 2400)]])
    widths = random.uniform(50, 140, (2, 1))
    losses = abs(1 - (HERTZ / centres) ** 2 + 1j * HERTZ * widths / centres**2)
    return np.asarray(1 / losses.prod(axis=0))


def between(random: Generator, low: float, high: float) -> float:
    """Draw evenly on a logarithmic scale."""
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def wander(random: Generator, count: int, smoothness: float) -> Floats:
    """A smooth random curve with a standard deviation near 1."""
    curve = ndimage.gaussian_filter1d(random.normal(size=count), smoothness)
    return np.asarray(curve * np.sqrt(2 * np.sqrt(np.pi) * smoothness))
