"""One recording's words, with their labels and features."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.columns import Identity, table_names
from praatprosody.errors import ProsodyError
from praatprosody.labelling.labels import Labels, Scheme
from praatprosody.labelling.marking import units_of
from praatprosody.speech.marks import find_marks, middles
from praatprosody.speech.units import Floats
from praatprosody.speech.word_tiers import list_tiers

OUR_COLUMNS = ("file", "tier", "speaker", "index", "start", "end", "word", "label")


class Measured(NamedTuple):
    """One speaker in one file. `table` is `Voice.table`; `sets` is empty if nothing was needed."""

    labels: Labels
    table: dict[str, Any]
    sets: dict[str, dict[str, Floats]]
    unit: str
    identity: Identity
    recording: str
    tiers: str

    @property
    def features(self) -> dict[str, Floats]:
        return {name: own for columns in self.sets.values() for name, own in columns.items()}


def measure_voices(
    scheme: Scheme, specs: Sequence[str], analysis: Analysis, *, everything: bool = False
) -> list[Measured]:
    """Read each voice's labels. A voice that has none is measured only with `everything`."""
    measured = []
    grid, kind = analysis.grid, int if scheme.task.yes_or_no else str
    marks = find_marks(grid)
    for voice in analysis.voices:
        units = units_of(voice, marks.get(voice.turns.owner)) if grid or everything else []
        labels = scheme.read(grid, voice.turns.owner, units)
        needed = units and (everything or any(labels.classed))
        own = {
            "index": list(range(1, len(units) + 1)),
            "start": [unit.start for unit in units],
            "end": [unit.end for unit in units],
            "word": [unit.text for unit in units],
            "label": [kind(own) if isinstance(own, str) else None for own in labels.of_words],
        }
        # A word's features depend on its neighbours, so all are measured, labelled or not.
        sets = {spec: voice.features([spec], units) for spec in specs} if needed else {}
        names = Counter(name for columns in sets.values() for name in columns)
        if twice := [name for name, count in names.items() if count > 1]:
            raise ProsodyError(f"Two feature sets have the column {twice[0]}. Leave one out.")
        measured.append(
            Measured(
                labels,
                voice.table(own, middles(units)) if needed else {},
                sets,
                "syllable" if voice.turns.speech is None else "word",
                voice.identity,
                analysis.digest if needed else "",
                list_tiers(grid) if grid else "",
            )
        )
    return measured


def joined(table: Mapping[str, Any], more: Mapping[str, Any]) -> dict[str, Any]:
    """Add columns of ours at the end of a table. A user's column of the same name is renamed."""
    added = table_names(list(more), OUR_COLUMNS)
    names = [*table_names(list(table), added), *added]
    return dict(zip(names, [*table.values(), *more.values()], strict=True))
