"""Where Praat keeps plugins on each system, and how Windows' shell is given a command."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import TypeVar

AnyPath = TypeVar("AnyPath", bound=PurePath)

PLUGIN_NAME = "plugin_praatprosody"


def plugin_folders(system: str, home: AnyPath, environment: Mapping[str, str]) -> list[AnyPath]:
    """Return the plugin's folder for Praat 6, which Praat 7 reads too, and Praat 7's own.

    A copy in the second hides the first from Praat 7. We write both, as each Praat gives scripts
    only its own in `preferencesDirectory$`.
    """

    def setting(name: str, default: str) -> AnyPath:
        return home / (environment.get(name) or default)

    if system == "win32":
        folders = [home / "Praat", setting("APPDATA", "AppData/Roaming") / "Praat"]
    elif system == "darwin":
        library = home / "Library"
        folders = [library / "Preferences/Praat Prefs", library / "Application Support/Praat"]
    else:
        folders = [home / ".praat-dir", setting("XDG_CONFIG_HOME", ".config") / "praat"]
    return [folder / PLUGIN_NAME for folder in folders]


def own_plugin_folders() -> list[Path]:
    return plugin_folders(sys.platform, Path.home(), os.environ)


def cmd_prefix(python: str) -> str:
    """Start a line for ``cmd.exe /c``, which drops its first and last quotation mark.

    The runner adds the job's path in quotes, and the last mark.
    """
    return f'""{python}" -E -P -X utf8 -m praatprosody.praat.bridge'


def copies_of(folder: str | Path | None) -> list[Path]:
    """The plugins of Praat 6 and Praat 7 are kept alike. One in another place stands alone."""
    own = own_plugin_folders()
    return own if not folder or Path(folder).absolute() in own else [Path(folder).absolute()]
