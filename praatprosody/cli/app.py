"""The tree of commands."""

from collections.abc import Sequence
from importlib import metadata
from typing import Annotated

import typer

from praatprosody.cli import housekeeping, praat
from praatprosody.commands import COMMANDS, GROUPS


def make_app(arguments: Sequence[str]) -> typer.Typer:
    """Build in full only the command that `arguments` ask for. The others need just be listed."""
    app = typer.Typer(
        help="Accents, phrases, melody and language comparison for phoneticians.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
        callback=_options,
    )
    groups = {name: typer.Typer(no_args_is_help=True) for name in GROUPS}
    for command in COMMANDS:
        words = command.name.split()
        parent = groups.get(words[0], app)
        if list(arguments[: len(words)]) == words:
            from praatprosody.cli.declared import add_command

            add_command(parent, command)
        else:
            parent.command(words[-1], short_help=command.summary)(lambda: None)
    for name, group in groups.items():
        app.add_typer(group, name=name, help=GROUPS[name], short_help=GROUPS[name])
    app.add_typer(housekeeping.app)
    app.add_typer(praat.app, name="praat")
    return app


def _print_version(asked: bool) -> None:
    if asked:
        print(f"praatprosody {metadata.version('praatprosody')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass
