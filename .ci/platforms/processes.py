"""Running other programs so that none can hang, or outlive this one."""

import os
import signal
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryFile
from threading import Event

ROOT = Path(__file__).resolve().parents[2]
SETUP_MINUTES = 6
TEST_MINUTES = 12

stopping = Event()
_started = time.monotonic()


class Failed(Exception):
    """The project is at fault."""


class Unavailable(Exception):
    """Something could not be fetched or set up, which says nothing about the project."""


def prepare(*command: str | Path, env: Mapping[str, str] = {}) -> str:
    """Run a step of the setting up. All such steps share one deadline."""
    return _run(command, env, _started + 60 * SETUP_MINUTES, Unavailable)


def check(*command: str | Path, env: Mapping[str, str] = {}) -> str:
    """Run a step whose failure is the project's."""
    return _run(command, env, time.monotonic() + 60 * TEST_MINUTES, Failed)


@contextmanager
def renewing(folder: Path) -> Iterator[None]:
    """Fill a folder from nothing. `is_ready` then tells it from one that was left half done."""
    rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    yield
    (folder / "ready").touch()


def is_ready(folder: Path) -> bool:
    return (folder / "ready").exists()


def _run(
    command: tuple[str | Path, ...], env: Mapping[str, str], deadline: float, error: type[Exception]
) -> str:
    name = Path(command[0]).name
    # A pipe would stay open for as long as any grandchild lives.
    with TemporaryFile() as output:
        try:
            process = subprocess.Popen(
                command,
                cwd=ROOT,
                env={**os.environ, **env},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        except FileNotFoundError:
            raise Unavailable(f"{name} is not installed.") from None
        while (status := process.poll()) is None and time.monotonic() < deadline:
            if stopping.wait(0.05):
                break
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        output.seek(0)
        said = output.read().decode(errors="replace").strip()
    if status != 0:
        late = "was interrupted" if stopping.is_set() else "did not end in time"
        ending = late if status is None else f"ended with status {status}"
        raise error(f"{said}\n{name} {ending}.".strip())
    return said
