"""How well `melody vectors` finds the same tune from other speakers, and how commands scale.

python benchmarks/contours.py DATA [--tracker NAME] [--half chosen|confirming] [--scale]
"""

import argparse
import resource
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile

import praatprosody
from praatprosody.io.textgrid import format_textgrid
from praatprosody.speech.tiers import Grid, Interval

NEAREST = 5


def shares(vectors, tunes, speakers):
    """The share of each interval's nearest, from other speakers, that have its tune."""
    distances = np.linalg.norm(vectors[:, None] - vectors, axis=2)
    distances[speakers[:, None] == speakers] = np.nan
    same = tunes[np.argsort(distances, axis=1)[:, :NEAREST]] == tunes[:, None]
    return np.where(np.isnan(vectors).any(axis=1), 0, same.mean(axis=1))  # no vector is a miss


def with_interval(values, speakers):
    """The mean, and a 95% interval from drawing whole speakers again."""
    sums, counts = np.transpose(
        [(values[speakers == one].sum(), (speakers == one).sum()) for one in np.unique(speakers)]
    )
    draws = np.random.default_rng(0).integers(len(sums), size=(2000, len(sums)))
    low, high = np.percentile(sums[draws].sum(axis=1) / counts[draws].sum(axis=1), [2.5, 97.5])
    return f"{values.mean():.3f} ({low:.3f} to {high:.3f})"


def numbers(rows, names):
    return np.array([[float(row[name] or "nan") for name in names] for row in rows])


def usual_method(rows):
    """Twenty time-normalised points in semitones from the speaker's median, gaps interpolated."""
    contours = numbers(rows, ["semitones"]).reshape(-1, 20)
    for contour in contours:
        if (known := ~np.isnan(contour)).any():
            contour[:] = np.interp(range(20), np.flatnonzero(known), contour[known])
    return contours


def embeddings(folder, files, options):
    """The intonation network's embedding: its mean over the words, and the last word's."""
    result = praatprosody.prominence.features(folder, features="intonation", **options)
    words = result.to_pandas("features.csv").set_index("file").filter(regex=r"^intonation_\d+$")
    return np.array([[*words.loc[[file]].mean(), *words.loc[[file]].iloc[-1]] for file in files])


def tunes(folder, tracker, halves):
    options = {"tier": "contour", "tracker": tracker, "jobs": 1, "quiet": True}
    fields = "{speaker}/{item}"
    rows = praatprosody.contours.vectors(folder, fields=fields, **options).table()
    names = [name for name in rows[0] if name[0] == "v" and name[1:].isdecimal()]
    points = praatprosody.contours.extract(folder, fields=fields, format=None, **options)
    methods = {
        "vectors": numbers(rows, names),
        "vectors, no --fields": numbers(
            praatprosody.contours.vectors(folder, **options).table(), names
        ),
        "usual method": usual_method(points.table("contours.csv")),
        "intonation embedding": embeddings(
            folder, [row["file"] for row in rows], options | {"tier": None}
        ),
    }
    labels, speakers = (np.array([row[name] for row in rows]) for name in ("label", "speaker"))
    people = np.unique(speakers)
    sets = {"chosen": people[::2], "confirming": people[1::2], "all": people}
    for half in halves or sets:
        own = np.isin(speakers, sets[half])
        others = speakers[own, None] != speakers[own]
        chance = ((labels[own, None] == labels[own]) & others).sum(axis=1) / others.sum(axis=1)
        print(
            f"{half}: {len(sets[half])} speakers, {own.sum()} intervals, chance {chance.mean():.3f}"
        )
        found = {name: shares(v[own], labels[own], speakers[own]) for name, v in methods.items()}
        found["vectors less usual"] = found["vectors"] - found["usual method"]
        for name, values in found.items():
            print(f"  {name:<22}{with_interval(values, speakers[own])}")


def scale(folder):
    """Cut the recordings, joined and repeated, into over 50,000 intervals of 0.2 s."""
    speech = np.concatenate(
        [soundfile.read(path, dtype="int16")[0] for path in sorted(folder.rglob("*.flac"))]
    )
    end = len(speech) / 16_000
    with tempfile.TemporaryDirectory() as scratch:
        corpus, out = Path(scratch, "corpus"), Path(scratch, "out")
        corpus.mkdir()
        soundfile.write(corpus / "0.wav", speech, 16_000)
        for copy in range(copies := 36):
            if copy:
                (corpus / f"{copy}.wav").hardlink_to(corpus / "0.wav")
            starts = np.arange(0.2 * copy / copies, end - 0.2, 0.2).tolist()
            grid = Grid(0, end).with_tier("part", [Interval(t, t + 0.2, "x") for t in starts])
            (corpus / f"{copy}.TextGrid").write_bytes(format_textgrid(grid))
        print(f"{copies * end / 3600:.1f} hours; the pitch is cached after the first file")
        api = praatprosody.contours
        for name, command, options in [
            ("vectors", api.vectors, {"tier": "part"}),
            ("contours", api.extract, {"tier": "part"}),
            ("search, typed", api.search, {"like": "3,0"}),
            ("search, example", api.search, {"like": "0.wav:0.1-0.9"}),
            ("cluster", api.cluster, {"tier": "part"}),
        ]:
            began = time.process_time()
            result = command(corpus, out, jobs=1, quiet=True, **options)
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(
                f"  {name:<16}{time.process_time() - began:5.1f} s, peak so far {peak:.0f} MB",
                result.summary[0],
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tracker")
    parser.add_argument("--half", action="append", choices=["chosen", "confirming", "all"])
    parser.add_argument("--scale", action="store_true")
    arguments = parser.parse_args()
    bestiary = arguments.data / "prominence" / "bestiary-en"
    if arguments.scale:
        scale(bestiary)
    else:
        tunes(bestiary, arguments.tracker, arguments.half)
