"""Print the tables of docs/evidence/adapting.md.

    python benchmarks/adapting.py DATA [PART...] [--out DIR] [--update-docs]

DATA holds prominence/CORPUS/SPEAKER/, with a TextGrid beside each sound.
"""

import time
import timeit
from dataclasses import replace

import numpy as np
import pandas as pd
import soundfile
from prominence_paper import RUN, main

from praatprosody import prominence
from praatprosody.labelling.feature_sets import PAPER_FEATURES
from praatprosody.labelling.fitting import fit
from praatprosody.labelling.run import LabelledRun
from praatprosody.labelling.task import TASKS
from praatprosody.labelling.trials import Trial, class_logits

DRAWS = 5
SHUFFLES = 400
SHOWN = {"accuracy": "Accuracy", "f1": "F1", "auc": "AUC"}


def read(inputs, **options):
    with LabelledRun("benchmark", inputs, None, "", **options, **RUN) as run:
        return run.words()


def five_minutes(sounds, seed):
    order = [sounds[i] for i in np.random.default_rng(seed).permutation(len(sounds))]
    ends = np.cumsum([soundfile.info(sound).duration for sound in order])
    return [sound for sound, end in zip(order, ends, strict=True) if end <= 300]


def adapt(data, out):
    """Adapt to five minutes of sound, and test on files that no draw and no setting has seen."""
    lwazi, urmi = (sorted((data / name).rglob("*.flac")) for name in ("lwazi-af", "urmi-aii"))
    tales = [sound for sound in urmi if sound.stem.startswith(("A4_", "A9_"))]
    cases = [
        ("lwazi-af", "prominence", lwazi[:200], lwazi[200:]),
        ("urmi-aii", "boundary", tales, [sound for sound in urmi if sound not in tales]),
    ]
    rows = []
    for corpus, task, pool, unseen in cases:
        draws = [five_minutes(pool, seed) for seed in range(DRAWS)]
        models = {"shipped": [prominence.Model.load(task=TASKS[task])]}
        for name, command in {"`adapt`": prominence.adapt, "`train`": prominence.train}.items():
            models[name] = [command(drawn, task=task, **RUN).model for drawn in draws]
        sets = [spec for own in models.values() for spec in own[0].features]
        words = read(unseen, task=task, features=sets)
        if task == "boundary":  # that a file's last word ends a phrase is no news
            words = words[words.table["file"].duplicated(keep="last")]
        trial = Trial.of(words, 0)
        scores = {
            name: trial.scores(np.array([class_logits(model, words) for model in own]))
            for name, own in models.items()
        }
        first = {"Corpus and task": f"`{corpus}`, {task}, {len(words)} words"}
        for name, own in scores.items():
            rows.append(first | {"Model": name} | {t: own.estimates[m] for m, t in SHOWN.items()})
            first = {"Corpus and task": ""}
        for other in ("shipped", "`train`"):
            gains = scores["`adapt`"].gain_over(scores[other])
            rows.append({"Model": f"`adapt` less {other}"} | {SHOWN[m]: gains[m] for m in SHOWN})
        rows.append({"Model": "majority", "Accuracy": scores["shipped"].estimates["majority"]})
    yield "Five minutes", rows


def inventories(data, out):
    """Adapt the other tasks to the corpora's own ToBI-style tiers."""
    rows = []
    for corpus, task, fields in [
        ("todi-nl", "accent-type", None),
        ("derry-en", "accent-type", "{speaker}/{item}"),
        ("derry-en", "boundary-tone", "{speaker}/{item}"),
    ]:
        result = prominence.adapt(data / corpus, task=task, labels="tones", fields=fields, **RUN)
        table = result.to_pandas().set_index("model")
        cells = {"Corpus": f"`{corpus}`", "Task": task, "Classes": len(result.model.classes)}
        cells |= {"Words": table.words["base"], "Majority": table.majority["base"]}
        for title, model in {"Shipped": "base", "Adapted": "adapted: prior"}.items():
            ends = table.loc[model, ["accuracy", "accuracy_low", "accuracy_high"]]
            cells[title] = "{:.3f} [{:.3f}, {:.3f}]".format(*ends)
        rows.append(cells)
    yield "Inventories", rows


def coverage(data, out):
    """Shuffle the labels, so that the true AUC is 0.5, and see how often the interval holds it."""
    rows = []
    for corpus, options in [
        ("todi-nl", {}),
        ("todi-nl", {"features": "duration"}),
        ("factives-en", {"fields": "{speaker}/{item}"}),
    ]:
        words, generator, held = read(data / corpus, **options), np.random.default_rng(0), []
        for seed in range(SHUFFLES):
            labels = generator.permutation(words.keys["label"].to_numpy())
            trial = Trial.of(replace(words, keys=words.keys.assign(label=labels)), seed)
            scores = trial.held_out(fit)
            intervals = (own.estimates["auc"] for own in (scores, trial.scores(scores.logits)))
            held.append([low <= 0.5 <= high for _, low, high in intervals])
        widened, plain = (f"{share:.1%}" for share in np.mean(held, axis=0))
        cells = {"Corpus": f"`{corpus}`", "Features": len(words.features.columns)}
        rows.append(cells | {"By": trial.groups, "Covered": widened, "Bootstrap alone": plain})
    yield "Coverage", rows


def speed(data, out):
    """Fit and score 100,000 words: todi-nl repeated, as 2,000 recordings."""
    words = read(data / "todi-nl", features=PAPER_FEATURES)
    rows = np.resize(np.arange(len(words)), 100_000)
    files = dict.fromkeys(("speaker", "person", "recording", "stretch"), np.arange(len(rows)) // 50)
    keys = words.keys.iloc[rows].assign(**files)
    features = words.features.iloc[rows]
    words = replace(words, features=features, keys=keys, table=pd.DataFrame(index=keys.index))
    jobs = {
        "fit a model": lambda: fit(words),
        "cross-validate it, with intervals": lambda: Trial.of(words, 0).held_out(fit).estimates,
    }
    times = {n: timeit.timeit(job, timer=time.process_time, number=1) for n, job in jobs.items()}
    yield "Speed", [{"Job": name, "Seconds": f"{seconds:.1f}"} for name, seconds in times.items()]


if __name__ == "__main__":
    main((adapt, inventories, coverage, speed), __doc__)
