"""Going through an annotated folder in the TextGrid editor. Every step saves first.

No script waits between the steps. What they share stands in the first row of a Table of the files.
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from praatprosody.annotation import review, under_review
from praatprosody.errors import ProsodyError, explain
from praatprosody.io.atomic import digest
from praatprosody.io.pitch import pitch_from_praat
from praatprosody.io.praat_objects import call, object_from_bytes
from praatprosody.io.textgrid import format_textgrid, grid_from_praat, read_textgrid
from praatprosody.praat.editor_menus import STEPS
from praatprosody.praat.job import Job
from praatprosody.praat.last_folder import remember
from praatprosody.praat.opening import open_editor, set_pitch_range, zoom
from praatprosody.praat.reply import Reply, literal
from praatprosody.speech.samples import find_samples
from praatprosody.speech.tiers import Grid
from praatprosody.speech.units import Seconds

_WINDOW: Seconds = 5.0  # short enough for the labels to be read
_STATE = ("open_row", "open_objects", "open_files")
_FIRST_HELD = 2  # of the open objects, after the Table and the sound
_HOW = (
    "To label a word, click it and choose from the menus Interval and Boundary, or type on a tier.",
    f'The File menu saves and goes on, as with "{STEPS["file"]}".',
    "Only what you mark as checked is learnt from.",
)


@dataclass
class _Open:
    """The file that is open. `objects` has the numbers of its objects, or expressions for them.

    `held` has, for the TextGrid and then each Pitch, its path, the version of that file, and a
    digest of the object, all as they were when it was opened or last saved.
    """

    table: Any
    row: int
    objects: list[str]
    held: list[list[str]]

    @classmethod
    def of(cls, job: Job) -> "_Open":
        table = job.only("Table").read()
        row, objects, held = (call(table, "Get value", 1, name) for name in _STATE)
        return cls(table, int(row), objects.split(), json.loads(held))

    def note(self, reply: Reply) -> None:
        numbers = " + ".join(f'string$ ({number}) + " "' for number in self.objects)
        values = [literal(str(self.row)), f'" " + {numbers}', literal(json.dumps(self.held))]
        reply.lines.append(f"selectObject: {self.objects[0]}")
        for name, value in zip(_STATE, values, strict=True):
            reply.lines.append(f'Set string value: 1, "{name}", {value}')


def review_start(job: Job, reply: Reply) -> None:
    """A file that is still open is saved first, also if its window was closed."""
    if job.objects:
        before = _Open.of(job)
        _save(job, reply, before, None)
        before.note(reply)
        reply.commit()
    queue, problems = review.review_queue(job.path("inputs"))
    if not queue:
        raise ProsodyError(problems[0] if problems else "Every file in this folder is checked.")
    if job.flag("remember"):
        remember(job.path("inputs"), job["plugin"])
    blind = ['Label the stretches that the tier "sample" shows.'] * _is_blind(queue[0].textgrid)
    reply.say([*problems, f"Files to go through: {len(queue)}.", *blind, *_HOW])
    rows = [entry._asdict() | dict.fromkeys(_STATE, "") for entry in queue]
    reply.add_table(rows, "files_to_correct")
    reply.lines.append("table = selected ()")
    _show(job, reply, queue[0].sound, queue[0].textgrid, _Open(None, 1, ["table"], []), len(queue))
    if job.objects:
        _remove(reply, before.objects)


def review_step(job: Job, reply: Reply) -> None:
    file, step = _Open.of(job), job["step"]
    selection = float(job["start"]), float(job["end"])
    if step == "selection" and selection[0] == selection[1]:
        reply.problem = "Saved. Nothing was selected, so nothing was marked as checked."
    checked = {"file": (-1e9, 1e9), "selection": None if reply.problem else selection}.get(step)
    grid = _save(job, reply, file, checked)
    file.note(reply)
    reply.commit()
    if step == "pitch":
        _show_pitch(reply, file, selection)
    elif step == "selection" and grid and find_samples(grid) and review.to_do(grid):
        reply.lines.append(f"editor: {file.objects[_FIRST_HELD]}")
        _go_to_unchecked(reply, grid)
    elif step == "previous" and file.row == 1:
        reply.problem = "Saved. This is the first file."
    elif step == "stop":
        _finish(reply, file, 'Choose "Correct annotated folder" again to go on.')
    elif step in ("file", "next", "previous"):
        _move(job, reply, file, -1 if step == "previous" else 1)


def _save(job: Job, reply: Reply, file: _Open, checked: tuple[float, float] | None) -> Grid | None:
    """Save what has changed. Return the TextGrid, unless the user has removed it."""
    grid, selected = None, {str(item.id): item for item in job.objects}
    for number, held in zip(file.objects[_FIRST_HELD:], file.held, strict=True):
        if (item := selected.get(number)) is None:
            continue
        if item.kind == "TextGrid":
            shown = grid = grid_from_praat(item.read())
            if checked:
                start, end = max(checked[0], shown.start), min(checked[1], shown.end)
                grid = review.mark_checked(shown, start, end)
                _update(reply, item.id, shown, grid)
            now = digest(content := format_textgrid(grid))
        else:
            now, content = _pitch_digest(item.read()), item.path.read_bytes()
        if now != held[2]:
            path = Path(held[0])
            if copy := under_review.save(path, content, held[1]):
                reply.say([f"{path.name} had changed since you opened it. That version is {copy}"])
            held[1:] = under_review.version_of(path), now
    return grid


def _update(reply: Reply, number: int, shown: Grid, grid: Grid) -> None:
    reply.do("selectObject", number)
    for position, tier in enumerate(grid.tiers, 1):
        if position > len(shown.tiers) or tier is not shown.tiers[position - 1]:
            reply.insert_tier(position, tier)
            if position <= len(shown.tiers):
                reply.do("Remove tier", position + 1)


def _move(job: Job, reply: Reply, file: _Open, direction: int) -> None:
    """Open the nearest file in this direction that can be opened."""
    count = call(file.table, "Get number of rows")
    for row in range(file.row + direction, count + 1 if direction > 0 else 0, direction):
        sound, grid = (Path(call(file.table, "Get value", row, c)) for c in ("sound", "textgrid"))
        try:
            _show(job, reply, sound, grid, _Open(None, row, file.objects[:1], []), count)
        except (ProsodyError, OSError) as error:
            reply.say([f"{grid.name} was left out. {explain(error)}"])
        else:
            _remove(reply, file.objects[1:])
            return
    if direction > 0:
        _finish(reply, file, "That was the last file.")


def _show(job: Job, reply: Reply, sound: Path, textgrid: Path, file: _Open, count: int) -> None:
    version, grid = under_review.version_of(textgrid), read_textgrid(textgrid)
    stars = [grid.tiers.index(marks.stars) for marks in review.to_go_through(grid)]
    file.objects += open_editor(reply, sound, grid, f"{sound.stem}_{file.row}_of_{count}")
    file.held = [[str(textgrid), version, digest(format_textgrid(grid))]]
    # So that what is typed goes onto the stars, and not into a word.
    reply.lines += ["nocheck Select next tier"] * min(stars, default=0)
    _go_to_unchecked(reply, grid)
    file.note(reply)
    with suppress(ProsodyError):  # the marks can be corrected without it
        if limits := under_review.pitch_range(textgrid):
            set_pitch_range(job, reply, file.objects[-1], *limits)


def _go_to_unchecked(reply: Reply, grid: Grid) -> None:
    """Show the first unchecked word, or select the first such stretch of a sample."""
    start, end, _ = min(review.to_do(grid), default=(grid.start, grid.start, ""))
    if find_samples(grid):
        zoom(reply, start - 0.5, end + 0.5)
        reply.do("Select", start, end)
    else:
        zoom(reply, start - 0.5, start - 0.5 + _WINDOW)
        reply.do("Move cursor to", (start + end) / 2)
    reply.do("endeditor")


def _show_pitch(reply: Reply, file: _Open, selection: tuple[Seconds, Seconds]) -> None:
    """Praat's TextGrid editor can show only its own analysis, so ours gets a window beside it."""
    found = under_review.pitch_to_repair(Path(file.held[0][0]))
    limits = under_review.pitch_range(Path(file.held[0][0]))
    first = _FIRST_HELD + 1
    _remove(reply, file.objects[first:])
    del file.objects[first:], file.held[1:]
    for path, content in found.items():
        pitch = object_from_bytes(content, path.name)
        reply.do("Read from file", reply.file(content))
        file.objects.append(reply.keep(path.stem))
        file.held.append([str(path), under_review.version_of(path), _pitch_digest(pitch)])
        reply.lines += ["View & Edit", f"editor: {file.objects[-1]}"]
        if limits:
            # The window ends at the ceiling, but what lies above that counts as unvoiced.
            highest = np.nanmax(pitch_from_praat(pitch)[0].f0, initial=0)
            reply.do("Change ceiling", min(pitch.ceiling, max(1.5 * limits[1], float(highest) + 1)))
        reply.do("Select", *selection)
        reply.do("endeditor")
    file.note(reply)


def _pitch_digest(pitch: Any) -> str:
    return digest(pitch_from_praat(pitch)[0].f0.tobytes())


def _is_blind(textgrid: Path) -> bool:
    return bool(find_samples(read_textgrid(textgrid)))


def _finish(reply: Reply, file: _Open, why: str) -> None:
    blind = _is_blind(Path(file.held[0][0]))
    use = (
        "`prominence.evaluate()` measures a model against them."
        if blind
        else "`prominence.adapt()` learns from them, and `annotate()` renews the table of words."
    )
    reply.say([f"Your labels are saved. {why}", use])
    _remove(reply, file.objects)


def _remove(reply: Reply, objects: list[str]) -> None:
    reply.lines += [f"nocheck removeObject: {number}" for number in objects]
