"""A folder form's answers as a command's keywords."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from praatprosody.declaration import refusal
from praatprosody.errors import ProsodyError
from praatprosody.options import Option
from praatprosody.praat.forms import MORE, has_zero_for_none, is_menu
from praatprosody.praat.job import AUTOMATIC, Job, full_path

_NEXT_OPTION = re.compile(r";\s*(?=[a-z_-]+\s*=)")


def answers_of(job: Job, options: Mapping[str, Option]) -> dict[str, Any]:
    """What was left empty keeps Python's default."""
    texts = {name: job.plugin(name) for name in options if name not in ("inputs", "out")}
    for setting in filter(str.strip, _NEXT_OPTION.split(job["more"])):
        name, equals, text = (part.strip() for part in setting.partition("="))
        name = name.replace("-", "_")
        if not equals or name not in texts or options[name].python_only:
            known = ", ".join(own for own in texts if not options[own].python_only)
            raise ProsodyError(
                f'"{MORE}" has "{setting}". Write name=value, with a name from: {known}.'
            )
        texts[name] = text
    given = {name: text for name, text in texts.items() if not _is_unset(options[name], text)}
    return {name: _value(options[name], text) for name, text in given.items()}


def _is_unset(option: Option, text: str) -> bool:
    is_automatic = is_menu(option) and text == AUTOMATIC
    return not text or is_automatic or (text == "0" and has_zero_for_none(option))


def _value(option: Option, text: str) -> Any:
    parts = [part.strip() for part in text.split(";") if part.strip()] if option.repeats else [text]
    try:
        values = [option.read(part) for part in parts]
    except ValueError as wanted:
        raise refusal(option, wanted, text) from None
    # A model may be given by its saved name.
    if Path in option.kinds and "NAME" not in option.metavar:
        values = list(map(full_path, values))
    return values if option.repeats else values[0]
