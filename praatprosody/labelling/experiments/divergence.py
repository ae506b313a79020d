"""The `divergence` command."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import permutations
from typing import Annotated, NamedTuple, Unpack

import numpy as np
from scipy import special

from praatprosody.corpus.options import Names, Recordings, Seed, TableOut, listed
from praatprosody.corpus.result import Result
from praatprosody.declaration import command
from praatprosody.errors import ProsodyError
from praatprosody.labelling.accuracy import margin, resample, shown
from praatprosody.labelling.comparing import Row, describe_units, several_corpora, write_results
from praatprosody.labelling.options import By, Features, LabelOptions, LabelTiers, SplitBy
from praatprosody.labelling.reading import LabelledRun
from praatprosody.labelling.splits import Units, units_of
from praatprosody.labelling.words import Codes, Words
from praatprosody.options import Option
from praatprosody.speech.units import Floats
from praatprosody.stats.estimate import Estimate

PAPER_COLUMNS = (
    "pitch_z_mean_in_1_1",
    "intensity_z_mean_in_1_1",
    "spectral_z_mean_in_1_1",
    "duration_word",
)
SAMPLES = 100_000

# Resamples are many, so they are integrated on evenly spaced quantiles and not by Monte Carlo.
_QUANTILES = special.ndtri((np.arange(50) + 0.5) / 50)


class Mixtures(NamedTuple):
    """A two-component Gaussian mixture for each feature.

    Each array's last two axes are the feature and the class, with prominent words first.
    """

    shares: Floats
    means: Floats
    sds: Floats

    def log_density(self, values: Floats) -> Floats:
        shares, means, sds = (part[..., None, None] for part in self)
        parts = np.log(shares / sds) - ((values[..., None, :, :] - means) / sds) ** 2 / 2
        return np.asarray(np.logaddexp(parts[..., 0, :, :], parts[..., 1, :, :]))


def kl_divergence(
    first: Mixtures, second: Mixtures, noise: Floats | None = None, *, seed: int = 0
) -> Floats:
    """Return KL(first || second) for each feature, by Monte Carlo (Hershey and Olsen 2007).

    `noise` are the standard normal samples for each component.
    """
    if noise is None:
        noise = np.random.default_rng(seed).standard_normal(SAMPLES // 2)
    values = first.means[..., None] + first.sds[..., None] * noise
    ratios = first.log_density(values) - second.log_density(values)
    return np.asarray((first.shares * ratios.mean(axis=-1)).sum(axis=-1))


@command("prominence divergence english french --out divergence")
def divergence(
    inputs: Recordings,
    out: TableOut = None,
    *,
    labels: LabelTiers = None,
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
    apart, names = listed(split_by), listed(columns)
    settings = {"columns": names, "by": by, "split_by": apart, "seed": seed}
    with LabelledRun(
        "divergence",
        inputs,
        out,
        "divergence.csv",
        labels=labels,
        features=features,
        settings=settings,
        **options,
    ) as run:
        words = run.words(columns=apart, by=by)
        names = _choose(words, [name for text in names for name in text.split(",")])
        corpora = {
            name: _Corpus.of(name, own, names, units_of(own, apart), seed)
            for name, own in several_corpora(words).items()
        }
        classes = _class_rows(corpora, names)
        rows = [
            {
                "corpus": first,
                "other": second,
                **_compare(corpora[first], corpora[second], names, seed),
            }
            for first, second in permutations(corpora, 2)
        ]
        run.say("Means and standard deviations:", classes)
        run.say(*describe_units({name: own.units for name, own in corpora.items()}, split=False))
        run.say(
            "KL(corpus || other), summed over the features. `chance` is what sampling alone gives:",
            shown(rows, "corpus", "other", "divergence", "chance"),
        )

        from praatprosody.report import experiments_across

        run.write_table(f"{run.stem}-classes.csv", classes)
        write_results(run, run.stem, rows, partial(experiments_across.divergence, rows, classes))
    return run.result


def _choose(words: Words, names: Sequence[str]) -> tuple[str, ...]:
    if missing := [name for name in names if name not in words.features]:
        raise ProsodyError(
            f'No feature is called "{missing[0]}". `prominence.features()` lists the columns; '
            "choose the sets with `features=`."
        )
    chosen = names or [name for name in PAPER_COLUMNS if name in words.features]
    return tuple(dict.fromkeys(chosen or words.features))


class _Corpus(NamedTuple):
    mixtures: Mixtures
    resampled: list[Mixtures]
    units: Units

    @staticmethod
    def of(name: str, words: Words, columns: Sequence[str], units: Units, seed: int) -> "_Corpus":
        statistic = partial(_moments, words, columns)
        whole = statistic(np.zeros(len(words), dtype=np.intp), np.ones((1, 1)))[:, 0]
        for column, sds in zip(columns, whole[2], strict=True):
            if np.isnan(sds).any():
                raise ProsodyError(
                    f"{column} does not vary in both the prominent and the other words of {name}. "
                    "Label more, or choose other features with `columns=`."
                )
        resampled = [Mixtures(*moments) for moments in resample(units, statistic, seed)]
        return _Corpus(Mixtures(*whole), resampled, units)


def _moments(words: Words, columns: Sequence[str], codes: Codes, weights: Floats) -> Floats:
    """Return shares, means and SDs, each by resample, feature and class."""
    values = np.column_stack([words.features[name] for name in columns])
    classes = np.column_stack([words.prominent, ~words.prominent])
    counted = np.isfinite(values)[:, :, None] & classes[:, None, :]
    values = np.where(counted, values[:, :, None], 0.0)
    sums = np.zeros((weights.shape[1], 3, *values.shape[1:]))
    np.add.at(sums, codes, np.stack([counted, values, values**2], axis=1))
    counts, totals, squares = np.moveaxis(np.tensordot(weights, sums, 1), 1, 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        means = totals / counts
        variances = squares / counts - means**2
        sds = np.sqrt(np.where(variances > 1e-12 * squares / counts, variances, np.nan))
        return np.array([counts / counts.sum(axis=-1, keepdims=True), means, sds])


def _compare(first: _Corpus, second: _Corpus, columns: Sequence[str], seed: int) -> Row:
    def total(one: Mixtures, other: Mixtures) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.asarray(kl_divergence(one, other, _QUANTILES).sum(axis=-1, keepdims=True))

    parts = np.maximum(kl_divergence(first.mixtures, second.mixtures, seed=seed), 0)
    value = float(parts.sum())
    half = np.hypot(
        margin(first.units, [total(own, second.mixtures) for own in first.resampled]),
        margin(second.units, [total(first.mixtures, own) for own in second.resampled]),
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


def _class_rows(corpora: Mapping[str, _Corpus], columns: Sequence[str]) -> list[Row]:
    return [
        {
            "corpus": name,
            "feature": column,
            "prominent_share": shares[0],
            "prominent_mean": means[0],
            "prominent_sd": sds[0],
            "other_mean": means[1],
            "other_sd": sds[1],
        }
        for name, corpus in corpora.items()
        for column, shares, means, sds in zip(columns, *corpus.mixtures, strict=True)
    ]
