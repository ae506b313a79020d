"""Labelled speech whose accents are known: as sounds, and as a table of features."""

import numpy as np
from making import voice, write_grid, write_sound

from praatprosody.labelling.words import Words

RATE = 8000


def write_sentence(stem, seed, *, cue="pitch", register=120, count=8, rate=0.4):
    """Write buzzed words, of which the prominent ones are higher, or longer. Return the labels."""
    generator = np.random.default_rng(seed)
    prominent = generator.permutation(np.arange(count) < round(rate * count))
    samples, words, time = [np.zeros(RATE // 10)], [], 0.1
    for number, marked in enumerate(prominent):
        seconds = round(generator.uniform(0.14, 0.22) + 0.16 * (marked and cue == "length"), 2)
        f0 = register * generator.uniform(0.95, 1.05)
        peak = f0 * (1.45 if marked and cue == "pitch" else 1.02)
        sound = voice([f0, peak, f0], seconds, RATE) * generator.uniform(0.7, 1)
        samples.append(sound * np.hanning(len(sound)) ** 0.5)
        words.append((time, round(time + seconds, 2), f"word{number}"))
        time = words[-1][1]
    sound = np.concatenate([*samples, np.zeros(RATE // 10)])
    write_sound(stem.with_suffix(".wav"), sound + generator.normal(0, 1e-4, len(sound)), RATE)
    marks = list(zip(words, prominent, strict=True))
    tiers = {
        "words": words,
        "prominence": [(start, end, str(int(marked))) for (start, end, _), marked in marks],
        "tones": [((start + end) / 2, "H*") for (start, end, _), marked in marks if marked],
    }
    write_grid(stem.with_suffix(".TextGrid"), time + 0.1, tiers)
    return prominent


def write_corpus(folder, seed, *, speakers=5, items=2, **options):
    for speaker, item in np.ndindex(speakers, items):
        stem = folder / f"{folder.name}{speaker}" / f"item{item}"
        write_sentence(stem, [seed, speaker, item], register=100 + 20 * speaker, **options)
    return folder


def table_of(values, prominent, *, speakers=None, files=None, **about):
    """Words with the columns of `values` as their features; by default ten to a file."""
    count = len(prominent)
    files = np.arange(count) // 10 if files is None else files
    own = files if speakers is None else speakers
    features = {f"cue{number}": column for number, column in enumerate(np.transpose(values))}
    return Words(
        features,
        {"duration": list(features)},
        np.asarray(prominent, dtype=bool),
        np.full(count, 0.3),
        about,
        {"speaker": own, "person": own, "recording": files, "stretch": files},
        "fast",
        speakers_known=speakers is not None,
    )


def drawn_from(weights, intercept, count, seed):
    """Words whose labels follow a logistic model exactly."""
    generator = np.random.default_rng(seed)
    values = generator.normal(size=(count, len(weights)))
    return table_of(values, generator.logistic(size=count) < values @ weights + intercept)
