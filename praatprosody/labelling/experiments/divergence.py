"""The `divergence` command."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import permutations
from typing import Annotated, Any, NamedTuple, Unpack

import numpy as np
import pandas as pd
from scipy import special

from praatprosody.corpus.options import Names, Recordings, Seed, TableOut, listed
from praatprosody.corpus.result import Result
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.labelling.feature_sets import PAPER_FEATURES
from praatprosody.labelling.options import CORPORA_FOLDER, By, Features, LabelOptions, SplitBy
from praatprosody.labelling.run import LabelledRun, Row
from praatprosody.labelling.trials import groups_of
from praatprosody.labelling.words import Words
from praatprosody.options import Option
from praatprosody.report import experiments as text
from praatprosody.report.accuracy import grouping
from praatprosody.speech.units import Floats
from praatprosody.stats.estimate import Estimate
from praatprosody.stats.groups import Groups
from praatprosody.stats.mixtures import Mixtures, kl_divergence, moments
from praatprosody.stats.resampling import margin, on_all, resample

_FEWEST_WORDS = 5  # of a type in each corpus, for its mean and SD
# Resamples are many, so they are integrated on evenly spaced quantiles and not by Monte Carlo.
_QUANTILES = special.ndtri((np.arange(50) + 0.5) / 50)


@command(
    "prominence divergence english french --out divergence",
    Form(
        "Compare cues across corpora",
        "divergence",
        ("task", "labels", "tier", "fields", "metadata"),
        folder=CORPORA_FOLDER,
        subfolders=True,
    ),
)
def divergence(
    inputs: Recordings,
    out: TableOut = None,
    *,
    features: Features = None,
    columns: Annotated[
        Names, Option("A feature to compare. Default: the paper's four.", metavar="NAME")
    ] = None,
    by: By = None,
    split_by: SplitBy = None,
    seed: Seed = 0,
    **options: Unpack[LabelOptions],
) -> Result:
    """Compare corpora by their features' distributions (Rosenberg et al. 2012, tables 5 and 6).

    Each input is a corpus of its own, unless the column `by` says which corpus a word is of.

    Examples
    --------
    >>> result = pp.prominence.divergence(["labelled", "more-labelled"])
    >>> table = result.to_pandas("divergence.csv")
    """
    from praatprosody.report import experiment_figures

    own: dict[str, Any] = {"columns": columns, "by": by, "split_by": split_by, "seed": seed}
    with LabelledRun(
        "divergence",
        inputs,
        out,
        "divergence.csv",
        features=features or PAPER_FEATURES,
        **own,
        **options,
    ) as run:
        words = run.words()
        names = _choose(words, [name for given in listed(columns) for name in given.split(",")])
        parts, classes = words.several_corpora(), _shared_classes(run, words)
        corpora = {
            name: _Corpus.of(name, part, names, classes, seed) for name, part in parts.items()
        }
        rows = [
            {"corpus": one, "other": other, **_compare(corpora[one], corpora[other], names, seed)}
            for one, other in permutations(corpora, 2)
        ]
        means = _class_rows(corpora, names, classes)
        run.say("Means and standard deviations:", means)
        run.say(*grouping({name: corpus.groups for name, corpus in corpora.items()}, split=False))
        run.say(*text.divergence(rows))
        run.write_table(f"{run.stem}-classes.csv", means)
        draw = partial(experiment_figures.divergence, rows, means, list(classes.values()))
        run.write_results(rows, draw)
    return run.result


def _choose(words: Words, names: Sequence[str]) -> list[str]:
    if missing := [name for name in names if name not in words.features]:
        raise ProsodyError(
            f'No feature is called "{missing[0]}". `prominence.features()` lists the columns; '
            "choose the sets with `features=`."
        )
    usual = [name for own in words.sets.values() for name in own.representative]
    return list(dict.fromkeys(names or usual or words.features.columns))


def _shared_classes(run: LabelledRun, words: Words) -> dict[str, str]:
    """Return the classes that every corpus has, with their names in the table."""
    fewest = pd.crosstab(words.keys["corpus"], words.keys["label"]).min()
    shared = words.task.column_names(fewest.index[fewest >= _FEWEST_WORDS])
    if not shared:
        raise ProsodyError(f"No label is on {_FEWEST_WORDS} words of each corpus. Label more.")
    if rare := [own for own in words.classes if own not in shared]:
        run.say(f"Left out, as some corpus has under {_FEWEST_WORDS} of them: {', '.join(rare)}.")
    return shared


class _Corpus(NamedTuple):
    mixtures: Mixtures
    resampled: list[Mixtures]
    groups: Groups

    @staticmethod
    def of(
        name: str, words: Words, columns: list[str], classes: Mapping[str, str], seed: int
    ) -> "_Corpus":
        members = np.column_stack([words.keys["label"] == own for own in classes]).astype(float)
        statistic = partial(moments, words.features[columns].to_numpy(float), members)
        whole, groups = on_all(statistic, len(words))[:, 0], groups_of(words)
        for column, sds in zip(columns, whole[2], strict=True):
            if np.isnan(sds).any():
                raise ProsodyError(
                    f"{column} does not vary within each class of words in {name}. "
                    "Label more, or choose other features with `columns=`."
                )
        resampled = [Mixtures(*own) for own in resample(groups, statistic, seed)]
        return _Corpus(Mixtures(*whole), resampled, groups)


def _compare(first: _Corpus, second: _Corpus, columns: Sequence[str], seed: int) -> Row:
    @np.errstate(divide="ignore", invalid="ignore")
    def total(one: Mixtures, other: Mixtures) -> Floats:
        return np.asarray(kl_divergence(one, other, _QUANTILES).sum(axis=-1, keepdims=True))

    parts = np.maximum(kl_divergence(first.mixtures, second.mixtures, seed=seed), 0)
    value = float(parts.sum())
    half = np.hypot(
        margin(first.groups, [total(own, second.mixtures) for own in first.resampled]),
        margin(second.groups, [total(first.mixtures, own) for own in second.resampled]),
    ).item()
    chance = sum(
        max(float(np.nanmean(total(own, corpus.mixtures))) for own in corpus.resampled)
        for corpus in (first, second)
    )
    return {
        "divergence": Estimate(value, max(value - half, 0.0), value + half),
        "chance": np.nan if np.isnan(half) else chance,
        **dict(zip(columns, parts.tolist(), strict=True)),
    }


def _class_rows(
    corpora: Mapping[str, _Corpus], columns: Sequence[str], classes: Mapping[str, str]
) -> list[Row]:
    rows = []
    for name, corpus in corpora.items():
        for column, *figures in zip(columns, *corpus.mixtures, strict=True):
            row: Row = {"corpus": name, "feature": column}
            for own, share, mean, sd in zip(classes.values(), *figures, strict=True):
                row |= {f"{own}_share": share, f"{own}_mean": mean, f"{own}_sd": sd}
            row.pop("other_share", None)  # it is what the yeses leave
            rows.append(row)
    return rows
