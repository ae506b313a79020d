"""The steps of the correction loop, and opening a file at a given place."""

import io
from pathlib import Path

import soundfile

from praatprosody.annotation import review
from praatprosody.errors import ProsodyError
from praatprosody.io.atomic import write_whole
from praatprosody.io.audio import open_audio
from praatprosody.io.praat_objects import call
from praatprosody.io.textgrid import format_textgrid, grid_from_praat, read_textgrid
from praatprosody.praat.job import Job
from praatprosody.praat.reply import Reply
from praatprosody.speech.marks import find_marks
from praatprosody.speech.tiers import Grid
from praatprosody.speech.units import Seconds

_WINDOW: Seconds = 8.0  # Praat shows pitch for at most 10 s
_LONG: Seconds = 600.0


def review_queue(job: Job, reply: Reply) -> None:
    queue, problems = review.review_queue(job.path("inputs"))
    if not queue:
        raise ProsodyError(
            problems[0] if problems else 'Every file is checked. Choose "Adapt prominence model".'
        )
    reply.say(problems)
    reply.add_table([entry._asdict() for entry in queue], "to_check")


def review_open(job: Job, reply: Reply) -> None:
    sound, textgrid, start = _cells(job, "sound", "textgrid", "start")
    begin = float(start) - 0.5
    grid = read_textgrid(Path(textgrid))
    _open(reply, Path(sound), grid, begin, begin + _WINDOW)
    # So that what is typed goes onto the stars, and not into a word.
    stars = [grid.names.index(marks.stars.name) for marks in find_marks(grid).values()]
    reply.lines += ["nocheck Select next tier"] * min(stars, default=0)
    reply.do("Move cursor to", float(start))
    reply.do("endeditor")


def review_save(job: Job, reply: Reply) -> None:
    selected = job.only("TextGrid")
    shown = grid = grid_from_praat(selected.read())
    if job["checked"] == "file":
        grid = review.mark_checked(shown, shown.start, shown.end)
    elif (
        job["checked"]
        and "undefined" not in job["start"]
        and float(job["start"]) < float(job["end"])
    ):
        grid = review.mark_checked(shown, float(job["start"]), float(job["end"]))
    elif job["checked"]:
        reply.say(["Nothing was selected, so nothing was marked as checked."])
    if grid != read_textgrid(job.path("path")):
        write_whole(job.path("path"), format_textgrid(grid))
    for position, tier in enumerate(grid.tiers, 1):
        if position > len(shown.tiers) or tier is not shown.tiers[position - 1]:
            reply.insert_tier(position, tier)
            if position <= len(shown.tiers):
                reply.do("Remove tier", position + 1)


def open_hit(job: Job, reply: Reply) -> None:
    sound, textgrid, *times = _cells(job, "sound", "textgrid", "start", "end")
    start, end = map(float, times)
    grid = read_textgrid(Path(textgrid)) if textgrid else None
    margin = max(0.5, (end - start) / 2)
    _open(reply, Path(sound), grid, start - margin, end + margin)
    reply.do("Select", start, end)
    reply.do("endeditor")


def _cells(job: Job, *columns: str) -> list[str]:
    tables, row = (item.read() for item in job.objects if item.kind == "Table"), int(job["row"])
    table = next((t for t in tables if all(call(t, "Get column index", c) for c in columns)), None)
    if table is None:
        raise ProsodyError('Select the Table "hits" that "Search contours" made.')
    if row > (count := call(table, "Get number of rows")):
        raise ProsodyError(f"The Table has only {count} rows.")
    return [call(table, "Get value", row, name) for name in columns]


def _open(reply: Reply, sound: Path, grid: Grid | None, start: Seconds, end: Seconds) -> None:
    """Open an editor on a stretch, and leave the script inside it."""
    audio = open_audio(sound)
    if sound.suffix.lower() in (".wav", ".flac", ".aif", ".aiff", ".aifc"):
        reply.do("Open long sound file" if audio.duration > _LONG else "Read from file", sound)
    else:  # Praat cannot read M4A, older ones no Ogg, and an MP3 as a LongSound has other times
        wav = io.BytesIO()
        with soundfile.SoundFile(wav, "w", audio.rate, audio.channels, format="WAV") as file:
            for block in audio.blocks():
                file.write(block.clip(-1, 1))
        reply.do("Read from file", reply.file(wav.getvalue()))
    shown = [reply.keep(sound.stem)]
    if grid:
        shown.append(reply.add_object(format_textgrid(grid), sound.stem))
    reply.lines.append(f"selectObject: {', '.join(shown)}")
    reply.do("View & Edit" if grid or audio.duration <= _LONG else "View")
    reply.lines.append(f"editor: {shown[-1]}")
    reply.do("Zoom", max(start, audio.start), min(end, audio.end))
