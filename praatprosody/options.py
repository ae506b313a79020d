"""An option of a command or a plugin, and a plugin written as ``name:option=value,...``."""

import dataclasses
import inspect
import math
import re
import types
import typing
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeVar

from praatprosody.errors import ProsodyError

T = TypeVar("T")

NO_DEFAULT = inspect.Parameter.empty

# A plugin, as "name:option=value" or as an object. A command's own code always gets the text.
Spec = str | Any

_YES_NO = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
_NEXT_OPTION = re.compile(r"[,;]\s*(?=\w+\s*=)")
_NEXT_PLUGIN = re.compile(r",(?!\s*\w+\s*=)")


@dataclasses.dataclass(frozen=True)
class Option:
    """An option, declared once for the shell, Praat's forms and Python.

    In a command's signature, write ``Annotated[int, Option("How many points.", least=2)]``.
    """

    help: str
    least: float | None = None
    most: float | None = None
    metavar: str = ""  # stands for the value in the shell's help
    group: str = ""  # the heading under which that help lists it
    label: str = ""  # its name in a form, if that is not the keyword
    hint: str = ""  # a line above its field in a form
    note: str = ""  # a few words in brackets after its name in a form
    # What the choices of its menu in a form mean. The choice for None is "automatic".
    meanings: Mapping[str, str] = dataclasses.field(default_factory=dict, hash=False)
    plugin: str = ""  # the kind of plugin that it names
    model: str = ""  # the kind of saved model that it names
    positional: bool = False  # the shell takes it without a flag
    required: bool = False  # the shell needs it, though Python has a default
    single: bool = False  # it is typed as one text, though Python also takes a list
    python_only: bool = False
    # These three come from the signature or the dataclass.
    name: str = ""
    kind: Any = None
    default: Any = NO_DEFAULT

    @property
    def kinds(self) -> tuple[Any, ...]:
        """The types that a value may have."""
        is_union = typing.get_origin(self.kind) in (types.UnionType, typing.Union)
        return typing.get_args(self.kind) if is_union else (self.kind,)

    @property
    def choices(self) -> tuple[Any, ...]:
        literals = (kind for kind in self.kinds if typing.get_origin(kind) is Literal)
        return tuple(choice for literal in literals for choice in typing.get_args(literal))

    @property
    def repeats(self) -> bool:
        return not self.single and any(typing.get_origin(kind) is Sequence for kind in self.kinds)

    @property
    def plain_kind(self) -> type:
        """The type of a value that is typed as text."""
        return next((kind for kind in (str, bool, float, int) if kind in self.kinds), str)

    def read(self, text: str) -> Any:
        """Convert typed text, or raise a ValueError that says what was wanted."""
        if not text and type(None) in self.kinds:
            return None
        if self.choices:
            return self.checked({str(choice): choice for choice in self.choices}.get(text, text))
        if self.plain_kind is bool:
            if text.lower() not in _YES_NO:
                raise ValueError("yes or no")
            return _YES_NO[text.lower()]
        if self.plain_kind is str:
            return text if str in self.kinds else self.kinds[0](text)
        try:
            number = self.plain_kind(text)
        except ValueError:
            number = math.nan
        if not -1e15 < number < 1e15:
            raise ValueError(
                "a whole number" if self.plain_kind is int else "a number, such as 1.5"
            )
        return self.checked(number)

    def checked(self, value: Any) -> Any:
        """Return a value that is among the choices and within the limits, or raise as `read`."""
        is_free = str in self.kinds or type(value) in self.kinds
        if self.choices and not is_free and value not in self.choices:
            raise ValueError(f"one of {', '.join(map(str, self.choices))}")
        if self.least is not None and not value >= self.least:
            raise ValueError(f"at least {spell(self.least)}")
        if self.most is not None and not value <= self.most:
            raise ValueError(f"at most {spell(self.most)}")
        return value


def option(default: T, help: str, *, least: float | None = None, most: float | None = None) -> T:
    """Declare a field of a plugin with a line of help and, for a number, its limits.

    Examples
    --------
    >>> from dataclasses import dataclass
    >>> @dataclass(frozen=True)
    ... class Levels:
    ...     band: float = pp.option(2.0, "The width of a level, in semitones.", least=0.5)
    """
    return dataclasses.field(default=default, metadata={"option": Option(help, least, most)})


def options_of(plugin: type) -> list[Option]:
    kinds = typing.get_type_hints(plugin)
    return [
        dataclasses.replace(
            field.metadata.get("option", Option("")),
            name=field.name,
            kind=kinds[field.name],
            default=NO_DEFAULT if field.default is dataclasses.MISSING else field.default,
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
            values[key] = known[key].read(text)
        except ValueError as wanted:
            raise ProsodyError(
                f'The option {key} of {name} must be {wanted}, not "{text}".'
            ) from None
    for key, declared in known.items():
        if key not in values and declared.default is NO_DEFAULT:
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
    return "" if value is None or value is NO_DEFAULT else str(value)
