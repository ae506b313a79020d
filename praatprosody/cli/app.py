"""The tree of commands."""

from importlib import metadata
from typing import Annotated

import typer

from praatprosody.cli import (
    annotate,
    compare,
    contours,
    housekeeping,
    melody,
    plot,
    praat,
    prominence,
)

app = typer.Typer(
    help="Prominent words, melody codes and language comparison for phoneticians.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)
melody.app.add_typer(compare.app)
melody.app.add_typer(contours.app)
app.add_typer(annotate.app)
app.add_typer(melody.app, name="melody")
app.add_typer(prominence.app, name="prominence")
app.add_typer(plot.app)
app.add_typer(housekeeping.app)
app.add_typer(praat.app, name="praat")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"praatprosody {metadata.version('praatprosody')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass
