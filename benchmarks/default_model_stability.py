"""Count how often the shipped models' marks flip when a recording is changed.

python benchmarks/default_model_stability.py DATA [--earlier FOR_WORDS FOR_SYLLABLES]
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import parselmouth
import soundfile
import soxr
from labelled_sets import Scored, parts, read, row

from praatprosody import Floats, Interval
from praatprosody.io.textgrid import format_textgrid
from praatprosody.labelling.model import Model
from praatprosody.labelling.task import BOUNDARY
from praatprosody.speech.degrading import in_band, in_noise, in_room
from praatprosody.speech.tiers import Grid

RATE = 16000
PAUSES = "none"  # so that every copy has the same words, with the same edges

Copy = tuple[Floats, int, list[Interval]]


def changes(files: Sequence[Scored]) -> Mapping[str, Iterator[Copy]]:
    sounds = [(soundfile.read(file.sound)[0] / 2, file.words) for file in files]
    random = np.random.default_rng(0)

    def through(change: Callable[[Floats], Floats], rate: int = RATE) -> Iterator[Copy]:
        return ((soxr.resample(change(sound), RATE, rate), rate, words) for sound, words in sounds)

    def lengthened(factor: float) -> Iterator[Copy]:
        for sound, words in sounds:
            longer = parselmouth.Sound(sound, RATE).lengthen(60, 600, factor).values[0]
            yield longer, RATE, [Interval(w.start * factor, w.end * factor, w.text) for w in words]

    def joined(pause: float) -> Iterator[Copy]:
        pieces, moved, offset = [], [], 0.0
        for sound, words in sounds:
            pieces += [sound, np.zeros(round(pause * RATE))]
            moved += [Interval(word.start + offset, word.end + offset, word.text) for word in words]
            offset += len(sound) / RATE + pause
        yield np.concatenate(pieces), RATE, moved

    room = partial(in_room, rate=RATE, random=random, rt60=0.5, direct=5)
    return {
        "20 dB softer": through(lambda sound: sound / 10),
        **{f"resampled to {rate} Hz": through(np.asarray, rate) for rate in (8000, 44100)},
        "white noise 20 dB down": through(lambda s: in_noise(s, RATE, random, snr=20, tilt=0)),
        "telephone": through(lambda sound: in_band(sound, RATE, 300, 3400), 8000),
        "room": through(room),
        **{f"resynthesised, duration x {factor}": lengthened(factor) for factor in (0.8, 1.25)},
        **{f"joined into one file, {pause} s added": joined(pause) for pause in (0.5, 0.0)},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds prominence/")
    parser.add_argument("--earlier", nargs=2, type=Model.load, default=[], help="to compare with")
    arguments = parser.parse_args()
    pairs = [(Model.load(), Model.load(syllables=True)), *filter(None, [arguments.earlier])]
    features, ends = [words.features[0] for words, _ in pairs], Model.load(task=BOUNDARY)

    def marks(files: Sequence[Scored]) -> np.ndarray:
        def logits(file: Scored) -> list[Floats]:
            both = [(file.logits(words), file.by_syllables(units)) for words, units in pairs]
            return [file.logits(ends), *np.concatenate(both)]

        return np.hstack([logits(file) for file in files]) >= 0

    sounds = [
        *sorted(arguments.data.glob("prominence/todi-nl/*/*.flac")),
        *sorted(arguments.data.glob("prominence/factives-en/*/*.flac")),
        *parts(arguments.data, "lwazi-af")["development"],
    ]
    files = read(sounds, features, pauses=PAUSES)
    before = marks(files)
    print(f"Marks that flip, of {before.shape[1]} words")
    row("Change", "Phrase ends", *["Words", "Syllables, by word"] * len(pairs))
    for name, copies in changes(files).items():
        with tempfile.TemporaryDirectory() as folder:
            for number, (sound, rate, words) in enumerate(copies):
                path = Path(folder, f"{number:04}.wav")
                soundfile.write(path, sound, rate)
                grid = Grid(0, len(sound) / rate).with_tier("words", words)
                path.with_suffix(".TextGrid").write_bytes(format_textgrid(grid))
            after = marks(read(sorted(Path(folder).glob("*.wav")), features, pauses=PAUSES))
        row(name, *(f"{share:.1%}" for share in (before != after).mean(axis=1)))


if __name__ == "__main__":
    main()
