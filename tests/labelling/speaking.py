"""Labelled speech whose accents are known: as sounds, and as a table of features."""

import numpy as np
import pandas as pd
from making import voice, write_grid, write_sound

from praatprosody.labelling.feature_sets import SetColumns
from praatprosody.labelling.task import PROMINENCE, Task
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


def table_of(values, labels, *, speakers=None, files=None, **about):
    """Words with the columns of `values` as their features; by default ten to a file."""
    labels = np.asarray(labels, dtype=int)
    classes = tuple(map(str, range(max(labels.max() + 1, 2))))
    files = np.arange(len(labels)) // 10 if files is None else files
    own = files if speakers is None else speakers
    features = pd.DataFrame(np.asarray(values, dtype=float)).add_prefix("cue")
    keys = {"speaker": own, "person": own, "recording": files, "stretch": files}
    return Words(
        features,
        pd.DataFrame(about, index=features.index),
        pd.DataFrame({"label": labels.astype(str), "seconds": 0.3, **keys}),
        {"cues": SetColumns("cues", list(features))},
        PROMINENCE if len(classes) == 2 else Task("kind", "kind", "kind", classes),
        classes,
        "fast",
        {name: name for name in about},
        speakers_known=speakers is not None,
    )


def drawn_from(weights, intercept, count, seed):
    """Words whose labels follow a logistic model exactly."""
    generator = np.random.default_rng(seed)
    values = generator.normal(size=(count, len(weights)))
    return table_of(values, generator.logistic(size=count) < values @ weights + intercept)


def drawn_from_classes(weights, count, seed):
    """Words whose labels follow a model with a row of `weights` for each class."""
    generator = np.random.default_rng(seed)
    values = generator.normal(size=(count, weights.shape[1]))
    noise = generator.gumbel(size=(count, len(weights)))
    return table_of(values, (values @ weights.T + noise).argmax(axis=1))


TUNES = {"H*L": [1.5, 1.5, 1], "L*H": [1, 1, 1.5], "H*": [1.5, 1.5, 1.5], "": [1, 1, 1]}
ENDS = {"L%": 0.7, "H%": 1.9}


def write_story(stem, seed, *, register=120):
    """Write three phrases, each with three types of accent and then a long word with a tone."""
    generator = np.random.default_rng(seed)
    samples, time = [np.zeros(RATE // 10)], 0.1
    tiers = {"words": [], "tones": [], "breaks": [], "tune": []}
    for number in range(3):
        end = list(ENDS)[(number + seed[-1]) % 2]
        for accent in [*generator.permutation(list(TUNES)).tolist(), end]:
            seconds = round(generator.uniform(0.18, 0.24) + 0.2 * (accent == end), 2)
            shape = TUNES.get(accent, [1, 1, ENDS[end]])
            sound = voice(register * generator.uniform(0.97, 1.03) * np.array(shape), seconds, RATE)
            # A consonant's closure, as no voice leaps from one pitch to another in no time.
            samples += [np.zeros(RATE // 20), sound * np.hanning(len(sound)) ** 0.5]
            start, time = round(time + 0.05, 2), round(time + 0.05 + seconds, 2)
            tiers["words"].append((start, time, "word"))
            tiers["breaks"].append((time, "4" if accent == end else "1"))
            if accent:
                tiers["tones"].append((time if accent == end else (start + time) / 2, accent))
            if tune := {"H*L": "fall", "L*H": "rise", "H*": "level"}.get(accent):
                tiers["tune"].append((start, time, tune))
    sound = np.concatenate([*samples, np.zeros(RATE // 10)])
    write_sound(stem.with_suffix(".wav"), sound + generator.normal(0, 1e-4, len(sound)), RATE)
    write_grid(stem.with_suffix(".TextGrid"), time + 0.1, tiers)


def write_stories(folder, seed):
    for speaker in range(5):
        write_story(
            folder / f"{folder.name}{speaker}" / "story",
            [seed, speaker],
            register=110 + 10 * speaker,
        )
    return folder


def said(result):
    assert not result.failures
    return " ".join(part for part in result.summary if isinstance(part, str))
