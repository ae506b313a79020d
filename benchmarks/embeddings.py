"""Melody embeddings: the rank of `c=`, stability, agreement of the backends, speed and memory.

    python benchmarks/embeddings.py [ranks] [stability] [agreement] [scale]

The speech is that of benchmarks/corpora.py. With no argument, all four parts run.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
import soundfile
from corpora import corpora
from scipy.spatial.distance import pdist, squareform

import praatprosody
from praatprosody.corpus.run import Run
from praatprosody.io.tables import format_rows
from praatprosody.melody.codes import INDEX, TABLE, CodesFolder
from praatprosody.melody.comparison.core import choose_core, model_signature
from praatprosody.melody.training import fit

SPLITS = 5
FREQUENT, NEAREST = 200, 10


@cache
def voices(folder):
    with Run("benchmark", folder, None, need="any", quiet=True, jobs=1) as run:
        heard = run.analyse(lambda analysis: analysis.voices[0].code("slopes"))
        return [(source.sound, coding) for source, coding in heard]


def files_of(folder):
    """The units of each file, as tokens."""
    return [[unit.tokens for unit in coding.units] for _, coding in voices(folder)]


def halves(items, seed):
    order = np.random.default_rng(seed).permutation(len(items))
    return [[items[i] for i in sorted(half)] for half in (order[::2], order[1::2])]


def model_of(files, backend, seed=0, coder="slopes"):
    return fit(list(chain(*files)), coder, backend, seed=seed)


def identified(points):
    """The share of points whose nearest is their other half. Halves follow each other."""
    distances = squareform(pdist(points))
    np.fill_diagonal(distances, np.inf)
    return np.mean(distances.argmin(axis=1) == np.arange(len(points)) ^ 1)


def identified_as_in_the_paper(models):
    core = choose_core([model.ranks for model in models], 7)
    return identified([model_signature(model, core) for model in models])


def agreement(*models):
    """Among two models' most frequent contours: the correlation of cosines, and shared nearest."""
    contours = list(choose_core([model.ranks for model in models], FREQUENT))
    cosines, nearest = [], []
    for model in models:
        own = pdist(model.vectors[[model.ranks[contour] - 1 for contour in contours]], "cosine")
        cosines.append(own)
        nearest.append(squareform(own).argsort(axis=1)[:, 1 : NEAREST + 1])
    shared = [len(set(one) & set(other)) for one, other in zip(*nearest, strict=True)]
    return np.corrcoef(cosines)[0, 1], np.mean(shared) / NEAREST


def ranks():
    for folder in (folder for folder in corpora("A") if folder.name.endswith(("-cs", "-ru"))):
        for backend in ("word2vec", "counts"):
            with tempfile.TemporaryDirectory() as out:
                praatprosody.melody.train(folder, out, backend=backend, quiet=True, jobs=1)
                found = praatprosody.melody.neighbours(out, "3,0", figure=None)
            asked, *near = found.table("neighbours.csv")
            nearest = " ".join(row["contour"] for row in near)
            print(f"{folder.name}, {backend}: c= has rank {asked['rank']}; nearest: {nearest}")


def stability():
    print(f"Halves of each corpus, {SPLITS} splits: identified, correlation, shared neighbours")
    for name in "AB":
        for backend in ("word2vec:sample=0.001", "word2vec", "counts"):
            scores = []
            for split in range(SPLITS):
                parts = [half for one in corpora(name) for half in halves(files_of(one), split)]
                models = [model_of(part, backend, 10 * split + i) for i, part in enumerate(parts)]
                alike = np.mean(list(map(agreement, models[::2], models[1::2])), axis=0)
                scores.append([identified_as_in_the_paper(models), *alike])
            print(f"set {name}, {backend}:", *np.mean(scores, axis=0).round(2), flush=True)


def agreements():
    print("Correlation of cosines, and shared neighbours")
    czech = corpora("A")[:1]
    for name, folders in {"Czech": czech, "set A": corpora("A"), "set B": corpora("B")}.items():
        files = [file for folder in folders for file in files_of(folder)]
        drawn, exact = model_of(files, "word2vec"), model_of(files, "counts")
        pairs = {
            "counts and word2vec": (exact, drawn),
            "word2vec with two seeds": (model_of(files, "word2vec", 1), drawn),
            "word2vec on two halves": [model_of(half, "word2vec") for half in halves(files, 0)],
            "counts on two halves": [model_of(half, "counts") for half in halves(files, 0)],
        }
        print(f"{name}, {symbols_in(files)} symbols")
        for pair, models in pairs.items():
            print(f"  {pair}:", *np.round(agreement(*models), 2), flush=True)


def symbols_in(files):
    return sum(len(unit) for file in files for unit in file)


def invented_files(hours):
    """Yield each hour's units from a Markov chain of set A, so that new contours keep coming."""
    real = [voice for folder in corpora("A") for voice in voices(folder)]
    units = [unit.tokens for _, coding in real for unit in coding.units]
    an_hour = len(units) * 3600 / sum(soundfile.info(sound).duration for sound, _ in real)
    following, random = defaultdict(list), np.random.default_rng(0)
    for unit in units:
        for token, after in pairwise(["", *unit, ""]):
            following[token].append(after)

    def invented():
        token = ""
        while token := following[token][random.integers(len(following[token]))]:
            yield token

    for _ in range(hours):
        yield [tuple(invented()) for _ in range(round(an_hour))]


def write_codes(folder, hours):
    praatprosody.melody.code(voices(corpora("A")[0])[0][0], folder, quiet=True)
    codes = CodesFolder.load(folder)
    listed = [codes.voices[0]._replace(file=f"{hour}.wav") for hour in range(hours)]
    (folder / INDEX).write_bytes(replace(codes, voices=listed).index_bytes())
    with (folder / TABLE).open("w", newline="") as table:
        table.write("file,tier,unit,unit_start,unit_end,start,end,symbol,range\r\n")
        for voice, units in zip(listed, invented_files(hours), strict=True):
            rows = ([n, n, n + 1, n, n, token, 0] for n, unit in enumerate(units) for token in unit)
            table.write(format_rows([voice.file, "", *row] for row in rows))


def write_sounds(folder, hours):
    """One hour of Russian under many names, so that its pitch is tracked once."""
    folder.mkdir()
    with soundfile.SoundFile(folder / "0.wav", "w", 16_000, 1, "PCM_16") as hour:
        for sound in sorted(corpora("A")[2].rglob("*.wav")):
            hour.write(soundfile.read(sound, 3600 * 16_000 - hour.frames)[0])
    for number in range(1, hours):
        os.link(folder / "0.wav", folder / f"{number}.wav")


def train_measured(given, backend):
    # Through a small process of its own, as a child starts with its parent's peak memory.
    watch = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(f'{used.ru_utime + used.ru_stime:.1f} s of CPU, {used.ru_maxrss / 1024:.0f} MB')"
    )
    train = [sys.executable, "-m", "praatprosody", "melody", "train", given, "--backend", backend]
    options = ["--out", given.parent / "model", "--jobs", "1", "--quiet"]
    print(f"melody train, {given.name}, {backend}: ", end="", flush=True)
    subprocess.run([sys.executable, "-c", watch, *train, *options], check=True)


def scale():
    files = list(invented_files(10))
    for backend in ("word2vec", "counts"):
        model_of([files[0][:50]], backend)  # imports
        start = time.process_time()
        model_of(files, backend)
        seconds = time.process_time() - start
        print(f"{backend} alone, 10 hours ({symbols_in(files)} symbols): {seconds:.2f} s")
    with tempfile.TemporaryDirectory() as scratch:
        for hours in (10, 100):
            write_codes(codes := Path(scratch, f"{hours} hours of codes"), hours)
            train_measured(codes, "word2vec")
            train_measured(codes, "counts")
        write_sounds(sounds := Path(scratch, "100 hours of sound"), 100)
        train_measured(sounds, "counts")


if __name__ == "__main__":
    parts = {"ranks": ranks, "stability": stability, "agreement": agreements, "scale": scale}
    for part in sys.argv[1:] or parts:
        parts[part]()
