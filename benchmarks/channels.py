"""Copies of speech as other recording conditions would have it, to test `melody compare`.

None is made as the comparison makes its own: echoes come from the walls of a shoebox and die
sooner at high frequencies, the telephone is an elliptic filter with mu-law, and MP3 is real.
"""

import io
import itertools
import zlib
from pathlib import Path

import av
import numpy as np
import soundfile
import soxr
from scipy import signal

from praatprosody import read_recording

RATE = 16_000


def shoebox(samples, random, size, rt60, distance):
    """Allen and Berkley's images of a speaker who stands about `distance` metres away."""
    size = np.multiply(size, random.uniform(0.85, 1.15, 3))
    microphone = size * random.uniform(0.35, 0.5, 3)
    way = random.normal(size=3) * [1, 1, 0.2]
    mouth = microphone + way / np.linalg.norm(way) * distance * random.uniform(0.8, 1.2)
    offsets, bounces = [], []
    for side, here, there in zip(size, mouth, microphone, strict=True):
        images = np.arange(-(most := min(int(343 * rt60 / side), 30)), most + 1)
        offsets.append(images * side + np.where(images % 2, side - here, here) - there)
        bounces.append(np.abs(images))
    paths = np.sqrt(sum(np.ix_(*map(np.square, offsets)))).ravel()
    surface = 2 * sum(a * b for a, b in itertools.combinations(size, 2))
    kept = np.exp(-0.161 * size.prod() / surface / rt60 / 2)  # Eyring's formula
    gains = (-kept) ** sum(np.ix_(*bounces)).ravel() / paths
    delays = np.rint((paths - paths.min()) / 343 * RATE).astype(int)
    response = np.bincount(delays, gains)[: round(rt60 * RATE)]
    dull = signal.lfilter([0.5], [1, -0.5], response)
    late = np.minimum(np.arange(len(response)) / (0.1 * RATE), 1)
    return signal.oaconvolve(samples, response * (1 - late) + dull * late)[: len(samples)]


def room(samples, random, _):
    return shoebox(samples, random, (5, 4, 2.7), 0.5, 1.0)


def hall(samples, random, _):
    return shoebox(samples, random, (14, 10, 5), 0.8, 3.0)


def telephone(samples, *_):
    band = signal.ellip(4, 0.5, 50, (300, 3400), "bandpass", fs=8000, output="sos")
    narrow, file = signal.sosfilt(band, soxr.resample(samples, RATE, 8000)), io.BytesIO()
    soundfile.write(file, _levelled(narrow), 8000, "ULAW", format="WAV")
    return soxr.resample(soundfile.read(io.BytesIO(file.getvalue()))[0], 8000, RATE)


def noise(samples, random, _):
    """A fan or traffic, 10 dB below the speech."""
    hiss = signal.lfilter([1], [1, -0.8], random.normal(size=len(samples)))
    return samples + hiss * samples.std() / hiss.std() * 10**-0.5


def babble(samples, random, others):
    """Eight people talking, 15 dB below the speech."""
    voices = [others[number] for number in random.choice(len(others), 8)]
    crowd = sum(np.resize(np.roll(v, random.integers(len(v))), len(samples)) for v in voices)
    return samples + crowd * samples.std() / crowd.std() * 10**-0.75


def mp3(samples, *_):
    """16 kbit/s."""
    file = io.BytesIO()
    with av.open(file, "w", format="mp3") as container:
        stream = container.add_stream("mp3", RATE, layout="mono", bit_rate=16_000)
        frame = av.AudioFrame.from_ndarray(np.float32([_levelled(samples)]), "fltp", "mono")
        frame.sample_rate = RATE
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return soundfile.read(io.BytesIO(file.getvalue()))[0]


CHANNELS = {
    "clean": [],
    "room": [room],
    "hall": [hall],
    "telephone": [telephone],
    "noise": [noise],
    "babble": [babble],
    "mp3": [mp3],
    "room+noise": [room, noise],
    "room+telephone": [room, telephone],
    "hall+babble+mp3": [hall, babble, mp3],
}


def degraded(language: Path, channel: str, folder: Path) -> Path:
    """Return folder/CHANNEL/LANGUAGE, and first make it if it is not there."""
    copy = folder / channel / language.name
    if not copy.exists():
        clips, making = sorted(language.glob("*/*")), copy.with_suffix(".part")
        clean = degraded(language, "clean", folder) if CHANNELS[channel] else language
        sounds = [_levelled(read_recording(c).read(RATE)) for c in sorted(clean.glob("*/*"))]
        for clip, samples in zip(clips, sounds, strict=True):
            # A speaker stays in one place.
            seed = zlib.crc32(f"{language.name}/{clip.parent.name}".encode())
            for step in CHANNELS[channel]:
                samples = step(samples, np.random.default_rng(seed), sounds)
            path = making / clip.parent.name / f"{clip.stem}.wav"
            path.parent.mkdir(parents=True, exist_ok=True)
            soundfile.write(path, _levelled(samples), RATE)
        making.rename(copy)
    return copy


def _levelled(samples):
    return samples * 0.5 / max(np.abs(samples).max(), 1e-6)
