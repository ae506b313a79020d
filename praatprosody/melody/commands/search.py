"""The `melody search` command: the stretches most like a typed contour or an example."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple, Unpack

import numpy as np

from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.options import (
    CorpusOptions,
    Names,
    Recordings,
    TableOut,
    coder_option,
    listed,
)
from praatprosody.corpus.outputs import split_out
from praatprosody.corpus.pairing import as_inputs, find_sources
from praatprosody.corpus.result import Result
from praatprosody.corpus.run import Run
from praatprosody.corpus.sources import Source
from praatprosody.corpus.voice import Voice
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.measures.contour import POINTS, positions
from praatprosody.melody.contours.choosing import (
    Choice,
    Chosen,
    Columns,
    count_intervals,
    paths_of,
    row_of,
)
from praatprosody.melody.contours.describing import Description, codes_of
from praatprosody.melody.contours.options import (
    Each,
    Embedding,
    Only,
    tier_option,
)
from praatprosody.melody.contours.queries import Coded, Example, Heard, Query, read_query
from praatprosody.options import Option, Spec
from praatprosody.speech.spans import Spans
from praatprosody.speech.tiers import Interval
from praatprosody.speech.units import TIME_STEP, Floats

_SHOWN = 10
_SUMMARY = ("rank", "distance", "file", "start", "end", "label")


class _SearchOptions(CorpusOptions, total=False):
    tier: Annotated[
        Names,
        tier_option(
            "Rank this tier's intervals. Default: any stretches.",
            "empty = everywhere",
        ),
    ]


@command(
    "melody search recordings --like 3,0 --out hits",
    Form(
        "Search contours",
        "hits",
        ("like", "tier", "only", "each", "pitch", "top"),
        {"like": "3,0"},
        "the folder to search",
        script=("search_contours", "like", "tier"),
    ),
)
def search(
    inputs: Recordings,
    out: TableOut = None,
    *,
    like: Annotated[
        str | Sequence[float] | Example,
        Option(
            "Movements in semitones (3,0), their letters (c=), or an example.",
            metavar="CONTOUR|FILE:START-END",
            label="Contour",
            hint="3,0 is up 3 semitones, then level. FILE:1.2-1.8 is an example.",
            single=True,
        ),
    ],
    top: Annotated[int, Option("How many hits to keep.", least=1, label="Number of hits")] = 20,
    only: Only = None,
    each: Each = None,
    coder: Annotated[
        Spec | None,
        coder_option(
            "A typed contour is in this coder's symbols, and an example as it stylises it."
        ),
    ] = None,
    model: Embedding = None,
    **options: Unpack[_SearchOptions],
) -> Result:
    """Write the `top` hits as `hits.csv`, and their contours as `hits-contours.csv`.

    `like` is a contour (``"3,0"``, ``"c="``, ``[3, 0]``) or an example (``"FILE:START-END"``,
    `Example`), which is never its own hit. With a `tier` its labelled intervals are ranked, and
    without one any stretches of speech.

    Examples
    --------
    >>> len(pp.contours.search("examples", like=[4, -4], top=3).to_pandas("hits.csv"))
    3
    """
    description = Description.of(coder, model)
    query = read_query(like, description)
    choice = Choice(listed(only), each) if each or options.get("tier") else None
    if only and not choice:
        raise ProsodyError("`only=` chooses among the labels of a tier. Give `tier=` too.")
    folder, name = split_out(out, "hits.csv")
    settings = {
        "like": like,
        "top": top,
        "only": listed(only),
        "each": each,
        "coder": coder,
        "model": model,
    }
    used = description if isinstance(query, Example) else replace(description, coder=query.coder)
    need = choice.need if choice else "any"
    with Run(
        "melody search", inputs, folder, need=need, settings=settings, **used.for_run, **options
    ) as run:
        if isinstance(query, Example):
            wanted = _listen(query, run, description, whole=bool(choice))
        else:
            wanted = _Wanted(query, Description())
        hits: list[_Hit] = []
        total = missing = 0
        for _, found in run.analyse(partial(_search, wanted, top, choice)):
            total, missing = total + found.total, missing + found.missing
            hits += found.hits
            if len(hits) > 2 * top:
                hits = _best(hits, top)
        if choice:
            count_intervals(run, total, missing, description.lack)
        if not hits:
            raise ProsodyError(
                "No stretch is long and voiced enough to compare. Try a shorter one."
            )
        _write(run, name, _best(hits, top))
    return run.result


class _Wanted(NamedTuple):
    """`sound` and `stretch` say where an example is from."""

    query: Query
    description: Description
    sound: str = ""
    stretch: Interval = Interval(0, 0, "")


class _Hit(NamedTuple):
    distance: float
    row: Columns
    contour: Floats


class _Found(NamedTuple):
    hits: list[_Hit]
    total: int
    missing: int


def _best(hits: list[_Hit], top: int) -> list[_Hit]:
    return sorted(hits, key=lambda hit: hit.distance)[:top]


def _write(run: Run, name: str, hits: list[_Hit]) -> None:
    rows = [{"rank": rank} | hit.row | {"rank": rank} for rank, hit in enumerate(hits, 1)]
    run.write_table(name, rows)
    points = [
        {"rank": rank, "point": point, "position": position, "semitones": round(pitch, 3)}
        for rank, hit in enumerate(hits, 1)
        for point, (position, pitch) in enumerate(
            zip(positions(POINTS).tolist(), hit.contour.tolist(), strict=True), 1
        )
    ]
    run.write_table(f"{Path(name).stem}-contours.csv", points)
    shown = [{column: row[column] for column in _SUMMARY} for row in rows[:_SHOWN]]
    run.say(f"Hits: {len(rows)}. The nearest:", shown)


def _listen(example: Example, run: Run, description: Description, *, whole: bool) -> _Wanted:
    source = _source_of(example, run)
    analysis = Analysis(source, replace(run.reading, need="any", tier=()))
    stretch = Interval(example.start, example.end, "")
    where = f"The example, {example.start:g} to {example.end:g} s of {source.file},"
    audio = analysis.audio
    if not audio.start - 0.1 <= example.start < example.end <= audio.end + 0.1:
        raise ProsodyError(
            f"{where} is no stretch of that sound. Give times from {audio.start:g} to "
            f"{audio.end:.2f} s."
        )
    heard = [
        (voice, description.contour(voice), voice.spans([stretch])) for voice in analysis.voices
    ]
    voice, contour, span = max(heard, key=lambda own: int(own[1].voiced_frames(own[2])[0]))
    if not contour.usable(span)[0]:
        raise ProsodyError(f"{where} has too little voicing for a contour. Choose another.")
    if model := description.model:
        (tokens,) = codes_of(voice, model.coder, contour, [stretch])
        return _Wanted(Coded(tokens, model.coder, model), description, analysis.digest, stretch)
    # Intervals are compared whole, but free stretches start and end in voicing.
    span = span if whole else contour.voiced_part(span)
    frames = int(span.lengths[0])
    share = contour.voiced_frames(span)[0] / frames
    query = Heard(contour.vectors(span, height=False)[0], frames, share)
    return _Wanted(query, description, analysis.digest, stretch)


def _source_of(example: Example, run: Run) -> Source:
    """Look among the inputs first, where the example has its TextGrid and corrected pitch."""
    given = as_inputs([example.sound])
    path = given[0] if isinstance(given[0], Path) else None
    for source in run.sources if path else []:
        if path in source.files or str(example.sound) in (source.file, source.stem):
            return source
    if path and not path.is_file():
        raise ProsodyError(
            f'There is no sound "{example.sound}" for the example. Give its path, or its name as '
            "it stands in the column `file`."
        )
    source = find_sources(given)[0]
    if source.problem:
        raise ProsodyError(f"{source.file}: {source.problem}")
    return source


def _search(wanted: _Wanted, top: int, choice: Choice | None, analysis: Analysis) -> _Found:
    hits, total, missing = [], 0, 0
    for chosen in choice.of(analysis) if choice else (Chosen(own, []) for own in analysis.voices):
        voice, intervals = chosen.voice, chosen.intervals
        contour = wanted.description.contour(voice)
        if choice:
            spans = voice.spans(intervals)
            distances = wanted.query.distances(voice, contour, spans)
            total, missing = total + len(intervals), missing + int(np.isnan(distances).sum())
        else:
            spans, distances = wanted.query.stretches(voice, contour)
        taken = np.zeros(len(contour.pitch), dtype=bool)
        if wanted.sound and wanted.sound == analysis.digest:
            taken[voice.spans([wanted.stretch]).frames] = True
        best = _apart(spans, distances, taken, top)
        spans = Spans(spans.first[best], spans.stop[best])
        places = [intervals[index] for index in best] if choice else _with_words(voice, spans)
        own = {"rank": "", "distance": distances[best].round(3), **paths_of(analysis.source)}
        table = Chosen(voice, places).table(own)
        hits += [
            _Hit(float(distances[index]), row_of(table, number), pitch)
            for number, (index, pitch) in enumerate(zip(best, contour.slices(spans), strict=True))
        ]
    return _Found(hits, total, missing)


def _apart(spans: Spans, distances: Floats, taken: np.ndarray, top: int) -> list[int]:
    """Choose the nearest spans, passing over one that shares a fifth of itself with `taken`."""
    best: list[int] = []
    for index in np.argsort(distances, kind="stable").tolist():
        if len(best) == top or np.isnan(distances[index]):
            break
        frames = taken[spans.first[index] : spans.stop[index]]
        if 5 * np.count_nonzero(frames) < len(frames):
            frames[:] = True
            best.append(index)
    return best


def _with_words(voice: Voice, spans: Spans) -> list[Interval]:
    """Label each span with the words that it touches."""
    words, start = voice.spans(voice.words), voice.track.start
    return [
        Interval(
            start + first * TIME_STEP,
            min(start + stop * TIME_STEP, voice.recording.end),
            " ".join(
                voice.words[index].text
                for index in np.flatnonzero((words.first < stop) & (words.stop > first))
            ),
        )
        for first, stop in zip(spans.first.tolist(), spans.stop.tolist(), strict=True)
    ]
