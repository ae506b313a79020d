"""All coders on the same speech: inventory, rate, error, split-half identification and speed.

    python benchmarks/coder_comparison.py [DATA]

The speech is that of benchmarks/corpora.py. DATA adds DATA/melody/LANGUAGE/SPEAKER/CLIP.
"""

import sys
import time
from collections import Counter, defaultdict
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from corpora import FIELDS, corpora
from embeddings import SPLITS, agreement, halves, identified, identified_as_in_the_paper, model_of

from praatprosody import Tier, clean_contour, contracts, registry, semitones, syllables
from praatprosody.corpus.run import Run
from praatprosody.io.tables import as_columns

SYLLABLES = "slam:tier=syllables"
CODERS = ["slopes", "slopes-timed", "scales", "intsint", "tilt", "slam", SYLLABLES]
PROFILE_SPLITS, PROFILE_NGRAMS = 50, 300
SHORT_SAMPLE = 120  # seconds


class Measured(NamedTuple):
    """One file in one coder. `errors` sums semitones as decoded, then with each unit levelled."""

    speaker: str
    seconds: float
    units: list
    errors: np.ndarray
    frames: int
    cpu: float


def measure(analysis):
    (voice,) = analysis.voices
    track, recording = voice.track_with_intensity, voice.recording
    found = [part._replace(text="s") for part in syllables(recording, track)]
    tier = Tier.filled("syllables", recording.start, recording.end, found)
    contour, measured = clean_contour(track), {}
    for spec in CODERS:
        coder, start = registry.coder(spec), time.process_time()
        coding = contracts.code(coder, track, voice.speaker, {"tier": tier} if ":" in spec else {})
        cpu = time.process_time() - start
        stylised = contracts.decode(coder, coding, voice.speaker)
        errors = errors_of(stylised, contour, track.voiced, voice.speaker.f0_median)
        units = [unit.tokens for unit in coding.units]
        measured[spec] = Measured(voice.identity.name, recording.duration, units, *errors, cpu)
    return measured


def errors_of(stylised, contour, voiced, median):
    """Every coder answers for the same frames: where it draws nothing, its points are joined."""
    frames = contour.voiced & voiced
    drawn = np.full(frames.sum(), median)
    if stylised.voiced.any():
        corners = stylised.times[stylised.voiced], stylised.f0[stylised.voiced]
        drawn = np.interp(contour.times[frames], *corners)
    errors = semitones(drawn) - semitones(contour.f0[frames])
    _, units = np.unique(np.cumsum(~contour.voiced)[frames], return_inverse=True)
    levelled = errors - (np.bincount(units, errors) / np.bincount(units))[units]
    return np.array([np.abs(errors).sum(), np.abs(levelled).sum()]), len(errors)


def measured_in(folders):
    """For each coder, a list of files for each folder."""
    result = defaultdict(list)
    for folder in folders:
        with Run("benchmark", folder, None, need="any", fields=FIELDS, quiet=True, jobs=1) as run:
            files = [measured for _, measured in run.analyse(measure)]
        for coder in CODERS:
            result[coder].append([file[coder] for file in files])
    return result


def identified_by_profile(parts):
    """By the Hellinger distance of the frequencies of single symbols and of pairs."""
    counts = [
        Counter(chain(*(chain(unit, pairwise(unit)) for file in part for unit in file.units)))
        for part in parts
    ]
    # The noise of rare n-grams would count against the coders that have many symbols.
    ngrams = [ngram for ngram, _ in sum(counts, Counter()).most_common(PROFILE_NGRAMS)]
    table = np.array([[own[ngram] for ngram in ngrams] for own in counts])
    return identified(np.sqrt(table / table.sum(axis=1, keepdims=True)))


def short_halves(files, seed):
    for half in halves(files, seed):
        shuffled = [half[i] for i in np.random.default_rng(seed).permutation(len(half))]
        reached = np.cumsum([file.seconds for file in shuffled])
        yield shuffled[: np.searchsorted(reached, SHORT_SAMPLE) + 1]


def halves_by_speaker(files, seed):
    for speakers in halves(sorted({file.speaker for file in files}), seed):
        yield [file for file in files if file.speaker in speakers]


def identification(groups, split):
    return np.mean(
        [
            identified_by_profile([half for files in groups for half in split(files, seed)])
            for seed in range(PROFILE_SPLITS)
        ]
    )


def embedded(groups, coder):
    scores = []
    for seed in range(SPLITS):
        parts = [[f.units for f in half] for files in groups for half in halves(files, seed)]
        models = [model_of(part, "word2vec", 10 * seed + i, coder) for i, part in enumerate(parts)]
        shared = np.mean(list(map(agreement, models[::2], models[1::2])), axis=0)[1]
        scores.append([identified_as_in_the_paper(models), shared])
    return dict(zip(["word2vec A", "neighbours A"], np.mean(scores, axis=0), strict=True))


def description(files):
    tokens = Counter(token for file in files for unit in file.units for token in unit)
    seconds, frames = sum(file.seconds for file in files), sum(file.frames for file in files)
    shares = np.array([*tokens.values()]) / tokens.total()
    error, levelled = sum(file.errors for file in files) / frames
    return {
        "inventory": len(tokens),
        "symbols/s": tokens.total() / seconds,
        "bits/s": -(shares @ np.log2(shares)) * tokens.total() / seconds,
        "error": error,
        "levelled": levelled,
        "x real time": round(seconds / sum(file.cpu for file in files)),
    }


if __name__ == "__main__":
    large, small = measured_in(corpora("A")), measured_in(corpora("B"))
    data = [folder for root in sys.argv[1:2] for folder in sorted(Path(root, "melody").glob("*/"))]
    languages, rows = measured_in(data), []
    for coder in CODERS:
        row = {"coder": coder} | description(list(chain(*large[coder], *small[coder])))
        row["A"], row["B"] = (identification(own[coder], halves) for own in (large, small))
        row["A and B, 2 min"] = identification(large[coder] + small[coder], short_halves)
        if data:
            row["languages"] = identification(languages[coder], halves_by_speaker)
        rows.append(row | embedded(large[coder], coder))
    print(as_columns(rows))
