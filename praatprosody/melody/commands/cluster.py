"""The `melody cluster` command: groups of similar contours, with prototypes and a new tier."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Annotated, NamedTuple, Unpack

import numpy as np

from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.options import (
    FigureFormat,
    Format,
    Out,
    Recordings,
    Seed,
    listed,
)
from praatprosody.corpus.result import Result
from praatprosody.corpus.run import Run
from praatprosody.corpus.sources import Source
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError, explain
from praatprosody.io.tables import Rows
from praatprosody.io.textgrid import format_textgrid
from praatprosody.melody.contours.choosing import (
    Choice,
    Columns,
    count_intervals,
    paths_of,
    row_of,
)
from praatprosody.melody.contours.clustering import group
from praatprosody.melody.contours.describing import Description
from praatprosody.melody.contours.means import Contours, band_for, mean_contour
from praatprosody.melody.contours.options import (
    Each,
    Embedding,
    IntervalOptions,
    Only,
    Stylisation,
)
from praatprosody.options import Option
from praatprosody.speech.marks import tier_name
from praatprosody.speech.spans import Indices
from praatprosody.speech.tiers import Grid, Interval
from praatprosody.speech.units import Floats

MOST_CLUSTERS = 24

_WEAK = 0.25  # the usual rule of thumb for a silhouette that shows no structure


@command(
    "melody cluster recordings --tier target --out clusters",
    Form(
        "Cluster contours",
        "clusters",
        ("tier", "only", "each", "fields", "metadata", "with_tier", "pitch", "clusters"),
        {"tier": "words"},
        script=("cluster_contours", "tier", "fields", "clusters"),
    ),
)
def cluster(
    inputs: Recordings,
    out: Out = None,
    *,
    clusters: Annotated[
        int | None,
        Option(
            "How many clusters. Default: the best of 2 to 8.",
            least=2,
            most=MOST_CLUSTERS,
            label="Number of clusters",
        ),
    ] = None,
    only: Only = None,
    each: Each = None,
    coder: Stylisation = None,
    model: Embedding = None,
    format: Format = "png",
    seed: Seed = 0,
    **options: Unpack[IntervalOptions],
) -> Result:
    """Group intervals by the shape of their contours, into `clusters` groups or a chosen number.

    Writes `clusters.csv`, `prototypes.csv`, `cluster-contours.csv` with its figure (none with
    `format=None`), `silhouettes.csv`, and each TextGrid with a tier `cluster`.

    Examples
    --------
    >>> sorted(set(pp.contours.cluster("examples", clusters=2).to_pandas("prototypes.csv").cluster))
    [1, 2]
    """
    choice, description = Choice(listed(only), each), Description.of(coder, model)
    settings: dict[str, object] = {
        "clusters": clusters,
        "only": choice.only,
        "each": each,
        "seed": seed,
    }
    settings |= {"coder": coder, "model": model}
    with Run(
        "melody cluster",
        inputs,
        out,
        need=choice.need,
        settings=settings,
        **description.for_run,
        **options,
    ) as run:
        files = dict(run.analyse(partial(_describe, choice, description)))
        parts = [part for own in files.values() for part in own]
        total = sum(len(part.vectors) for part in parts)
        members = [
            _Member(source, part, index)
            for source, own in files.items()
            for part in own
            for index in np.flatnonzero(~np.isnan(part.vectors[:, 0])).tolist()
        ]
        count_intervals(run, total, total - len(members), description.lack)
        vectors = np.concatenate([part.vectors for part in parts])
        groups, distances, silhouettes = group(vectors[~np.isnan(vectors[:, 0])], clusters, seed)
        for (_, part, index), number, distance in zip(members, groups, distances, strict=True):
            part.table["cluster"][index] = int(number) + 1
            part.table["distance"][index] = round(float(distance), 3)
        for source, own in files.items():
            _write_file(run, source, own)
        _remove_stale_tiers(run)
        _write_silhouettes(run, silhouettes, int(groups.max()) + 1)
        _write_clusters(run, members, groups, distances, format, seed)
    return run.result


class _Described(NamedTuple):
    """One voice's intervals."""

    table: Columns
    vectors: Floats
    contours: Floats
    owner: str
    person: str
    start: float
    end: float


class _Member(NamedTuple):
    source: Source
    part: _Described
    row: int


def _describe(choice: Choice, description: Description, analysis: Analysis) -> list[_Described]:
    parts = []
    for chosen in choice.of(analysis):
        voice, intervals = chosen.voice, chosen.intervals
        contour = description.contour(voice)
        table = chosen.table({name: [None] * len(intervals) for name in ("cluster", "distance")})
        vectors, slices = (
            description.vectors(voice, contour, intervals),
            contour.slices(voice.spans(intervals)),
        )
        parts.append(
            _Described(
                table,
                vectors,
                slices,
                voice.turns.owner,
                voice.identity.person,
                analysis.audio.start,
                analysis.audio.end,
            )
        )
    return parts


def _write_file(run: Run, source: Source, parts: Sequence[_Described]) -> None:
    for part in parts:
        run.append("clusters.csv", Rows.of(part.table, len(part.vectors)))
    try:
        grid = source.read_grid()
    except (ProsodyError, OSError) as error:
        run.fail(source.file, explain(error))
        return
    if grid is None and not parts:
        return
    grid = grid or Grid(parts[0].start, parts[0].end)
    for part in parts:
        rows = zip(*(part.table[name] for name in ("start", "end", "cluster")), strict=True)
        labelled = [Interval(start, end, str(number or "")) for start, end, number in rows]
        grid = grid.with_tier(tier_name(part.owner, "cluster"), labelled)
    grid = grid if parts else grid.with_tier("cluster", [])
    run.write(f"{source.stem}.TextGrid", format_textgrid(grid), file=source.file)


def _remove_stale_tiers(run: Run) -> None:
    """The numbers in an earlier run's TextGrids are those of other clusters."""
    if folder := run.folder:
        ours = {
            name for name, own in folder.entries.items() if own[-1].get("command") == folder.command
        }
        for name in sorted(ours - set(run.result.outputs)):
            if name.endswith(".TextGrid"):
                folder.remove(name)


def _write_silhouettes(run: Run, silhouettes: dict[int, float], count: int) -> None:
    rows = [
        {"clusters": size, "silhouette": round(score, 3), "chosen": size == count}
        for size, score in silhouettes.items()
    ]
    run.write_table("silhouettes.csv", rows)
    how = f", the best of 2 to {max(silhouettes)}" if len(silhouettes) > 1 else ""
    score = silhouettes.get(count, np.nan)
    run.say(f"Clusters: {count}{how}." + ("" if np.isnan(score) else f" Silhouette: {score:.2f}."))
    if score <= _WEAK:
        run.say("That is low: the clusters overlap, and are no evidence of categories.")


def _write_clusters(
    run: Run,
    members: Sequence[_Member],
    groups: Indices,
    distances: Floats,
    form: FigureFormat | None,
    seed: int,
) -> None:
    prototypes, means, summary = [], [], []
    numbered = [np.flatnonzero(groups == number) for number in range(groups.max() + 1)]
    pitch = np.array([part.contours[index] for _, part, index in members])
    people = np.array([member.part.person for member in members])
    contours = [Contours(pitch[places], people[places]) for places in numbered]
    band = band_for(contours)
    for number, places in enumerate(numbered, 1):
        own = [members[place] for place in places.tolist()]
        source, nearest, row = own[int(distances[places].argmin())]
        points = list(mean_contour(contours[number - 1], band))
        means += [
            {"cluster": number, **point, "prototype": round(pitch, 3)}
            for point, pitch in zip(points, nearest.contours[row].tolist(), strict=True)
        ]
        size = {"cluster": number, "intervals": len(own), "speakers": points[0]["speakers"]}
        prototypes.append(size | row_of(nearest.table, row) | size | paths_of(source))
        labels = Counter(part.table["label"][index] for _, part, index in own).most_common(3)
        summary.append(size | {"commonest labels": ", ".join(f"{t} ({n})" for t, n in labels)})
    run.write_table("prototypes.csv", prototypes)
    run.write_table("cluster-contours.csv", means)
    run.say(summary)
    if form:
        from praatprosody.report.contours import draw_clusters

        over = band if run.speakers_known or band == "intervals" else "files"
        drawn = [own.pitch for own in contours]
        run.figure(f"clusters.{form}", partial(draw_clusters, means, drawn, over, seed))
