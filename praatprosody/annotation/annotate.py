"""The `annotate` command."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Unpack

from praatprosody import contracts, registry
from praatprosody.annotation.corrections import Work, marked_syllables, marks_of, unused_tiers
from praatprosody.annotation.earlier import History, read_with_edits
from praatprosody.annotation.table import WordTable
from praatprosody.annotation.tiers import VoiceAnnotation
from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.batch import Steps, in_steps
from praatprosody.corpus.options import CorpusOptions, Out, Recordings, coder_option
from praatprosody.corpus.outline import outline
from praatprosody.corpus.renewing import last_run
from praatprosody.corpus.result import Result
from praatprosody.corpus.run import Run
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.io.atomic import digest
from praatprosody.io.tables import Rows
from praatprosody.io.textgrid import format_textgrid
from praatprosody.labelling.marking import Marking, ModelChoice, Models, OneModel, by_task, units_of
from praatprosody.labelling.model import DEFAULT_MODEL, Model
from praatprosody.labelling.options import model_option
from praatprosody.labelling.task import PROMINENCE
from praatprosody.options import Spec
from praatprosody.registry import DEFAULT_CODER

AUTO, NO_CODER = "auto", "none"


@command(
    'annotate recordings --out results --fields "{speaker}/{item}"',
    Form(
        "Annotate folder",
        "annotated",
        ("tier", "fields", "metadata", "with_tier", "pitch", "coder", "model"),
        answers={"coder": None},
        script=("annotate_folder", "tier", "fields", "coder", "model"),
        leads_on=True,
    ),
)
def annotate(
    inputs: Recordings,
    out: Out = None,
    *,
    coder: Annotated[
        Spec | None,
        coder_option(
            "How melody is coded, or none. auto: as the results folder was made, or else "
            f"{DEFAULT_CODER}. See `plugins()`."
        ),
    ] = AUTO,
    model: Annotated[
        OneModel | Sequence[OneModel] | Mapping[Any, OneModel] | None,
        model_option(
            "A model that you trained or adapted; give several for several tasks. Other tasks keep "
            "the model that the results folder was made with. default: the shipped ones."
        ),
    ] = None,
    **options: Unpack[CorpusOptions],
) -> Result:
    """Add tiers for melody, accents and phrase ends to each TextGrid, and write `words.csv`.

    What the user has corrected in `out` since an earlier run is kept, and so are the options that
    `out` was made with, until others are given. With `coder=None` there is no melody tier.

    Examples
    --------
    >>> words = pp.annotate("examples/english").to_pandas()
    >>> "disposed" in set(words[words.prominent == 1].word)
    True
    """
    folder, recorded = last_run("annotate", inputs, out)
    as_before = coder == AUTO and recorded.get("coder", DEFAULT_CODER) != DEFAULT_CODER
    if coder == AUTO:
        coder = recorded.get("coder", DEFAULT_CODER)
    coder = None if coder == NO_CODER else coder
    earlier = _remembered_models(folder, recorded, model) if recorded else {}
    models = Models.load(model or DEFAULT_MODEL, besides=list(earlier.values()))
    copies = {f"model-{task}.json": own.to_bytes() for task, own in models.chosen.items()}
    with Run(
        "annotate",
        inputs,
        out,
        settings={
            "coder": coder,
            "model": _named(model) if model else recorded.get("model", DEFAULT_MODEL),
            "model_files": list(copies),
            "model_digest": digest(b"".join(m.to_bytes() for m in models.for_words.values())),
        },
        plugins={"coder": [coder] if coder else [], "features": models.features},
        default_tracker=models.tracker,
        renews=True,
        **options,
    ) as run:
        if as_before:
            run.remembered["coder"] = coder or NO_CODER
        if kept := [name for name, own in earlier.items() if own in models.chosen.values()]:
            run.remembered["model"] = ", ".join(kept)
        if _annotate_all(run, coder, models.bare()) and run.folder:
            for name, content in copies.items():
                run.write(name, content)
    return run.result


def _named(choice: ModelChoice) -> str | list[str]:
    names = [str(own) for _, own in by_task(choice)]
    return names[0] if len(names) == 1 else names


def _remembered_models(
    folder: Path, recorded: Mapping[str, Any], given: ModelChoice | None
) -> dict[str, Model]:
    """A results folder has a copy of each model that is not a shipped one."""
    if given and (None, DEFAULT_MODEL) in by_task(given):
        return {}
    names = [str(folder / name) for name in recorded.get("model_files", [])]
    # Release 0.1.0 kept only the model's name.
    if "model_files" not in recorded and not given and recorded.get("model") != DEFAULT_MODEL:
        names = [recorded["model"]]
    try:
        return {name: Model.load(name) for name in names}
    except ProsodyError as error:
        if given:
            return {}
        raise ProsodyError(
            f"{folder} was made with a model that cannot be used now. {error} Give it with "
            "`model=`, or give `model='default'`."
        ) from None


def _annotate_all(run: Run, coder: str | None, models: Models) -> int:
    """Write each TextGrid and the table. Return how many files were done."""
    anew = set(run.sources) if run.folder and run.folder.overwrite else set()
    coders = [registry.coder(coder)] if coder else []
    pooled = contracts.uses_speaker([*coders, *registry.feature_sets(models.features)])
    table = WordTable(run, pooled=pooled)
    for source in (source for source in run.sources if source not in anew):
        earlier = run.folder and run.folder.earlier(f"{source.stem}.TextGrid")
        # Where the corpus's TextGrid is gone, the result is all that still has the words.
        needed = earlier and (earlier.worked_on or (source.recalled and source.textgrid is None))
        if run.folder and earlier and needed and not run.folder.is_input(earlier.path):
            source.earlier = earlier
    run.reading = replace(run.reading, read_grid=partial(read_with_edits, models.roles))
    counts: Counter[str] = Counter()
    for source, done in run.analyse(in_steps(partial(_annotate, coder, models)), pool=pooled):
        if run.write(
            f"{source.stem}.TextGrid",
            done.textgrid,
            file=source.file,
            replaces=source.earlier,
            worked_on=done.worked_on,
            notes=done.notes,
        ):
            counts.update(done.counts)
            table.add(source, done.textgrid, done.rows)
    run.say(_summary(counts))
    table.finish()
    return counts["files"]


class _Annotated(NamedTuple):
    textgrid: bytes
    rows: list[Rows]
    worked_on: bool
    notes: dict[str, Any]
    counts: Counter[str]


def _annotate(coder: str | None, models: Models, analysis: Analysis) -> Steps[_Annotated]:
    voices = analysis.voices
    yield
    history: History = analysis.history
    versions = history.given, history.edited
    earlier = [marks_of(voices, version) for version in versions]
    annotations = []
    for voice, *own in zip(voices, *earlier, strict=True):
        own = [marked_syllables(voice, *pair) for pair in zip(own, versions, strict=True)]
        fresh = Marking(voice, units_of(voice, own[1] or own[0]), models)
        in_input, in_result = (
            Work(marks, version, fresh) if marks and version else None
            for marks, version in zip(own, versions, strict=True)
        )
        annotations.append(VoiceAnnotation(fresh, in_input, in_result))
    # The tiers of a speaker whom this run leaves out stay as they are.
    left = unused_tiers(versions[1], earlier[1]) or unused_tiers(versions[0], earlier[0])
    grid = replace(analysis.grid_or_empty, tiers=(*analysis.grid_or_empty.tiers, *left))
    counts = Counter(files=1)
    for annotation in annotations:
        yield
        grid = annotation.with_melody(grid, coder)
        yield
        annotation.fresh.logits(PROMINENCE)
        yield
        grid = annotation.with_marks(grid)
        counts.update(_counts(annotation))
        analysis.notes += _warnings(annotation.marking)
    yield
    rows = [annotation.rows() for annotation in annotations]
    yield
    notes = history.notes | {
        "outline": outline(voices[0].channel),
        "voices": history.voice_notes | {own.voice.turns.owner: own.notes for own in annotations},
    }
    worked_on = history.worked_on or any(own.worked_on for own in annotations)
    return _Annotated(format_textgrid(grid), rows, worked_on, notes, counts)


def _warnings(marking: Marking) -> list[str]:
    voice, models, found = marking.voice, marking.models, []
    if marking.unit == "syllable":
        found.append("There is no word tier, so the units marked are syllables.")
        if models.for_syllables[PROMINENCE] == models.for_words[PROMINENCE]:
            found.append("Unless you trained this model on syllables, do not trust it on them.")
    if marking.units and not voice.track.voiced.any():
        found.append(f'No frame of "{voice.turns.tier}" is voiced, so do not trust its marks.')
    return found


def _counts(annotation: VoiceAnnotation) -> dict[str, int]:
    marking, unit = annotation.marking, annotation.marking.unit
    return {
        f"{unit}s": len(marking.units),
        f"prominent {unit}s": sum(marking.yes(PROMINENCE)),
        "phrases": len(set(marking.phrase_indices)),
        "kept": annotation.kept,
    }


def _summary(counts: Counter[str]) -> str:
    parts = [f"Files annotated: {counts['files']}."]
    for unit in ("words", "syllables"):
        if total := counts[unit]:
            marked = counts[f"prominent {unit}"]
            parts.append(f"Prominent: {marked} of {total} {unit} ({marked / total:.0%}).")
    if counts["phrases"]:
        parts.append(f"Phrases: {counts['phrases']}.")
    if counts["kept"]:
        parts.append(f"Marks kept as you corrected or checked them: {counts['kept']}.")
    return " ".join(parts)
