"""The commands on folders: which call of the API each form makes, and how its results come in."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import praatprosody as pp
from praatprosody import registry
from praatprosody.corpus.journal import JOURNAL_NAME
from praatprosody.corpus.result import Result
from praatprosody.errors import ProsodyError
from praatprosody.praat.installer import install
from praatprosody.praat.job import AUTOMATIC, Job
from praatprosody.praat.picture import paste_figures
from praatprosody.praat.reply import Reply

_LARGEST_TABLE_MB = 30
_MOST_FAILURES = 20
# How the results folder's name ends, where the form leaves it to us.
_ENDINGS = {
    "annotate_folder": "annotated",
    "adapt_prominence": "adapted",
    "train_prominence": "prominence_model",
    "evaluate_prominence": "evaluation",
    "train_melody": "melody_model",
    "compare_languages": "comparison",
    "extract_contours": "contours",
    "search_contours": "hits",
    "cluster_contours": "clusters",
}


def folders_of(job: Job) -> dict[str, str]:
    inputs = job.path("inputs")
    if not inputs.exists():
        raise ProsodyError(
            f"There is no folder {inputs}. Check the path, or leave it empty to browse."
        )
    out = job.path("out") if job["out"] else Path(f"{inputs}_{_ENDINGS[job['command']]}")
    if job["command"] == "annotate_folder" and not job["out"] and (inputs / "words.csv").exists():
        out = inputs if (inputs / JOURNAL_NAME).exists() else out
    return {"inputs": str(inputs), "out": str(out)}


def run(job: Job, progress: Callable[[str, float], None]) -> Result:
    folder = job.path("inputs")
    shared: dict[str, Any] = {"out": job["out"], "progress": progress, **job.options}
    labels, name, model = job["labels"] or None, job["name"] or None, job["model"]
    calls: dict[str, Callable[[], Result]] = {
        "annotate_folder": lambda: pp.annotate(folder, coder=job["coder"], model=model, **shared),
        "adapt_prominence": lambda: pp.prominence.adapt(
            folder, labels=labels, model=model, name=name, **shared
        ),
        "train_prominence": lambda: pp.prominence.train(folder, labels=labels, name=name, **shared),
        "evaluate_prominence": lambda: pp.prominence.evaluate(
            folder, labels=labels, model=model, **shared
        ),
        "train_melody": lambda: pp.melody.train(
            folder, coder=job["coder"], backend=job["backend"], name=name, **shared
        ),
        "compare_languages": lambda: pp.melody.compare(
            _languages(folder, Path(job["out"])),
            coder=None if job["coder"] == AUTOMATIC else job["coder"],
            **shared,
        ),
        "extract_contours": lambda: pp.contours.extract(folder, by=job["by"] or "label", **shared),
        "search_contours": lambda: pp.contours.search(folder, like=job["contour"], **shared),
        "cluster_contours": lambda: pp.contours.cluster(
            folder, clusters=int(job["clusters"]) or None, **shared
        ),
    }
    result = calls[job["command"]]()
    if name:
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


def _is_result(folder: Path) -> bool:
    ours = folder.name.endswith(tuple(f"_{ending}" for ending in _ENDINGS.values()))
    return ours and (folder / JOURNAL_NAME).exists()


def _languages(folder: Path, out: Path) -> list[Path]:
    inside = (path for path in sorted(folder.iterdir()) if path.is_dir() and path != out)
    groups = [path for path in inside if not (path.name.startswith(".") or _is_result(path))]
    if len(groups) < 2:
        raise ProsodyError(f"{folder} needs a subfolder for each of at least two languages.")
    return groups
