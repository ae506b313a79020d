"""The `melody compare` command."""

import typer

app = typer.Typer()
