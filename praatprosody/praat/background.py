"""Jobs on folders, which run on their own so that Praat stays free."""

import json
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from praatprosody.corpus.result import Result
from praatprosody.errors import ProsodyError, explain
from praatprosody.folders import user_folder
from praatprosody.io.atomic import write_whole
from praatprosody.praat.job import Job
from praatprosody.praat.on_folders import drawings_of, folders_of, run, show
from praatprosody.praat.picture import Drawing
from praatprosody.praat.reply import Reply

_PATIENCE = 2.0  # seconds for which Praat waits, in case the job is a short one
_SILENT = 60.0  # a job that has not reported for this long has been killed
_KEPT_JOBS = 20
_WHERE = 'Choose "New > Prosody > Show last job" to see how far it is, and to load its results.'


def start(job: Job, reply: Reply) -> None:
    settings = job.settings | folders_of(job)
    for old in _jobs()[:-_KEPT_JOBS]:
        shutil.rmtree(old, ignore_errors=True)
    folder = user_folder() / "jobs" / str(time.time_ns())
    _write(folder / "job.json", settings)
    _write(folder / "state.json", {"stage": "Starting", "share": 0, "since": time.time()})
    process = start_detached(["-m", "praatprosody.praat.background", str(folder)])
    with suppress(subprocess.TimeoutExpired):
        process.wait(None if job.flag("wait") else _PATIENCE)
    if process.returncode is None:
        reply.say([f"The job runs on its own. {_WHERE}"])
    elif not (folder / "end.json").exists():
        raise ProsodyError("The job crashed, or ran out of memory. Start it again to finish it.")
    else:
        _load(job, reply, folder)


def last_job(job: Job, reply: Reply) -> None:
    folder = _last()
    if (folder / "end.json").exists():
        _load(job, reply, folder)
        return
    state, out = _read(folder / "state.json"), _read(folder / "job.json")["out"]
    if time.time() - (folder / "state.json").stat().st_mtime > _SILENT:
        raise ProsodyError("The last job was cut off. Start it again, and it finishes the rest.")
    share, spent = state["share"], time.time() - state["since"]
    left = f", about {spent * (1 - share) / share / 60:.1f} min left" if 0.02 < share < 1 else ""
    doing = f"{state['stage']}: {share:.0%} done{left}" if share < 1 else "Working on the results"
    reply.say([f"{doing}. They will be in {out}"])


def stop_job(job: Job, reply: Reply) -> None:
    folder = _last()
    if (folder / "end.json").exists():
        reply.say(["The last job has ended already."])
    else:
        (folder / "stop").touch()
        reply.say(["The job stops after the file in hand. Start it again to finish the rest."])


def start_detached(arguments: Sequence[str]) -> "subprocess.Popen[bytes]":
    """Start Python so that it outlives Praat, and holds none of Praat's pipes."""
    return subprocess.Popen(
        [sys.executable, "-E", "-P", "-X", "utf8", *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def work(folder: Path) -> None:
    state = _read(folder / "state.json")

    def progress(stage: str, share: float) -> None:
        if (folder / "stop").exists():
            raise ProsodyError("The job was stopped. Start it again to finish the rest.")
        since = state["since"] if stage == state["stage"] else time.time()
        state.update(stage=stage, share=share, since=since)

    def keep_reporting() -> None:
        while True:
            with suppress(OSError):
                _write(folder / "state.json", dict(state))
            time.sleep(1)

    threading.Thread(target=keep_reporting, daemon=True).start()
    try:
        result = run(Job(_read(folder / "job.json")), progress)
        end = {name: getattr(result, name) for name in ("out", "outputs", "failures", "summary")}
        end["drawings"] = drawings_of(result)
    except Exception as error:
        end = {"error": explain(error)}
    _write(folder / "end.json", end)


def _load(job: Job, reply: Reply, folder: Path) -> None:
    end, reply.command = _read(folder / "end.json"), _read(folder / "job.json")["on_folder"]
    if "error" in end:
        raise ProsodyError(end["error"])
    drawings = [Drawing(*own) for own in end.pop("drawings", [])]
    result = Result(**end | {"out": Path(end["out"])})
    show(job, reply, result, drawings)
    for report in (name for name in result.outputs if name.endswith(".html")):
        start_detached(["-m", "webbrowser", "-t", Path(end["out"], report).as_uri()])


def _jobs() -> list[Path]:
    return sorted(file.parent for file in (user_folder() / "jobs").glob("*/state.json"))


def _last() -> Path:
    if not _jobs():
        raise ProsodyError("No job on a folder has been started yet.")
    return _jobs()[-1]


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _write(path: Path, content: object) -> None:
    def plain(value: Any) -> Any:
        return value.item() if hasattr(value, "item") else str(value)

    write_whole(path, json.dumps(content, default=plain).encode())


if __name__ == "__main__":
    work(Path(sys.argv[1]))
