"""The one exception that users are meant to see, and any other as a line for them."""

import os
import re
from collections.abc import Callable

_MENTION = re.compile(r"`(?P<option>[a-z_]{2,})=(?P<value>[^`]*)`|`(?P<command>[a-z_.]+)\(\)`")


class ProsodyError(Exception):
    """Something that the user can put right. The message names the cause and the remedy."""


def reworded(text: str, option: Callable[[str, str], str], command: Callable[[str], str]) -> str:
    """Put a message into the terms of the shell or of Praat.

    Messages name options and commands as Python does, in backticks: `tier=`, `tier="none"`,
    `overwrite=True`, `melody.train()`. `option` gets a name and a value, which may be "".
    """

    def word(mention: re.Match[str]) -> str:
        if mention["command"]:
            return command(mention["command"])
        return option(mention["option"], mention["value"].strip("\"'"))

    return _MENTION.sub(word, text)


def one_line(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())


def explain(error: Exception) -> str:
    """Describe an error in one line. With PRAATPROSODY_DEBUG set, raise a program's fault."""
    fault = error.__cause__ or not isinstance(error, ProsodyError | OSError)
    if fault and os.environ.get("PRAATPROSODY_DEBUG"):
        raise error
    if isinstance(error, ProsodyError):
        return " ".join(str(error).splitlines())
    # Windows says no more than "Permission denied" of a file that a program keeps to itself.
    if os.name == "nt" and isinstance(error, PermissionError) and _is_file(error.filename):
        return (
            f"{error.filename} is open in another program, such as Excel, or is protected. "
            "Close it, and run the same command again."
        )
    if isinstance(error, OSError) and error.strerror:
        where = f" ({error.filename})" if error.filename else ""
        return f"{error.strerror}{where}. Put that right, and run the same command again."
    if isinstance(error, MemoryError):
        return "There is not enough memory. Close other programs, or lower `jobs=`."
    return f"An unexpected error occurred ({one_line(error)}). Please report it."


def _is_file(name: object) -> bool:
    return isinstance(name, str) and os.path.isfile(name)  # noqa: PTH113
