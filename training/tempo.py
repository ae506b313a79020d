"""Train the counter of syllables, on the SP2 languages whose spelling shows the syllables.

It is told only how many syllables each word has, and hears every sentence at many tempos. Of
Common Voice's many speakers it is told only that a stretch has as many syllables at any tempo.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soxr
import torch
from numpy.typing import NDArray

from praatprosody import Floats, Recording, read_recording, tracker
from praatprosody.io.textgrid import read_textgrid
from praatprosody.measures.tempo import BANDS, DILATIONS, MOST_A_FRAME, REACH, inputs
from praatprosody.speech.degrading import in_band, in_noise, in_room
from praatprosody.speech.loudness import band_powers
from praatprosody.speech.tiers import edges_of
from praatprosody.speech.word_tiers import find_tier, words_of

# What makes one syllable in each spelling. In Serbian and Macedonian, so does r between consonants.
NUCLEI = {
    "sp2-de": "ei|ai|au|äu|eu|ie|aa|ee|oo|io(?=n)|[aeiouyäöü]",
    "sp2-hu": "[aáeéiíoóöőuúüű]",
    "sp2-sr": "[aeiou]|(?<![aeiou])r(?![aeiou])",
    "sp2-mk": "[аеиоуѐѝ]|(?<![аеиоу])р(?![аеиоу])",
}
# German alone has many diphthongs and clusters of consonants, so it is heard more often.
COPIES = {"sp2-de": 9, "sp2-hu": 1, "sp2-sr": 2, "sp2-mk": 1}
UPDATES, BATCH, FRAMES, CHANNELS = 2500, 12, 250, 24
SAME_COUNT = 3.0  # the weight of agreement between tempos
HUMMED = 450
RATE = 8000


class Heard(NamedTuple):
    """A sentence in one voice and room. `counts` has the syllables said before each of `edges`."""

    powers: Floats
    voiced: NDArray[np.bool_]
    edges: Floats
    counts: Floats


class Counter(torch.nn.Module):  # type: ignore[misc]
    """The network that `praatprosody.measures.tempo.apply` runs with NumPy."""

    def __init__(self) -> None:
        super().__init__()
        widths = [len(BANDS) + 1, *[CHANNELS] * (len(DILATIONS) - 1)]
        self.layers = torch.nn.ModuleList(torch.nn.Linear(3 * width, CHANNELS) for width in widths)
        self.last = torch.nn.Linear(CHANNELS, 1)

    def forward(self, frames: torch.Tensor) -> torch.Tensor:
        for number, (layer, step) in enumerate(zip(self.layers, DILATIONS, strict=True)):
            middle = frames[:, step:-step]
            found = layer(
                torch.cat([frames[:, : -2 * step], middle, frames[:, 2 * step :]], 2)
            ).relu()
            frames = found + middle if number else found
        return MOST_A_FRAME * (self.last(frames)[..., 0] - 2).sigmoid()

    def weights(self) -> list[Floats]:
        arrays = [part.detach().numpy().T.copy() for part in self.parameters()]
        return [*arrays[:-1], arrays[-1] - 2]


def make_tempo(data: Path, seed: int, out: Path) -> None:
    random = np.random.default_rng(seed)
    torch.manual_seed(seed)
    sentences, counter = list(_read(data, random)), Counter()
    sentences += [_hummed(random) for _ in range(HUMMED)]
    unlabelled = list(_unlabelled(data))
    optimiser = torch.optim.AdamW(counter.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=UPDATES)
    for _ in range(UPDATES):
        drawn = (
            _example(sentences[n], random) for n in random.integers(len(sentences), size=BATCH)
        )
        frames, counts, known = (
            torch.from_numpy(np.array(part)) for part in zip(*drawn, strict=True)
        )
        loss = _loss(counter(frames), counts, known)
        pairs = (
            _pair(unlabelled[n], random) for n in random.integers(len(unlabelled), size=BATCH // 2)
        )
        frames, inside = (
            torch.from_numpy(np.concatenate(part)) for part in zip(*pairs, strict=True)
        )
        slow, quick = (counter(frames) * inside).sum(1).reshape(-1, 2).T
        loss = loss + SAME_COUNT * ((slow - quick).mean() ** 2) / FRAMES
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    np.savez(out, *counter.weights())


def _loss(shares: torch.Tensor, counts: torch.Tensor, known: torch.Tensor) -> torch.Tensor:
    """Compare the syllables between any two word edges. Long stretches keep the sum unbiased."""
    ahead = shares.cumsum(1) - counts
    rows, frames = known.nonzero(as_tuple=True)
    errors, apart = ahead[rows, frames], frames[None] - frames[:, None]
    pairs = (rows[:, None] == rows) & (apart > 0)
    return ((errors[None] - errors[:, None])[pairs] ** 2 / (apart[pairs] + 20)).mean()


def _read(data: Path, random: np.random.Generator) -> Iterator[Heard]:
    for corpus, nucleus in NUCLEI.items():
        for path in sorted((data / "prominence" / corpus).rglob("*.flac")):
            words = words_of(find_tier(read_textgrid(path.with_suffix(".TextGrid")), "words"))
            if not words or any(re.search(r"\d|[A-ZА-Я]{2}", word.text) for word in words):
                continue
            sizes = np.array([len(re.findall(nucleus, word.text.lower())) for word in words])
            edges = np.column_stack(edges_of(words)).ravel() * 100
            counts = np.column_stack([sizes.cumsum() - sizes, sizes.cumsum()]).ravel()
            samples = read_recording(path).read(RATE)
            for _ in range(COPIES[corpus]):
                # Played faster, a man's voice has a woman's pitch and formants.
                speed = random.uniform(0.9, 1.35)
                changed = _elsewhere(soxr.resample(samples, RATE * speed, RATE), random)
                yield Heard(*_measured(changed), edges / speed, counts)


def _hummed(random: np.random.Generator) -> Heard:
    """Return syllables that differ in loudness alone, as in hummed or filtered speech."""
    lengths = (RATE * random.uniform(0.15, 0.35) * random.lognormal(0, 0.2, 12)).astype(int)
    depth, shape = min(random.uniform(0.8, 1.2), 1), random.uniform(0.3, 1.5)
    beats = [
        (1 - depth + depth * np.hanning(size) ** shape) * random.lognormal(0, 0.3)
        for size in lengths
    ]
    loudness = np.pad(np.concatenate(beats), RATE // 4)
    targets = random.uniform(90, 260) * random.lognormal(0, random.uniform(0, 0.15), 8)
    phase = (
        2 * np.pi / RATE * np.interp(np.linspace(0, 7, len(loudness)), range(8), targets).cumsum()
    )
    tilt = random.uniform(0.7, 2)
    buzz = sum(np.sin(number * phase) / number**tilt for number in range(1, random.integers(4, 14)))
    samples = _elsewhere((0.1 * loudness * buzz).astype(np.float32), random)
    return Heard(*_measured(samples), 25 + 100 * np.r_[0, lengths.cumsum()] / RATE, np.arange(13.0))


def _unlabelled(data: Path) -> Iterator[Heard]:
    for path in sorted((data / "melody").rglob("*.mp3"))[::2]:
        powers, voiced = _measured(read_recording(path).read(RATE))
        if len(spoken := np.flatnonzero(voiced)) > 50:
            own = np.s_[spoken[0] : spoken[-1]]
            yield Heard(powers[:, own], voiced[own], np.zeros(1), np.zeros(1))


def _measured(samples: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    recording = Recording.from_samples(samples, RATE)
    track = tracker().track(recording).on_frames(0, recording.frame_count)
    return band_powers(recording, BANDS), track.voiced


def _elsewhere(samples: Floats, random: np.random.Generator) -> Floats:
    if random.random() < 0.35:
        samples = in_room(
            samples, RATE, random, rt60=random.uniform(0.2, 0.7), direct=random.uniform(0, 12)
        )
    if random.random() < 0.5:
        samples = in_noise(
            samples, RATE, random, snr=random.uniform(8, 35), tilt=random.uniform(0, 6)
        )
    return in_band(samples, RATE, 300, 3400) if random.random() < 0.2 else samples


def _example(sentence: Heard, random: np.random.Generator) -> tuple[Floats, Floats, Floats]:
    """Return an excerpt at a random tempo, the syllables said so far, and where that is known."""
    tempo = np.exp(random.uniform(np.log(0.5), np.log(1.45)))
    frames = _at(sentence, tempo, random)
    first = random.integers(max(len(frames) - 2 * (FRAMES + REACH), 1))
    edges, times = sentence.edges / tempo - first, np.arange(FRAMES)
    counts = np.interp(times, edges, sentence.counts).astype(np.float32)
    # Before the first word and after the last, the count is known at any time.
    known = np.isin(times, edges.round()) | (
        (times % 40 == 0) & ((times < edges[0]) | (times > edges[-1]))
    )
    return frames[first : first + FRAMES + 2 * REACH], counts, known


def _pair(sentence: Heard, random: np.random.Generator) -> tuple[Floats, NDArray[np.bool_]]:
    """Return one stretch at a slower and a quicker tempo, and the frames that it fills in each."""
    slower = random.uniform(0.7, 1.05)
    length = min(FRAMES * slower, len(sentence.voiced))
    start = random.uniform(0, len(sentence.voiced) - length)
    excerpts, inside = [], []
    for tempo in (slower, slower * 1.4):
        first = round(start / tempo)
        excerpts.append(_at(sentence, tempo, random)[first : first + FRAMES + 2 * REACH])
        inside.append(np.arange(FRAMES) < length / tempo)
    return np.array(excerpts), np.array(inside)


def _at(sentence: Heard, tempo: float, random: np.random.Generator) -> Floats:
    """Return the network's inputs at another tempo, with another microphone, and then silence."""
    # Frames are dropped or repeated, which keeps the ripple of a low voice as it is.
    taken = np.arange(0, len(sentence.voiced) - 1, tempo).round().astype(np.intp)
    colour = 10 ** (random.normal(0, 0.25, len(BANDS)).cumsum() + random.normal(0, 0.2, len(BANDS)))
    # The window covers more of a quick syllable than of a slow one.
    blur = max(tempo - 1, 0) / 3
    around = (
        sentence.powers[:, np.minimum(taken + 1, len(sentence.voiced) - 1)]
        + sentence.powers[:, abs(taken - 1)]
    )
    powers = (1 - blur) * sentence.powers[:, taken] + blur * around / 2
    frames = inputs(powers * colour[:, None], sentence.voiced[taken])
    return np.pad(frames, ((REACH, FRAMES + REACH), (0, 0)))
