"""A command's one declaration, from which the shell, Praat's forms and Python's help are made."""

import dataclasses
import functools
import inspect
import textwrap
import typing
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, ParamSpec, TypeVar

from praatprosody import registry
from praatprosody.errors import ProsodyError
from praatprosody.options import NO_DEFAULT, Option

Parameters = ParamSpec("Parameters")
T = TypeVar("T")


class Form(NamedTuple):
    """A command's form in Praat's menu. It asks for a folder, a results folder and `fields`.

    `ending` ends the name of the results folder, where the user leaves that to us. `answers` are
    those that the form starts with, where they differ from Python's defaults. With `subfolders`,
    each subfolder of the folder is an input. With `leads_on`, the next form offers the results
    folder, and else the folder itself.

    Praat's `runScript:` gives every answer in order, so a form that scripts call cannot gain a
    field. `script` is the file name of such a form, followed by its fields.
    """

    title: str
    ending: str
    fields: Sequence[str]
    answers: Mapping[str, Any] = {}
    folder: str = "the folder of sounds and TextGrids"
    subfolders: bool = False
    script: Sequence[str] = ()
    leads_on: bool = False


class Declaration(NamedTuple):
    """`example` is a command line, without the program's name."""

    options: dict[str, Option]
    example: str
    form: Form | None


def command(
    example: str, form: Form | None = None, *, without: Sequence[str] = ()
) -> Callable[[Callable[Parameters, T]], Callable[Parameters, T]]:
    """Declare a function as a command. Each parameter is ``Annotated[type, Option(...)]``.

    ``**options: Unpack[CorpusOptions]`` stands for those keywords, but for the ones in `without`.
    Before the function runs, values are checked, and a plugin object is replaced by its spec.
    """

    def declare(function: Callable[Parameters, T]) -> Callable[Parameters, T]:
        options = {o.name: o for o in _declared(function) if o.name not in without}
        signature = _spelt_out(inspect.signature(function), options)

        @functools.wraps(function)
        def checked(*arguments: Any, **keywords: Any) -> T:
            given = signature.bind(*arguments, **keywords).arguments
            values = {name: _accepted(options[name], value) for name, value in given.items()}
            return typing.cast(Callable[..., T], function)(**values)

        vars(checked).update(__signature__=signature, declared=Declaration(options, example, form))
        checked.__doc__ = _with_parameters(inspect.getdoc(function) or "", options)
        return checked

    return declare


def declaration_of(function: Callable[..., Any]) -> Declaration:
    return typing.cast(Declaration, vars(function)["declared"])


def keywords_of(keywords: type) -> list[Option]:
    """Return the options of a TypedDict such as `CorpusOptions`. Most are None by default."""
    return [_option(name, hint, None) for name, hint in keywords.__annotations__.items()]


def _declared(function: Callable[..., Any]) -> Iterator[Option]:
    parameters = inspect.signature(function).parameters
    for name, parameter in parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            (keywords,) = typing.get_args(parameter.annotation)
            yield from keywords_of(keywords)
        else:
            yield _option(name, parameter.annotation, parameter.default)


def _option(name: str, annotation: Any, default: Any) -> Option:
    kind, *_, option = typing.get_args(annotation)
    default = default if option.default is NO_DEFAULT else option.default
    return typing.cast(Option, dataclasses.replace(option, name=name, kind=kind, default=default))


def _spelt_out(signature: inspect.Signature, options: Mapping[str, Option]) -> inspect.Signature:
    """Give every keyword its own place, so that `help()` and a notebook show it."""
    parameters = []
    for name, option in options.items():
        own = signature.parameters.get(name) or inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=option.default
        )
        parameters.append(own.replace(annotation=option.kind))
    return signature.replace(parameters=parameters)


def _accepted(option: Option, value: Any) -> Any:
    if value is None:
        return None
    if option.plugin:
        kind = typing.cast(registry.Kind, option.plugin)
        if isinstance(value, list | tuple):
            return [registry.as_spec(kind, plugin) for plugin in value]
        return registry.as_spec(kind, value)
    try:
        return option.checked(value)
    except ValueError as wanted:
        raise refusal(option, wanted, value) from None


def refusal(option: Option, wanted: ValueError, value: object) -> ProsodyError:
    return ProsodyError(f'`{option.name}=` must be {wanted}, not "{value}".')


def _with_parameters(docstring: str, options: Mapping[str, Option]) -> str:
    text, heading, examples = docstring.partition("Examples\n--------")
    parameters = "\n".join(
        f"{name}\n" + textwrap.indent(textwrap.fill(option.help, 92), "    ")
        for name, option in options.items()
    )
    return f"{text.rstrip()}\n\nParameters\n----------\n{parameters}\n\n{heading}{examples}".strip()
