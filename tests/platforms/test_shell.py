"""The installed command, typed into this system's own shell: cmd on Windows."""

import csv
import os
import re
import shutil
import subprocess
import sysconfig

import pytest
from making import ROOT, SENTENCE, write_grid

from praatprosody.commands import COMMANDS
from praatprosody.declaration import declaration_of

pytestmark = pytest.mark.portable

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

# What cmd, PowerShell, bash and zsh all leave alone: bare words, and text in double quotes.
WORD = r'[\w./:=,+-]+|"(?:[^"$`%!\\]|\\[^"$`%!\\])*"'


def works_in_every_shell(line):
    return bool(re.fullmatch(rf"(?:{WORD})(?: +(?:{WORD}))*", line))


@pytest.mark.parametrize(
    "line", ["a --fields '{b}'", "a \\", "a  # b", "a --fields {b}", "a ~/b", 'a "$B"', 'a "b\\"']
)
def test_what_only_some_shells_understand_is_noticed(line):
    assert not works_in_every_shell(line)


def test_every_example_works_in_every_shell():
    lines = [("--help", declaration_of(command.load()).example) for command in COMMANDS]
    for page in PAGES:
        text = page.read_text("utf-8")
        blocks = "".join(re.findall(r"^```sh\n(.*?)^```", text, re.DOTALL | re.MULTILINE))
        inline = re.findall(r"`((?:praatprosody |--[a-z])[^`\n]*['\\{*$][^`\n]*)`", text)
        lines += [(page.name, line) for line in (*blocks.splitlines(), *inline) if line]
    faulty = [f"{place}: {line}" for place, line in lines if not works_in_every_shell(line)]
    assert not faulty, "\n".join(faulty)


@pytest.fixture
def typed(tmp_path):
    def run(line, status=0):
        path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
        options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "errors": "replace"}
        done = subprocess.run(line, shell=True, capture_output=True, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


def put(folder, *stems):
    for stem in stems:
        (folder / stem).parent.mkdir(exist_ok=True)
        for suffix in (".wav", ".TextGrid"):
            shutil.copy(SENTENCE.with_suffix(suffix), folder / f"{stem}{suffix}")


def column(path, name):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row[name] for row in csv.DictReader(file)]


def test_brackets_are_a_name_and_a_star_is_a_wildcard(typed, tmp_path):
    put(tmp_path, "take1/wrong", "take[1]/right", "more/a1", "more/a2", "more/b1")
    typed('praatprosody annotate "take[1]" more/a*.wav --out "my results"')
    found = {path.stem for path in (tmp_path / "my results").rglob("*.TextGrid")}
    assert found == {"right", "a1", "a2"}


def test_a_pattern_arrives_as_it_was_typed(typed, tmp_path):
    for stem in ("in/ann_1", "in/ʃen_2"):
        put(tmp_path, stem)
        words = [(0.2, 0.6, "one"), (0.6, 1.4, "two"), (1.4, 2.7, "three")]
        write_grid(tmp_path / f"{stem}.TextGrid", 2.99, {"words": words, "mine": [(0.6, 1.4, "*")]})
    fields = r'--fields "(?P<speaker>\w+)_(?P<item>\d)"'
    typed(rf'praatprosody prominence features in --labels mine --prominent "\*" {fields} --out out')
    assert column(tmp_path / "out" / "features.csv", "label") == list("010010")
    assert column(tmp_path / "out" / "features.csv", "speaker") == ["ann"] * 3 + ["ʃen"] * 3


def test_the_readmes_first_steps_and_the_housekeeping(typed, tmp_path):
    typed("praatprosody examples ʃ")  # which Windows' usual code page cannot print
    assert "Files annotated: 6" in typed("praatprosody annotate ʃ --out results")
    assert "slopes" in typed("praatprosody plugins")
    assert "Removed" in typed("praatprosody cache clear")
