"""The `sample` command."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Unpack

import numpy as np

from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.journal import RECORD
from praatprosody.corpus.options import CorpusOptions, Out, Recordings, Seed
from praatprosody.corpus.origins import recorded_options, whereabouts
from praatprosody.corpus.pairing import as_inputs
from praatprosody.corpus.renewing import last_run
from praatprosody.corpus.result import Result
from praatprosody.corpus.run import Run
from praatprosody.corpus.sources import Inputs, Source
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.io.textgrid import format_textgrid
from praatprosody.labelling.marking import units_of
from praatprosody.labelling.model import DEFAULT_MODEL
from praatprosody.labelling.options import TASK_MEANINGS, TaskName
from praatprosody.labelling.task import TASKS, Task, find_task
from praatprosody.options import Option
from praatprosody.report import labels as text
from praatprosody.speech.marks import CHECKED, MELODY, SCORES, find_marks, tier_name, without
from praatprosody.speech.samples import SAMPLE, TO_LABEL
from praatprosody.speech.tiers import Grid, Interval, Word

# Long enough to be heard as speech, and short enough for Praat to show its pitch.
_SHORTEST, _LONGEST = 4.0, 10.0


class Stretch(NamedTuple):
    """Some words of one voice, which is given by its place in the file."""

    voice: int
    person: str
    speaker: str
    start: float
    end: float
    words: int
    checked: bool


@command(
    'sample recordings --out blind --fields "{speaker}/{item}" --annotators 2',
    Form(
        "Make a blind sample",
        "sample",
        ("task", "words", "annotators", "tier", "fields", "metadata"),
        leads_on=True,
    ),
    without=("with_tier",),
)
def sample(
    inputs: Recordings,
    out: Out = None,
    *,
    task: Annotated[
        TaskName | Task,
        Option(
            "What is to be labelled. Types and tones also serve for accents and phrase ends.",
            label="What to label",
            meanings=TASK_MEANINGS,
        ),
    ] = "prominence",
    words: Annotated[
        int, Option("About how many words to draw.", label="Number of words", least=1)
    ] = 400,
    annotators: Annotated[
        int,
        Option(
            "How many people will label them, each in a folder.",
            label="Number of annotators",
            least=1,
            most=9,
        ),
    ] = 1,
    seed: Seed = 0,
    **options: Unpack[CorpusOptions],
) -> Result:
    """Draw stretches of speech at random, evenly across speakers, to be labelled blind.

    The TextGrids have empty tiers in place of our marks. Once they are labelled,
    `prominence.evaluate()` on the folder says how accurate the marks are.

    Examples
    --------
    >>> drawn = pp.sample("examples/english", words=20).to_pandas()
    >>> bool(drawn.words.sum() >= 20)
    True
    """
    if out and Path(out, RECORD).exists():
        raise ProsodyError(f"{out} holds results already. A sample needs a new folder as `out=`.")
    task, (marked, recorded) = find_task(task), last_run("annotate", inputs, None)
    # The models whose marks are hidden, for `evaluate` to find.
    models = recorded.get("model_files", [])
    own = {"task": task.name, "words": words, "annotators": annotators, "seed": seed}
    with Run("sample", inputs, out, settings=own | {"model_files": models}, **options) as run:
        listed = run.analyse(_stretches, stage="Listing", pool=False)
        found = [(source, stretch) for source, stretches in listed for stretch in stretches]
        free = [pair for pair in found if not pair[1].checked]
        if not free:
            raise ProsodyError("There is no speech to draw from that you have not checked.")
        drawn: dict[Source, list[Stretch]] = defaultdict(list)
        for number in sorted(draw([stretch for _, stretch in free], words, seed)):
            drawn[free[number][0]].append(free[number][1])
        people = (
            [f"annotator {number + 1}" for number in range(annotators)] if annotators > 1 else [""]
        )
        rows = list(_write(run, drawn, task, people))
        for name in models:
            run.write(name, (marked / name).read_bytes())
        run.write_table("sample.csv", rows)
        speakers = len({own.person for stretches in drawn.values() for own in stretches})
        run.say(
            *text.sample(rows, speakers, words, len(found) - len(free), _roles(task), annotators)
        )
    return run.result


def draw(stretches: Sequence[Stretch], words: int, seed: int) -> Iterator[int]:
    """Yield the numbers of random stretches, each from the speaker who has the fewest words yet."""
    queues = defaultdict(list)
    for number in np.random.default_rng(seed).permutation(len(stretches)).tolist():
        queues[stretches[number].person].append(number)
    turns = np.random.default_rng([seed, 1]).permutation(len(queues)).tolist()
    waiting = sorted((0, turn, person) for turn, person in zip(turns, queues, strict=True))
    while waiting and words > 0:
        count, turn, person = heapq.heappop(waiting)
        yield (number := queues[person].pop())
        words -= stretches[number].words
        if queues[person]:
            heapq.heappush(waiting, (count + stretches[number].words, turn, person))


def sampled_model(inputs: Inputs, task: str | Task | None) -> tuple[str | None, str | Task | None]:
    """If the inputs are a sample, return the model whose marks it hides, and the task."""
    first = next((given for given in as_inputs(inputs) if isinstance(given, Path)), None)
    for folder in (first, first.parent) if first else ():
        if recorded := recorded_options(folder, "sample"):
            task = task or recorded["task"]
            name = f"model-{find_task(task).name}.json"
            return str(folder / name) if name in recorded["model_files"] else DEFAULT_MODEL, task
    return None, task


def _stretches(analysis: Analysis) -> list[Stretch]:
    stretches, marks = [], find_marks(analysis.grid)
    for number, voice in enumerate(analysis.voices):
        who, own = voice.identity, marks.get(voice.turns.owner)
        units = units_of(voice, own)
        checked = own.are_checked(units) if own else []
        for first, stop in _cuts(units):
            times = units[first].start, units[stop - 1].end
            seen = any(checked[first:stop])
            stretches.append(Stretch(number, who.person, who.name, *times, stop - first, seen))
    return stretches


def _cuts(units: Sequence[Word]) -> Iterator[tuple[int, int]]:
    """Divide words into stretches, each ending at the longest pause within reach."""
    first = 0
    while first < len(units):
        start, stop = units[first].start, first + 1
        while stop < len(units) and units[stop].end - start <= _LONGEST:
            stop += 1
        if stop < len(units):
            ends = [n for n in range(stop, first, -1) if units[n - 1].end - start >= _SHORTEST]
            stop = max(ends, key=lambda n: units[n].start - units[n - 1].end, default=stop)
        yield first, stop
        first = stop


def _write(
    run: Run, drawn: Mapping[Source, Sequence[Stretch]], task: Task, people: Sequence[str]
) -> Iterator[dict[str, Any]]:
    """Write each annotator's TextGrids, and yield a row for each stretch."""
    run.sources = list(drawn)
    by_file = {(source.input, source.file): own for source, own in drawn.items()}
    blind = partial(_blind_grids, by_file, _roles(task), people)
    for source, (grids, notes) in run.analyse(blind, stage="Writing", pool=False):
        for person, grid in zip(people, grids, strict=True):
            name = Path(person.replace(" ", "-"), f"{source.stem}.TextGrid").as_posix()
            run.write(
                name, grid, file=source.file, notes=whereabouts(source, run.result.out) | notes
            )
        for own in drawn[source]:
            times = {"start": own.start, "end": own.end}
            yield {"file": source.file, "speaker": own.speaker, **times, "words": own.words}


def _blind_grids(
    drawn: Mapping[tuple[int, str], Sequence[Stretch]],
    roles: Sequence[str],
    people: Sequence[str],
    analysis: Analysis,
) -> tuple[list[bytes], dict[str, Any]]:
    source, grids = analysis.source, []
    for person in people:
        grid, label = _unmarked(analysis.grid_or_empty), f"{TO_LABEL}: {person}".strip(": ")
        for number, voice in enumerate(analysis.voices):
            mine = [own for own in drawn[source.input, source.file] if own.voice == number]
            if not mine:
                continue
            owner, blanks = (
                voice.turns.owner,
                [own._replace(text="") for own in units_of(voice, None)],
            )
            for role in roles:
                grid = grid.with_tier(tier_name(owner, role), blanks)
            stretches = [Interval(own.start, own.end, label) for own in mine]
            grid = grid.with_tier(tier_name(owner, SAMPLE), stretches)
            grid = grid.with_tier(tier_name(owner, CHECKED), [])
        grids.append(format_textgrid(grid))
    # A tier's number may change as others are removed, so its name is noted.
    given = analysis.reading.tier or source.tier
    tiers = [voice.turns.tier for voice in analysis.voices] if "".join(given).isdecimal() else given
    pauses = analysis.reading.pauses or source.pauses
    return grids, {"tier": tiers, "channel": analysis.chosen_channel, "pauses": pauses}


def _unmarked(grid: Grid) -> Grid:
    """Remove our tiers, and any that has one of their names and so may hold such marks."""
    names = {MELODY, SCORES, CHECKED, SAMPLE, *(task.tier for task in TASKS.values())}
    grid = without(grid, [tier for marks in find_marks(grid).values() for tier in marks.tiers])
    return without(grid, [tier for tier in grid.tiers if tier.name.rpartition(" - ")[2] in names])


def _roles(task: Task) -> list[str]:
    return list(dict.fromkeys(own.tier for own in (task.within, task) if own))
