"""What happens to speech on its way to a file: rooms, noise, hum, microphones and telephones."""

import numpy as np
from numpy.random import Generator
from praatprosody_trackers.band import HOP, RATE

from praatprosody import Floats
from praatprosody.speech.degrading import in_band, in_noise, in_room
from training.voicing.voices import between, wander


def record(samples: Floats, random: Generator, *, hum: float) -> Floats:
    """`hum` is the chance of hum."""
    sound = samples.astype(np.float32)
    if random.random() < 0.3:
        rt60, direct = between(random, 0.12, 0.7), random.uniform(0, 22)
        sound = in_room(sound, RATE, random, rt60=rt60, direct=direct)
    if random.random() < 0.15:  # a telephone
        sound = in_band(
            sound, RATE, random.uniform(220, 350), 3400, order=int(random.integers(4, 17))
        )
    else:
        sound = in_band(sound, RATE, between(random, 15, 200), between(random, 600, 8000), order=1)
    level = sound.std()
    sound = in_noise(sound, RATE, random, snr=random.uniform(25, 60), tilt=random.uniform(0, 9))
    if random.random() < 0.45:
        tilt = random.choice([0, 0, 3, 6])
        sound = in_noise(sound, RATE, random, snr=random.uniform(5, 28), tilt=tilt)
    if random.random() < hum:
        sound += level * 10 ** (random.uniform(-40, -10) / 20) * _hum(len(sound), random)
    return sound


def rumble(random: Generator) -> Floats:
    """Three seconds of wind or traffic, steady or in gusts."""
    gusts = np.exp(random.choice([0, 0.8]) * wander(random, 300, 10)).repeat(HOP)
    noise = (random.normal(size=len(gusts)) * gusts).astype(np.float32)
    return in_band(noise, RATE, 10, between(random, 50, 2000), order=int(random.integers(1, 4)))


def _hum(length: int, random: Generator) -> Floats:
    drift = random.choice([0, 0.01]) * wander(random, length // HOP, 20)
    hertz = between(random, 46, 64) * (1 + drift.repeat(HOP))
    numbers = np.arange(1, 9)[:, None]
    heights = random.random((8, 1)) ** 3 / numbers
    phases = 2 * np.pi * (numbers * np.cumsum(hertz) / RATE + random.random((8, 1)))
    hum = (heights * np.sin(phases)).sum(axis=0)
    return np.asarray(hum / hum.std())
