"""Which intervals of a tier are meant, and what is said about those without a contour."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from praatprosody.corpus.analysis import Analysis, Voice
from praatprosody.corpus.run import Run
from praatprosody.corpus.sources import Source
from praatprosody.errors import ProsodyError
from praatprosody.speech.marks import middles
from praatprosody.speech.tiers import Interval, Tier
from praatprosody.speech.word_tiers import list_tiers, words_of

Table = dict[str, Any]


def chosen_intervals(
    analysis: Analysis, only: Sequence[str]
) -> Iterator[tuple[Voice, list[Interval]]]:
    """Yield each voice's intervals with a label in `only` or, by default, all but the pauses."""
    if not analysis.voices:
        raise ProsodyError(
            f"No tier has a usual name for words. {list_tiers(analysis.grid_or_empty)} "
            "Choose the intervals with `tier=`."
        )
    for voice in analysis.voices:
        if only:
            chosen = [item for item in voice.words if item.text in only]
        else:
            spoken = set(words_of(Tier("", 0, 0, tuple(voice.words))))
            # Among words `*`, `+` and `-` are noises, but on other tiers they are categories.
            chosen = [item for item in voice.words if item in spoken or not item.text.strip("*+-")]
        if chosen:
            yield voice, chosen


def interval_table(voice: Voice, intervals: Sequence[Interval], own: Table) -> Table:
    """Return a row for each interval: where it is, the `own` columns, and the fields."""
    where = {
        "start": [item.start for item in intervals],
        "end": [item.end for item in intervals],
        "label": [item.text for item in intervals],
    }
    return voice.table(where | own, middles(intervals))


def row_of(table: Table, index: int) -> Table:
    return {
        name: cells if isinstance(cells, str) else cells[index] for name, cells in table.items()
    }


def paths_of(source: Source) -> dict[str, str]:
    """The columns with which Praat can open a row."""
    parts = {"sound": source.sound, "textgrid": source.textgrid}
    return {name: str(path) if isinstance(path, Path) else "" for name, path in parts.items()}


def count_intervals(run: Run, total: int, missing: int, lack: str = "") -> None:
    if not total:
        raise ProsodyError("No labelled interval was found. Check `tier=` and `only=`.")
    run.result.record["intervals"] = {"count": total, "missing": missing}
    lack = lack or "too little voicing for a contour"
    run.say(f"Intervals: {total}." + (f" With {lack}: {missing}." if missing else ""))
