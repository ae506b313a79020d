"""The commands on selected sounds. Each makes new objects, and selects them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import praatprosody
from praatprosody import registry
from praatprosody.corpus.result import Result
from praatprosody.corpus.sources import Bundle
from praatprosody.praat.job import ANNOTATED, Job
from praatprosody.praat.opening import set_pitch_range
from praatprosody.praat.reply import Reply

_TIERS = (
    "prominence: * on each prominent word. prominence-score: how likely that is, from 0 to 1.",
    "accent-type: H is high, L is low, and * marks the tone on the stressed syllable.",
    "boundary: a phrase ends with this word, low (L%), high (H%) or level (%).",
)


def annotate(job: Job, reply: Reply) -> None:
    bundles = job.bundles()
    coder = job.plugin("coder") or None
    result = praatprosody.annotate(bundles, coder=coder, model=job.models, **job.options)
    grids = _add_grids(bundles, result, reply, ANNOTATED)
    if job.flag("table") and result.outputs:
        name = f"{bundles[0].name}_words" if len(bundles) == 1 else "words"
        reply.add_table(result.table("words.csv"), name)
    if editor := _show(job, reply, bundles, grids, _TIERS):
        words = result.table("words.csv")
        f0 = [float(w[end]) for w in words for end in ("f0_min", "f0_max") if w[end]]
        if f0:
            set_pitch_range(job, reply, editor, round(0.8 * min(f0)), round(1.2 * max(f0)))


mark_prominence = annotate  # its form has no coder


def code_melody(job: Job, reply: Reply) -> None:
    bundles = job.bundles()
    result = praatprosody.melody.code(bundles, coder=job.plugin("coder"), **job.options)
    _show(job, reply, bundles, _add_grids(bundles, result, reply, job["coder"]), ())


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


def _add_grids(bundles: list[Bundle], result: Result, reply: Reply, ending: str) -> dict[str, str]:
    """Return the variable of each new TextGrid, by its sound's name."""
    return {
        own.name: reply.add_object(result.read(f"{own.name}.TextGrid"), f"{own.name}_{ending}")
        for own in done(bundles, result, reply)
    }


def _show(
    job: Job, reply: Reply, bundles: list[Bundle], grids: dict[str, str], legend: Sequence[str]
) -> str:
    """Open the first result, and return its variable. Leave all selected with their sounds."""
    if not (job.flag("show") and grids):
        return ""
    sounds = [item.id for item in job.objects if item.kind in ("Sound", "LongSound")]
    pairs = [(n, grids[b.name]) for n, b in zip(sounds, bundles, strict=True) if b.name in grids]
    if job["coder"]:
        reply.say([f"melody: {registry.find('coder', job['coder']).summary}"])
    reply.say(legend)
    # Without windows, Praat has no editor.
    reply.lines += [f"selectObject: {pairs[0][0]}, {pairs[0][1]}", "nocheck View & Edit"]
    reply.select([str(number) for pair in pairs for number in pair])
    return pairs[0][1]


def done(bundles: list[Bundle], result: Result, reply: Reply) -> Iterator[Bundle]:
    """Yield the sounds that were done. Notes go to the Info window, failures to a dialog."""
    fates = {fate["file"]: fate for fate in result.record["files"]}
    reply.problem = "\n".join(result.failures[:5])
    for bundle in bundles:
        reply.say(f"{bundle.name}: {note}" for note in fates[bundle.name].get("notes", []))
        if fates[bundle.name]["status"] == "done":
            yield bundle
