"""The `praat` commands."""

from pathlib import Path
from typing import Annotated

import typer

import praatprosody
from praatprosody.cli.wording import in_shell_terms

app = typer.Typer(help="Put the commands into Praat's menus.", no_args_is_help=True)


@app.command()
def install() -> None:
    """Install the Praat plugin, or refresh its menus."""
    print(f"The plugin is in {praatprosody.praat.install()}")
    print('Restart Praat, select a Sound and its TextGrid, and click "Annotate prosody...".')


@app.command()
def uninstall() -> None:
    """Remove the Praat plugin. Your models and results stay."""
    folders = praatprosody.praat.uninstall()
    print(
        "\n".join(f"Removed the plugin from {folder}" for folder in folders) or "No plugin found."
    )


@app.command()
def doctor(
    praat: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Praat's program, if it is not found.")
    ] = None,
) -> None:
    """Try the chain from Praat to a result, and say what to fix."""
    findings = praatprosody.praat.doctor(praat)
    for good, message in findings:
        print(f"{'ok ' if good else 'FIX'}  {in_shell_terms(message)}")
    raise typer.Exit(0 if all(good for good, _ in findings) else 1)
