"""A plugin's options: declared as dataclass fields, written as ``name:option=value,...``."""

import dataclasses
import math
import re
import types
import typing
from typing import Any, Literal, NamedTuple, TypeVar

from praatprosody.errors import ProsodyError

T = TypeVar("T")

_YES_NO = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
_NEXT_OPTION = re.compile(r"[,;]\s*(?=\w+\s*=)")
_NEXT_PLUGIN = re.compile(r",(?!\s*\w+\s*=)")


def option(default: T, help: str, *, least: float | None = None, most: float | None = None) -> T:
    """Declare a field with a line of help and, for a number, its limits."""
    return dataclasses.field(default=default, metadata={"help": help, "limits": (least, most)})


class Option(NamedTuple):
    name: str
    kind: Any
    default: Any
    help: str
    limits: tuple[float | None, float | None]


def options_of(plugin: type) -> list[Option]:
    kinds = typing.get_type_hints(plugin)
    return [
        Option(
            field.name,
            kinds[field.name],
            field.default,
            field.metadata.get("help", ""),
            field.metadata.get("limits", (None, None)),
        )
        for field in dataclasses.fields(plugin)
        if field.init and field.name != "name"
    ]


def split_specs(text: str) -> list[str]:
    """Split ``pitch,duration:a=1,b=2`` into one text for each plugin."""
    return [spec.strip() for spec in _NEXT_PLUGIN.split(text) if spec.strip()]


def configure(plugin: type[T], settings: str) -> T:
    """Build a plugin from ``option=value,option=value``."""
    name = getattr(plugin, "name")  # noqa: B009
    known = {declared.name: declared for declared in options_of(plugin)}
    values: dict[str, Any] = {}
    for setting in filter(str.strip, _NEXT_OPTION.split(settings)):
        key, equals, text = (part.strip() for part in setting.partition("="))
        if key not in known:
            valid = f"Its options are: {', '.join(known)}." if known else "It has no options."
            raise ProsodyError(f'{name} has no option "{key}". {valid}')
        if not equals or key in values:
            raise ProsodyError(f"Give the option {key} of {name} one value: {name}:{key}=VALUE.")
        try:
            values[key] = _convert(text, known[key].kind, known[key].limits)
        except ValueError as wanted:
            raise ProsodyError(
                f'The option {key} of {name} must be {wanted}, not "{text}".'
            ) from None
    for key, declared in known.items():
        if key not in values and declared.default is dataclasses.MISSING:
            raise ProsodyError(f"{name} needs the option {key}: write {name}:{key}=VALUE.")
    try:
        return plugin(**values)
    except ValueError as error:
        raise ProsodyError(f"{name}: {error}") from error


def spec_of(plugin: Any) -> str:
    """Write a plugin with all its options, so that later defaults cannot change its meaning."""
    settings = ",".join(
        f"{declared.name}={spell(getattr(plugin, declared.name))}"
        for declared in options_of(type(plugin))
    )
    return f"{plugin.name}:{settings}" if settings else str(plugin.name)


def spell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None or value is dataclasses.MISSING else str(value)


def _convert(text: str, kind: Any, limits: tuple[float | None, float | None]) -> Any:
    """Raise a ValueError that says what was wanted."""
    origin, choices = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        inner = next(choice for choice in choices if choice is not type(None))
        return _convert(text, inner, limits) if text else None
    if origin is Literal:
        by_text = {str(choice): choice for choice in choices}
        if text not in by_text:
            raise ValueError(f"one of {', '.join(by_text)}")
        return by_text[text]
    if kind is bool:
        if text.lower() not in _YES_NO:
            raise ValueError("yes or no")
        return _YES_NO[text.lower()]
    if kind not in (int, float):
        return kind(text)
    try:
        number = kind(text)
    except ValueError:
        number = math.nan
    if not -1e15 < number < 1e15:
        raise ValueError("a whole number" if kind is int else "a number, such as 1.5")
    least, most = limits
    if least is not None and number < least:
        raise ValueError(f"at least {least:g}")
    if most is not None and number > most:
        raise ValueError(f"at most {most:g}")
    return number
