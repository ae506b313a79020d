"""The `features` command."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Unpack

import numpy as np

from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.options import Recordings, TableOut
from praatprosody.corpus.result import Result
from praatprosody.declaration import command
from praatprosody.errors import ProsodyError
from praatprosody.io.tables import Rows
from praatprosody.labelling.accuracy import shown
from praatprosody.labelling.comparing import Row, write_results
from praatprosody.labelling.labels import PLAIN, PROMINENT, Scheme
from praatprosody.labelling.options import Features, LabelOptions, LabelTiers
from praatprosody.labelling.reading import LabelledRun, Measured, measure_voices
from praatprosody.speech.units import Floats

_MOST_SHOWN = 10
_MOST_DRAWN = 20


@command("prominence features recordings --out features")
def features(
    inputs: Recordings,
    out: TableOut = None,
    *,
    labels: LabelTiers = None,
    features: Features = None,
    **options: Unpack[LabelOptions],
) -> Result:
    """Write each word's features, by default those of Rosenberg et al. (2012, section 3).

    Labels are not needed. The column `label` is 1 or 0 where a word has one.

    Examples
    --------
    >>> table = pp.prominence.features("examples", features="duration").to_pandas("features.csv")
    """
    with LabelledRun(
        "features", inputs, out, "features.csv", labels=labels, features=features, **options
    ) as run:
        sums: dict[str, Floats] = defaultdict(lambda: np.zeros((3, 3)))
        words = 0
        for source, voices in run.analyse(partial(_tabulate, run.scheme, run.specs)):
            for voice, rows, own in voices:
                run.counts.add(source.file, voice.labels, voice.unit, voice.tiers)
                run.append(run.main, rows)
                words += len(voice.labels.kinds)
                for name, moments in own.items():
                    sums[name] += moments
        if not words:
            raise ProsodyError("No word or syllable was found. Check the sounds and `tier=`.")
        if labels:
            run.counts.require_labels()
        if run.counts.origins:
            run.say(*run.counts.lines())
        summary = [_describe(name, own, words) for name, own in sums.items()]
        telling = [row for row in summary if not np.isnan(row["effect"])]
        telling.sort(key=lambda row: -abs(row["effect"]))
        run.say(f"Rows: {words}. Features: {len(summary)}.")

        from praatprosody.report import experiments

        if telling:
            title = "The features that set prominent words apart most"
            bars = {row["feature"]: row["effect"] for row in telling[:_MOST_DRAWN]}
            figure = partial(experiments.bars, bars, "Prominent less other words (SD)", title)
            run.say(f"{title}:", telling[:_MOST_SHOWN])
        else:
            title, lacking = (
                "The features most often missing",
                sorted(summary, key=lambda row: -row["missing"]),
            )
            bars = {row["feature"]: row["missing"] for row in lacking[:_MOST_DRAWN]}
            figure = partial(experiments.bars, bars, "Share of words with no value", title)
            run.say(f"{title}:", shown(lacking[:_MOST_SHOWN], "feature", "missing", "mean", "sd"))
        write_results(run, f"{run.stem}-summary", summary, figure)
    return run.result


def _tabulate(
    scheme: Scheme, specs: Sequence[str], analysis: Analysis
) -> list[tuple[Measured, Rows, dict[str, Floats]]]:
    """Return each voice's rows, and for each feature the sums that its summary needs."""
    results = []
    for voice in measure_voices(scheme, specs, analysis, everything=True):
        if not voice.sets:
            continue
        columns = {name: own for columns in voice.sets.values() for name, own in columns.items()}
        table, kinds = dict(voice.table), np.array(voice.labels.kinds)
        for name, column in columns.items():
            table[f"feature_{name}" if name in table else name] = column
        values = np.column_stack(list(columns.values()))
        powers = np.array([np.isfinite(values), np.nan_to_num(values), np.nan_to_num(values) ** 2])
        classes = np.array([np.ones(len(kinds)), kinds == PROMINENT, kinds == PLAIN])
        totals: Floats = np.asarray(classes @ powers, np.float64)
        sums = {name: totals[:, :, number] for number, name in enumerate(columns)}
        rows = Rows.of(table, len(kinds))
        results.append((voice._replace(table={}, sets={}), rows, sums))
    return results


def _describe(name: str, sums: Floats, words: int) -> Row:
    """`sums` has counts, sums and sums of squares: of all, the prominent and the other words."""
    counts, totals, squares = sums
    with np.errstate(divide="ignore", invalid="ignore"):
        means = totals / counts
        variances = np.maximum(squares / counts - means**2, 0)
        within = np.sqrt(counts[1:] @ variances[1:] / counts[1:].sum())
    return {
        "feature": name,
        "missing": 1 - counts[0] / words,
        "mean": means[0],
        "sd": np.sqrt(variances[0]),
        "prominent_mean": means[1],
        "other_mean": means[2],
        "effect": (means[1] - means[2]) / within if within > 1e-6 else np.nan,
    }
