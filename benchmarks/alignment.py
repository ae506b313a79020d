"""Print the tables of docs/evidence/alignment.md.

Usage: python benchmarks/alignment.py DATA edges | prominence | swaps CORPUS[:LANGUAGE]...
       python benchmarks/alignment.py DATA long CORPUS FILES | speed HOURS[:LANGUAGE]...

DATA/alignment has `griko` and `griko-reference`, and DATA/prominence a folder for each corpus.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np
import parselmouth
import soundfile
from parselmouth.praat import call
from sklearn.metrics import roc_auc_score

import praatprosody as pp
from praatprosody.alignment.espeak import languages
from praatprosody.io.textgrid import grid_from_praat, read_textgrid
from praatprosody.speech.marks import middles
from praatprosody.speech.spelling import split_words
from praatprosody.speech.tiers import Grid, edges_of

RATE = 16_000
TIERS = {"emu-en": "Text", "sp2-en": "source-tokens"}
READ = {"emu-en": "en", "factives-en": "en-US", "sp2-en": "en"}


class Item(NamedTuple):
    sound: Path
    grid: Grid
    words: list

    @property
    def text(self):
        return " ".join(word.text for word in self.words)


def corpus(data, name):
    """Return the sounds that have reference words. Griko's are in the order of their numbers."""
    if name == "griko":
        sounds = sorted((data / "alignment/griko").glob("*.flac"), key=lambda path: int(path.stem))
        grids = [data / f"alignment/griko-reference/{path.stem}.TextGrid" for path in sounds]
    else:
        sounds = sorted((data / "prominence" / name).rglob("*.flac"))
        grids = [path.with_suffix(".TextGrid") for path in sounds]
    items, tier = [], TIERS.get(name, "words")
    for sound, grid in zip(sounds, map(read_textgrid, grids), strict=True):
        if tier in grid.names:
            labelled = grid.tiers[grid.names.index(tier)].labelled
            words = [word for word in labelled if len(split_words(word.text)) == 1]
            items.append(Item(sound, grid, [word for word in words if any(split_words(word.text))]))
    return items


def align(items, texts=None, **options):
    """Return each item's words and status."""
    texts = texts or [item.text for item in items]
    bundles = [
        pp.Bundle(item.sound, name=str(i), transcript=text.split())
        for i, (item, text) in enumerate(zip(items, texts, strict=True))
    ]
    result = pp.align(bundles, jobs=1, **options)
    statuses = {row["file"]: row["status"] for row in result.table()}
    names = list(map(str, range(len(items))))
    grids = [grid_from_praat(result.textgrid(name)) if name in statuses else None for name in names]
    return [grid and grid.tiers[1].labelled for grid in grids], list(map(statuses.get, names))


def praats_words(item, language):
    sound = parselmouth.Sound(str(item.sound))
    synthesiser = call("Create SpeechSynthesizer", languages()[language], "Male1")
    call(synthesiser, "Speech output settings", sound.sampling_frequency, 0.01, 1, 1, 175, "IPA")
    grid = call(sound, "To TextGrid", "text", "")
    call(grid, "Set interval text", 1, 1, item.text.replace("\\", ""))
    try:
        aligned = call([synthesiser, sound, grid], "To TextGrid (align)", 1, 1, 1, -35, 0.1, 0.1)
    except parselmouth.PraatError:
        return []
    return grid_from_praat(aligned).tiers[2].labelled


def with_interval(statistic, count, form):
    """Return a statistic of the files' numbers, with its 95% bootstrap interval over files."""
    draws = np.random.default_rng(0).integers(count, size=(500, count))
    low, high = np.quantile([statistic(draw) for draw in draws], [0.025, 0.975])
    return f"{statistic(np.arange(count)):{form}} [{low:{form}}, {high:{form}}]"


def within(items, found):
    """Files in which the words do not come out one for one are left out, and counted."""
    errors = [
        np.abs(np.subtract(edges_of(item.words), edges_of(words))).ravel()
        for item, words in zip(items, found, strict=True)
        if words and len(words) == len(item.words)
    ]
    sizes, cells = np.array(list(map(len, errors))), [f"{len(errors)} of {len(items)}"]
    for limit in (0.05, 0.1):
        hits = np.array([(own <= limit + 1e-6).sum() for own in errors])
        share = lambda draw, hits=hits: 100 * hits[draw].sum() / sizes[draw].sum()  # noqa: E731
        cells.append(with_interval(share, len(errors), ".1f"))
    return cells


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def edges(data):
    griko = corpus(data, "griko")
    row("griko, unseen half", "letters", *within(griko[1::2], align(griko[1::2])[0]))
    row("griko", "letters", *within(griko, align(griko)[0]))
    for name, language in READ.items():
        items = corpus(data, name)
        row(name, "letters", *within(items, align(items)[0]))
        row(name, f"`--language {language}`", *within(items, align(items, language=language)[0]))
        alone = [align([item], language=language)[0][0] for item in items]
        row(name, "the same, each sentence alone", *within(items, alone))
        row(name, "Praat's aligner", *within(items, [praats_words(i, language) for i in items]))
    row("griko", "Praat's aligner", *within(griko, [praats_words(item, "it") for item in griko]))


def swaps(data, *sets):
    """In each of four runs, another quarter of the files gets another file's transcript."""
    for name, _, language in (own.partition(":") for own in sets):
        items, chooser = corpus(data, name)[:170], random.Random(0)
        doubted, swapped = [], []
        for turn in range(4):
            texts = [item.text for item in items]
            for i in range(turn, len(items), 4):
                others = [item.text for item in items if item.text.lower() != texts[i].lower()]
                texts[i] = chooser.choice(others)
            doubted.append(
                [status != "fits" for status in align(items, texts, language=language)[1]]
            )
            swapped.append(np.arange(len(items)) % 4 == turn)
        doubted, swapped = np.array(doubted), np.array(swapped)
        parts = {name: slice(None)}
        if name == "griko":
            parts["griko, unseen half"] = slice(1, None, 2)
        for label, part in parts.items():
            cells = []
            for kind in (swapped, ~swapped):
                shares = ((doubted & kind).sum(axis=0) / kind.sum(axis=0))[part]
                cells.append(
                    with_interval(lambda d, s=shares: 100 * s[d].mean(), len(shares), ".1f")
                )
            row(label, language or "letters", len(shares), *cells)


def prominence(data):
    for name, language in (("todi-nl", "nl"), ("factives-en", "en-US"), ("lwazi-af", "af")):
        items = corpus(data, name)
        labels = [
            np.array(
                item.grid.tiers[item.grid.names.index("prominence")].labels_at(middles(item.words))
            )
            for item in items
        ]
        given = scores(items, [item.words for item in items])
        cells = [f"{auc(labels, given, range(len(items))):.3f}"]
        for options in ({}, {"language": language}):
            ours = scores(items, align(items, **options)[0])

            def loss(draw, ours=ours, labels=labels, given=given):
                return auc(labels, given, draw) - auc(labels, ours, draw)

            cells.append(with_interval(loss, len(items), ".3f"))
        row(name, *cells)


def scores(items, found):
    bundles = [
        pp.Bundle(item.sound, Grid(0, item.grid.end).with_tier("words", words), name=f"file{i}")
        for i, (item, words) in enumerate(zip(items, found, strict=True))
    ]
    table = pp.annotate(bundles, coder=None, jobs=1, pauses="none").to_pandas()
    by_file = {file: own.logit.to_numpy() for file, own in table.groupby("file")}
    return [by_file[f"file{i}"] for i in range(len(items))]


def auc(labels, logits, draw):
    label, logit = (np.concatenate([own[i] for i in draw]) for own in (labels, logits))
    known = np.isin(label, ["0", "1"])
    return roc_auc_score(label[known] == "1", logit[known])


def join(items, path):
    """Write the sounds as one. Return its words and its duration."""
    words, start = [], 0.0
    with soundfile.SoundFile(path, "w", RATE, 1, "PCM_16") as file:
        for item in items:
            file.write(samples := pp.read_recording(item.sound).read(RATE).clip(-1, 1))
            words += [pp.Word(start + w.start, start + w.end, w.text) for w in item.words]
            start += len(samples) / RATE
    return words, start


_MEASURED = """
import json, resource, sys, praatprosody as pp
result = pp.align(sys.argv[1], sys.argv[2], jobs=1, language=sys.argv[3] or None)
assert not result.failures, result.failures
used = resource.getrusage(resource.RUSAGE_SELF)
print(json.dumps([round(used.ru_utime + used.ru_stime, 1), used.ru_maxrss // 1024]))
"""


def measured(folder, language=""):
    """Return the CPU seconds, with start-up, and the peak megabytes of a run (on Linux)."""
    command = [sys.executable, "-c", _MEASURED, folder, Path(folder, "out"), language]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def long(data, name, count):
    """The first files of a corpus as one sound, with one undivided transcript."""
    with tempfile.TemporaryDirectory() as folder:
        items = corpus(data, name)[: int(count)]
        words, seconds = join(items, Path(folder, "a.wav"))
        Path(folder, "a.txt").write_text("\n".join(item.text for item in items), "utf-8")
        cost = measured(folder)
        found = read_textgrid(Path(folder, "out/a.TextGrid")).tiers[1].labelled
        errors = np.abs(np.subtract(edges_of(words), edges_of(found)))
        shares = (f"{100 * (errors <= limit + 1e-6).mean():.1f}" for limit in (0.05, 0.1))
        row(name, f"{seconds / 60:.1f}", *shares, *cost)


def speed(data, *sizes):
    """Sentences of Afrikaans, a file each and over again, and then Praat's aligner on some."""
    items = corpus(data, "lwazi-af")
    for hours, _, language in (own.partition(":") for own in sizes):
        with tempfile.TemporaryDirectory() as folder:
            seconds = 0.0
            for count, item in enumerate(cycle(items)):
                if (seconds := seconds + item.grid.end) > 3600 * float(hours):
                    break
                Path(folder, f"{count}.flac").symlink_to(item.sound.absolute())
                Path(folder, f"{count}.txt").write_text(item.text, "utf-8")
            row(hours, count, language or "letters", *measured(folder, language))
    began, some = time.process_time(), items[:30]
    for item in some:
        praats_words(item, "af")
    ratio = sum(item.grid.end for item in some) / (time.process_time() - began)
    print(f"Praat's aligner: {ratio:.0f} times real time")


if __name__ == "__main__":
    tables = {table.__name__: table for table in (edges, swaps, prominence, long, speed)}
    tables[sys.argv[2]](Path(sys.argv[1]), *sys.argv[3:])
