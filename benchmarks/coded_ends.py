"""Whether codes keep the ends of tunes: last movements, words inside units, and error of shape.

    python benchmarks/coded_ends.py DATA [--tracker SPEC] [--debian]

The error is measured on DATA/melody or, with --debian, on the corpora of benchmarks/corpora.py.
"""

import argparse
from pathlib import Path

import numpy as np
from coder_comparison import errors_of
from corpora import FIELDS, corpora

from praatprosody import Interval, clean_contour, contracts, registry
from praatprosody.corpus.run import Run

ENDS_HIGH = ("Yes/No Rise", "RFR", "Contradiction", "Incredulity")
WITH_WORDS = ["bestiary-en", "sp2-en", "todi-nl", "urmi-aii"]
CODERS = ["slopes", "slopes-timed", "scales", "intsint", "slam", "slam:tier=words", "tilt"]


def measured(folder, measure, tracker):
    options = {"fields": FIELDS, "tracker": tracker, "quiet": True, "jobs": 1}
    with Run("benchmark", folder, None, need="any", **options) as run:
        return [found for _, found in run.analyse(measure)]


def last_movement(analysis):
    """The speaker, whether the tune ends high, and whether the last slope but levels agrees."""
    (voice,) = analysis.voices
    (tune,) = next(tier for tier in analysis.grid.tiers if tier.name == "contour").labelled
    high = tune.text.startswith(ENDS_HIGH)
    moves = [symbol.token for symbol in voice.code("slopes").symbols if symbol.token != "="]
    return voice.identity.name, high, bool(moves) and moves[-1].islower() == high


def words_outside(analysis):
    """Count the words with 50 ms of voicing, and for each coder those with some in no unit."""
    (voice,) = analysis.voices
    words, f0 = voice.spans(voice.words), voice.track.f0
    voiced = words.count(f0) >= 5
    counts = [voiced.sum()]
    for spec in CODERS:
        units = [Interval(unit.start, unit.end + 0.005, "") for unit in voice.code(spec).units]
        outside = np.where(voice.spans(units).mask(len(f0)), np.nan, f0)
        counts.append((voiced & (words.count(outside) > 0)).sum())
    return counts


def shape_error(analysis):
    (voice,) = analysis.voices
    track = voice.track_with_intensity
    line = contracts.decode(registry.coder("slopes"), voice.code("slopes"), voice.speaker)
    (_, error), frames = errors_of(
        line, clean_contour(track), track.voiced, voice.speaker.f0_median
    )
    return error, frames


def main(data, tracker, debian):
    tunes = measured(data / "prominence/bestiary-en", last_movement, tracker)
    speakers, high, right = map(np.array, zip(*tunes, strict=True))
    people = np.unique(speakers)
    print("The last movement of slopes goes the tune's way")
    for name, half in {"chosen": people[::2], "confirming": people[1::2], "all": people}.items():
        for kind, tune in {"falling": ~high, "rising": high}.items():
            own = right[np.isin(speakers, half) & tune]
            print(f"  {name:<12}{kind:<9}{own.mean():4.0%}  {own.sum()} of {len(own)}")

    rows = [
        r
        for name in WITH_WORDS
        for r in measured(data / "prominence" / name, words_outside, tracker)
    ]
    words, *outside = np.sum(rows, axis=0)
    print(f"Of {words} words with 50 ms of voicing, these have some of it outside every unit")
    for spec, number in zip(CODERS, outside, strict=True):
        print(f"  {spec:<36}{number}")

    folders = corpora("A") + corpora("B") if debian else sorted((data / "melody").glob("*/"))
    rows = [r for own in folders for r in measured(own, shape_error, tracker)]
    error, frames = np.sum(rows, axis=0)
    print(f"Error of shape of the decoded slopes: {error / frames:.2f} semitones")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tracker")
    parser.add_argument("--debian", action="store_true")
    main(**vars(parser.parse_args()))
