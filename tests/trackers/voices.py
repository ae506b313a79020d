"""Synthetic speech whose F0 is known, and how far a track is from it."""

from typing import NamedTuple

import numpy as np
import parselmouth
from parselmouth.praat import call

from praatprosody import Recording

RATE = 16000
HOP = RATE // 100
VOWELS = [
    (730, 1090, 2440),
    (270, 2290, 3010),
    (530, 1840, 2480),
    (300, 870, 2240),
    (570, 840, 2410),
]


class Speech(NamedTuple):
    samples: np.ndarray
    f0: np.ndarray  # for each frame: 0 if unvoiced, NaN at the edges of voicing, which do not count

    def plus(self, sound, decibels):
        """Add a sound at a level relative to the speech."""
        gain = self.samples.std() / sound.std() * 10 ** (decibels / 20)
        return self._replace(samples=self.samples + gain * sound)

    def times(self, gain):
        return self._replace(samples=self.samples * gain)

    def recording(self):
        return Recording.from_samples(self.samples, RATE)


def join(*parts):
    return Speech(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def pause(seconds):
    frames = round(seconds * 100)
    return Speech(np.zeros(frames * HOP), np.zeros(frames))


def resonance(frequencies, formants):
    response = np.ones_like(frequencies, complex)
    for formant in formants:
        bandwidth = 60 + 0.04 * formant
        response /= 1 - (frequencies / formant) ** 2 + 1j * frequencies * bandwidth / formant**2
    return response


def filtered(samples, response):
    """Filter by a function of frequency."""
    size = 2 * len(samples)
    spectrum = np.fft.rfft(samples, size) * response(np.fft.rfftfreq(size, 1 / RATE))
    return np.fft.irfft(spectrum)[: len(samples)]


def vowel(contour, seconds, formants=VOWELS[0], *, jitter=0.0, whispered=False, seed=0):
    """A vowel whose F0 glides through the evenly spaced values of `contour`."""
    random = np.random.default_rng(seed)
    length = round(seconds * 100) * HOP
    f0 = np.exp(np.interp(np.arange(length), np.linspace(0, length, len(contour)), np.log(contour)))
    cycles = np.cumsum(f0) / RATE
    each = np.arange(int(cycles[-1]) + 2)
    cycles += np.interp(cycles, each, random.normal(0, jitter, len(each)))
    harmonics = np.arange(1, 3800 / f0.max())[:, None]
    source = np.cos(2 * np.pi * harmonics * cycles).sum(axis=0)
    if whispered:
        samples = filtered(random.normal(size=length), lambda hz: resonance(hz, formants))
    else:
        samples = filtered(source, lambda hz: resonance(hz, formants) / (1 + 1j * hz / 100))
    samples *= np.minimum(1, np.minimum(np.arange(length), np.arange(length)[::-1]) / HOP)
    known = f0[::HOP] * (not whispered)
    known[:3] = known[-2:] = np.nan
    return Speech(0.05 * samples / samples.std(), known)


def talk(low, high, *, syllables=10, seed=0, **voice):
    """Vowels that rise and fall between `low` and `high` Hz, with fricatives and stops between."""
    random = np.random.default_rng(seed)
    size = 1.3 if low > 280 else 1.15 if low > 150 else 1  # a short vocal tract has high formants
    parts = [pause(0.3)]
    for index in range(syllables):
        contour = np.exp(random.uniform(np.log(low), np.log(high), 2))
        formants = size * np.array(VOWELS[index % len(VOWELS)])
        syllable = vowel(contour, random.uniform(0.2, 0.35), formants, seed=seed + index, **voice)
        gap = pause(0.1)
        gap.samples[:] = np.diff(random.normal(0, 0.005 * (index % 2), len(gap.samples) + 1))
        gap.f0[:2] = gap.f0[-1] = np.nan
        parts += [syllable.times(random.uniform(0.5, 1)), gap]
    speech = join(*parts, pause(0.3))
    return speech.plus(random.normal(size=len(speech.samples)), -45)


def hum(mains, length, harmonics=range(1, 9)):
    """Hum whose frequency wanders by 0.02 Hz, as that of the mains does."""
    times = np.arange(length) / RATE
    cycles = np.cumsum(mains + 0.02 * np.sin(times / 3)) / RATE
    return sum(np.sin(2 * np.pi * number * cycles + number**2) / number for number in harmonics)


def telephone(speech):
    passed = filtered(
        speech.samples, lambda hz: np.interp(hz, [250, 300, 3400, 3600], [0, 1, 1, 0])
    )
    return speech._replace(samples=passed)


def errors(track, speech):
    """The share of frames with wrong voicing or F0 over 20% off, and the mean error of the rest."""
    counted = ~np.isnan(speech.f0)
    found, known = track.on_frames(0, len(speech.f0)).f0[counted], speech.f0[counted]
    both = (found > 0) & (known > 0)
    off = abs(found[both] / known[both] - 1)
    wrong = ((found > 0) != (known > 0)).sum() + (off > 0.2).sum()
    return wrong / len(known), off[off <= 0.2].mean() if (off <= 0.2).any() else 0.0


def resynthesised(path, low, high):
    """Real speech with its F0 replaced, by Praat's overlap-add, with a wave from `low` to `high`.

    Only the frames well inside the stretches that Praat changed count.
    """
    sound = parselmouth.Sound(str(path))
    times = np.arange(int(sound.duration * 100)) / 100
    f0 = low * (high / low) ** (0.5 + 0.5 * np.sin(2 * np.pi * times))
    manipulation = call(sound, "To Manipulation", 0.01, 60, 300)
    tier = call("Create PitchTier", "contour", 0, sound.duration)
    for time, value in zip(times, f0, strict=True):
        call(tier, "Add point", time, value)
    call([tier, manipulation], "Replace pitch tier")
    pulses = call(call(manipulation, "Extract pulses"), "To Matrix").values[0]
    after = np.searchsorted(pulses, times).clip(1, len(pulses) - 1)
    voiced = (pulses[after] - pulses[after - 1] < 0.02) & (pulses[0] < times) & (times < pulses[-1])
    inside = np.convolve(voiced, np.ones(5), "same") == 5
    samples = call(manipulation, "Get resynthesis (overlap-add)").values[0]
    return Speech(samples, np.where(inside, f0, np.nan))
