"""Score the shipped prominence models on labelled corpora, and count how often their marks flip.

python benchmarks/default_model.py DATA [accuracy] [stability] [speed]
"""

import argparse
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import parselmouth
import soundfile
import soxr
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

from praatprosody import Floats, Interval, PitchTrack, Recording, Speaker, registry
from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.run import Run
from praatprosody.io.textgrid import format_textgrid
from praatprosody.labelling.model import Model, probability
from praatprosody.speech.tiers import Grid
from praatprosody.speech.word_tiers import find_tier

sys.path.insert(0, str(Path(__file__).parents[1] / "scripts"))
import fit_default_model as fitting

RATE = 16000
STARRED = {"emu-en": ("Text", "Tone"), "polar-en": ("Words", "PrStr")}
# A name, a folder, and which of its files.
DEVELOPMENT = [
    ("todi-nl", "todi-nl", slice(None)),
    ("factives-en", "factives-en", slice(None)),
    ("lwazi-af, first 200", "lwazi-af", slice(200)),
]
HELD_OUT = [
    ("lwazi-af, the rest", "lwazi-af", slice(200, None)),
    ("emu-en", "emu-en", slice(None)),
    ("polar-en", "polar-en", slice(None)),
    ("bestiary-en", "bestiary-en", slice(None)),
]


class Scored(NamedTuple):
    """One recording. `labels` are 1, 0 or NaN."""

    sound: Path
    words: list[Interval]
    labels: Floats
    measured: fitting.Measured

    def logits(self, model: Model) -> Floats:
        return model.logits(self.measured.word_features)


def read(files: Sequence[Path], folder: str = "") -> list[Scored]:
    word_tier, tone_tier = STARRED.get(folder, ("words", ""))

    def task(analysis: Analysis) -> Scored:
        words = analysis.voices[0].words
        labels = np.zeros(len(words))
        if tone_tier:
            tones = find_tier(analysis.grid, tone_tier, "").labelled
            for tone, owner in zip(tones, fitting.owners_of(tones, words), strict=True):
                if "*" in tone.text and owner >= 0:
                    labels[owner] = np.nan if "?" in tone.text else 1
        elif folder:
            marks = find_tier(analysis.grid, "prominence", "").labels_at(fitting.middles(words))
            labels = np.array([{"1": 1, "0": 0}.get(mark, np.nan) for mark in marks])
        return Scored(analysis.source.sound, words, labels, fitting.measure(analysis))

    with Run("benchmark", list(files), None, tier=word_tier, quiet=True, jobs=1) as run:
        scored = [value for _, value in run.analyse(task)]
    if len(scored) < len(files):
        raise SystemExit(f"Only {len(scored)} of {len(files)} files could be read.")
    return scored


def corpus(data: Path, folder: str, part: slice = slice(None)) -> list[Scored]:
    return read(sorted((data / "prominence" / folder).rglob("*.flac"))[part], folder)


def pooled(files: Sequence[Scored], values: Sequence[Floats]) -> tuple[Floats, Floats, NDArray]:
    """Return the label, value and file of each word that has a label."""
    labels = np.concatenate([file.labels for file in files])
    owners = np.repeat(np.arange(len(files)), [len(file.labels) for file in files])
    known = ~np.isnan(labels)
    return labels[known], np.concatenate(values)[known], owners[known]


def accuracy_score(labels: Floats, logits: Floats, sample_weight: Floats | None = None) -> float:
    return float(np.average((logits >= 0) == labels, weights=sample_weight))


def with_interval(
    score: Callable[..., float], labels: Floats, logits: Floats, files: NDArray
) -> str:
    """Add a 95% interval, from resampling whole recordings."""
    count = files.max() + 1
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), 1000)[:, files]
    draws = draws[(draws @ labels > 0) & (draws @ (1 - labels) > 0)]
    low, high = np.quantile([score(labels, logits, sample_weight=d) for d in draws], [0.025, 0.975])
    return f"{score(labels, logits):.3f} ({low:.3f}-{high:.3f})"


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def report_accuracy(data: Path, sets: Sequence[tuple[str, str, slice]]) -> None:
    shipped = Model.load(), Model.load(syllables=True)
    cases = [(name, corpus(data, folder, part), *shipped) for name, folder, part in sets]
    sp2 = fitting.read_sp2(data)
    for name in sp2:
        others = [sentence for other in sp2 if other != name for sentence in sp2[other]]
        cases.append((f"{name}, left out", corpus(data, name), *fitting.fit(others)))

    row(
        "Set",
        "Words",
        "AUC",
        "Duration's AUC",
        "Accuracy",
        "Majority",
        "Marked",
        "Syllables: AUC",
        "Accuracy",
    )
    for name, files, for_words, for_syllables in cases:
        logits = [file.logits(for_words) for file in files]
        words = pooled(files, logits)
        durations = [np.array([end - start for start, end, _ in file.words]) for file in files]
        unaided = pooled(files, [file.measured.by_syllables(for_syllables) for file in files])
        row(
            name,
            len(words[0]),
            with_interval(roc_auc_score, *words),
            f"{roc_auc_score(*pooled(files, durations)[:2]):.3f}",
            with_interval(accuracy_score, *words),
            f"{max(words[0].mean(), 1 - words[0].mean()):.3f}",
            f"{np.mean(np.concatenate(logits) >= 0):.0%}",
            with_interval(roc_auc_score, *unaided),
            f"{accuracy_score(*unaided[:2]):.3f}",
        )

    print("\nShare labelled prominent (words), by score")
    row("Set", "0-0.1", "0.1-0.3", "0.3-0.5", "0.5-0.7", "0.7-0.9", "0.9-1", "Mean gap", "Brier")
    for name, files, for_words, _ in cases[: len(sets)]:
        labels, scores, _ = pooled(files, [probability(file.logits(for_words)) for file in files])
        bins = np.digitize(scores, [0.1, 0.3, 0.5, 0.7, 0.9])
        sizes, hits, expected = (np.bincount(bins, each, 6) for each in (None, labels, scores))
        row(
            name,
            *(
                f"{hit / size:.2f} ({size})" if size else ""
                for hit, size in zip(hits, sizes, strict=True)
            ),
            f"{np.abs(hits - expected).sum() / len(labels):.3f}",
            f"{np.mean((scores - labels) ** 2):.3f}",
        )


Copy = tuple[Floats, int, list[Interval]]


def changes(files: Sequence[Scored]) -> Mapping[str, Iterator[Copy]]:
    sounds = [(soundfile.read(file.sound)[0], file.words) for file in files]
    random = np.random.default_rng(0)

    def gain(decibels: float) -> Iterator[Copy]:
        return ((sound * 10 ** (decibels / 20), RATE, words) for sound, words in sounds)

    def resampled(rate: int) -> Iterator[Copy]:
        return ((soxr.resample(sound / 2, RATE, rate), rate, words) for sound, words in sounds)

    def lengthened(factor: float) -> Iterator[Copy]:
        for sound, words in sounds:
            longer = parselmouth.Sound(sound / 2, RATE).lengthen(60, 600, factor).values[0]
            yield longer, RATE, [Interval(w.start * factor, w.end * factor, w.text) for w in words]

    def noisy(decibels: float) -> Iterator[Copy]:
        for sound, words in sounds:
            noise = random.normal(0, sound.std() / 10 ** (decibels / 20), len(sound))
            yield (sound + noise) / 2, RATE, words

    def joined(pause: float) -> Iterator[Copy]:
        parts, moved, offset = [], [], 0.0
        for sound, words in sounds:
            parts += [sound, np.zeros(round(pause * RATE))]
            moved += [Interval(word.start + offset, word.end + offset, word.text) for word in words]
            offset += len(sound) / RATE + pause
        yield np.concatenate(parts), RATE, moved

    return {
        "20 dB softer": gain(-20),
        **{f"resampled to {rate} Hz": resampled(rate) for rate in (8000, 22050, 44100, 48000)},
        **{f"resynthesised, duration x {factor}": lengthened(factor) for factor in (0.8, 1.25)},
        "white noise 20 dB down": noisy(20),
        **{f"joined into one file, {pause} s added": joined(pause) for pause in (0.0, 0.5)},
    }


def report_stability(data: Path) -> None:
    for_words, for_syllables = Model.load(), Model.load(syllables=True)

    def marks(files: Sequence[Scored]) -> NDArray[np.bool_]:
        both = [
            (file.logits(for_words), file.measured.by_syllables(for_syllables)) for file in files
        ]
        return np.concatenate(both, axis=1) >= 0

    files = [file for _, folder, part in DEVELOPMENT for file in corpus(data, folder, part)]
    before = marks(files)
    print(f"\nMarks that flip, of {before.shape[1]} words")
    row("Change", "Words", "Syllables, by word")
    for name, copies in changes(files).items():
        with tempfile.TemporaryDirectory() as folder:
            for number, (sound, rate, words) in enumerate(copies):
                path = Path(folder, f"{number:04}.wav")
                soundfile.write(path, sound, rate)
                grid = Grid(0, len(sound) / rate).with_tier("words", words)
                path.with_suffix(".TextGrid").write_bytes(format_textgrid(grid))
            after = marks(read(sorted(Path(folder).glob("*.wav"))))
        row(name, *(f"{share:.1%}" for share in (before != after).mean(axis=1)))


def report_speed(data: Path) -> None:
    """Time the `accent` set, with its pass over the sound, on one sentence over and over."""
    file = corpus(data, "lwazi-af", slice(1))[0]
    sentence = soundfile.read(file.sound, dtype="float32")[0]
    sentence = sentence[: len(sentence) // 160 * 160]
    seconds = len(sentence) / RATE
    once = Recording.from_samples(sentence, RATE)
    track = registry.tracker().track(once).on_frames(0, once.frame_count)
    speaker, accent = Speaker.from_frames(track.f0), registry.feature_sets("accent")[0]
    print()
    row("Sound", "CPU time", "x real time", "Peak memory")
    for repeats in (1, round(600 / seconds), round(3 * 3600 / seconds)):
        blocks = [np.tile(sentence, min(repeats, 4))] * -(-repeats // 4)
        length = sum(map(len, blocks))
        repeats = length // len(sentence)
        long_track = PitchTrack(0, np.tile(track.f0, repeats))
        words = [
            Interval(word.start + seconds * turn, word.end + seconds * turn, "")
            for turn in range(repeats)
            for word in file.words
        ]
        times = []
        for turn in range(6):
            if turn == 5:
                tracemalloc.start()
            began = time.process_time()
            accent.measure(Recording(blocks.__iter__, RATE, length), long_track, speaker, words)
            times.append(time.process_time() - began)
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        taken, duration = float(np.median(times[:5])), length / RATE
        row(
            f"{duration:.0f} s",
            f"{taken * 1000:.1f} ms",
            f"{duration / taken:,.0f}",
            f"{megabytes:.0f} MB",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds prominence/")
    parser.add_argument("parts", nargs="*", default=["accuracy", "stability", "speed"])
    parser.add_argument("--development", action="store_true", help="leave the held-out sets unseen")
    arguments = parser.parse_args()
    sets = DEVELOPMENT if arguments.development else DEVELOPMENT + HELD_OUT
    if "accuracy" in arguments.parts:
        report_accuracy(arguments.data, sets)
    if "stability" in arguments.parts:
        report_stability(arguments.data)
    if "speed" in arguments.parts:
        report_speed(arguments.data)


if __name__ == "__main__":
    main()
