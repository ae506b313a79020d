"""The forms of the commands on folders, written from their declarations."""

from collections.abc import Iterator
from pathlib import Path

from praatprosody.commands import COMMANDS, Command
from praatprosody.declaration import Form, declaration_of
from praatprosody.options import Option, spell
from praatprosody.praat.job import AUTOMATIC

MORE = "More options"


def commands_with_forms() -> Iterator[tuple[Command, Form]]:
    for command in COMMANDS:
        if form := declaration_of(command.load()).form:
            yield command, form


def label_of(option: Option) -> str:
    return option.label or option.name.replace("_", " ").capitalize()


def script_name(command: Command) -> str:
    return f"folder_{command.name.replace(' ', '_')}.praat"


def form_scripts() -> tuple[dict[str, str], dict[str, str]]:
    """Return the scripts of the menu's forms, and of those that users' scripts call, by name."""
    menu, short = {}, {}
    for command, form in commands_with_forms():
        menu[script_name(command)] = _script(command, form, in_menu=True)
        if form.script:
            short[f"{form.script[0]}.praat"] = _script(command, form, in_menu=False)
    return menu, short


def is_menu(option: Option) -> bool:
    return bool(_menu_of(option))


def has_zero_for_none(option: Option) -> bool:
    return option.plain_kind is int and option.default is None and (option.least or 0) > 0


def _script(command: Command, form: Form, *, in_menu: bool) -> str:
    options = declaration_of(command.load()).options
    asked = [options[name] for name in (form.fields if in_menu else form.script[1:])]
    lines = [
        f"form {form.title}",
        f"    comment Choose {form.folder}.",
        "include last_folder.praat" if in_menu else "    sentence Folder",
        "    sentence Results_folder_(empty_=_beside_it)",
        *(f"    {line}" for option in asked for line in _field(option, form, in_menu)),
        *[f"    sentence {_field_name(MORE)}_(name=value;_...)"] * in_menu,
        "    boolean Wait_for_the_result 0",
        "endform",
        "include job.praat",
        f'@folder: "inputs", folder$, "Choose {form.folder}"',
        '@set: "out", results_folder$',
        *(line for option in asked for line in _setting(option, in_menu)),
        *['@set: "more", more_options$', '@set: "remember", "1"'] * in_menu,
        '@set: "wait", string$ (wait_for_the_result)',
        f'@set: "on_folder", "{command.name}"',
        '@onFiles: "start"',
    ]
    return "\n".join([*lines, ""])


def _field(option: Option, form: Form, in_menu: bool) -> Iterator[str]:
    answer = form.answers.get(option.name, option.default)
    note = "? to browse" if _chooser(option) else option.note
    name = _field_name(label_of(option) + (f" ({note})" if note else ""))
    if option.hint:
        yield f"comment {option.hint}"
    if menu := _menu_of(option):
        yield f"optionmenu {name} 1"
        # The installer puts the default first when it fills in a list such as @coders.
        for choice in [AUTOMATIC] * (answer is None) + sorted(menu, key=lambda own: own != answer):
            meaning = option.meanings.get(choice) if in_menu else None
            yield f"    option {choice}: {meaning}" if meaning else f"    option {choice}"
    elif option.plain_kind is bool:
        yield f"boolean {name} {int(answer)}"
    elif has_zero_for_none(option):
        yield f"integer {name} 0 (= {AUTOMATIC})"
    else:
        yield f"sentence {name} {spell(answer)}".rstrip()
    if in_menu and option.plugin == "coder":
        yield "sentence Coder_options_(name=value,_...)"


def _setting(option: Option, in_menu: bool) -> Iterator[str]:
    name = _field_name(label_of(option))
    name = name[0].lower() + name[1:]
    if option.plain_kind is bool or has_zero_for_none(option):
        yield f'@set: "{option.name}", string$ ({name})'
    elif chooser := _chooser(option):
        yield f'@{chooser}: "{option.name}", {name}$, "{label_of(option)}"'
    else:
        yield f'@{"choice" if is_menu(option) else "set"}: "{option.name}", {name}$'
    if in_menu and option.plugin == "coder":
        yield f'@set: "{option.name}_options", coder_options$'


def _menu_of(option: Option) -> list[str]:
    if option.plugin and not option.repeats:
        return [f"@{option.plugin}s"]
    return [f"@{option.model}_models"] if option.model else list(map(str, option.choices))


def _chooser(option: Option) -> str:
    """A field with a Browse button is three lines high, so only the main folder has one."""
    if Path not in option.kinds or option.model or option.repeats:
        return ""
    return "otherFolder" if option.metavar == "DIR" else "file"


def _field_name(label: str) -> str:
    return label.replace(" ", "_")
