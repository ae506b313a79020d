"""The `melody` commands that code, train and compare."""

import typer

app = typer.Typer(help="Melody as symbols, vectors and contours.", no_args_is_help=True)
