"""Messages in the terms of Praat's forms."""

import re
from functools import partial

from praatprosody import registry
from praatprosody.commands import find_command
from praatprosody.declaration import declaration_of
from praatprosody.errors import reworded
from praatprosody.praat.forms import MORE, label_of
from praatprosody.praat.menu import place_of

_PLUGIN_OPTION = re.compile(r"write ([\w-]+):(\w+=[A-Z]+)")
_NAME = re.compile(r"`(\w+)`")  # of a column or a tier
_ELSEWHERE = {
    "melody.neighbours": '"New > Prosody > Pitch and melody > Show neighbours of contour"',
    "plugins": "the form's menu",
}


def in_form_terms(text: str, command: str) -> str:
    """`command` is that of a form on folders, or empty for a form on objects."""
    text = _PLUGIN_OPTION.sub(_plugin_option, text)
    return _NAME.sub(r'"\1"', reworded(text, partial(_option, command), _command))


def _plugin_option(advice: re.Match[str]) -> str:
    """The forms have a menu for a coder's name, and a field for its options."""
    is_coder = advice[1] in registry.names("coder")
    return f'write {advice[2]} under "Coder options"' if is_coder else advice[0]


def _option(command: str, name: str, value: str) -> str:
    on_folder = find_command(command)
    # The forms on objects call their fields as `annotate` does.
    listed = on_folder or find_command("annotate")
    assert listed
    options, _, form = declaration_of(listed.load())
    value = {"True": "yes", "False": "no"}.get(value, value)
    if on_folder and form and name in options and name not in ("inputs", "out", *form.fields):
        return f'"{name}={value or "..."}" (under "{MORE}")'
    label = label_of(options[name]) if name in options else name.replace("_", " ").capitalize()
    return f'"{label}" set to {value}' if value else f'"{label}"'


def _command(python_name: str) -> str:
    command = find_command(python_name)
    if command and (form := declaration_of(command.load()).form):
        return f'"{" > ".join(["New", *place_of(command.name), form.title])}"'
    name = command.name if command else python_name.replace(".", " ")
    return _ELSEWHERE.get(python_name, f'"praatprosody {name}" (in a terminal)')
