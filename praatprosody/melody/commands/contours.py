"""The `melody contours` command: time-normalised F0, measures, and the alignment of accents."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Any, NamedTuple, Unpack

import numpy as np

from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.columns import find_column, table_names
from praatprosody.corpus.options import (
    FigureFormat,
    Format,
    Names,
    Recordings,
    TableOut,
    listed,
)
from praatprosody.corpus.outputs import split_out
from praatprosody.corpus.result import Result
from praatprosody.corpus.run import Run
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.io.tables import Rows
from praatprosody.measures.accents import measure_accents
from praatprosody.measures.contour import POINTS, Contour
from praatprosody.measures.intervals import measure_intervals
from praatprosody.melody.contours.choosing import (
    Choice,
    count_intervals,
    row_of,
)
from praatprosody.melody.contours.curve_tables import Curves
from praatprosody.melody.contours.curves import Across, Layout, names_by_curve, parts_of
from praatprosody.melody.contours.means import Contours, band_for, difference, mean_contour
from praatprosody.melody.contours.options import (
    Each,
    IntervalOptions,
    Only,
)
from praatprosody.options import Option
from praatprosody.speech.units import Floats

MOST_POINTS = 1000
MOST_PARTS = 100
_MOST_COMPARED = 5
_OTHER_TABLES = (
    "intervals.csv",
    "accents.csv",
    "curves.csv",
    "mean-contours.csv",
    "differences.csv",
)
_GROUPING = ("label", "word", "speaker", "speaker_id", "file", "tier", "start", "end")
_OF_MEANS = (
    "intervals",
    "speakers",
    "point",
    "position",
    "measured",
    "mean",
    "low",
    "high",
    "band_over",
    "part",
    "part_name",
    "reference",
    "difference",
    "paired",
)
_ONE_PART = Layout([""], by_name=True)

Group = tuple[str, ...]


@command(
    "melody contours recordings --tier target --across context --by speaker --out contours",
    Form(
        "Extract contours",
        "contours",
        ("tier", "only", "each", "across", "fields", "metadata", "with_tier", "by", "format"),
        {"tier": "words"},
        script=("extract_contours", "tier", "fields", "by"),
    ),
)
def extract(
    inputs: Recordings,
    out: TableOut = None,
    *,
    points: Annotated[
        int, Option("How many points each interval gets.", least=2, most=MOST_POINTS)
    ] = POINTS,
    by: Annotated[
        Names,
        Option(
            "A mean for each value of this column; a second gives panels.",
            metavar="COLUMN",
            label="Draw means by",
            note="column; column",
        ),
    ] = "label",
    only: Only = None,
    each: Each = None,
    across: Annotated[
        Across | None,
        Option(
            "Make one curve of all the intervals of a sentence, or of each interval with "
            "its context: the speech before and after it.",
            label="Curves across",
            meanings={
                "automatic": "one interval",
                "intervals": "all of a sentence",
                "context": "with speech around it",
            },
        ),
    ] = None,
    format: Format = "png",
    **options: Unpack[IntervalOptions],
) -> Result:
    """Measure intervals, their contours and their accents, and draw the mean contours.

    The tables are `intervals.csv`, `accents.csv`, `contours.csv` with a row for each point,
    `curves.csv` with a row for each curve and no gaps, `mean-contours.csv` and, for a few groups,
    `differences.csv`. With `format=None` there is no figure.

    Examples
    --------
    >>> result = pp.contours.extract("examples", fields="{language}/{item}", by="language")
    >>> figure = result.figure()
    """
    by, choice = listed(by) or ("label",), Choice(listed(only), each)
    if len(set(by)) < len(by) or len(by) > 2:
        raise ProsodyError("Give `by=` one column for the lines, and at most one more for panels.")
    if across == "intervals" and by == ("label",):
        by = ("tier",)  # the labels run along the curve, so there is one line
    folder, name = split_out(out, "contours.csv")
    if name in _OTHER_TABLES:
        raise ProsodyError(f"{name} is another of this command's tables. Give `out=` a folder.")
    settings = {"points": points, "by": by, "only": choice.only, "each": each, "across": across}
    with Run(
        "melody contours", inputs, folder, need=choice.need, settings=settings, **options
    ) as run:
        users = [*run.columns, *run.reading.with_tier]
        columns = [find_column(column, users, _GROUPING, "`by=`") for column in by]
        voices = []
        for _, measured in run.analyse(partial(_measure, choice, across, points, columns)):
            for voice in measured:
                for table, rows in voice.tables.items():
                    run.append(name if table == "contours.csv" else table, rows)
                voices.append(voice._replace(tables={}))
        count_intervals(run, sum(own.count for own in voices), sum(own.missing for own in voices))
        layout = _write_joined(run, name, voices, across) if across else _ONE_PART
        _write_means(run, _grouped(voices, layout), layout, table_names(by, _OF_MEANS), format)
    return run.result


class _Measured(NamedTuple):
    """One voice. Curves across intervals wait for their layout, which takes all the files."""

    tables: dict[str, Rows]
    joined: Curves | None
    pitch: Floats
    groups: list[Group]
    person: str
    count: int  # type: ignore[assignment]
    missing: int


def _measure(
    choice: Choice, across: Across | None, points: int, by: Sequence[str], analysis: Analysis
) -> list[_Measured]:
    voices = []
    for chosen in choice.of(analysis):
        voice, contour, size = chosen.voice, Contour.of(chosen.voice), len(chosen.intervals)
        parts = parts_of(chosen, across)
        curves = Curves.of(chosen, contour, parts, points, joined=bool(across))
        tables = (
            {}
            if across
            else {
                "contours.csv": curves.point_rows(_ONE_PART),
                "curves.csv": curves.whole_rows(_ONE_PART)[0],
            }
        )
        spans = voice.spans(chosen.intervals)
        usable = contour.usable(spans)
        measures = {
            "interval": range(1, size + 1),
            **measure_intervals(voice, chosen.intervals),
            "semitones_mean": np.where(usable, spans.mean(contour.pitch), np.nan).round(3),
            "speaker_median": round(voice.speaker.f0_median, 2),
        }
        tables["intervals.csv"] = Rows.of(chosen.table(measures | chosen.holders), size)
        singled_out = bool(choice.only) or not (
            choice.each or voice.turns.tier == chosen.marking.voice.turns.tier
        )
        if accents := measure_accents(
            chosen.marking, contour, chosen.intervals, singled_out=singled_out
        ):
            middles = [
                (start + end) / 2
                for start, end in zip(accents["start"], accents["end"], strict=True)
            ]
            tables["accents.csv"] = voice.rows(accents | {"speaker_id": voice.identity.id}, middles)
        named = chosen.table({"word": chosen.holders["word"]})
        grouping = {column: named[column] for column in by}
        groups = [tuple(map(str, row_of(grouping, part.chosen).values())) for part in parts]
        joined, missing = curves if across else None, int((~usable).sum())
        voices.append(
            _Measured(
                tables, joined, curves.points.pitch, groups, voice.identity.person, size, missing
            )
        )
    return voices


def _write_joined(run: Run, name: str, voices: Sequence[_Measured], across: Across) -> Layout:
    joined = [voice.joined for voice in voices if voice.joined]
    names = [own for curves in joined for own in names_by_curve(curves.parts)]
    layout, whole = Layout.of(names, across), 0
    if len(layout.names) > MOST_PARTS:
        raise ProsodyError(
            f"A sentence has {len(layout.names)} intervals, and a curve can have {MOST_PARTS}. "
            "Choose a tier of larger intervals, or leave out `across=`."
        )
    for curves in joined:
        rows, count = curves.whole_rows(layout)
        run.append(name, curves.point_rows(layout))
        run.append("curves.csv", rows)
        whole += count
    how = "their labels" if layout.by_name else "their place in the sentence"
    run.say(
        f"Curves: {len(names)}, with up to {len(layout.names)} parts, which are matched by {how}. "
        f"curves.csv has the {whole} that have every part."
    )
    if not layout.by_name and len(set(map(len, names))) > 1:
        run.say(
            "The sentences differ in length, so a place is the end of only some of them. "
            "Draw the means of each length apart, or use `across='context'`."
        )
    return layout


def _grouped(voices: Sequence[_Measured], layout: Layout) -> dict[tuple[Group, int], Contours]:
    members = defaultdict(list)
    for voice in voices:
        numbers = layout.numbers(voice.joined.parts) if voice.joined else [1] * len(voice.groups)
        for group, number, pitch in zip(voice.groups, numbers, voice.pitch, strict=True):
            if not np.isnan(pitch).all():
                members[group, number].append((pitch, voice.person))
    # A part that few of a group's curves have would pass for the end of their mean.
    most: Counter[Group] = Counter()
    for (group, _), own in members.items():
        most[group] = max(most[group], len(own))
    kept = (key for key in sorted(members) if 2 * len(members[key]) >= most[key[0]])
    return {key: Contours(*map(np.array, zip(*members[key], strict=True))) for key in kept}


def _write_means(
    run: Run,
    groups: Mapping[tuple[Group, int], Contours],
    layout: Layout,
    by: Sequence[str],
    form: FigureFormat | None,
) -> None:
    band = band_for(list(groups.values()))
    lines = sorted({group[0] for group, _ in groups})
    means: list[dict[str, Any]] = []
    differences: list[dict[str, Any]] = []
    for (group, number), own in groups.items():
        head: dict[str, Any] = dict(zip(by, group, strict=True))
        head |= (
            {} if layout is _ONE_PART else {"part": number, "part_name": layout.names[number - 1]}
        )
        means += [head | row for row in mean_contour(own, band)]
        reference = groups.get(((lines[0], *group[1:]), number))
        if reference and group[0] != lines[0] and len(lines) <= _MOST_COMPARED:
            differences += [
                head | {"reference": lines[0]} | row for row in difference(own, reference, band)
            ]
    run.write_table("mean-contours.csv", means, None if means else [*by, *_OF_MEANS[:9]])
    if differences:
        run.write_table("differences.csv", differences)
    if form:
        from praatprosody.report.contours import MeanContours

        over = band if run.speakers_known or band == "intervals" else "files"
        drawn = layout.names[: max((number for _, number in groups), default=1)]
        figure = MeanContours(means, differences, by, drawn, over)
        run.figure(f"mean-contours.{form}", figure.draw)
        run.say(*figure.left_out())
