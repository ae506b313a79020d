"""What `runner.praat` starts: ``python -m praatprosody.praat.bridge STEM``."""

import os
import sys
from importlib import import_module

from praatprosody.errors import ProsodyError, explain
from praatprosody.threads import start_with_one

# The module of each command. Only that one is imported, as Praat is frozen meanwhile.
_MODULES = {
    "on_objects": "annotate mark_prominence code_melody stylise to_pitch",
    "drawing": "draw",
    "in_editor": "editor_annotate editor_melody",
    "correcting": "review_start review_step",
    "opening": "open_hit",
    "background": "start last_job stop_job",
    "on_folders": "neighbours refresh",
}


def main(stem: str) -> None:
    start_with_one()
    from praatprosody.praat.job import STALE, Job
    from praatprosody.praat.reply import Reply

    job = Job.read(stem)
    reply = Reply(stem, job["on_folder"], int(job["version"]))
    try:
        command = job["command"]
        module = next((name for name, own in _MODULES.items() if command in own.split()), None)
        if module is None:
            raise ProsodyError(STALE)
        getattr(import_module(f"praatprosody.praat.{module}"), command)(job, reply)
    except Exception as error:
        reply.fail(explain(error))
    if job["discard"]:  # the editor's copy of its sound
        reply.do("removeObject", int(job["discard"]))
        reply.do("selectObject", job.only("TextGrid").id)
    reply.send()


if __name__ == "__main__":
    # Praat reads our output only after we end, so a full pipe would hang both.
    silence = os.open(os.devnull, os.O_WRONLY)
    os.dup2(silence, 1)
    os.dup2(silence, 2)
    main(sys.argv[1])
