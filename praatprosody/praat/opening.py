"""Opening a recording in an editor at a given place, as for a row of the Table of hits."""

import io
from pathlib import Path

import soundfile

from praatprosody.errors import ProsodyError
from praatprosody.io.audio import open_audio
from praatprosody.io.praat_objects import call
from praatprosody.io.textgrid import format_textgrid, read_textgrid
from praatprosody.praat.job import Job
from praatprosody.praat.reply import Reply, literal
from praatprosody.speech.tiers import Grid
from praatprosody.speech.units import Hertz, Seconds

_LONG: Seconds = 600.0


def open_hit(job: Job, reply: Reply) -> None:
    sound, textgrid, *times = _cells(job, "sound", "textgrid", "start", "end")
    start, end = map(float, times)
    grid = read_textgrid(Path(textgrid)) if textgrid else None
    margin = max(0.5, (end - start) / 2)
    open_editor(reply, Path(sound), grid, Path(sound).stem)
    zoom(reply, start - margin, end + margin)
    reply.do("Select", start, end)
    reply.do("endeditor")


def open_editor(reply: Reply, sound: Path, grid: Grid | None, name: str) -> list[str]:
    """Leave the script inside a new editor. Return the variables of its sound and TextGrid."""
    audio = open_audio(sound)
    if sound.suffix.lower() in (".wav", ".flac", ".aif", ".aiff", ".aifc"):
        reply.do("Open long sound file" if audio.duration > _LONG else "Read from file", sound)
    else:  # Praat cannot read M4A, older ones no Ogg, and an MP3 as a LongSound has other times
        wav = io.BytesIO()
        with soundfile.SoundFile(wav, "w", audio.rate, audio.channels, format="WAV") as file:
            for block in audio.blocks():
                file.write(block.clip(-1, 1))
        reply.do("Read from file", reply.file(wav.getvalue()))
    shown = [reply.keep(name)]
    if grid:
        shown.append(reply.add_object(format_textgrid(grid), name))
    reply.lines.append(f"selectObject: {', '.join(shown)}")
    reply.do("View & Edit" if grid or audio.duration <= _LONG else "View")
    reply.lines.append(f"editor: {shown[-1]}")
    return shown


def zoom(reply: Reply, start: Seconds, end: Seconds) -> None:
    """Show a stretch in the script's editor, as far as that has it."""
    reply.lines += [
        "info$ = Editor info",
        f'Zoom: max ({start}, extractNumber (info$, "Editor start: ")), '
        f'min ({end}, extractNumber (info$, "Editor end: "))',
    ]


def set_pitch_range(job: Job, reply: Reply, editor: str, low: Hertz, high: Hertz) -> None:
    script = literal(job.path("plugin") / "pitch_range.praat")
    reply.lines.append(f"nocheck runScript: {script}, {editor}, {low}, {high}")


def _cells(job: Job, *columns: str) -> list[str]:
    tables, row = (item.read() for item in job.objects if item.kind == "Table"), int(job["row"])
    table = next((t for t in tables if all(call(t, "Get column index", c) for c in columns)), None)
    if table is None:
        raise ProsodyError('Select the Table "hits" that "Search contours" made.')
    if row > (count := call(table, "Get number of rows")):
        raise ProsodyError(f"The Table has only {count} rows.")
    return [call(table, "Get value", row, name) for name in columns]
