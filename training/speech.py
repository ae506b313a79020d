"""The real speech that training draws on, measured as `annotate` measures it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from praatprosody_features.duration import word_edges
from praatprosody_features.steps import Contours, Indices

from praatprosody import TIME_STEP, Floats, Interval, loudness, syllables
from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.run import Run
from praatprosody.corpus.voice import Voice
from praatprosody.speech.word_tiers import find_tier

SHORT_WORD = 3  # letters; in SP2's six languages nearly all such words are function words

Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Sentence:
    """One recording. `words` and `syllables` have a row of start and end, in frames, for each.

    `cues` are the words' `accent` features. Only SP2 has words that are `emphasised`,
    `contrasted` ("Serbia ... Bosnia", in a neutral reading) or `short` in spelling.
    """

    corpus: str
    speaker: str
    digest: str
    contours: Contours
    words: Floats
    syllables: Floats
    cues: Floats
    emphasised: Flags
    contrasted: Flags
    short: Flags

    @property
    def scripted(self) -> bool:
        return self.corpus.startswith("sp2")


def read_speech(data: Path) -> list[Sentence]:
    """Read SP2 from DATA/prominence/sp2-*, and Common Voice from DATA/melody."""
    folders = [*sorted(data.glob("prominence/sp2-*")), *sorted(data.glob("melody/*/"))]
    if not any(folder.name.startswith("sp2") for folder in folders):
        raise SystemExit(f"There is no folder {data}/prominence/sp2-*.")
    sentences = []
    for folder in folders:
        tier = "words" if folder.name.startswith("sp2") else "none"
        # The cache would not know that the tracker has just been trained.
        with Run("training", folder, None, tier=tier, quiet=True, jobs=1, cache=False) as run:
            sentences += [each for _, each in run.analyse(partial(_read, folder.name))]
    return [sentence for sentence in sentences if len(sentence.syllables) > 1]


def in_frames(intervals: Sequence[Interval]) -> Floats:
    return np.column_stack(word_edges(intervals)) / TIME_STEP


def owners_of(times: Floats, words: Floats) -> Indices:
    """Return the word that holds each time, or -1."""
    found = words[:, 0].searchsorted(times, "right") - 1
    return np.where(times < words[found, 1], found, -1)


def without_words(voice: Voice) -> Voice:
    """Return the voice as `annotate` has it when there is no word tier."""
    return replace(voice, turns=voice.turns._replace(words=[], speech=None))


def _read(corpus: str, analysis: Analysis) -> Sentence:
    voice = analysis.voices[0]
    track = without_words(voice).track
    contours = Contours(track.f0, *loudness(voice.recording))
    units = syllables(voice.recording, track)
    words = voice.words or _made_up_words(units, np.random.default_rng(len(contours.f0)))
    emphasised = contrasted = short = np.zeros(len(words), bool)
    if voice.words:
        middles = [(word.start + word.end) / 2 for word in words]
        marks, targets = (
            np.array(find_tier(analysis.grid, name, "").labels_at(middles))
            for name in ("prominence", "target")
        )
        emphasised = marks == "1"
        contrasted = (marks == "?") & (targets != "") & (not analysis.source.stem.endswith("E"))
        short = np.array([len(word.text) <= SHORT_WORD for word in words]) & (marks == "0")
    return Sentence(
        corpus,
        f"{corpus}/{Path(analysis.source.file).parent}",
        analysis.digest,
        contours,
        in_frames(words),
        in_frames(units),
        np.column_stack(list(voice.features(["accent"], words).values())),
        emphasised,
        contrasted,
        short,
    )


def _made_up_words(units: Sequence[Interval], random: np.random.Generator) -> list[Interval]:
    """Group syllables into words, for speech with no transcript. Short ones often stand alone."""
    if not units:
        return []
    alone = [end - start < random.uniform(0.03, 0.2) for start, end, _ in units[:-1]] + [False]
    words = [units[0]]
    for number, (before, unit) in enumerate(pairwise(units)):
        long_enough = before.end - words[-1].start > random.uniform(0.15, 0.6)
        first_alone = alone[number] and words[-1].start == before.start
        if unit.start > before.end or long_enough or first_alone:
            words.append(unit)
        else:
            words[-1] = words[-1]._replace(end=unit.end)
    return words
