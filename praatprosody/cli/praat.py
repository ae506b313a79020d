"""The `praat` commands."""

import typer

app = typer.Typer(help="Put the commands into the menus of Praat.", no_args_is_help=True)
