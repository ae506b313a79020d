"""The `melody` commands that work on labelled intervals."""

import typer

app = typer.Typer()
