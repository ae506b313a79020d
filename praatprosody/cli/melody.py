"""The `melody` commands that code, train and find neighbours."""

from pathlib import Path
from typing import Annotated, Any

import typer

import praatprosody
from praatprosody.cli.shared import (
    Coder,
    Inputs,
    Out,
    Overwrite,
    Quiet,
    Seed,
    corpus_options,
    report,
)
from praatprosody.registry import DEFAULT_BACKEND, DEFAULT_CODER

app = typer.Typer(help="Melody as symbols, vectors and contours.", no_args_is_help=True)

Skip = Annotated[
    float, typer.Option(min=0, metavar="SECONDS", help="Leave out the start of each sound.")
]


@app.command()
@corpus_options()
def code(
    inputs: Inputs,
    out: Out,
    coder: Coder = DEFAULT_CODER,
    skip: Skip = 0.0,
    stylise: Annotated[
        bool, typer.Option("--stylise", help="Write the contour of the code as a PitchTier.")
    ] = False,
    resynthesise: Annotated[
        bool, typer.Option("--resynthesise", help="Write the sound with that contour, as WAV.")
    ] = False,
    **options: Any,
) -> None:
    """Turn melody into symbols: TextGrids, codes.csv and units.csv."""
    result = praatprosody.melody.code(
        inputs, out, coder=coder, skip=skip, stylise=stylise, resynthesise=resynthesise, **options
    )
    report(result, quiet=options["quiet"])


@app.command()
@corpus_options(without=["with_tier"])
def train(
    inputs: Inputs,
    out: Annotated[
        Path, typer.Option(metavar="DIR|FILE.json", help="The folder or file for the model.")
    ],
    coder: Annotated[
        str | None,
        typer.Option(
            metavar="NAME[:OPTION=VALUE]",
            help=f"How melody is coded. Default: {DEFAULT_CODER}, or the coder of the codes.",
        ),
    ] = None,
    backend: Annotated[
        str,
        typer.Option(metavar="NAME[:OPTION=VALUE]", help="How vectors are made. See `plugins`."),
    ] = DEFAULT_BACKEND,
    seed: Seed = 0,
    name: Annotated[
        str | None, typer.Option(help="Also save the model under this name, for Praat's menus.")
    ] = None,
    skip: Skip = 0.0,
    **options: Any,
) -> None:
    """Train melody embeddings on sound, or on the output of `melody code`."""
    result = praatprosody.melody.train(
        inputs, out, coder=coder, backend=backend, seed=seed, name=name, skip=skip, **options
    )
    report(result, quiet=options["quiet"])


# A falling contour such as -3,0 looks like an option.
@app.command(context_settings={"ignore_unknown_options": True})
def neighbours(
    models: Annotated[
        list[str],
        typer.Argument(metavar="MODEL...", help="Melody models: files, folders or saved names."),
    ],
    contour: Annotated[
        str, typer.Argument(metavar="CONTOUR", help="Such as 3,0 or c= or 'M T B'.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR|FILE", help="Write tables and a figure (.png, .svg or .pdf)."),
    ] = None,
    count: Annotated[int, typer.Option(min=1, help="How many neighbours.")] = 4,
    overwrite: Overwrite = False,
    quiet: Quiet = False,
) -> None:
    """List and draw the contours nearest to one, in each model."""
    if unknown := [word for word in [*models, contour] if word.startswith("--")]:
        raise typer.BadParameter(f"there is no option {unknown[0]}")
    result = praatprosody.melody.neighbours(
        models, contour, out, count=count, figure="png" if out else None, overwrite=overwrite
    )
    report(result, quiet=quiet)
