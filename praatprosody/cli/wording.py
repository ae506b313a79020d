"""Messages and help in the shell's terms."""

from praatprosody.commands import find_command
from praatprosody.errors import reworded

# The keywords that the shell has other names for.
_FLAGS = {"inputs": "INPUT", "columns": "--column"}


def flag_of(keyword: str) -> str:
    return _FLAGS.get(keyword, f"--{keyword.replace('_', '-')}")


def in_shell_terms(text: str) -> str:
    return reworded(text, _option, _command)


def _option(keyword: str, value: str) -> str:
    flag = flag_of(keyword)
    if value in ("", "True", "False"):
        return f"--no-{flag[2:]}" if value == "False" else flag
    return f'{flag} "{value}"' if set(value) & set(" {*") else f"{flag} {value}"


def _command(python_name: str) -> str:
    command = find_command(python_name)
    return f"`praatprosody {command.name if command else python_name.replace('.', ' ')}`"
