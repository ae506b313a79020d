"""Print the tables of docs/evidence/prominence-paper.md.

    python benchmarks/prominence_paper.py DATA [PART...] [--out DIR] [--update-docs]

DATA holds prominence/CORPUS/SPEAKER/, with a tier `prominence` in each TextGrid.
"""

import argparse
import itertools
import re
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy import stats

from praatprosody import prominence
from praatprosody.io.tables import Rows
from praatprosody.io.textgrid import read_textgrid
from praatprosody.speech.word_tiers import find_word_tiers
from praatprosody.stats.estimate import Estimate

SP2 = [f"sp2-{language}" for language in ("de", "en", "fr", "hu", "mk", "sr")]
OTHERS = ["todi-nl", "factives-en", "lwazi-af"]
FAMILIES = {"sp2-de": "Germanic", "sp2-en": "Germanic", "sp2-mk": "Slavic", "sp2-sr": "Slavic"}
SP2_FIELDS = r"\w+/(?P<language>\w\w)_(?P<speaker>\w+)_(?P<item>[A-Z]\d\d)(?P<condition>E?)"
COMMANDS = {"cross": "cross.csv", "ablate": "ablation.csv", "divergence": "divergence.csv"}
(SHIPPED,) = prominence.Model.load().versions
RUN = {"jobs": 1, "quiet": True}
EVIDENCE = Path(__file__).parents[1] / "docs" / "evidence"
PAGES = [EVIDENCE / "prominence-paper.md", EVIDENCE / "adapting.md"]


def markdown(rows):
    names = list(dict.fromkeys(name for row in rows for name in row))
    cells = [[row.get(name, "") for name in names] for row in rows]
    texts = [[f"{c:.3f}" if isinstance(c, float) else str(c) for c in row] for row in cells]
    lines = [f"| {' | '.join(line)} |\n" for line in (names, *texts)]
    return "".join([lines[0], f"|{'---|' * len(names)}\n", *lines[1:]])


def update_docs(table):
    """Replace the table whose first two headings are the same."""
    start = "|".join(table.split("|")[:3])
    old = re.compile(rf"^{re.escape(start)}.*\n(?:\|.*\n)*", re.MULTILINE)
    (page,) = (page for page in PAGES if old.search(page.read_text("utf-8")))
    page.write_text(old.sub(lambda _: table, page.read_text("utf-8")), "utf-8")


def table_of(result, name):
    if result.failures:
        raise SystemExit(result.failures[0])
    return result.table(name)


def estimate(row, measure):
    return Estimate(*(float(row[measure + end] or "nan") for end in ("", "_low", "_high")))


def between(rows, training, measure):
    return {
        (row["train"], row["test"]): float(row[measure])
        for row in rows
        if row["training"] == training and row["train"] != row["test"]
    }


def write_sentences(inputs, path):
    """These corpora's file names do not say which sentence is read, but their words do."""
    rows = []
    for grid in (grid for folder in inputs for grid in folder.rglob("*.TextGrid")):
        words = find_word_tiers(read_textgrid(grid))[0].words
        rows.append({"file": grid.stem, "item": " ".join(word.text.lower() for word in words)})
    path.write_bytes(Rows.of_rows(rows).to_bytes())
    return path


def paper(data, out):
    """Tables 1 to 6, and whether one table predicts another."""
    sentences = write_sentences([data / corpus for corpus in OTHERS], out / "sentences.csv")
    tables = defaultdict(list)
    for corpora, options in ((SP2, {"fields": SP2_FIELDS}), (OTHERS, {"metadata": sentences})):
        inputs, folder = (
            [data / corpus for corpus in corpora],
            out / ("sp2" if corpora is SP2 else "others"),
        )
        for command, name in COMMANDS.items():
            result = getattr(prominence, command)(inputs, folder, split_by="item", **options, **RUN)
            tables[command] += table_of(result, name)
    yield ("Transfer", [transfer(tables["cross"], corpus) for corpus in SP2 + OTHERS])
    yield ("Thresholds", [thresholds(tables["cross"], corpus) for corpus in SP2 + OTHERS])
    by_corpus = defaultdict(dict)
    for row in tables["ablate"]:
        by_corpus[row["corpus"]] |= {"Corpus": row["corpus"], row["features"]: float(row["auc"])}
    yield ("Feature sets", list(by_corpus.values()))
    divergences = []
    for corpora in (SP2, OTHERS):
        rows = [row for row in tables["divergence"] if row["corpus"] in corpora]
        for extreme in (min, max):
            row = extreme(rows, key=lambda row: float(row["divergence"]))
            pair = f"{row['corpus']}, {row['other']}"
            divergences.append(
                {"Pair": pair, "KL": estimate(row, "divergence"), "By chance": float(row["chance"])}
            )
    yield ("Least and greatest divergence", divergences)
    yield ("What predicts transfer", list(predictors(tables)))


def own_and_others(rows, corpus):
    tested = [row for row in rows if row["test"] == corpus and row["training"] != "equal"]
    singles = {row["train"]: row for row in tested}
    return singles.pop(corpus), singles.pop("all others"), list(singles.values())


def transfer(rows, corpus):
    own, others, singles = own_and_others(rows, corpus)
    equal = between(rows, "equal", "auc")
    return {
        "Tested on": corpus,
        "Duration alone": float(own["duration_auc"]),
        "Own corpus": estimate(own, "auc"),
        "One other, mean": np.mean([float(row["auc"]) for row in singles]),
        "The same, equal minutes": np.mean([v for (_, test), v in equal.items() if test == corpus]),
        "One other, best": "{auc:.5} ({train})".format(
            **max(singles, key=lambda row: float(row["auc"]))
        ),
        "All others": estimate(others, "auc"),
        f"Own corpus, `{SHIPPED}`": float(own[f"{SHIPPED}_auc"]),
        f"All others, `{SHIPPED}`": float(others[f"{SHIPPED}_auc"]),
    }


def thresholds(rows, corpus):
    own, others, singles = own_and_others(rows, corpus)
    return {
        "Tested on": corpus,
        "Majority": float(own["majority"]),
        "Own corpus": estimate(own, "accuracy"),
        "One other, mean": np.mean([float(row["accuracy"]) for row in singles]),
        "All others": estimate(others, "accuracy"),
    }


def predictors(tables):
    """Correlate transfer with each likeness. The pairs share corpora, so permute the corpora."""
    auc = between([row for row in tables["cross"] if row["test"] in SP2], "equal", "auc")
    kl = tables["divergence"]
    profiles = defaultdict(list)
    for row in tables["ablate"]:
        if row["features"] not in ("all", SHIPPED):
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
        yield {"Likeness": name, "Spearman's rho": f"{correlations[0]:.2f}", "p": f"{chance:.2f}"}


def curve(data, out):
    """Figure 2, with SP2 as the base corpus."""
    options = {"minutes": "1,2,5,10,15", **RUN}
    target, base = data / "lwazi-af", [data / corpus for corpus in SP2]
    by_minutes = defaultdict(dict)
    for row in table_of(
        prominence.curve(target, out / "curve.csv", base=base, **options), "curve.csv"
    ):
        test = f", p {float(row['p']):.3f}" if row["p"] else ""
        cells = by_minutes[f"{float(row['minutes']):.0f}"]
        cells[row["method"]] = f"{estimate(row, 'accuracy')}{test}"
    base_row = by_minutes.pop("0")
    rows = [{"Minutes": minutes, **cells} for minutes, cells in by_minutes.items()]
    yield (
        "Curve",
        [
            {
                "Minutes": 0,
                "alone": "",
                **dict.fromkeys(("prior", "pool", "daume"), base_row["base"]),
            },
            *rows,
        ],
    )


def main(parts, description):
    by_name = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(by_name)}; default: all")
    parser.add_argument("--out", type=Path, help="keep the tables and figures in this folder")
    parser.add_argument("--update-docs", action="store_true", help="write the tables into docs/")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.out or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for part in arguments.parts or by_name:
            for title, rows in by_name[part](arguments.data / "prominence", folder):
                print(f"{title}\n\n{markdown(rows)}", flush=True)
                if arguments.update_docs:
                    update_docs(markdown(rows))


if __name__ == "__main__":
    main((paper, curve), __doc__)
