"""The forms of the commands on folders, written from their declarations, and their answers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from praatprosody.commands import COMMANDS, Command
from praatprosody.declaration import Form, declaration_of, refusal
from praatprosody.errors import ProsodyError
from praatprosody.options import Option, spell
from praatprosody.praat.job import AUTOMATIC, Job, full_path

MORE = "More options"
_NEXT_OPTION = re.compile(r";\s*(?=[a-z_-]+\s*=)")


def commands_with_forms() -> Iterator[tuple[Command, Form]]:
    for command in COMMANDS:
        if form := declaration_of(command.load()).form:
            yield command, form


def label_of(option: Option) -> str:
    return option.label or option.name.replace("_", " ").capitalize()


def form_scripts() -> dict[str, str]:
    """Return each form's script by its file name, and `folder_menu.praat`, which lists them."""
    scripts, menu, group = {}, [], ""
    for command, form in commands_with_forms():
        name = f"folder_{command.name.replace(' ', '_')}.praat"
        scripts[name] = _script(command, form, form.fields, more=True)
        if form.script:
            scripts[f"{form.script[0]}.praat"] = _script(command, form, form.script[1:], more=False)
        if group != (group := command.python_name.rpartition(".")[0]):
            menu.append(f'@menu: "-- {group} --", ""')
        menu.append(f'@menu: "{form.title}...", "{name}"')
    return scripts | {"folder_menu.praat": "\n".join([*menu, ""])}


def answers_of(job: Job, options: Mapping[str, Option]) -> dict[str, Any]:
    """Turn a form's answers into keywords. What was left empty keeps Python's default."""
    texts = {name: job[name] for name in options if name not in ("inputs", "out")}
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
    is_menu = bool(_menu_of(option))
    return (
        not text or (is_menu and text == AUTOMATIC) or (text == "0" and _has_zero_for_none(option))
    )


def _value(option: Option, text: str) -> Any:
    parts = [part.strip() for part in text.split(";") if part.strip()] if option.repeats else [text]
    try:
        values = [option.read(part) for part in parts]
    except ValueError as wanted:
        raise refusal(option, wanted, text) from None
    if Path in option.kinds and not option.model:
        values = list(map(full_path, values))
    return values if option.repeats else values[0]


def _script(command: Command, form: Form, names: Sequence[str], *, more: bool) -> str:
    options = declaration_of(command.load()).options
    asked = [options[name] for name in names]
    lines = [
        f"form {form.title}",
        f"    comment Give {form.folder}, or leave it empty to browse.",
        "    sentence Folder",
        "    comment Leave the results folder empty for one beside it.",
        "    sentence Results_folder",
        *(f"    {line}" for option in asked for line in _field(option, form)),
    ]
    if more:
        lines.append("    comment Any other option of the manual, as name=value; name=value")
        lines.append(f"    sentence {_field_name(MORE)}")
    lines += [
        "    boolean Wait_for_the_result 0",
        "endform",
        "include job.praat",
        f'@folder: "inputs", folder$, "Choose {form.folder}"',
        '@set: "out", results_folder$',
        *(f'@set: "{option.name}", {_variable(option)}' for option in asked),
        *(['@set: "more", more_options$'] if more else []),
        '@set: "wait", string$ (wait_for_the_result)',
        f'@set: "on_folder", "{command.name}"',
        '@onFiles: "start"',
    ]
    return "\n".join([*lines, ""])


def _field(option: Option, form: Form) -> Iterator[str]:
    name, answer = _field_name(label_of(option)), form.answers.get(option.name, option.default)
    if option.hint:
        yield f"comment {option.hint}"
    if menu := _menu_of(option):
        yield f"optionmenu {name} 1"
        # The installer puts the default first when it fills in a list such as @coders.
        choices = sorted(menu, key=lambda choice: choice != answer)
        yield from (f"    option {own}" for own in [AUTOMATIC] * (answer is None) + choices)
    elif option.plain_kind is bool:
        yield f"boolean {name} {int(answer)}"
    elif _has_zero_for_none(option):
        yield f"integer {name} 0 (= {AUTOMATIC})"
    else:
        yield f"sentence {name} {spell(answer)}".rstrip()


def _menu_of(option: Option) -> list[str]:
    if option.plugin and not option.repeats:
        return [f"@{option.plugin}s"]
    return [f"@{option.model}_models"] if option.model else list(map(str, option.choices))


def _has_zero_for_none(option: Option) -> bool:
    return option.plain_kind is int and option.default is None and (option.least or 0) > 0


def _field_name(label: str) -> str:
    return label.replace(" ", "_")


def _variable(option: Option) -> str:
    name = _field_name(label_of(option))
    name = name[0].lower() + name[1:]
    is_number = option.plain_kind is bool or _has_zero_for_none(option)
    return f"string$ ({name})" if is_number else f"{name}$"
