"""The `melody contours` command: time-normalised F0 and the usual measures of each interval."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Annotated, NamedTuple, Unpack

import numpy as np

from praatprosody.corpus.analysis import Analysis, Voice
from praatprosody.corpus.options import FigureFormat, Format, Recordings, TableOut, listed
from praatprosody.corpus.outputs import split_out
from praatprosody.corpus.result import Result
from praatprosody.corpus.run import Run
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.io.tables import Rows
from praatprosody.melody.commands.options import IntervalOptions, Only
from praatprosody.melody.contours.intervals import (
    Table,
    chosen_intervals,
    count_intervals,
    interval_table,
    row_of,
)
from praatprosody.melody.contours.means import mean_contour
from praatprosody.melody.contours.shape import POINTS, Contour, positions
from praatprosody.options import Option
from praatprosody.speech.marks import middles
from praatprosody.speech.spans import Spans
from praatprosody.speech.tiers import Interval, edges_of
from praatprosody.speech.units import TIME_STEP, Floats, hertz

MOST_POINTS = 1000

_MEANS_COLUMNS = ("intervals", "speakers", "point", "position", "measured", "mean", "low", "high")


@command(
    "melody contours recordings --tier target --by speaker --out contours",
    Form(
        "Extract contours",
        "contours",
        ("tier", "only", "fields", "metadata", "with_tier", "pitch", "by", "format"),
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
        str | Sequence[str] | None,
        Option(
            "A mean for each value of this column; a second gives panels.",
            metavar="COLUMN",
            label="Draw means by",
        ),
    ] = "label",
    only: Only = None,
    format: Format = "png",
    **options: Unpack[IntervalOptions],
) -> Result:
    """Write `contours.csv`, `intervals.csv`, and `mean-contours.csv` with its figure.

    `by` names the column whose values get a line each and, if it names a second, the one whose
    values get a panel each. `only` keeps the intervals with these labels. With `format=None`
    there is no figure.

    Examples
    --------
    >>> result = pp.contours.extract("examples", fields="{language}/{item}", by="language")
    >>> figure = result.figure()
    """
    by, only = listed(by) or ("label",), listed(only)
    if len(set(by)) < len(by) or len(by) > 2:
        raise ProsodyError("Give `by=` one column for the lines, and at most one more for panels.")
    folder, name = split_out(out, "contours.csv")
    if name in ("intervals.csv", "mean-contours.csv"):
        raise ProsodyError(f"{name} is another of this command's tables. Give `out=` a folder.")
    settings = {"points": points, "by": by, "only": only}
    with Run(
        "melody contours", inputs, folder, need="intervals", settings=settings, **options
    ) as run:
        _check_columns(by, run)
        groups: dict[tuple[str, ...], list[tuple[Floats, str]]] = defaultdict(list)
        total = 0
        for _, parts in run.analyse(partial(_measure, points, by, only)):
            for part in parts:
                run.append(name, part.points)
                run.append("intervals.csv", part.intervals)
                total += len(part.groups)
                for group, contour in zip(part.groups, part.contours, strict=True):
                    if not np.isnan(contour).all():
                        groups[group].append((contour, part.person))
        count_intervals(run, total, total - sum(map(len, groups.values())))
        _write_means(run, groups, by, format)
    return run.result


def _check_columns(by: Sequence[str], run: Run) -> None:
    known = dict.fromkeys(
        ["label", "speaker", "file", "tier", *run.columns, *run.reading.with_tier]
    )
    for name in by:
        if name not in known:
            raise ProsodyError(
                f'There is no column "{name}" for `by=`. Choose from: {", ".join(known)}; '
                "or add it with `fields=`, `metadata=` or `with_tier=`."
            )


def _write_means(
    run: Run,
    groups: dict[tuple[str, ...], list[tuple[Floats, str]]],
    by: Sequence[str],
    form: FigureFormat | None,
) -> None:
    names = [f"{name}_2" if name in _MEANS_COLUMNS else name for name in by]
    rows = [
        dict(zip(names, group, strict=True)) | row
        for group in sorted(groups)
        for row in mean_contour(*map(np.array, zip(*groups[group], strict=True)))
    ]
    run.write_table("mean-contours.csv", rows, [*names, *_MEANS_COLUMNS])
    if form:
        from praatprosody.report.contours import draw_means

        figure, shown = draw_means(rows, names)
        run.figure(f"mean-contours.{form}", lambda: figure)
        if shown < len(groups):
            run.say(f"The figure shows {shown} of {len(groups)} groups, the most frequent.")


class _Measured(NamedTuple):
    intervals: Rows
    points: Rows
    contours: Floats
    groups: list[tuple[str, ...]]
    person: str


def _measure(
    count: int, by: Sequence[str], only: Sequence[str], analysis: Analysis
) -> list[_Measured]:
    parts = []
    for voice, intervals in chosen_intervals(analysis, only):
        contour = Contour.of(voice)
        numbers = np.arange(1, len(intervals) + 1)
        table = interval_table(
            voice, intervals, {"interval": numbers} | _measures(voice, contour, intervals)
        )
        grouping = {name: table[name] for name in by}
        groups = [tuple(row_of(grouping, index).values()) for index in range(len(intervals))]
        rows = Rows.of(table, len(intervals))
        points, contours = _points(voice, contour, intervals, count)
        parts.append(_Measured(rows, points, contours, groups, voice.identity.person))
    return parts


def _points(
    voice: Voice, contour: Contour, intervals: Sequence[Interval], count: int
) -> tuple[Rows, Floats]:
    starts, ends = edges_of(intervals)
    times = starts[:, None] + (ends - starts)[:, None] * positions(count)
    frames = (times - voice.track.start) / TIME_STEP
    nearest = np.rint(frames).astype(np.intp).clip(0, len(contour.pitch) - 1)
    between = np.interp(frames, np.arange(len(contour.pitch)), contour.continuous)
    pitch = np.where(np.isnan(between), contour.continuous[nearest], between)
    pitch[~contour.usable(voice.spans(intervals))] = np.nan
    columns = {
        "start": starts.repeat(count),
        "end": ends.repeat(count),
        "label": [item.text for item in intervals for _ in range(count)],
        "interval": np.arange(1, len(intervals) + 1).repeat(count),
        "point": np.tile(np.arange(1, count + 1), len(intervals)),
        "position": np.tile(positions(count), len(intervals)),
        "time": times.ravel(),
        "f0": hertz(pitch, voice.speaker.f0_median).ravel().round(2),
        "semitones": pitch.ravel().round(3),
        "voiced": (contour.heard[nearest] & ~np.isnan(pitch)).ravel(),
    }
    return voice.rows(columns, np.repeat(middles(intervals), count).tolist()), pitch


def _measures(voice: Voice, contour: Contour, intervals: Sequence[Interval]) -> Table:
    spans, median = voice.spans(intervals), voice.speaker.f0_median
    pitch = contour.pitch
    lowest, highest = spans.min(pitch), spans.max(pitch)
    measures = {
        "f0_mean": spans.mean(hertz(pitch, median)).round(2),
        "f0_min": hertz(lowest, median).round(2),
        "f0_min_time": voice.track.start + spans.argmax(-pitch) * TIME_STEP,
        "f0_max": hertz(highest, median).round(2),
        "f0_max_time": voice.track.start + spans.argmax(pitch) * TIME_STEP,
        "f0_range": (highest - lowest).round(3),
        "f0_slope": _slopes(pitch, spans).round(3),
        "semitones_mean": spans.mean(pitch).round(3),
    }
    usable = contour.usable(spans)
    return {
        "duration": [round(item.end - item.start, 6) for item in intervals],
        "voiced_share": (contour.voiced_frames(spans) / np.maximum(spans.lengths, 1)).round(3),
        **{name: np.where(usable, values, np.nan) for name, values in measures.items()},
        "speaker_median": np.full(len(intervals), round(median, 2)),
    }


def _slopes(pitch: Floats, spans: Spans) -> Floats:
    """Fit a line to each span by least squares, and return its semitones a second."""
    times = np.where(np.isnan(pitch), np.nan, np.arange(len(pitch)) * TIME_STEP)
    centred = times[spans.frames] - spans.mean(times)[spans.owners]
    products, squares = (
        np.bincount(spans.owners, np.nan_to_num(centred * other), len(spans.first))
        for other in (pitch[spans.frames], centred)
    )
    return np.asarray(products / np.where(squares > 0, squares, np.nan))
