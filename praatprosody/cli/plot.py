"""The `plot` command."""

import typer

app = typer.Typer()
