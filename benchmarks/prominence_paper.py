"""Print the figures of docs/prominence-findings.md and docs/studies.md.

    python benchmarks/prominence_paper.py DATA [PART...] [--out DIR]

DATA holds prominence/CORPUS/SPEAKER/, with a tier `prominence` in each TextGrid.
"""

import argparse
import itertools
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile
from scipy import stats

import praatprosody
from praatprosody import prominence
from praatprosody.io.tables import as_columns
from praatprosody.prominence.fitting import Base, fit
from praatprosody.prominence.measures import Scores
from praatprosody.prominence.reading import LabelledRun
from praatprosody.prominence.splits import held_out, units_of
from praatprosody.prominence.words import PAPER_FEATURES, codes_of

SP2 = [f"sp2-{language}" for language in ("de", "en", "fr", "hu", "mk", "sr")]
ACCENTS = ["todi-nl", "factives-en", "lwazi-af"]
FAMILIES = {"sp2-de": "Germanic", "sp2-en": "Germanic", "sp2-mk": "Slavic", "sp2-sr": "Slavic"}
SP2_FIELDS = r"(?P<speaker>[^/]+)/\w+_(?P<item>[A-Z]\d\d)(?P<condition>E?)"
SENTENCES_APART = {"fields": SP2_FIELDS, "split_by": "item"}
RUN = {"jobs": 1, "quiet": True}
DRAWS = 10
SETTINGS_CHOSEN_ON = 200  # the first files of lwazi-af


def show(title, result):
    print(f"\n## {title}")
    for part in result.summary:
        print(part if isinstance(part, str) else as_columns(part))
    for failure in result.failures:
        print("FAILED", failure)
    return result


def between(rows, training, measure):
    return {
        (row["train"], row["test"]): float(row[measure])
        for row in rows
        if row["training"] == training and row["train"] != row["test"]
    }


def paper(data, out):
    """Tables 1 to 6, and whether one table predicts another."""
    for name, corpora, options in (("sp2", SP2, SENTENCES_APART), ("accents", ACCENTS, {})):
        inputs = [data / corpus for corpus in corpora]
        results = {
            command: show(
                f"{command}: {name}",
                getattr(prominence, command)(inputs, out / name, **options, **RUN),
            )
            for command in ("cross", "ablate", "divergence")
        }
        rows = results["cross"].table("cross.csv")
        for measure in ("auc", "error_reduction"):
            print(f"\n## {name}: {measure}")
            transfer(rows, corpora, measure)
        if name == "sp2":
            predictors(results, between(rows, "equal", "auc"))


def transfer(rows, corpora, measure):
    full, equal, others = (between(rows, kind, measure) for kind in ("full", "equal", "all others"))
    own = {r["test"]: r for r in rows if r["training"] == "full" and r["train"] == r["test"]}
    table = []
    for corpus in corpora:
        singles = [value for (_, test), value in full.items() if test == corpus]
        table.append(
            {
                "tested": corpus,
                "own": float(own[corpus][measure]),
                "mean other": np.mean(singles),
                "best other": max(singles),
                "all others": others["all others", corpus],
                "as source": np.mean([v for (train, _), v in equal.items() if train == corpus]),
                "duration auc": float(own[corpus]["duration_auc"]),
            }
        )
    print(as_columns(table))
    print(f"Mean between corpora: {np.mean(list(full.values())):.3f} on whole corpora,")
    print(f"{np.mean(list(equal.values())):.3f} on equal minutes.")


def predictors(results, auc):
    """Correlate transfer with each likeness. The pairs share corpora, so permute the corpora."""
    kl = results["divergence"].table("divergence.csv")
    profiles = defaultdict(list)
    for row in results["ablate"].table("ablation.csv"):
        if row["features"] != "all":
            profiles[row["corpus"]].append(float(row["error_reduction"]))
    likeness = {
        "same family": {(a, b): float(FAMILIES.get(a, a) == FAMILIES.get(b, b)) for a, b in auc},
        "like use of the feature sets": {
            (a, b): -np.linalg.norm(np.subtract(profiles[a], profiles[b])) for a, b in auc
        },
        "low divergence": {(r["other"], r["corpus"]): -float(r["divergence"]) for r in kl},
    }
    # Some corpora are easy whatever is trained on, so each is measured from its own mean.
    ease = {test: np.mean([v for pair, v in auc.items() if pair[1] == test]) for test in SP2}
    gains = [value - ease[test] for (_, test), value in auc.items()]
    for name, values in likeness.items():
        correlations = []
        for order in itertools.permutations(SP2):
            swap = dict(zip(SP2, order, strict=True))
            likes = [values[swap[train], swap[test]] for train, test in auc]
            correlations.append(stats.spearmanr(likes, gains).statistic)
        chance = np.mean(np.array(correlations) >= correlations[0] - 1e-12)
        print(f"Transfer against {name}: rho {correlations[0]:.2f}, one-sided p {chance:.2f}")


def curve(data, out):
    """Figure 2, from a base corpus and from the shipped model."""
    options = {"minutes": "1,2,5,10,15", **RUN}
    target, base = data / "lwazi-af", [data / corpus for corpus in SP2]
    show("curve from SP2", prominence.curve(target, out / "curve-sp2.csv", base=base, **options))
    show("curve from the shipped model", prominence.curve(target, out / "curve.csv", **options))


def read_lwazi(data):
    model = prominence.ProminenceModel.load()
    features = [*model.features, PAPER_FEATURES]
    options = {"labels": None, "features": features, "default_tracker": model.tracker, **RUN}
    with LabelledRun("benchmark", data / "lwazi-af", None, "", **options) as run:
        return model, run.words()


def adapt(data, out):
    """Adapt to five minutes of sound, and test on files that no draw and no setting has seen."""
    model, words = read_lwazi(data)
    files = sorted(set(words.about["file"]))
    seconds = {file: soundfile.info(data / "lwazi-af" / file).duration for file in files}
    number, own = codes_of(words.about["file"]), len(model.features)
    sets = list(words.sets)
    trainers = {
        "shipped": lambda _: model,
        "adapted": Base(model).adapt,
        "alone, the paper's features": lambda drawn: fit(drawn.only(sets[own:])),
        "alone, the shipped model's features": lambda drawn: fit(drawn.only(sets[:own])),
        "alone, both": fit,
    }
    logits = {name: np.empty((DRAWS, len(words))) for name in trainers}
    generator = np.random.default_rng(0)
    for draw, half in itertools.product(range(DRAWS), (0, 1)):
        order = generator.permutation(np.arange(half, len(files), 2))
        chosen = order[np.cumsum([seconds[files[i]] for i in order]) <= 300]
        drawn, test = words[np.isin(number, chosen)], number % 2 != half
        for name, trainer in trainers.items():
            logits[name][draw, test] = trainer(drawn).logits(words[test].features)
    unseen = number >= SETTINGS_CHOSEN_ON
    tested = words[unseen]
    units = units_of(tested)
    scores = {n: Scores(tested.prominent, own[:, unseen], units) for n, own in logits.items()}
    right = {n: ((own.logits >= 0) == tested.prominent).mean(axis=1) for n, own in scores.items()}
    rows = []
    for name, own in scores.items():
        rows.append({"model": name} | {m: own.estimates[m] for m in ("accuracy", "f1", "auc")})
        if name != "adapted":
            rows[-1] |= {f"gain in {m}": g for m, g in scores["adapted"].gain_over(own).items()}
            rows[-1]["draws won"] = f"{(right['adapted'] > right[name]).sum()} of {DRAWS}"
    print(f"\n## adapt: five minutes ({len(drawn)} words); tested on {len(tested)} words, {units}")
    print(as_columns(rows), "Majority:", scores["adapted"].estimates["majority"])


def focus(data, out):
    """The focus study: each target word said emphatically, against the same word said neutrally."""
    options = {"fields": SP2_FIELDS, "with_tier": "target", **RUN}
    words = praatprosody.annotate(data / "sp2-de", out / "focus", **options).table("words.csv")
    targets = defaultdict(dict)
    for word in words:
        if word["target"]:
            targets[word["item"], word["word"]][word["condition"]] = word
    pairs = [(pair[""], pair["E"]) for pair in targets.values() if len(pair) == 2]
    rows = []
    for column in ("duration", "f0_max", "f0_range", "intensity_max", "score", "predicted"):
        values = [[float(w[column]) for w in p] for p in pairs if all(w[column] for w in p)]
        neutral, emphatic = np.array(values).T
        changes = emphatic - neutral
        low, high = stats.ttest_1samp(changes, 0).confidence_interval()
        rows.append(
            {
                "column": column,
                "pairs": len(values),
                "neutral": neutral.mean(),
                "emphatic": emphatic.mean(),
            }
            | {"change": f"{changes.mean():.3f} [{low:.3f}, {high:.3f}]"}
        )
    print("\n## focus: sp2-de", as_columns(rows))


def speed(data, out):
    """Fit and score 100,000 words: lwazi-af repeated, as 2,000 recordings."""
    _, words = read_lwazi(data)
    words = words.only(list(words.sets)[-4:])
    rows = np.resize(np.arange(len(words)), 100_000)
    recordings = np.arange(len(rows)) // 50
    words = replace(
        words,
        features={name: column[rows] for name, column in words.features.items()},
        prominent=words.prominent[rows],
        seconds=words.seconds[rows],
        about={},
        keys=dict.fromkeys(("speaker", "person", "recording", "stretch"), recordings),
    )
    print(f"\n## speed: {len(words)} words, {len(words.features)} features, CPU seconds")
    began = time.process_time()
    fit(words)
    print(f"one fit: {time.process_time() - began:.1f}")
    began, units = time.process_time(), units_of(words)
    estimates = Scores(words.prominent, held_out(words, units.folds(0), fit), units).estimates
    print(f"cross-validation with {len(estimates)} intervals: {time.process_time() - began:.1f}")


PARTS = {part.__name__: part for part in (paper, curve, adapt, focus, speed)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; default: all")
    parser.add_argument("--out", type=Path, help="keep the tables and figures in this folder")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in arguments.parts or PARTS:
            PARTS[part](arguments.data / "prominence", arguments.out or Path(scratch))
