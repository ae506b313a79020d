"""The `plot` command."""

from pathlib import Path
from typing import Annotated, Any

import typer

import praatprosody
from praatprosody.cli.shared import Inputs, corpus_options, report
from praatprosody.report.formats import FigureFormat

app = typer.Typer()


@app.command()
@corpus_options(without=["with_tier"])
def plot(
    inputs: Inputs,
    out: Annotated[
        Path,
        typer.Option(metavar="DIR|FILE", help="A folder or, for one sound, the figure's file."),
    ],
    format: Annotated[
        FigureFormat | None,
        typer.Option(case_sensitive=False, help="Default: the extension of --out, or png."),
    ] = None,
    start: Annotated[float | None, typer.Option(metavar="SECONDS", help="Draw from here.")] = None,
    end: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Draw up to here. Default: as far as one page holds."),
    ] = None,
    coder: Annotated[
        str,
        typer.Option(
            metavar="NAME[:OPTION=VALUE]",
            help="How melody is coded, or `none`. auto: the annotated tier, or else slopes.",
        ),
    ] = "auto",
    model: Annotated[
        str,
        typer.Option(
            metavar="FILE|NAME",
            help="A prominence model. auto: the annotated stars, or else the default model's.",
        ),
    ] = "auto",
    **options: Any,
) -> None:
    """Draw F0 and its stylisation over the words, with prominence and symbols."""
    result = praatprosody.plot(
        inputs,
        out,
        format=format,
        start=start,
        end=end,
        coder=None if coder == "none" else coder,
        model=model,
        **options,
    )
    report(result, quiet=options["quiet"])
