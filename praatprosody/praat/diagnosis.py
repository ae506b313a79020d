"""`praat doctor`: every link from Praat's button to the result, tried in turn."""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from praatprosody import registry
from praatprosody.praat.installer import plugin_files
from praatprosody.praat.reply import literal, praat_text
from praatprosody.praat.systems import own_plugin_folders
from praatprosody.shipped import shipped

_USUAL_PLACES = (
    "/Applications/Praat.app/Contents/MacOS/Praat",
    "~/Applications/Praat.app/Contents/MacOS/Praat",
    "C:/Program Files/Praat.exe",
    "C:/Program Files/Praat/Praat.exe",
    "~/Desktop/Praat.exe",
    "~/Downloads/Praat.exe",
)
_INSTALL = "Run: praatprosody praat install"


class Finding(NamedTuple):
    good: bool
    message: str


def doctor(praat: str | Path | None = None) -> list[Finding]:
    """Check the plugin, Python and Praat, and annotate an example through all three."""
    folders = own_plugin_folders()
    findings = [Finding(False, failure) for failure in registry.plugins().failures]
    findings.append(installed := _installed(folders))
    places: list[str | Path] = [praat] if praat else ["praat", "Praat", *_USUAL_PLACES]
    if praat and Path(praat).suffix == ".app":
        places = [Path(praat, "Contents/MacOS/Praat")]
    # On Windows, `which` takes no Path before Python 3.12.
    found = (shutil.which(str(Path(place).expanduser())) for place in places)
    program = next(filter(None, found), None)
    if program is None:
        return [
            *findings,
            Finding(False, "Praat was not found. Say where it is, with `praat=`."),
        ]
    return [*findings, *_try_praat(program, folders[0] if installed.good else None)]


def _installed(folders: list[Path]) -> Finding:
    for folder, (name, content) in product(folders, reversed(plugin_files().items())):
        if not (folder / "setup.praat").exists():
            return Finding(False, f"The plugin is not in {folder}. {_INSTALL}")
        if not (folder / name).exists() or (folder / name).read_bytes() != content:
            what = "starts another Python than this" if name.endswith(".txt") else "is out of date"
            return Finding(False, f"The plugin in {folder} {what}. {_INSTALL}")
    return Finding(True, f"The plugin is in {folders[0]}, and starts {sys.executable}")


def _try_praat(program: str, folder: Path | None) -> Iterator[Finding]:
    found = re.search(r"(\d+)\.(\d+)(?:\.(\d+))?", _output([program, "--version"]))
    version = tuple(int(part or 0) for part in found.groups()) if found else ()
    least = (6, 3, 17) if sys.platform == "win32" else (6, 2, 4)
    if not found or version < least:
        yield Finding(
            False, f"{program} is not Praat {'.'.join(map(str, least))} or later. Update it."
        )
        return
    yield Finding(True, f"Praat {found[0]} is at {program}")
    if folder is None:
        return
    example = shipped("examples") / "english" / "austen_0880"
    with tempfile.TemporaryDirectory() as scratch:
        script = Path(scratch, "try.praat")
        script.write_bytes(
            praat_text(
                f"sound = Read from file: {literal(example.with_suffix('.wav'))}\n"
                f"Read from file: {literal(example.with_suffix('.TextGrid'))}\nplusObject: sound\n"
                f"runScript: {literal(folder / 'annotate.praat')}, "
                '"", "slopes", "default", "automatic", 0\n'
                "writeInfoLine: selected$ ()\n"
            )
        )
        trust = ["--FULL-TRUST"] if version >= (7,) else []
        said = _output([program, *trust, "--run", str(script)])
    if "TextGrid austen_0880_prosody" in said:
        yield Finding(True, "Praat annotated an example. If you see no buttons, restart Praat.")
    else:
        yield Finding(False, f"Praat could not annotate an example: {' '.join(said.split())}")


def _output(command: list[str]) -> str:
    try:
        done = subprocess.run(command, capture_output=True, timeout=120, stdin=subprocess.DEVNULL)
    except subprocess.TimeoutExpired:
        return "it gave no answer in two minutes."
    # On Windows, Praat writes UTF-16.
    return (done.stdout + done.stderr).replace(b"\0", b"").decode(errors="replace")
