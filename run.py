"""Set up a checkout and work in it. This needs only Python 3.11 or later.

python run.py example    annotate the examples, into out/
python run.py test       lint, check types and imports, and run the tests
python run.py platforms  test on newer Praats and under Wine, and look for wheels (needs Debian)
python run.py benchmark  time praatprosody beside its peers
"""

import os
import shutil
import subprocess
import sys
import venv
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TOOLS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")

# What some tests drive, and the Debian package that has it.
PROGRAMS = {
    "praat": "praat",
    "Xvfb": "xvfb",
    "xdotool": "xdotool",
    "chromium": "chromium",
    "soffice": "libreoffice-calc",
    "Rscript": "r-base-core",
    "R's mgcv": "r-cran-mgcv",
}


def run(*command: str | Path) -> None:
    if status := subprocess.call(command, cwd=ROOT):
        sys.exit(status)


def install(extras: str = "") -> None:
    if not TOOLS.exists():
        venv.create(TOOLS.parent, with_pip=True)
    run(
        TOOLS / "python",
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-compile",
        "--editable",
        f".{extras}",
    )


def missing(programs: Iterable[str]) -> list[str]:
    return [program for program in programs if not is_installed(program)]


def is_installed(program: str) -> bool:
    if program.startswith("R's ") and (r := shutil.which("Rscript")):
        load = [r, "-e", f"library({program.split()[1]})"]
        return subprocess.run(load, capture_output=True).returncode == 0
    return bool(shutil.which(program))


def install_programs(programs: Iterable[str]) -> None:
    packages = [PROGRAMS[program] for program in missing(programs)]
    if packages and shutil.which("apt-get"):
        root = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
        apt = [*root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        if shutil.which(apt[0]) and subprocess.call([*apt, "update"]) == 0:
            wanted = [*apt, "install", "--no-install-recommends", *packages]
            subprocess.call(wanted, stdout=subprocess.DEVNULL)


def example(*arguments: str) -> None:
    install()
    run(TOOLS / "praatprosody", "annotate", "examples", "--out", "out", *arguments)


def test(*arguments: str) -> None:
    install("[test]")
    install_programs(PROGRAMS)
    if absent := ", ".join(missing(PROGRAMS)):
        if os.environ.get("CI"):
            sys.exit(f"In CI no test may be skipped, and these are not installed: {absent}.")
        print(f"The tests that need these will be skipped: {absent}.", flush=True)
    run(TOOLS / "ruff", "check")
    run(TOOLS / "ruff", "format", "--check", "--quiet")
    run(TOOLS / "mypy")
    run(TOOLS / "lint-imports")
    run(TOOLS / "pytest", "--quiet", "--numprocesses=auto", *arguments)


def platforms(*suites: str) -> None:
    if sys.platform != "linux":
        sys.exit("This needs Linux. To test the system that you are on: run.py test -m portable")
    install("[test]")
    install_programs(["Xvfb", "xdotool"])
    # In place of this process, so that it gets any signal itself and can end what it started.
    python = str(TOOLS / "python")
    os.execv(python, [python, str(ROOT / ".ci" / "platforms"), *suites])


def benchmark(*arguments: str) -> None:
    install("[benchmark]")
    run(TOOLS / "python", "benchmarks/speed.py", *arguments)


if __name__ == "__main__":
    commands = {command.__name__: command for command in (example, test, platforms, benchmark)}
    if sys.version_info < (3, 11) or len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](*sys.argv[2:])
