"""The `check` command: what a corpus holds and what is wrong with it, without analysing it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Unpack

import numpy as np

from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.listing import list_folder
from praatprosody.corpus.options import CorpusOptions, Recordings, out_option
from praatprosody.corpus.result import Result
from praatprosody.corpus.run import Run
from praatprosody.declaration import command
from praatprosody.errors import ProsodyError, explain
from praatprosody.folders import absolute
from praatprosody.io.audio import Audio
from praatprosody.options import Option
from praatprosody.speech.word_tiers import find_tier

_MOST_SHOWN = 5
_QUICK_BYTES = 300e6  # a corpus of this size is read through in a few seconds
_CLIPPED_SHARE = 0.001


class _Facts(NamedTuple):
    seconds: float
    form: str
    tiers: list[str]
    words: dict[str, int]
    problems: list[tuple[str, str]]
    remarks: list[tuple[str, str]]


@command("check recordings", without=["scheduler"])
def check(
    inputs: Recordings,
    out: Annotated[
        str | Path | None,
        out_option("Also write every finding to problems.csv here.", required=False),
    ] = None,
    *,
    thorough: Annotated[bool, Option("Read every sample, also of a large corpus.")] = False,
    **options: Unpack[CorpusOptions],
) -> Result:
    """Report hours, speakers, tiers, unpaired files and problems; the table is `problems.csv`.

    Samples are read through in a small corpus, or with `thorough`. Otherwise only headers are.

    Examples
    --------
    >>> pp.check("examples").failures
    []
    """
    with Run("check", inputs, out, settings={"thorough": thorough}, **options) as run:
        size = sum(file.stat().st_size for s in run.sources for file in s.files if file.exists())
        listen = thorough or size < _QUICK_BYTES
        found = dict(run.analyse(partial(_inspect, listen), stage="Checking", pool=False))
        rows = [
            _row(fate["file"], "Pairing and columns", fate["message"], stops=True)
            for fate in run.files.values()
            if fate["status"] == "failed"
        ]
        for source, facts in found.items():
            rows += [_row(source.file, *problem, stops=True) for problem in facts.problems]
            rows += [_row(source.file, *remark, stops=False) for remark in facts.remarks]
            run.files[source.file].pop("notes", None)
            for _, message in facts.problems:
                run.fail(source.file, message)
        if folder := options.get("textgrids"):
            used = {source.textgrid for source in found}
            rows += [
                _row(
                    str(file.path),
                    "TextGrids with no sound",
                    "No sound has this name.",
                    stops=False,
                )
                for file in list_folder(absolute(folder))
                if file.kind == "textgrid" and file.path not in used
            ]
        run.say(*_overview(list(found.values())))
        if not listen:
            run.say(
                "The sounds' headers were read, not their samples. `thorough=True` reads those too."
            )
        run.say(*_by_kind(rows))
        run.result.failures_in_summary = True
        run.write_table("problems.csv", rows, ["file", "kind", "stops", "message"])
    return run.result


def _row(file: str, kind: str, message: str, *, stops: bool) -> dict[str, Any]:
    return {"file": file, "kind": kind, "stops": stops, "message": message}


def _inspect(listen: bool, analysis: Analysis) -> _Facts:
    problems: list[tuple[str, str]] = []
    remarks: list[tuple[str, str]] = []

    def tried(kind: str, step: Callable[[], Any]) -> Any:
        try:
            return step()
        except (ProsodyError, OSError) as error:
            problems.append((kind, explain(error)))
            return None

    audio = tried("Unreadable sounds", lambda: analysis.audio)
    grid = tried("Unreadable TextGrids", lambda: analysis.grid)
    voices = [] if problems else tried("Tiers and their times", lambda: analysis.voices) or []
    for name in analysis.reading.with_tier:
        for voice in voices:
            tried("Tiers and their times", partial(find_tier, grid, name, voice.turns.owner))
    if audio and tried("Pitch files", analysis.corrected_pitch):
        remarks.append(("Your own pitch", f"{analysis.pitch_source} will be used."))
        analysis.pitch_source = ""
    if audio and listen:
        remarks += tried("Unreadable sounds", lambda: list(_listen(audio))) or []
    if voices and voices[0].turns.speech is None:
        lacking = "word tier" if grid else "TextGrid"
        remarks.append((f"Sounds with no {lacking}", "Syllables will be marked, not words."))
    remarks += [("Tiers and their times", note) for note in analysis.notes]
    return _Facts(
        audio.duration if audio else 0,
        f"{audio.rate} Hz {('mono', 'stereo', 'multichannel')[min(audio.channels, 3) - 1]}"
        if audio
        else "",
        grid.names if grid else [],
        {voice.turns.tier: len(voice.words) for voice in voices if voice.words},
        problems,
        remarks,
    )


def _listen(audio: Audio) -> Iterator[tuple[str, str]]:
    peaks, clipped = np.zeros(audio.channels), 0
    for block in filter(len, audio.blocks()):
        size = np.abs(block)
        peaks = np.maximum(peaks, [channel.max() for channel in size.T])
        clipped += int(np.count_nonzero((size > 0.99) & (size <= 1)))
    if not peaks.any():
        yield "Sound quality", "The sound is digital silence."
    elif not peaks.all():
        yield "Sound quality", f"Channel {peaks.argmin() + 1} is silent, and will not be used."
    if (share := clipped / audio.length / audio.channels) > _CLIPPED_SHARE:
        yield (
            "Sound quality",
            f"{share:.1%} of the samples are clipped, so peaks of intensity are cut.",
        )
    if audio.duration < 0.1:
        yield "Sound quality", "The sound is shorter than 0.1 s, too short for a melody."


def _overview(found: list[_Facts]) -> Iterator[str | list[dict[str, Any]]]:
    seconds = sum(facts.seconds for facts in found)
    forms = Counter(facts.form for facts in found if facts.form)
    listed = ", ".join(f"{count} at {form}" for form, count in forms.most_common())
    yield f"Sounds: {forms.total()}, {seconds / 3600:.2f} hours ({seconds / 60:.1f} min): {listed}."
    words: Counter[str] = Counter()
    for facts in found:
        words.update(facts.words)
    tiers = Counter(name for facts in found for name in dict.fromkeys(facts.tiers))
    if tiers:
        yield [
            {"tier": name, "files": count, "words": words.get(name)}
            for name, count in tiers.most_common(20)
        ]


def _by_kind(rows: list[dict[str, Any]]) -> Iterator[str]:
    kinds = defaultdict(list)
    for row in sorted(rows, key=lambda row: not row["stops"]):
        kinds[row["stops"], row["kind"]].append(row)
    for (stops, kind), same in kinds.items():
        yield f"{'Problem' if stops else 'Remark'}: {kind} ({len(same)})"
        yield from (f"  {row['file']}: {row['message']}" for row in same[:_MOST_SHOWN])
        if len(same) > _MOST_SHOWN:
            yield f"  and {len(same) - _MOST_SHOWN} more; `out=` lists them all."
    stopped = {row["file"] for row in rows if row["stops"]}
    yield (
        f"Files that cannot be analysed as they are: {len(stopped)}." if stopped else "No problems."
    )
