"""Writing the plugin into Praat's folder, with menus of what is installed now."""

import re
import sys
import textwrap
from contextlib import suppress
from pathlib import Path

from praatprosody import contracts, registry
from praatprosody.errors import ProsodyError
from praatprosody.io.atomic import write_whole
from praatprosody.io.models import saved_models
from praatprosody.labelling.model import Model
from praatprosody.praat import last_folder
from praatprosody.praat.editor_menus import editor_scripts
from praatprosody.praat.forms import form_scripts
from praatprosody.praat.job import NO_MODEL
from praatprosody.praat.menu import menu_script
from praatprosody.praat.reply import praat_text
from praatprosody.praat.systems import cmd_prefix, copies_of, own_plugin_folders
from praatprosody.shipped import shipped

_MANIFEST = "installed.txt"
_MENU = re.compile(r"^( *option )@(\w+)$", re.MULTILINE)
_MENU_ONLY = re.compile(r"^( *)#menu (.*\n)", re.MULTILINE)
_SCRIPTS_ONLY = re.compile(r"^(.*) #scripts(?=\n)", re.MULTILINE)
_LONGEST_CHOICE = 40  # letters


def install(folder: str | Path | None = None) -> Path:
    """Install or refresh the plugin, and return its folder. Praat finds it when it next starts."""
    files, targets = plugin_files(), copies_of(folder)
    for target in targets:
        for name in _listed(target) - files.keys():
            (target / name).unlink(missing_ok=True)
        write_whole(target / _MANIFEST, "\n".join(files).encode())
        for name, content in files.items():
            write_whole(target / name, content)
    return targets[0]


def uninstall(folder: str | Path | None = None) -> list[Path]:
    """Remove the files that `install` wrote, and no others. Return the folders that had some."""
    return [
        place for place in ([Path(folder)] if folder else own_plugin_folders()) if _remove(place)
    ]


def plugin_files() -> dict[str, bytes]:
    """A script with lines for the menu alone is written twice.

    As it is, it keeps the fields and choices that users' scripts give to `runScript:`. As
    menu_NAME, it has those lines too, and its choices are explained.
    """
    files = sorted(shipped("praat/scripts").glob("*.praat"))
    written = {file.name: file.read_text(encoding="utf-8") for file in files}
    explained, bare = form_scripts()
    for name, script in written.items():
        bare[name] = _SCRIPTS_ONLY.sub(r"\1", _MENU_ONLY.sub("", script))
        if _MENU_ONLY.search(script):
            explained[f"menu_{name}"] = _MENU_ONLY.sub(r"\1\2", _SCRIPTS_ONLY.sub("", script))
    menus = _menus()
    texts = {name: _filled(script, menus, explain=False) for name, script in bare.items()}
    texts |= {name: _filled(script, menus, explain=True) for name, script in explained.items()}
    texts |= editor_scripts() | {"folder_menu.praat": menu_script()}
    # Not resolved: only by this path does a virtual environment's Python find its packages.
    texts |= {"python.txt": sys.executable, "command.txt": cmd_prefix(sys.executable)}
    return {last_folder.SCRIPT: praat_text(last_folder.folder_field())} | {
        name: text.encode() if text.isascii() else praat_text(text) for name, text in texts.items()
    }


def _filled(script: str, menus: dict[str, dict[str, str]], *, explain: bool) -> str:
    def choices(line: re.Match[str]) -> str:
        return "\n".join(
            line[1] + (f"{name}: {words}" if explain and words else name)
            for name, words in menus[line[2]].items()
        )

    return _MENU.sub(choices, script)


def _menus() -> dict[str, dict[str, str]]:
    """Return the choices of each menu, with a few words on each."""

    def plugins(kind: registry.Kind, default: str) -> dict[str, str]:
        names = sorted(registry.names(kind), key=lambda name: name != default)
        return {name: _in_words(registry.find(kind, name)) for name in names}

    coders = plugins("coder", registry.DEFAULT_CODER)
    decoding = [n for n in coders if contracts.traits(registry.find("coder", n).plugin).decodes]
    return {
        "trackers": plugins("tracker", registry.DEFAULT_TRACKER),
        "coders": coders,
        "decoding_coders": {name: coders[name] for name in decoding},
        "backends": plugins("backend", registry.DEFAULT_BACKEND),
        "prominence_models": {"default": "the shipped models"}
        | {name: _task_of(name) for name in saved_models("prominence")},
        "melody_models": dict.fromkeys(saved_models("melody") or [NO_MODEL], ""),
    }


def _in_words(entry: registry.Entry) -> str:
    words = str(getattr(entry.plugin, "label", entry.summary))
    return textwrap.shorten(words, _LONGEST_CHOICE, placeholder="...")


def _task_of(name: str) -> str:
    try:
        return textwrap.shorten(f"yours, for {Model.load(name).task}", _LONGEST_CHOICE)
    except ProsodyError:  # choosing it gives the cause
        return "cannot be used"


def _listed(folder: Path) -> set[str]:
    manifest = folder / _MANIFEST
    return (
        {Path(line).name for line in manifest.read_text().split()} if manifest.exists() else set()
    )


def _remove(folder: Path) -> bool:
    names = _listed(folder)
    if names:
        for name in [*names, _MANIFEST]:
            (folder / name).unlink(missing_ok=True)
        with suppress(OSError):  # the user keeps files of their own there
            folder.rmdir()
    return bool(names)
