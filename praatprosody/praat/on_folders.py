"""The commands on folders: the call that a form makes, and how its results come in."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import praatprosody as pp
from praatprosody import registry
from praatprosody.commands import find_command
from praatprosody.corpus.journal import JOURNAL_NAME
from praatprosody.corpus.origins import recorded_options
from praatprosody.corpus.result import Result
from praatprosody.declaration import Form, declaration_of
from praatprosody.errors import ProsodyError
from praatprosody.praat.answers import answers_of
from praatprosody.praat.forms import commands_with_forms
from praatprosody.praat.installer import install
from praatprosody.praat.job import STALE, Job
from praatprosody.praat.last_folder import remember
from praatprosody.praat.picture import Drawing, draw_figures
from praatprosody.praat.reply import Reply

_LARGEST_TABLE_MB = 30
_MOST_FAILURES = 20
_MOST_FIGURES = 3
_MOST_TABLES = 30  # a command may write one for each recording


def folders_of(job: Job) -> dict[str, str]:
    inputs, form = job.path("inputs"), _form_of(job)
    if not inputs.exists():
        raise ProsodyError(f"There is no folder {inputs}. Check the path, or click Browse.")
    out = job.path("out") if job["out"] else Path(f"{inputs}_{form.ending}")
    if form.leads_on and not job["out"] and recorded_options(inputs, job["on_folder"]):
        out = inputs
    if job.flag("remember"):
        remember(inputs, job["plugin"])
    return {"inputs": str(inputs), "out": str(out)}


def run(job: Job, progress: Callable[[str, float], None]) -> Result:
    function, folder, out = _function_of(job), job.path("inputs"), job.path("out")
    keywords = answers_of(job, declaration_of(function).options)
    inputs = _languages(folder, out) if _form_of(job).subfolders else folder
    result: Result = function(inputs, out, progress=progress, **keywords)
    if name := keywords.get("name"):
        install(job["plugin"])
        result.summary.append(f'The forms now take the model "{name}".')
    if job.flag("remember") and _form_of(job).leads_on:
        remember(out, job["plugin"])
    return result


def drawings_of(result: Result) -> list[Drawing]:
    """Turn a result's first figures into Praat's commands. One in several formats counts once."""
    names = list({name.rpartition(".")[0]: name for name in result.drawings}.values())
    if not names:
        return []
    from praatprosody.praat.figures import as_commands  # matplotlib is slow to import

    figures = {name: result.figure(name) for name in names[:_MOST_FIGURES]}
    return [
        Drawing(name, figure.get_figwidth(), figure.get_figheight(), as_commands(figure))
        for name, figure in figures.items()
    ]


def show(job: Job, reply: Reply, result: Result, drawings: list[Drawing]) -> None:
    """Bring the summary to the Info window, tables to the list, figures to the Picture window."""
    reply.say([*result.summary, *result.failure_lines[:_MOST_FAILURES]])
    draw_figures(job, reply, drawings)
    tables = [name for name in result.outputs if name.endswith(".csv")]
    if len(tables) > _MOST_TABLES:
        reply.say([f"Of {len(tables)} tables, the first {_MOST_TABLES} were loaded."])
    for name in tables[:_MOST_TABLES]:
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
    result = pp.melody.neighbours(job.melody_model, job["contour"])
    show(job, reply, result, drawings_of(result))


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
        raise ProsodyError(
            f"{folder} needs a subfolder for each of at least two languages or corpora."
        )
    return groups
