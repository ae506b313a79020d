"""Options that mean the same in every command, and the printing of a result."""

import inspect
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

if TYPE_CHECKING:
    from praatprosody.corpus.result import Result

Command = TypeVar("Command", bound=Callable[..., None])

Inputs = Annotated[
    list[Path],
    typer.Argument(
        metavar="INPUT...", help="Sounds, TextGrids, or folders (searched to any depth)."
    ),
]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.")]
Coder = Annotated[
    str, typer.Option(metavar="NAME[:OPTION=VALUE]", help="How melody is coded. See `plugins`.")
]
Seed = Annotated[
    int, typer.Option(min=0, max=2**32 - 1, help="The same seed gives the same result.")
]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace outputs that you have edited.")
]
Quiet = Annotated[bool, typer.Option("--quiet", help="Print errors only.")]


def _option(kind: Any, panel: str, help: str, *flags: str, **settings: Any) -> Any:
    return Annotated[kind, typer.Option(*flags, help=help, rich_help_panel=panel, **settings)]


_CORPUS, _COLUMNS, _PITCH, _RUN = "Corpus", "Columns", "Pitch", "Running"
_OPTIONS: dict[str, Any] = {
    "textgrids": _option(Path | None, _CORPUS, "A parallel tree of TextGrids.", metavar="DIR"),
    "tier": _option(
        list[str] | None,
        _CORPUS,
        "The word tier, by name or number. Give several for alternatives or for speakers.",
        metavar="NAME",
    ),
    "channel": _option(
        int | None, _CORPUS, "The channel, from 1; 0 mixes all. Default: each speaker's own.", min=0
    ),
    "fields": _option(
        str | None, _COLUMNS, "Read columns from paths: '{speaker}/{item}'.", metavar="PATTERN"
    ),
    "metadata": _option(Path | None, _COLUMNS, "Join your own columns by `file`.", metavar="CSV"),
    "with_tier": _option(
        list[str] | None, _COLUMNS, "Add this tier's label at each row's midpoint.", metavar="NAME"
    ),
    "tracker": _option(
        str | None,
        _PITCH,
        "Track pitch with this, even where there is a .Pitch file. See `plugins`.",
        metavar="NAME[:OPTION=VALUE]",
    ),
    "pitch": _option(
        Path | None, _PITCH, "Your corrected Pitch or PitchTier files.", metavar="DIR"
    ),
    "jobs": _option(int | None, _RUN, "How many cores to use. Default: all.", min=1),
    "scheduler": _option(str | None, _RUN, "Run on this Dask cluster.", metavar="ADDRESS"),
    "cache": _option(bool, _RUN, "Use and keep cached pitch tracks.", "--cache/--no-cache"),
    "overwrite": _option(bool, _RUN, "Replace outputs that you have edited.", "--overwrite"),
    "quiet": _option(bool, _RUN, "Print errors only.", "--quiet"),
}
_DEFAULTS = {"cache": True, "overwrite": False, "quiet": False}


def corpus_options(*, without: Sequence[str] = ()) -> Callable[[Command], Command]:
    """Give a command the `CorpusOptions` that it does not declare itself, as its `**options`."""

    def extend(command: Command) -> Command:
        signature = inspect.signature(command)
        own = [p for p in signature.parameters.values() if p.kind is not p.VAR_KEYWORD]
        shared = [
            inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=_DEFAULTS.get(name), annotation=kind
            )
            for name, kind in _OPTIONS.items()
            if name not in signature.parameters and name not in without
        ]
        command.__signature__ = signature.replace(parameters=own + shared)  # type: ignore[attr-defined]
        command.__annotations__ = {p.name: p.annotation for p in own + shared}
        return command

    return extend


def report(result: "Result", *, quiet: bool = False) -> None:
    """Print a result, and exit with status 1 if any file failed."""
    from praatprosody.io.tables import as_columns

    if not quiet:
        for part in result.summary:
            print(part if isinstance(part, str) else as_columns(part))
        if result.out and set(result.outputs) - {"run.json"}:
            print(f"The results are in {result.out}")
    for failure in result.failure_lines:
        typer.echo(failure, err=True)
    if result.failures:
        raise typer.Exit(1)
