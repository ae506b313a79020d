"""Fit the two models that ship, on the SP2 corpus alone. docs/default-model.md gives the reasons.

python scripts/fit_default_model.py DATA
"""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from praatprosody import Floats, Interval, registry, syllables
from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.run import Run
from praatprosody.labelling.model import Model
from praatprosody.speech.word_tiers import find_tier

FEATURES = ["accent"]
ACCENT_RATE = 0.44  # of the words of neutral sentences
PENALTY = 60.0  # 1 / C
SHORT_WORD = 3  # letters; in SP2's six languages nearly all such words are function words
SHIPPED = Path(__file__).parents[1] / "praatprosody" / "labelling" / "models"
CREDIT = "SP2 Speech Corpus (Sečujski, Gerazov, Csapó and others, SPECOM 2016), CC BY-SA 4.0"

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Measured:
    """One recording by words and by syllables. `owners` has each syllable's word, or -1."""

    word_count: int
    word_features: Mapping[str, Floats]
    syllable_features: Mapping[str, Floats]
    owners: NDArray[np.intp]

    def by_syllables(self, model: Model) -> Floats:
        """Give each word the logit of its strongest syllable, or a very low one if it has none."""
        highest, inside = np.full(self.word_count, -20.0), self.owners >= 0
        np.maximum.at(highest, self.owners[inside], model.logits(self.syllable_features)[inside])
        return highest


@dataclass(frozen=True)
class Sentence:
    """`accented` is 1, 0, or NaN for a word left out. `clear` says where it is beyond doubt."""

    digest: str
    neutral: bool
    accented: Floats
    clear: Flags
    measured: Measured


def middles(intervals: Sequence[Interval]) -> Floats:
    return np.array([(start + end) / 2 for start, end, _ in intervals])


def owners_of(units: Sequence[Interval], words: Sequence[Interval]) -> NDArray[np.intp]:
    """Return the word that holds the middle of each unit, or -1."""
    times = middles(units)
    found = np.searchsorted([word.start for word in words], times, side="right") - 1
    return np.where(times < np.array([word.end for word in words])[found], found, -1)


def measure(analysis: Analysis) -> Measured:
    voice = analysis.voices[0]
    # Syllables are measured as `annotate` does when it has no words to go by.
    unaided = replace(voice, turns=voice.turns._replace(words=[], speech=None))
    units = syllables(unaided.recording, unaided.track)
    return Measured(
        len(voice.words),
        voice.features(FEATURES, voice.words),
        unaided.features(FEATURES, units),
        owners_of(units, voice.words),
    )


def read_sentence(analysis: Analysis) -> Sentence:
    voice = analysis.voices[0]
    marks, targets = (
        np.array(find_tier(analysis.grid, name, "").labels_at(middles(voice.words)))
        for name in ("prominence", "target")
    )
    neutral = not analysis.source.stem.endswith("E")
    # A word of a contrasted pair has an accent even when no emphasis was asked for.
    accented = (marks == "1") | (neutral & (marks == "?") & (targets != ""))
    short = np.array([len(word.text) <= SHORT_WORD for word in voice.words])
    return Sentence(
        analysis.digest,
        neutral,
        np.where(accented, 1, np.where(marks == "0", 0, np.nan)),
        accented | (short & (marks == "0")),
        measure(analysis),
    )


def read_sp2(data: Path) -> dict[str, list[Sentence]]:
    """Return the sentences of each folder DATA/prominence/sp2-*."""
    corpora = {}
    for folder in sorted(data.glob("prominence/sp2-*")):
        with Run("fit", folder, None, tier="words", quiet=True, jobs=1) as run:
            corpora[folder.name] = [sentence for _, sentence in run.analyse(read_sentence)]
    if not corpora:
        raise SystemExit(f"There is no folder {data}/prominence/sp2-*.")
    return corpora


def fit(sentences: Sequence[Sentence]) -> tuple[Model, Model]:
    """Return the model for words and the model for syllables."""
    files = [sentence.measured for sentence in sentences]
    labels = [(sentence.accented, sentence.clear) for sentence in sentences]
    for_words = _regression([file.word_features for file in files], labels)
    labels = [_syllable_labels(sentence, for_words) for sentence in sentences]
    for_syllables = _regression([file.syllable_features for file in files], labels)
    neutral = [sentence.measured for sentence in sentences if sentence.neutral]
    return (
        _finished(for_words, [for_words.logits(file.word_features) for file in neutral], sentences),
        _finished(for_syllables, [file.by_syllables(for_syllables) for file in neutral], sentences),
    )


def _syllable_labels(sentence: Sentence, for_words: Model) -> tuple[Floats, Flags]:
    """Put a word's accent on the syllable that the word model scores highest."""
    file, owners = sentence.measured, sentence.measured.owners
    strongest = for_words.logits(file.syllable_features) == file.by_syllables(for_words)[owners]
    accented = np.where(owners >= 0, sentence.accented[owners] * strongest, np.nan)
    return accented, sentence.clear[owners]


def _regression(
    tables: Sequence[Mapping[str, Floats]], labels: Sequence[tuple[Floats, Flags]]
) -> Model:
    accented, clear = (np.concatenate(parts) for parts in zip(*labels, strict=True))
    features = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
    model = Model(
        features=[registry.full_spec("features", name) for name in FEATURES],
        tracker=registry.full_spec("tracker", registry.DEFAULT_TRACKER),
        columns=list(features),
        centres=_rounded([np.nanmean(column) for column in features.values()]),
        scales=_rounded([np.nanstd(column) for column in features.values()]),
        weights=[0.0] * len(features),
        intercept=0.0,
    )
    known = ~np.isnan(accented)
    table, accented, clear = model.standardise(features)[known], accented[known], clear[known]
    weights = LogisticRegression(C=1 / PENALTY).fit(table, accented).coef_[0]
    # Ordinary accents among SP2's zeros flatten the curve, so its slope comes from clear cases.
    logits = (table @ weights)[clear, None]
    slope = LogisticRegression(C=1e6).fit(logits, accented[clear]).coef_[0, 0]
    return replace(model, weights=_rounded(slope * weights))


def _finished(model: Model, neutral: Sequence[Floats], sentences: Sequence[Sentence]) -> Model:
    """Set the intercept so that the typical share of the `neutral` logits is prominent."""
    return replace(
        model,
        intercept=round(-float(np.quantile(np.concatenate(neutral), 1 - ACCENT_RATE)), 4),
        about={"fitted on": CREDIT, "accent rate": ACCENT_RATE},
        recordings=sorted(sentence.digest for sentence in sentences),
    )


def _rounded(values: Sequence[float] | Floats) -> list[float]:
    return [round(float(value), 4) for value in values]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds prominence/sp2-*")
    parser.add_argument("--out", type=Path, default=SHIPPED)
    arguments = parser.parse_args()
    sentences = [each for corpus in read_sp2(arguments.data).values() for each in corpus]
    for name, model in zip(["prominence", "prominence-syllables"], fit(sentences), strict=True):
        (arguments.out / f"{name}.json").write_bytes(model.to_bytes())
        print(name, dict(zip(model.columns, model.weights, strict=True)), model.intercept)


if __name__ == "__main__":
    main()
