"""Score the shipped models of all four tasks on labelled corpora.

python benchmarks/default_model.py DATA [--earlier MODEL] [--network FOLDER --sets sp2-de ...]
"""

import argparse
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from labelled_sets import Scored, parts, read, row
from praatprosody_features import network

from praatprosody import Floats
from praatprosody.labelling.model import Model, probability
from praatprosody.labelling.task import ACCENT_TYPE, BOUNDARY, BOUNDARY_TONE

ACCENT_SETS = ["todi-nl", "lowstar-en", "factives-en", "derry-en", "emu-en", "polar-en"]
SETS = [*ACCENT_SETS, "lwazi-af", "bestiary-en", "urmi-aii"]
RISING = {"Yes/No Rise", "RFR", "Contradiction Contour", "Incredulity Contour"}

Cases = Mapping[tuple[str, str], Sequence[Scored]]


class Pooled(NamedTuple):
    """The truth, a value that says yes from 0 up, and the recording, of each word that counts."""

    truth: np.ndarray
    values: Floats
    files: np.ndarray

    @classmethod
    def of(cls, files: Sequence[Scored], pick: Callable[[Scored], tuple]) -> "Pooled":
        """`pick` returns a recording's truths and values, and which of them count."""
        picked = [(truth[kept], values[kept]) for truth, values, kept in map(pick, files)]
        numbers = np.repeat(np.arange(len(files)), [len(truth) for truth, _ in picked])
        return cls(*map(np.concatenate, zip(*picked, strict=True)), numbers)

    def auc(self, weights: Floats) -> Floats:
        levels = np.unique(self.values, return_inverse=True)[1]
        yes, no = (
            np.array([np.bincount(levels, own) for own in weights * side])
            for side in (self.truth, ~self.truth)
        )
        return (yes * (no.cumsum(1) - no / 2)).sum(1) / (yes.sum(1) * no.sum(1))

    def accuracy(self, weights: Floats) -> Floats:
        return weights @ ((self.values >= 0) == self.truth) / weights.sum(1)

    def balanced(self, weights: Floats) -> Floats:
        return (self.accuracy(weights * self.truth) + self.accuracy(weights * ~self.truth)) / 2

    def f1(self, weights: Floats) -> Floats:
        said = self.values >= 0
        return 2 * (weights @ (said & self.truth)) / (weights @ said + weights @ self.truth)

    def plain(self, measure: str) -> str:
        return f"{getattr(self, measure)(np.ones((1, len(self.truth))))[0]:.3f}"

    def with_interval(self, measure: str) -> str:
        """Add a 95% interval, from resampling whole recordings."""
        count = self.files.max() + 1
        draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), 1000)
        draws = draws[:, self.files].astype(float)
        draws = draws[(draws @ self.truth > 0) & (draws @ ~self.truth > 0)]
        low, high = np.quantile(getattr(self, measure)(draws), [0.025, 0.975])
        return f"{self.plain(measure)} ({low:.3f}-{high:.3f})"


def marks(
    files: Sequence[Scored], value: Callable[[Scored], Floats], tier: str = "prominence"
) -> Pooled:
    """Pair values with a yes-or-no tier. A file's last word ends a phrase, and does not count."""

    def pick(file: Scored) -> tuple:
        known = np.isin(file.labels[tier], ["0", "1"])
        known[-1] &= tier != "boundary"
        return file.labels[tier] == "1", value(file), known

    return Pooled.of(files, pick)


def durations(file: Scored) -> Floats:
    return np.array([end - start for start, end, _ in file.words])


def report_prominence(cases: Cases, earlier: Model | None) -> None:
    words, syllables = Model.load(), Model.load(syllables=True)
    row(
        "Set",
        "Part",
        "Words",
        "AUC",
        "Earlier",
        "Duration",
        "Accuracy",
        "Earlier",
        "Majority",
        "Syllables: AUC",
        "Accuracy",
    )
    for name, files in cases.items():
        own = marks(files, lambda file: file.logits(words))
        old = marks(files, lambda file: file.logits(earlier)) if earlier else None
        unaided = marks(files, lambda file: file.by_syllables(syllables))
        row(
            *name,
            len(own.truth),
            own.with_interval("auc"),
            old.plain("auc") if old else "",
            marks(files, durations).plain("auc"),
            own.with_interval("accuracy"),
            old.plain("accuracy") if old else "",
            f"{max(own.truth.mean(), 1 - own.truth.mean()):.3f}",
            unaided.with_interval("auc"),
            unaided.plain("accuracy"),
        )
    print("\nUnaccented last words that are marked")
    for name, files in cases.items():
        plain = [
            f for f in files if f.labels["prominence"][-1] == "0" and "1" in f.labels["prominence"]
        ]
        if plain:
            models = filter(None, [words, earlier])
            row(*name, len(plain), *(sum(f.logits(own)[-1] >= 0 for f in plain) for own in models))


def report_calibration(cases: Cases, model: Model, tier: str) -> None:
    print(f"\nShare labelled on the tier {tier} (words), by score")
    row("Set", "Part", "0-0.1", "0.1-0.3", "0.3-0.5", "0.5-0.7", "0.7-0.9", "0.9-1", "Gap", "Brier")
    for name, files in cases.items():
        truth, scores, _ = marks(files, lambda file: probability(file.logits(model)), tier)
        bins = np.digitize(scores, [0.1, 0.3, 0.5, 0.7, 0.9])
        sizes, hits, expected = (np.bincount(bins, each, 6) for each in (None, truth, scores))
        shares = (f"{hit / n:.2f} ({n})" if n else "" for hit, n in zip(hits, sizes, strict=True))
        gap = np.abs(hits - expected).sum() / len(truth)
        row(*name, *shares, f"{gap:.3f}", f"{np.mean((scores - truth) ** 2):.3f}")


def report_phrase_ends(cases: Cases) -> None:
    model = Model.load(task=BOUNDARY)

    def pauses(file: Scored) -> Floats:
        starts, ends = np.array([word[:2] for word in file.words]).T
        return np.append(starts[1:] - ends[:-1], 0) - 0.1001

    print("\nPhrase ends inside files")
    row("Set", "Part", "Words", "Ends", "Marked", "F1", "AUC", "F1 of a pause over 100 ms")
    for name, files in cases.items():
        own = marks(files, lambda file: file.logits(model), "boundary")
        row(
            *name,
            len(own.truth),
            own.truth.sum(),
            (own.values >= 0).sum(),
            *map(own.with_interval, ("f1", "auc")),
            marks(files, pauses, "boundary").plain("f1"),
        )
    report_calibration(cases, model, "boundary")


def report_tones(accents: Cases, tunes: Cases) -> None:
    types, tones = Model.load(task=ACCENT_TYPE), Model.load(task=BOUNDARY_TONE)

    def low(file: Scored) -> tuple:
        truth, said = (
            np.array(["L*" in label for label in labels])
            for labels in (file.labels["accent"], types.predict(file.word_features))
        )
        return truth, said - 0.5, file.labels["accent"] != ""

    def high(file: Scored) -> tuple:
        """A level tone counts as wrong."""
        truth = np.array([bool(RISING & set(file.labels["contour"]))])
        said = tones.predict(file.word_features)[-1]
        return truth, np.where(truth, said == "H%", said != "L%") - 0.5, np.array([True])

    for title, cases, pick in (("Low starred tone", accents, low), ("High end", tunes, high)):
        print(f"\n{title}")
        row("Set", "Part", "Such", "Others", "Balanced accuracy", "Found")
        for name, files in cases.items():
            own = Pooled.of(files, pick)
            found = f"{np.mean(own.values[own.truth] > 0):.2f}"
            row(*name, own.truth.sum(), (~own.truth).sum(), own.with_interval("balanced"), found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds prominence/")
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--development", action="store_true", help="leave the unseen parts unseen")
    parser.add_argument("--earlier", type=Model.load, help="a prominence model to compare with")
    parser.add_argument("--network", type=Path, help="a folder that `python -m training` wrote")
    arguments = parser.parse_args()
    if arguments.network:
        network.WEIGHTS = arguments.network / network.WEIGHTS.name
    features = [*Model.load().features, *(arguments.earlier.features if arguments.earlier else [])]
    cases = {}
    for corpus in arguments.sets:
        found = {
            (corpus, part): read(sounds, features, corpus)
            for part, sounds in parts(arguments.data, corpus).items()
            if part == "development" or not arguments.development
        }
        cases |= found
        if len(found) > 1:
            cases[corpus, "all"] = [file for files in found.values() for file in files]

    def of(*corpora: str) -> Cases:
        return {name: files for name, files in cases.items() if name[0] in corpora}

    report_prominence(of(*set(arguments.sets) - {"urmi-aii"}), arguments.earlier)
    report_calibration(of(*ACCENT_SETS, "lwazi-af"), Model.load(), "prominence")
    report_phrase_ends(of("urmi-aii"))
    report_tones(of("derry-en", "todi-nl"), of("bestiary-en"))


if __name__ == "__main__":
    main()
