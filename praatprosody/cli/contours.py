"""The `melody` commands that work on labelled intervals."""

from pathlib import Path
from typing import Annotated, Any

import typer

import praatprosody
from praatprosody.cli.shared import Inputs, Out, Seed, corpus_options, report
from praatprosody.report.formats import FigureFormat

app = typer.Typer()

Tier = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="The tier with the intervals. Default: the words."),
]
Only = Annotated[
    list[str] | None,
    typer.Option(metavar="LABEL", help="Keep intervals with this label. Default: all but pauses."),
]
TableOut = Annotated[
    Path, typer.Option(metavar="DIR|FILE.csv", help="The folder for the results, or the table.")
]
Format = Annotated[FigureFormat, typer.Option(case_sensitive=False, help="The figure's format.")]


@app.command()
@corpus_options()
def contours(
    inputs: Inputs,
    out: TableOut,
    tier: Tier = None,
    only: Only = None,
    points: Annotated[int, typer.Option(help="How many points each interval gets.")] = 20,
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help="A mean for each value of this; a second --by gives panels. Default: label.",
        ),
    ] = None,
    format: Format = "png",
    **options: Any,
) -> None:
    """Time-normalised F0, measures and mean contours of labelled intervals."""
    result = praatprosody.contours.extract(
        inputs, out, tier=tier, only=only, points=points, by=by, format=format, **options
    )
    report(result, quiet=options["quiet"])


@app.command()
@corpus_options()
def vectors(
    inputs: Inputs,
    out: TableOut,
    tier: Tier = None,
    only: Only = None,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="FILE|NAME", help="Embed each interval's code with this melody model instead."
        ),
    ] = None,
    **options: Any,
) -> None:
    """A vector for each labelled interval. Similar contours lie close together."""
    result = praatprosody.contours.vectors(
        inputs, out, tier=tier, only=only, model=model, **options
    )
    report(result, quiet=options["quiet"])


@app.command()
@corpus_options()
def search(
    inputs: Inputs,
    out: TableOut,
    like: Annotated[
        str,
        typer.Option(
            metavar="CONTOUR|FILE:START-END",
            help="Movements in semitones (3,0), their letters (c=), or an example.",
        ),
    ],
    tier: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Rank this tier's intervals. Default: any stretches."),
    ] = None,
    only: Only = None,
    top: Annotated[int, typer.Option(help="How many hits to keep.")] = 20,
    **options: Any,
) -> None:
    """Find the stretches most like a typed contour or an example."""
    result = praatprosody.contours.search(
        inputs, out, like=like, tier=tier, only=only, top=top, **options
    )
    report(result, quiet=options["quiet"])


@app.command()
@corpus_options()
def cluster(
    inputs: Inputs,
    out: Out,
    tier: Tier = None,
    only: Only = None,
    clusters: Annotated[
        int | None, typer.Option(help="How many clusters. Default: the best of 2 to 8.")
    ] = None,
    format: Format = "png",
    seed: Seed = 0,
    **options: Any,
) -> None:
    """Group similar contours: a table, prototypes, a figure and a new tier."""
    result = praatprosody.contours.cluster(
        inputs, out, tier=tier, only=only, clusters=clusters, format=format, seed=seed, **options
    )
    report(result, quiet=options["quiet"])
