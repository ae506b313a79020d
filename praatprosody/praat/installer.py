"""Writing the plugin into Praat's folder, with menus of what is installed now."""

import re
import sys
from contextlib import suppress
from pathlib import Path

from praatprosody import contracts, registry
from praatprosody.io.atomic import write_whole
from praatprosody.io.models import saved_models
from praatprosody.praat.editor_menus import editor_scripts
from praatprosody.praat.forms import form_scripts
from praatprosody.praat.job import NO_MODEL
from praatprosody.praat.reply import praat_text
from praatprosody.praat.systems import cmd_prefix, own_plugin_folders
from praatprosody.shipped import shipped

_MANIFEST = "installed.txt"
_MENU = re.compile(r"^( *option )@(\w+)$", re.MULTILINE)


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


def copies_of(folder: str | Path | None) -> list[Path]:
    """The plugins of Praat 6 and Praat 7 are kept alike. One in another place stands alone."""
    own = own_plugin_folders()
    return own if not folder or Path(folder).absolute() in own else [Path(folder).absolute()]


def uninstall(folder: str | Path | None = None) -> list[Path]:
    """Remove the files that `install` wrote, and no others. Return the folders that had some."""
    return [
        place for place in ([Path(folder)] if folder else own_plugin_folders()) if _remove(place)
    ]


def plugin_files() -> dict[str, bytes]:
    menus = _menus()

    def fill(line: re.Match[str]) -> str:
        return "\n".join(line[1] + choice for choice in menus[line[2]])

    files = sorted(shipped("praat/scripts").glob("*.praat"))
    scripts = {file.name: file.read_text(encoding="utf-8") for file in files}
    scripts |= form_scripts() | editor_scripts()
    texts = {name: _MENU.sub(fill, script) for name, script in scripts.items()}
    # Not resolved: only by this path does a virtual environment's Python find its packages.
    texts |= {"python.txt": sys.executable, "command.txt": cmd_prefix(sys.executable)}
    return {
        name: text.encode() if text.isascii() else praat_text(text) for name, text in texts.items()
    }


def _menus() -> dict[str, list[str]]:
    def default_first(kind: registry.Kind, default: str) -> list[str]:
        return sorted(registry.names(kind), key=lambda name: name != default)

    coders = default_first("coder", registry.DEFAULT_CODER)
    entries = [entry for entry in registry.plugins().entries if entry.kind == "coder"]
    decoding = {entry.name for entry in entries if contracts.traits(entry.plugin).decodes}
    return {
        "trackers": default_first("tracker", registry.DEFAULT_TRACKER),
        "coders": coders,
        "decoding_coders": [name for name in coders if name in decoding],
        "backends": default_first("backend", registry.DEFAULT_BACKEND),
        "prominence_models": ["default", *saved_models("prominence")],
        "melody_models": saved_models("melody") or [NO_MODEL],
    }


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
