"""The `annotate` command."""

from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Unpack

from praatprosody import registry
from praatprosody.annotation.corrections import marks_of
from praatprosody.annotation.earlier import (
    ADVICE,
    edited_elsewhere,
    find_edits,
    read_with_edits,
    tier_digests,
)
from praatprosody.annotation.tiers import VoiceAnnotation
from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.options import Coder, CorpusOptions, Out, Recordings
from praatprosody.corpus.origins import whereabouts
from praatprosody.corpus.result import Result
from praatprosody.corpus.run import Run
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.io.atomic import digest
from praatprosody.io.tables import Rows
from praatprosody.io.textgrid import format_textgrid
from praatprosody.labelling.model import DEFAULT_MODEL, Model
from praatprosody.labelling.options import model_option
from praatprosody.speech.marks import STAR, without


@command(
    'annotate recordings --out results --fields "{speaker}/{item}"',
    Form(
        "Annotate folder",
        "annotated",
        ("tier", "fields", "metadata", "with_tier", "pitch", "coder", "model"),
        script=("annotate_folder", "tier", "fields", "coder", "model"),
    ),
)
def annotate(
    inputs: Recordings,
    out: Out = None,
    *,
    coder: Coder = registry.DEFAULT_CODER,
    model: Annotated[
        str | Path, model_option("A prominence model that you trained or adapted.")
    ] = DEFAULT_MODEL,
    **options: Unpack[CorpusOptions],
) -> Result:
    """Add melody and prominence tiers to each recording's TextGrid, and write `words.csv`.

    What the user has corrected in `out` since an earlier run is kept. With `coder=None` there is
    no melody tier.

    Examples
    --------
    >>> words = pp.annotate("examples/english").to_pandas()
    >>> "disposed" in set(words[words.prominent == 1].word)
    True
    """
    for_words = Model.load(model)
    for_syllables = Model.load(model, syllables=True)
    with Run(
        "annotate",
        inputs,
        out,
        settings={"coder": coder, "model": model, "model_digest": digest(for_words.to_bytes())},
        plugins={"coder": [coder] if coder else [], "features": for_words.features},
        default_tracker=for_words.tracker,
        renews=True,
        **options,
    ) as run:
        twins = {}
        if run.folder and not run.folder.overwrite:
            run.reading = replace(run.reading, read_grid=read_with_edits)
            find_edits(run.folder, run.sources)
            twins = run.folder.notes_by_sound()
        task = partial(_annotate, coder, for_words.bare(), for_syllables.bare())
        counts: Counter[str] = Counter()
        for source, done in run.analyse(task):
            notes = done.notes | whereabouts(source, run.result.out)
            name = f"{source.stem}.TextGrid"
            if run.folder and (
                other := edited_elsewhere(run.folder, source, twins.get(notes["digest"], {}))
            ):
                run.fail(
                    source.file,
                    f"Your edits for it are in {other}. Give the same input as before, "
                    f"or move that file to {run.folder.folder / name}",
                )
            elif run.write(
                name, done.textgrid, file=source.file, keeps=source.earlier, notes=notes
            ):
                counts.update(done.counts)
                for rows in done.rows:
                    run.append("words.csv", rows)
        run.say(_summary(counts))
    return run.result


class _Annotated(NamedTuple):
    textgrid: bytes
    rows: list[Rows]
    notes: dict[str, Any]
    counts: Counter[str]


def _annotate(
    coder: str | None,
    for_words: Model,
    for_syllables: Model,
    analysis: Analysis,
) -> _Annotated:
    source, voices = analysis.source, analysis.voices
    before = source.earlier.notes if source.earlier else {}
    if source.earlier:
        _check_same_recording(analysis, before)
    has_words = voices[0].turns.speech is not None
    if not has_words:
        analysis.notes.append("There is no word tier, so the units marked are syllables.")
        if for_syllables == for_words:
            analysis.notes.append(
                "Unless you trained this model on syllables, do not trust it on them."
            )
    annotations = [
        VoiceAnnotation(
            voice,
            for_words if has_words else for_syllables,
            marks,
            before.get("voices", {}).get(marks.owner, {}) if marks else {},
        )
        for voice, marks in zip(voices, marks_of(voices, analysis.grid_or_empty), strict=True)
    ]
    ours = [tier for own in annotations if own.earlier for tier in own.earlier.tiers]
    grid = without(analysis.grid_or_empty, ours)
    counts = Counter(files=1)
    for own in annotations:
        grid = own.with_prominence(own.with_melody(grid, coder))
        unit = "words" if has_words else "syllables"
        counts.update({unit: len(own.units), f"prominent {unit}": own.labels.count(STAR)})
        if own.units and not own.voice.track.voiced.any():
            analysis.notes.append(
                f'No frame of "{own.voice.turns.tier}" is voiced, so do not trust its marks.'
            )
        counts.update(kept=len(own.own))
    notes = {
        "digest": analysis.digest,
        "channel": analysis.chosen_channel,
        "tier": analysis.reading.tier or source.tier,
        "pauses": analysis.pauses,
        "tiers": tier_digests(source.read_grid() if source.earlier else analysis.grid),
        "voices": before.get("voices", {})
        | {own.voice.turns.owner: own.notes for own in annotations},
    }
    return _Annotated(format_textgrid(grid), [own.rows() for own in annotations], notes, counts)


def _check_same_recording(analysis: Analysis, before: Any) -> None:
    """A sound may be moved or be cleaned up, but with both changed it is another recording."""
    moved = str(analysis.source.sound) not in before.get("sound", [])
    if moved and before.get("digest", analysis.digest) != analysis.digest:
        raise ProsodyError(f"The output holds your edits for another sound of this name. {ADVICE}")


def _summary(counts: Counter[str]) -> str:
    parts = [f"Files annotated: {counts['files']}."]
    for unit in ("words", "syllables"):
        if total := counts[unit]:
            marked = counts[f"prominent {unit}"]
            parts.append(f"Prominent: {marked} of {total} {unit} ({marked / total:.0%}).")
    if counts["kept"]:
        parts.append(f"Marks kept as you corrected or checked them: {counts['kept']}.")
    return " ".join(parts)
