"""The commands that look after the installation."""

from pathlib import Path
from typing import Annotated

import typer

import praatprosody
from praatprosody.folders import plugin_folder
from praatprosody.options import options_of, spell

app = typer.Typer()
cache = typer.Typer(help="See or empty the cache of pitch tracks.", no_args_is_help=True)
app.add_typer(cache, name="cache")


@app.command()
def examples(
    folder: Annotated[Path, typer.Argument(help="A new folder.")] = Path("examples"),
) -> None:
    """Copy the example recordings to a folder."""
    print(f"The examples are in {praatprosody.copy_examples(folder)}")


@app.command()
def plugins() -> None:
    """List the trackers, coders, backends and feature sets."""
    from praatprosody import registry

    entries, failures = registry.plugins()
    for kind, hook in registry.HOOKS.items():
        print(f"{hook.noun.capitalize()}s (--{kind})")
        for entry in (entry for entry in entries if entry.kind == kind):
            print(f"\n  {entry.name}  [{entry.origin}]\n    {entry.summary}")
            for option in options_of(entry.plugin):
                print(
                    f"      {f'{option.name}={spell(option.default)}':<22} {option.help}".rstrip()
                )
        print()
    print(
        f"Give options as NAME:OPTION=VALUE,OPTION=VALUE.\nYour own plugins go in {plugin_folder()}"
    )
    for failure in failures:
        typer.echo(failure, err=True)


@cache.command()
def info() -> None:
    """Show where the cache is and how large."""
    held = praatprosody.cache_info()
    print(f"{held.folder}\n{held.entries} entries, {held.megabytes:.1f} MB", end="")
    print(f" of at most {held.limit_megabytes:g} MB")


@cache.command()
def clear() -> None:
    """Empty the cache. Pitch is tracked again when it is next needed."""
    held = praatprosody.clear_cache()
    print(f"Removed {held.entries} entries, {held.megabytes:.1f} MB, from {held.folder}")
