"""The `melody compare` command."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import praatprosody
from praatprosody.cli.melody import Skip
from praatprosody.cli.shared import Out, Seed, corpus_options, report

app = typer.Typer()

_PLUGIN = "NAME[:OPTION=VALUE]"


@app.command()
@corpus_options(without=["with_tier"])
def compare(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="INPUT...", help="A group each: a folder of sound or of codes, or a model."
        ),
    ],
    out: Out,
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Make a group of each value of a column.")
    ] = None,
    paired: Annotated[
        bool, typer.Option("--paired", help="Speakers of one name are one person in all groups.")
    ] = False,
    coder: Annotated[
        str | None,
        typer.Option(
            metavar=_PLUGIN, help="How melody is coded. By default both scales and slopes are used."
        ),
    ] = None,
    backend: Annotated[
        str | None,
        typer.Option(metavar=_PLUGIN, help="Also train a model a group, as the paper's word2vec."),
    ] = None,
    skip: Skip = 0.0,
    seed: Seed = 0,
    core: Annotated[int, typer.Option(help="How many core contours the paper's method uses.")] = 7,
    linkage: Annotated[
        Literal["average", "complete", "single"], typer.Option(help="How the tree joins groups.")
    ] = "average",
    resamples: Annotated[int, typer.Option(help="Permutations, and bootstrap resamples.")] = 1999,
    examples: Annotated[
        int,
        typer.Option(help="Examples of each typical contour. With 0, no sound is in the report."),
    ] = 3,
    **options: Any,
) -> None:
    """Compare languages, dialects or styles by their melody: report.html and distances.csv."""
    options |= {"by": by, "paired": paired, "coder": coder, "backend": backend, "skip": skip}
    options |= {"seed": seed, "core": core, "linkage": linkage, "resamples": resamples}
    result = praatprosody.melody.compare(inputs, out, examples=examples, **options)
    report(result, quiet=options["quiet"])
