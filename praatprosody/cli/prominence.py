"""The `prominence` commands."""

import typer

app = typer.Typer(help="Train, adapt and evaluate prominence models.", no_args_is_help=True)
