"""Make praatprosody/melody/comparison/rooms.npz: speech as recorded and in simulated conditions.

    python -m training.room_effects DATA

DATA/melody/LANGUAGE/SPEAKER/ holds Common Voice clips (CC0). Run it again whenever the default
tracker, the shipped models or a plain measure changes. It takes about a minute, and no PyTorch.
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from praatprosody import Floats, Recording, read_recording, semitones
from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.reading import Reading
from praatprosody.corpus.sources import Source
from praatprosody.corpus.voice import Voice
from praatprosody.melody.comparison import plain, rooms
from praatprosody.speech.degrading import in_band, in_noise, in_room
from praatprosody.speech.recording import Samples

LANGUAGES = ["cs", "de", "en", "fi", "ru"]  # the other five are kept for testing
CONDITIONS = [
    "as recorded",
    "room",
    "hall",
    "telephone",
    "noise",
    "voices",
    "crowd",
    "room+telephone",
]
RATE = 16_000
CLIPS_A_SPEAKER = 3
PIECES = 8
GAP = 70  # frames of silence between clips
REGISTER = 7.0  # every voice is moved to this many semitones


class Heard(NamedTuple):
    """One speaker's pitch range, and their contours and figures with a row for each condition."""

    span: float
    pitch: Floats
    intensity: Floats
    figures: list[Floats]


def changed(
    samples: Samples, condition: str, random: np.random.Generator, others: Sequence[Samples]
) -> Samples:
    draw, steps = random.uniform, condition.split("+")
    if "room" in steps:
        samples = in_room(samples, RATE, random, rt60=draw(0.3, 0.7), direct=draw(-3, 3))
    if "hall" in steps:
        samples = in_room(samples, RATE, random, rt60=draw(0.9, 1.3), direct=draw(-9, -3))
    if "telephone" in steps:
        samples = in_band(samples, RATE, draw(250, 400), draw(3000, 3700), order=7)
    if "noise" in steps:
        samples = in_noise(samples, RATE, random, snr=draw(3, 9), tilt=draw(0, 5))
    if "voices" in steps or "crowd" in steps:
        count = random.integers(2, 6) if "voices" in steps else random.integers(9, 14)
        picked = [others[number] for number in random.choice(len(others), count)]
        talking = [
            np.resize(np.roll(own, random.integers(len(own))), len(samples)) / own.std()
            for own in picked
        ]
        crowd = np.sum(talking, axis=0)
        samples = samples + crowd * samples.std() / crowd.std() * 10 ** (-draw(10, 18) / 20)
    return np.asarray(samples * 0.05 / samples.std(), np.float32)


def voice_of(samples: Samples) -> Voice:
    source = Source("clip", "clip", "clip", 0, Recording.from_samples(samples, RATE))
    return Analysis(source, Reading("any")).voices[0]


def hear(
    sounds: Sequence[Samples], random: np.random.Generator, others: Sequence[Samples]
) -> Iterator[Heard]:
    pitch, intensity, measured = [], [], []
    for samples in sounds:
        voices = [voice_of(changed(samples, name, random, others)) for name in CONDITIONS]
        if voices[0].track.voiced.any():
            gap = np.zeros((len(voices), GAP))
            pitch += [semitones([voice.track.f0 for voice in voices]), gap * np.nan]
            intensity += [np.array([voice.intensity for voice in voices]), gap]
            measured.append(list(map(plain.measure_voice, voices)))
    if pitch:
        low, median, high = np.nanquantile(np.hstack(pitch)[0], [0.05, 0.5, 0.95])
        figures = list(map(plain.figures, zip(*measured, strict=True)))
        yield Heard(high - low, np.hstack(pitch) - median + REGISTER, np.hstack(intensity), figures)


def steps_of(values: Floats) -> Any:
    """Return whole steps from frame to frame. Where a value is missing, the last one holds."""
    last = np.maximum.accumulate(np.where(np.isnan(values), 0, np.arange(values.shape[1])), axis=1)
    held = np.nan_to_num(np.take_along_axis(values, last, axis=1))
    return np.diff(np.rint(held), prepend=0).astype(np.int16)


def main(data: Path, out: Path = rooms.FILE) -> None:
    folders = [own for name in LANGUAGES for own in sorted((data / "melody" / name).iterdir())]
    sounds = [
        [read_recording(clip).read(RATE) for clip in sorted(folder.iterdir())[:CLIPS_A_SPEAKER]]
        for folder in folders
    ]
    random, others = np.random.default_rng(0), [own[0] for own in sounds]
    speakers = [heard for own in sounds for heard in hear(own, random, others)]
    speakers.sort(key=lambda heard: heard.span)
    edges = np.cumsum([0, *(heard.pitch.shape[1] for heard in speakers)])
    pitch = np.hstack([heard.pitch for heard in speakers])
    # A measure that needs tiers is missing here, and no condition changes it.
    figures = np.ma.masked_invalid([heard.figures for heard in speakers])
    np.savez_compressed(
        out,
        conditions=CONDITIONS,
        pitch=steps_of(pitch * rooms.STEPS),
        voiced=~np.isnan(pitch),
        intensity=steps_of(np.hstack([heard.intensity for heard in speakers])).astype(np.int8),
        edges=edges[np.linspace(0, len(speakers), PIECES + 1).astype(int)],
        measures=[*plain.MEASURES, *plain.CONDITIONS],
        shifts=(figures[:, 1:] - figures[:, :1]).mean(axis=0).filled(0),
    )
    print(f"{len(speakers)} speakers, {edges[-1] / 6000:.0f} minutes in each condition")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
