"""The plugin's tests, on the Praat of a newer Debian."""

import shlex
import shutil
import sys
from pathlib import Path

from debian import LIBRARIES, unpack
from processes import Unavailable, check, is_ready, prepare, renewing

_TESTS = ("tests/praat", "tests/host/test_manual.py::test_the_script_on_the_praat_page")


def test(suite: str, version: str, folder: Path) -> str:
    for program in ("Xvfb", "xdotool"):
        if not shutil.which(program):
            raise Unavailable(f"{program} is not installed.")
    praat = folder / "praat"
    if not is_ready(folder):
        with renewing(folder):
            _write_starter(praat, unpack(suite, folder, "praat"))
    found = prepare(praat, "--version", env={"HOME": str(folder), "XDG_CONFIG_HOME": str(folder)})
    if not found.startswith(f"Praat {version}"):
        raise Unavailable(f"Debian {suite} now has {found}.")
    options = ["--quiet", "-p", "no:cacheprovider", f"--basetemp={folder / 'tmp'}"]
    environment = {"PRAATPROSODY_TEST_PRAAT": str(praat)}
    said = check(sys.executable, "-m", "pytest", *options, *_TESTS, env=environment)
    return f"{found}: {said.splitlines()[-1]}"


def _write_starter(path: Path, root: Path) -> None:
    """Start Praat with its own libraries. The Python that it starts must not inherit them."""
    libraries = root / LIBRARIES
    search = ":".join(str(libraries / name) for name in ("", "pulseaudio", "blas", "lapack"))
    command = [libraries / "ld-linux-x86-64.so.2", "--library-path", search, root / "usr/bin/praat"]
    path.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
    path.chmod(0o755)
