"""The sentences and tables that say how good a model is."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from praatprosody.stats.accuracy import MEASURES
from praatprosody.stats.estimate import Estimate
from praatprosody.stats.groups import Caveat, Groups

Row = Mapping[str, Any]
Said = Iterator[str | list[dict[str, Any]]]

MOST_SHOWN = 10
BASELINES = {"duration": "word duration alone", "pause": "pause alone"}

_CAVEATS = {
    Caveat.SPEAKERS_UNKNOWN: (
        "No column `speaker` says who speaks (`fields=`), so each file counts as another "
        "person. If some are the same, the figures may not hold for new speakers."
    ),
    Caveat.ONE_SPEAKER: (
        "There is one speaker only, so the figures hold for that speaker and no other."
    ),
    Caveat.SPEAKERS_MIXED: (
        "The {people} speakers are not kept apart, so the figures hold for them and no others."
    ),
    Caveat.FEW_GROUPS: "So few groups say little about others, and the intervals are wide.",
}
_MARKS = {
    "prominence": "Prominence was",
    "boundary": "Phrase ends were",
    "accent-type": "Accent types were",
    "boundary-tone": "Boundary tones were",
}


class SampleSize(NamedTuple):
    """`speakers` is 0 where no column names them."""

    words: int
    unit: str
    speakers: int
    recordings: int

    def __str__(self) -> str:
        number, noun = (
            (self.speakers, "speaker") if self.speakers else (self.recordings, "recording")
        )
        return f"{self.words} {self.unit}s from {number} {noun}{'s' * (number != 1)}"


def share_right(rows: Sequence[Row]) -> str:
    """Return what these rows call the share of words that are marked as they are labelled."""
    return "agreement" if "agreement" in rows[0] else "accuracy"


def shown(rows: Sequence[Row], *names: str) -> list[dict[str, Any]]:
    """Return some columns for the screen, with each estimate as text."""
    return [
        {n: str(row[n]) if isinstance(row[n], Estimate) else row[n] for n in names if n in row}
        for row in rows
    ]


def not_blind(seen: int, words: int, unit: str) -> str:
    return (
        f"{seen} of the {words} {unit}s were labelled in sight of a model's marks, and people "
        "leave most marks as they find them. The figures below show agreement with those labels, "
        "and flatter that model. For figures to publish, label a blind `sample()`."
    )


def speakers_on_both_sides(names: Sequence[str]) -> str:
    return (
        f"Speakers named both in `inputs=` and in `test=`: {', '.join(names[:5])}. If they are the "
        "same people, the figures are too good for new ones; see `split_by='speaker'`."
    )


def grouping(groups: Mapping[str, Groups], *, split: bool = True) -> Said:
    """Say how each corpus was split and resampled, and once what follows from that."""
    ways, caveats = [], defaultdict(list)
    for corpus, own in groups.items():
        way = f"by {own}" if own.can_split else "cannot be had from so little speech"
        ways.append(f"{way} in {corpus}" if corpus else way)
        for caveat in own.caveats:
            caveats[_CAVEATS[caveat].format(people=own.people)].append(corpus)
    yield f"{'Cross-validation and ' * split}95% intervals {'; '.join(ways)}."
    for line, corpora in caveats.items():
        yield f"{', '.join(corpora)}: {line}" if len(corpora) < len(groups) else line


def training(weights: Sequence[Row], words: int, unit: str, minutes: float, penalty: float) -> Said:
    yield f"Trained on {words} {unit}s ({minutes:.1f} minutes), with the penalty {penalty:.3g}."
    yield f"The largest of {len(weights)} weights, per SD:"
    yield shown(weights[:MOST_SHOWN], *weights[0])
    yield "`prominence.evaluate()` says how accurate such a model is on new speech."


def verdict(rows: Sequence[Row], adapted: str) -> Said:
    right = share_right(rows)
    majority = {"model": "majority", right: rows[0]["majority"]}
    yield shown([*rows, majority], "model", right, "f1", "auc")
    gain: Estimate = next(row for row in rows if row["model"] == adapted)[f"{right}_over_base"]
    if gain.low > 0:
        yield f"The adapted model is better than the base: {right} gains {gain}."
    elif gain.high < 0:
        yield f"The adapted model is worse: {right} changes by {gain}. Keep the base."
    else:
        yield (
            f"These words do not show that the adapted model is better: {right} changes by {gain}. "
            "More labelled speech may tell."
        )


def evaluation(rows: Sequence[Row], cue: str) -> Said:
    right = share_right(rows)
    for annotator in dict.fromkeys(row.get("annotator") for row in rows):
        own = [row for row in rows if row.get("annotator") == annotator]
        if annotator:
            yield f"Against {annotator}:"
        yield [
            {"measure": name, **{row["model"]: str(row[name]) for row in own}}
            for name in (right, *MEASURES[1:], "kappa")
        ]
        if gain := own[0].get(f"{right}_over_{cue}"):
            yield f"{right.capitalize()} over {cue} alone: {gain}."


def annotators(rows: Sequence[Row]) -> Said:
    yield "The annotators against each other:"
    yield shown(rows, *rows[0])


def methods(
    task: str, version: str, sample: SampleSize, rows: Sequence[Row], between: Sequence[Row]
) -> str:
    """`rows` has the model's figures against each annotator."""
    people = {1: "An annotator", 2: "Two annotators"}.get(len(rows), f"{len(rows)} annotators")
    sentences = [
        f"{_MARKS.get(task, f'{task.capitalize()} was')} labelled automatically with praatprosody "
        f'{version} (model "{PurePath(rows[0]["model"]).name}").',
        f"{people} labelled a random sample of {sample} without seeing the automatic labels.",
        *(
            f"Against {row.get('annotator', 'these labels')}, accuracy was "
            f"{_cited(row['accuracy'])} and Cohen's kappa {_cited(row['kappa'])}; the commonest "
            f"label alone would give an accuracy of {row['majority'].value:.2f}."
            for row in rows
        ),
        *(
            f"Agreement between {row['annotator']} and {row['other']} was "
            f"{_cited(row['agreement'])}, with a kappa of {_cited(row['kappa'])}."
            for row in between
        ),
    ]
    return " ".join(sentences)


def _cited(estimate: Estimate) -> str:
    value, low, high = estimate
    if not str(estimate):
        return "undefined"
    return f"{value:.2f}" + (f" (95% CI {low:.2f} to {high:.2f})" if low <= high else "")
