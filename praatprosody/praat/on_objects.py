"""The commands on selected sounds. Each makes new objects, and selects them."""

from collections.abc import Iterator
from pathlib import Path

import praatprosody
from praatprosody.corpus.result import Result
from praatprosody.corpus.sources import Bundle
from praatprosody.praat.job import ANNOTATED, Job
from praatprosody.praat.reply import Reply


def annotate(job: Job, reply: Reply) -> None:
    bundles = job.bundles()
    coder = job["coder"] or None
    result = praatprosody.annotate(bundles, coder=coder, model=job["model"], **job.options)
    for bundle in done(bundles, result, reply):
        reply.add_object(result.read(f"{bundle.name}.TextGrid"), f"{bundle.name}_{ANNOTATED}")
    if job.flag("table") and result.outputs:
        name = f"{bundles[0].name}_words" if len(bundles) == 1 else "words"
        reply.add_table(result.table("words.csv"), name)


mark_prominence = annotate  # its form has no coder


def code_melody(job: Job, reply: Reply) -> None:
    bundles = job.bundles()
    result = praatprosody.melody.code(bundles, coder=job.plugin("coder"), **job.options)
    for bundle in done(bundles, result, reply):
        reply.add_object(result.read(f"{bundle.name}.TextGrid"), f"{bundle.name}_{job['coder']}")


def stylise(job: Job, reply: Reply) -> None:
    bundles = job.bundles()
    result = praatprosody.melody.code(
        bundles, coder=job.plugin("coder"), stylise=True, resynthesise=True, **job.options
    )
    outputs = {fate["file"]: fate.get("outputs", []) for fate in result.record["files"]}
    for bundle in done(bundles, result, reply):
        for name in outputs[bundle.name]:
            if name.endswith((".PitchTier", ".wav")):
                reply.add_object(result.read(name), f"{Path(name).stem}_{job['coder']}")
            if name.endswith(".wav"):  # which cannot hold a start time
                reply.do("Shift times to", "start time", getattr(bundle.sound, "xmin", 0))


def to_pitch(job: Job, reply: Reply) -> None:
    bundles = job.bundles()
    result = praatprosody.track_pitch(bundles, **job.options)
    for bundle in done(bundles, result, reply):
        reply.add_object(result.read(f"{bundle.name}.Pitch"), bundle.name)


def done(bundles: list[Bundle], result: Result, reply: Reply) -> Iterator[Bundle]:
    """Yield the sounds that were done. Notes go to the Info window, failures to a dialog."""
    fates = {fate["file"]: fate for fate in result.record["files"]}
    reply.problem = "\n".join(result.failures[:5])
    for bundle in bundles:
        reply.say(f"{bundle.name}: {note}" for note in fates[bundle.name].get("notes", []))
        if fates[bundle.name]["status"] == "done":
            yield bundle
