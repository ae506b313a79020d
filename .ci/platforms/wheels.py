"""An install on Windows or a Mac compiles nothing: each version that it picks has a wheel."""

import sys
import tomllib
from itertools import product
from pathlib import Path

from processes import Failed, Unavailable, prepare

PYTHONS = ("3.11", "3.12", "3.13", "3.14")

# uv's name for each system, and the oldest macOS that docs/platforms.md promises.
SYSTEMS = {
    "Windows": ("x86_64-pc-windows-msvc", ""),
    "Apple Silicon": ("aarch64-apple-darwin", "13.0"),
    "an Intel Mac": ("x86_64-apple-darwin", "13.0"),
}


def test(folder: Path) -> str:
    folder.mkdir(exist_ok=True)
    faults = [
        f"{system}, Python {python}: no wheel for {', '.join(lacking)}"
        for system, python in product(SYSTEMS, PYTHONS)
        if (lacking := without_wheel(*SYSTEMS[system], python, folder / "pylock.toml"))
    ]
    if faults:
        raise Failed("\n".join(faults))
    return f"Python {PYTHONS[0]} to {PYTHONS[-1]} on {', '.join(SYSTEMS)}"


def without_wheel(platform: str, macos: str, python: str, lock: Path) -> list[str]:
    """Not --only-binary: that goes back to an older version, as a user's install would not."""
    lock.unlink(missing_ok=True)  # uv would keep to its versions
    command = [sys.executable, "-m", "uv", "--quiet", "pip", "compile", "pyproject.toml"]
    command += ["--python", sys.executable, f"--output-file={lock}"]
    command += [f"--python-platform={platform}", f"--python-version={python}"]
    try:
        prepare(*command, env={"MACOSX_DEPLOYMENT_TARGET": macos} if macos else {})
    except Unavailable as error:
        if "No solution found" in str(error):
            raise Failed(f"{platform}, Python {python}: {error}") from None
        raise
    packages = tomllib.loads(lock.read_text("utf-8"))["packages"]
    return [f"{own['name']} {own['version']}" for own in packages if not own.get("wheels")]
