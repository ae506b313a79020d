"""The commands in the TextGrid editor."""

import re
from collections import defaultdict
from dataclasses import replace

import praatprosody as pp
from praatprosody import contracts, registry
from praatprosody.errors import ProsodyError
from praatprosody.io.textgrid import grid_from_praat
from praatprosody.melody.notation import as_numbers, as_text
from praatprosody.praat.job import Job
from praatprosody.praat.on_objects import done
from praatprosody.praat.reply import Reply
from praatprosody.speech.marks import BOUNDARIES, CHECKED, MELODY, SCORES, STARS, TYPES, find_marks
from praatprosody.speech.tiers import Grid

THIS_SOUND = "this sound"


def editor_annotate(job: Job, reply: Reply) -> None:
    """Only ever add tiers: a second annotation stands below the first, with its corrections."""
    (bundle,) = bundles = job.bundles()
    shown = grid_from_praat(bundle.textgrid)
    tier = job["tier"] or _selected_tier(job, shown)
    result = pp.annotate(bundles, coder=job.plugin("coder"), model=job.models, tier=tier)
    if not list(done(bundles, result, reply)):
        return
    before, grid = find_marks(shown), shown
    reply.do("selectObject", job.only("TextGrid").id)
    for owner, marks in find_marks(grid_from_praat(result.textgrid())).items():
        old = before[owner].tiers if owner in before else []
        if [tier.intervals for tier in old] == [tier.intervals for tier in marks.tiers]:
            continue
        for new in marks.tiers:
            new = replace(new, name=grid.free_name(re.sub(r"-\d+$", "", new.name)))
            grid = replace(grid, tiers=(*grid.tiers, new))
            reply.insert_tier(len(grid.tiers), new)
    if grid is shown:
        reply.say(["The tiers are already as this coder and model make them."])


def editor_melody(job: Job, reply: Reply) -> None:
    start, end = float(job["start"]), float(job["end"])
    if start == end:
        raise ProsodyError("Select a word or a stretch of the sound first.")
    (bundle,) = job.bundles()
    model = None if job["model"] == THIS_SOUND else pp.melody.MelodyModel.load(job.melody_model)
    coder = model.coder if model else job.plugin("coder")
    coded = pp.melody.code(bundle, coder=coder)
    if not list(done([bundle], coded, reply)):
        return
    voices = defaultdict(list)
    for row in coded.table("codes.csv"):
        if start <= (float(row["start"]) + float(row["end"])) / 2 <= end:
            voices[row["tier"]].append(row["symbol"])
    if not voices:
        raise ProsodyError(
            "No symbol of the melody lies in the selection. Select more voiced speech."
        )
    talker = max(voices, key=lambda tier: len(voices[tier]))
    tokens = tuple(voices[talker])
    numbers = f" ({numbers})" if (numbers := as_numbers(tokens, coder)) else ""
    reply.do("writeInfoLine", f"{start:.3f} to {end:.3f} s: {as_text(tokens, coder)}{numbers}")
    if any(words := [contracts.describe(registry.coder(coder), token) for token in tokens]):
        reply.say([", then ".join(words)])
    try:
        if model:
            reply.say(pp.melody.neighbours({job["model"]: model}, tokens, figure=None).summary)
        else:
            hits = pp.contours.search(bundle, like=pp.contours.Example(bundle, start, end), top=5)
            columns = ("rank", "distance", "start", "end", "label")
            rows = [{name: row[name] for name in columns} for row in hits.table("hits.csv")]
            reply.say(["The nearest contours in this sound:", rows])
    except ProsodyError as error:  # the code alone is still worth showing
        reply.say([str(error)])


def _selected_tier(job: Job, grid: Grid) -> str | None:
    """A click on the stars, or on a point tier, does not mean that those are the words."""
    selected = grid.tiers[int(job["selected_tier"]) - 1]
    roles = "|".join([MELODY, STARS, SCORES, CHECKED, TYPES, BOUNDARIES])
    ours = re.search(rf"(^| - )({roles})(-\d+)?$", selected.name)
    return None if selected.points or ours else job["selected_tier"]
