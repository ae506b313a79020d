"""The `features` command."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Unpack

import numpy as np

from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.options import Recordings, TableOut
from praatprosody.corpus.result import Result
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.io.tables import Rows
from praatprosody.labelling.conventions import Label
from praatprosody.labelling.labels import Scheme
from praatprosody.labelling.measuring import Measured, joined, measure_voices
from praatprosody.labelling.options import Features, LabelOptions
from praatprosody.labelling.run import LabelledRun, Row
from praatprosody.report import experiments as text
from praatprosody.speech.units import Floats

# By feature and label: the count, the sum and the sum of squares. They add up in constant memory.
Sums = dict[str, dict[Label, Floats]]


@command(
    "prominence features recordings --out features",
    Form(
        "Table of features",
        "features",
        ("task", "labels", "tier", "fields", "metadata", "features"),
    ),
)
def features(
    inputs: Recordings,
    out: TableOut = None,
    *,
    features: Features = None,
    **options: Unpack[LabelOptions],
) -> Result:
    """Write each word's features, by default those of Rosenberg et al. (2012, section 3).

    Labels are not needed. The column `label` has a word's class, where it has one.

    Examples
    --------
    >>> table = pp.prominence.features("examples", features="duration").to_pandas("features.csv")
    """
    from praatprosody.report import accuracy_figures

    with LabelledRun("features", inputs, out, "features.csv", features=features, **options) as run:
        sums: Sums = defaultdict(dict)
        for source, voices in run.analyse(partial(_tabulate, run.scheme, run.specs)):
            for voice, rows, more in voices:
                run.counts.add(source.file, voice)
                run.append(run.main, rows)
                for name, own in more.items():
                    sums[name] |= {label: sums[name].get(label, 0) + own[label] for label in own}
        if not (words := run.counts.words.total()):
            raise ProsodyError("No word or syllable was found. Check the sounds and `tier=`.")
        if run.scheme.tiers:
            run.counts.require_labels()
        if run.counts.labelled:
            run.say(*run.counts.lines())
        classes = run.task.column_names([own for own in run.counts.words if isinstance(own, str)])
        summary = [_describe(name, own, classes, words) for name, own in sums.items()]
        run.say(f"Rows: {words}. Features: {len(summary)}.")
        ranking = text.feature_ranking(summary, run.task.adjective if run.task.yes_or_no else "")
        run.say(*text.features(ranking))
        run.write_results(summary, partial(accuracy_figures.features, ranking), "-summary")
    return run.result


def _tabulate(
    scheme: Scheme, specs: Sequence[str], analysis: Analysis
) -> list[tuple[Measured, Rows, Sums]]:
    results = []
    for voice in measure_voices(scheme, specs, analysis, everything=True):
        if not voice.sets:
            continue
        columns, labels = voice.features, list(dict.fromkeys(voice.labels.of_words))
        values = np.column_stack(list(columns.values()))
        powers = np.array([np.isfinite(values), np.nan_to_num(values), np.nan_to_num(values) ** 2])
        members = np.array([[own == label for own in voice.labels.of_words] for label in labels])
        totals = (members @ powers).T
        sums = {
            n: dict(zip(labels, own, strict=True)) for n, own in zip(columns, totals, strict=True)
        }
        rows = Rows.of(joined(voice.table, columns), len(values))
        results.append((voice._replace(table={}, sets={}), rows, sums))
    return results


@np.errstate(divide="ignore", invalid="ignore")
def _describe(
    name: str, sums: Mapping[Label, Floats], classes: Mapping[str, str], words: int
) -> Row:
    """The effect is the first class's mean less the second's or, with more, the means' range."""
    parts = [sum(sums.values()), *(sums.get(own, np.zeros(3)) for own in classes)]
    counts, totals, squares = np.array(parts).T
    means = totals / counts
    variances = np.maximum(squares / counts - means**2, 0)
    within = np.sqrt(np.nansum(counts[1:] * variances[1:]) / counts[1:].sum())
    known = means[1:][counts[1:] > 0]
    effect = (
        np.nan if len(known) < 2 else known[0] - known[1] if len(classes) == 2 else np.ptp(known)
    )
    return {
        "feature": name,
        "missing": 1 - counts[0] / words,
        "mean": means[0],
        "sd": np.sqrt(variances[0]),
        **{f"{own}_mean": mean for own, mean in zip(classes.values(), means[1:], strict=True)},
        "effect": effect / within if within > 1e-6 else np.nan,
    }
