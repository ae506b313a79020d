"""The commands on folders: the call that a form makes, and how its results come in."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import praatprosody as pp
from praatprosody import registry
from praatprosody.commands import find_command
from praatprosody.corpus.journal import JOURNAL_NAME
from praatprosody.corpus.result import Result
from praatprosody.declaration import Form, declaration_of
from praatprosody.errors import ProsodyError
from praatprosody.praat.forms import answers_of, commands_with_forms
from praatprosody.praat.installer import install
from praatprosody.praat.job import STALE, Job
from praatprosody.praat.picture import paste_figures
from praatprosody.praat.reply import Reply

_LARGEST_TABLE_MB = 30
_MOST_FAILURES = 20


def folders_of(job: Job) -> dict[str, str]:
    inputs, form = job.path("inputs"), _form_of(job)
    if not inputs.exists():
        raise ProsodyError(
            f"There is no folder {inputs}. Check the path, or leave it empty to browse."
        )
    out = job.path("out") if job["out"] else Path(f"{inputs}_{form.ending}")
    if job["on_folder"] == "annotate" and not job["out"] and (inputs / "words.csv").exists():
        out = inputs if (inputs / JOURNAL_NAME).exists() else out
    return {"inputs": str(inputs), "out": str(out)}


def run(job: Job, progress: Callable[[str, float], None]) -> Result:
    function, folder, out = _function_of(job), job.path("inputs"), job.path("out")
    keywords = answers_of(job, declaration_of(function).options)
    inputs = _languages(folder, out) if _form_of(job).subfolders else folder
    result: Result = function(inputs, out, progress=progress, **keywords)
    if name := keywords.get("name"):
        install(job["plugin"])
        result.summary.append(f'The forms now offer the model "{name}".')
    return result


def show(result: Result, reply: Reply) -> None:
    """Bring the summary to the Info window, tables to the list, figures to the Picture window."""
    reply.say([*result.summary, *result.failure_lines[:_MOST_FAILURES]])
    paste_figures(reply, [result.read(name) for name in result.outputs if name.endswith(".png")])
    for name in (name for name in result.outputs if name.endswith(".csv")):
        if result.out and (result.out / name).stat().st_size > _LARGEST_TABLE_MB * 1e6:
            reply.say([f"{name} is over {_LARGEST_TABLE_MB} MB, so it was not loaded."])
        else:
            reply.add_table(result.table(name), Path(name).stem)
    if result.out:
        reply.say([f"The results are in {result.out}"])
    if result.failures:
        reply.problem = (
            f"Files that could not be done: {len(result.failures)}. The rest are done.\n"
            f"{result.failures[0]}"
        )


def neighbours(job: Job, reply: Reply) -> None:
    show(pp.melody.neighbours(job.melody_model, job["contour"]), reply)


def refresh(job: Job, reply: Reply) -> None:
    install(job["plugin"])
    reply.say(
        [*registry.plugins().failures, "The forms now offer every installed plugin and model."]
    )


def _function_of(job: Job) -> Callable[..., Any]:
    command = find_command(job["on_folder"])
    if command is None:
        raise ProsodyError(STALE)
    return command.load()


def _form_of(job: Job) -> Form:
    form = declaration_of(_function_of(job)).form
    assert form
    return form


def _is_result(folder: Path) -> bool:
    if not (folder / JOURNAL_NAME).exists():
        return False
    endings = tuple(f"_{form.ending}" for _, form in commands_with_forms())
    return folder.name.endswith(endings)


def _languages(folder: Path, out: Path) -> list[Path]:
    inside = (path for path in sorted(folder.iterdir()) if path.is_dir() and path != out)
    groups = [path for path in inside if not (path.name.startswith(".") or _is_result(path))]
    if len(groups) < 2:
        raise ProsodyError(f"{folder} needs a subfolder for each of at least two languages.")
    return groups
