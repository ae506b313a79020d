"""The `annotate` and `pitch` commands."""

from typing import Annotated, Any, Literal

import typer

import praatprosody
from praatprosody.cli.shared import Coder, Inputs, Out, corpus_options, report
from praatprosody.registry import DEFAULT_CODER

app = typer.Typer()


@app.command()
@corpus_options()
def annotate(
    inputs: Inputs,
    out: Out,
    coder: Coder = DEFAULT_CODER,
    model: Annotated[
        str,
        typer.Option(metavar="FILE|NAME", help="A prominence model that you trained or adapted."),
    ] = "default",
    **options: Any,
) -> None:
    """Mark prominent words and code the melody: TextGrids and words.csv."""
    result = praatprosody.annotate(inputs, out, coder=coder, model=model, **options)
    report(result, quiet=options["quiet"])


@app.command()
@corpus_options(without=["textgrids", "tier", "fields", "metadata", "with_tier"])
def pitch(
    inputs: Inputs,
    out: Out,
    format: Annotated[
        Literal["pitch", "pitchtier", "csv"],
        typer.Option(case_sensitive=False, help="A Pitch can be corrected in Praat's editor."),
    ] = "pitch",
    **options: Any,
) -> None:
    """Track F0: a pitch file for each sound."""
    report(praatprosody.track_pitch(inputs, out, format=format, **options), quiet=options["quiet"])
