"""A typer command made from a command's declaration, and the printing of its result."""

import glob
import inspect
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from praatprosody.cli.wording import flag_of, in_shell_terms
from praatprosody.commands import Command
from praatprosody.corpus.options import CorpusOptions
from praatprosody.corpus.result import Result
from praatprosody.declaration import declaration_of, keywords_of
from praatprosody.options import NO_DEFAULT, Option

_METAVARS = {int: "N", float: "NUMBER", str: "TEXT"}


def add_command(app: typer.Typer, command: Command) -> None:
    function = command.load()
    declared = declaration_of(function)
    shown = {name: own for name, own in declared.options.items() if not own.python_only}
    shown.setdefault(
        "quiet", next(own for own in keywords_of(CorpusOptions) if own.name == "quiet")
    )
    # A falling contour such as -3,0 looks like an option, so typer must let unknown ones through.
    takes_text = any(own.positional and own.single for own in shown.values())

    def run(**values: Any) -> None:
        for option in (own for own in shown.values() if own.positional):
            words = values[option.name] if option.repeats else [values[option.name]]
            if takes_text and (unknown := [word for word in words if word.startswith("--")]):
                raise typer.BadParameter(f"there is no option {unknown[0]}")
            if option.repeats and os.name == "nt":
                values[option.name] = expanded(words)
        # What the user did not give keeps Python's default.
        given = {n: v for n, v in values.items() if n in declared.options and v is not None}
        report(function(**given), quiet=values["quiet"])

    parameters = [_parameter(option) for option in shown.values()]
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    app.command(
        command.name.split()[-1],
        cls=_GroupedHelp,
        help=command.summary,
        epilog=f"praatprosody {declared.example}",
        context_settings={"ignore_unknown_options": takes_text},
    )(run)


def expanded(paths: Sequence[str]) -> list[str]:
    """Do what Windows' shells leave undone. A path that exists is never taken for a pattern."""
    found = []
    for path in paths:
        matches = [] if Path(path).exists() else glob.glob(path.replace("[", "[[]"))  # noqa: PTH207
        found += sorted(matches) or [path]
    return found


def report(result: Result, *, quiet: bool) -> None:
    """Print a result, and exit with status 1 if any file failed."""
    if not quiet:
        print(in_shell_terms(result.text))
        if result.out and set(result.outputs) - {"run.json"}:
            print(f"The results are in {result.out}")
    if quiet or not result.failures_in_summary:
        for failure in result.failure_lines:
            typer.echo(in_shell_terms(failure), err=True)
    if result.failures:
        raise typer.Exit(1)


class _GroupedHelp(TyperCommand):
    """Lists the options under headings, and ends with an example that is not wrapped."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        groups: dict[str, list[Any]] = defaultdict(list, {"Arguments": [], "Options": []})
        for parameter in self.get_params(ctx):
            usual = "Arguments" if parameter.param_type_name == "argument" else "Options"
            if record := parameter.get_help_record(ctx):
                groups[getattr(parameter, "rich_help_panel", None) or usual].append(record)
        for heading, records in groups.items():
            with formatter.section(heading):
                formatter.write_dl(records, col_max=24)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        formatter.write(f"\nExample:\n  {self.epilog}\n")


def _parameter(option: Option) -> inspect.Parameter:
    kind: Any = (
        Literal[option.choices] if option.choices and str not in option.kinds else option.plain_kind
    )
    default = None if option.repeats else option.default
    settings: dict[str, Any] = {
        "help": in_shell_terms(option.help),
        "metavar": option.metavar or _METAVARS.get(kind),
    }
    flag = flag_of(option.name)
    make: Callable[..., Any] = typer.Argument
    flags = []
    if not option.positional:
        make, flags = typer.Option, [f"{flag}/--no-{flag[2:]}" if default is True else flag]
        settings |= {"rich_help_panel": option.group or None, "case_sensitive": False}
    is_needed = option.required or option.default is NO_DEFAULT
    return inspect.Parameter(
        option.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=NO_DEFAULT if is_needed else default,
        annotation=Annotated[
            (list[kind] if option.repeats else kind) | None, make(*flags, **settings)
        ],
    )
