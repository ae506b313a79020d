"""The script that Praat runs to take in a job's results. Users' text is always a string in it."""

import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from praatprosody.io.atomic import write_whole
from praatprosody.io.praat_objects import quoted
from praatprosody.praat.columns import lined_up
from praatprosody.praat.wording import in_form_terms
from praatprosody.speech.tiers import Tier

# Praat fills in 'name' even inside a string, and any kind of line break ends a statement.
_UNSAFE = re.compile("(['\x00-\x1f\x7f-\x9f\u2028\u2029“”])")
_PATH = re.compile(r"(?:^| )(?:/|\w:\\|\\\\)\S")
_WRAPPER = textwrap.TextWrapper(
    78, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
)


def literal(value: object) -> str:
    """Write a number or any text as a Praat expression."""
    if isinstance(value, int | float):
        return repr(float(value))
    parts = _UNSAFE.split(str(value))
    return " + ".join(f"unicode$ ({ord(p)})" if i % 2 else quoted(p) for i, p in enumerate(parts))


def praat_text(text: str) -> bytes:
    """With a byte order mark, Praat reads a file alike whatever its reading preferences."""
    return f"\ufeff{text}".encode("utf-16-be", errors="replace")


class Reply:
    """Files that the reply brings have paths that start with `stem`, and the script removes them.

    Messages are put into the terms of the form of `command`. `version` is Praat's, as 6307.
    """

    def __init__(self, stem: str, command: str, version: int) -> None:
        self.stem, self.command, self.version = stem, command, version
        self.lines: list[str] = []
        self.problem = ""
        self._files: list[Path] = []
        self._selection: list[str] = []
        self._committed = 0

    def do(self, command: str, *arguments: object) -> None:
        listed = ", ".join(map(literal, arguments))
        self.lines.append(f"{command}: {listed}" if arguments else command)

    def file(self, content: bytes, suffix: str = "") -> Path:
        path = Path(f"{self.stem}-result-{len(self._files)}{suffix}")
        path.write_bytes(content)
        self._files.append(path)
        return path

    def keep(self, name: str = "") -> str:
        """Name the newest object, and have it selected at the end. Return its variable."""
        if name:
            self.do("Rename", name)
        self._selection.append(f"result{len(self._selection)}")
        self.lines.append(f"{self._selection[-1]} = selected ()")
        return self._selection[-1]

    def select(self, objects: Sequence[str]) -> None:
        """Have these selected at the end, in place of the new objects."""
        self._selection = list(objects)

    def add_object(self, content: bytes, name: str) -> str:
        binary = content.startswith(b"RIFF") or content.isascii()
        self.do("Read from file", self.file(content if binary else praat_text(content.decode())))
        return self.keep(name)

    def add_table(self, rows: Sequence[Mapping[str, Any]], name: str) -> None:
        # Praat's CSV reader drops quotation marks, so it gets a Table file.
        header = list(dict.fromkeys(column for row in rows for column in row))
        cells = [header, *([row.get(column, "") for column in header] for row in rows)]
        head, *body = (f"{len(header)} " + " ".join(quoted(str(c)) for c in row) for row in cells)
        if header:
            lines = ['"ooTextFile"', '"Table"', head, str(len(body)), *body, ""]
            self.add_object("\n".join(lines).encode(), name)

    def insert_tier(self, position: int, tier: Tier) -> None:
        """Add a tier to the selected TextGrid itself, so that its open editor shows it."""
        self.do(f"Insert {'point' if tier.points else 'interval'} tier", position, "new")
        self.do("Set tier name", position, tier.name)
        for number, (start, _, text) in enumerate(tier.intervals, 1):
            if tier.points:
                self.do("Insert point", position, start, text)
            elif number > 1:
                self.do("Insert boundary", position, start)
        for number, (_, _, text) in enumerate(tier.intervals, 1):
            if text and not tier.points:
                self.do("Set interval text", position, number, text)

    def say(self, parts: Iterable[str | list[dict[str, Any]]]) -> None:
        for part in parts:
            if not isinstance(part, str):
                self.do("appendInfoLine", lined_up(part, self.version))
                continue
            for line in in_form_terms(part, self.command).split("\n"):
                # The Info window does not wrap. A path stays whole, so that it can be copied.
                self.do("appendInfoLine", line if _PATH.search(line) else _WRAPPER.fill(line))

    def commit(self) -> None:
        """Have the lines so far run even if the job fails, as they tell Praat what was saved."""
        self._committed = len(self.lines)

    def fail(self, problem: str) -> None:
        """Take back what is not committed, and have Praat show one dialog."""
        self.lines, self._selection, self.problem = self.lines[: self._committed], [], problem

    def send(self) -> None:
        lines = list(self.lines)
        if self._selection:
            lines.append(f"selectObject: {self._selection[0]}")
            lines += [f"plusObject: {name}" for name in self._selection[1:]]
        lines += [f"deleteFile: {literal(path)}" for path in self._files]
        write_whole(Path(f"{self.stem}-reply.praat"), praat_text("\n".join([*lines, ""])))
        if self.problem:
            problem = in_form_terms(self.problem, self.command)
            write_whole(Path(f"{self.stem}-error.txt"), praat_text(problem))
