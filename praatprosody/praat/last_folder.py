"""The folder that the forms offer: the one that was last worked on."""

from contextlib import suppress
from pathlib import Path

from praatprosody.folders import user_folder
from praatprosody.io.atomic import write_whole
from praatprosody.praat.reply import praat_text
from praatprosody.praat.systems import copies_of

SCRIPT = "last_folder.praat"
_NONE_YET = "(click Browse)"  # job.praat knows this too


def folder_field() -> str:
    """Return the line that each form includes. Praat reads it anew whenever the form opens."""
    noted = user_folder() / "last-folder.txt"
    return f"folder Folder {noted.read_text(encoding='utf-8') if noted.exists() else _NONE_YET}\n"


def remember(folder: Path, plugin: str) -> None:
    # A line break in a name would end the field, and the rest would be read as script.
    if len(str(folder).splitlines()) == 1:
        with suppress(OSError):  # the plugin may have been installed for all users
            write_whole(user_folder() / "last-folder.txt", str(folder).encode())
            for copy in copies_of(plugin):
                write_whole(copy / SCRIPT, praat_text(folder_field()))
