"""A run over labelled recordings: their words, labels and features, and what was read."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Unpack

import numpy as np

from praatprosody import registry
from praatprosody.corpus.analysis import Analysis, Voice
from praatprosody.corpus.columns import Identity
from praatprosody.corpus.options import Names, listed
from praatprosody.corpus.outputs import split_out
from praatprosody.corpus.run import Run
from praatprosody.corpus.sources import Inputs, Source
from praatprosody.errors import ProsodyError
from praatprosody.labelling.label_counts import LabelCounts
from praatprosody.labelling.labels import PLAIN, PROMINENT, Labels, Scheme
from praatprosody.labelling.options import Features, LabelOptions
from praatprosody.labelling.words import Words, feature_specs
from praatprosody.speech.marks import find_marks, middles
from praatprosody.speech.syllables import syllables
from praatprosody.speech.tiers import Word
from praatprosody.speech.units import Floats
from praatprosody.speech.word_tiers import list_tiers

STRETCH_SECONDS = 10


class Measured(NamedTuple):
    """One speaker in one file. `table` is `Voice.table`; `sets` is empty if nothing was needed."""

    labels: Labels
    table: dict[str, Any]
    sets: dict[str, dict[str, Floats]]
    unit: str
    identity: Identity
    recording: str
    tiers: str


class LabelledRun(Run):
    """`main` is the name of the command's main output, unless `out` is a file of that kind."""

    def __init__(
        self,
        command: str,
        inputs: Inputs,
        out: str | Path | None,
        main: str,
        *,
        labels: Names,
        features: Features,
        settings: Mapping[str, Any] = {},
        default_tracker: str = registry.DEFAULT_TRACKER,
        **options: Unpack[LabelOptions],
    ) -> None:
        patterns = {
            "prominent": options.pop("prominent", None) or None,
            "undecided": options.pop("undecided", None) or None,
        }
        self.scheme = Scheme(listed(labels), **patterns)
        self.specs = feature_specs(features)
        self.counts = LabelCounts(self.scheme)
        folder, self.main = split_out(out, main)
        self.stem = Path(self.main).stem
        corpus_options: Any = options
        super().__init__(
            f"prominence {command}",
            inputs,
            folder,
            settings={"labels": labels, **patterns, "features": self.specs, **settings},
            plugins={"features": self.specs},
            default_tracker=default_tracker,
            **corpus_options,
        )

    def words(self, *, columns: Sequence[str] = (), by: str | None = None) -> Words:
        """Read the labelled words. `columns` must be there; `by` says which corpus a word is of."""
        known = ["speaker", "file", "word", *self.columns, *self.reading.with_tier]
        if unknown := [name for name in [*columns, by] if name and name not in known]:
            raise ProsodyError(
                f'There is no column "{unknown[0]}". Choose from {", ".join(dict.fromkeys(known))}'
                ", or make it with `fields=`, `metadata=` or `with_tier=`."
            )
        voices = []
        for source, found in self.analyse(partial(measure_voices, self.scheme, self.specs)):
            for voice in found:
                self.counts.add(source.file, voice.labels, voice.unit, voice.tiers)
                voices += [(source, voice)] if voice.sets else []
        self.counts.require_both_kinds()
        self.say(*self.counts.lines())
        sizes: Counter[str] = Counter()
        for _, voice in voices:
            sizes[voice.unit] += int(_decided(voice).sum())
        (unit, _), *others = sizes.most_common()
        for other, size in others:
            self.say(f"Left out: {size} {other}s, as one model cannot learn from them and {unit}s.")
        return self._join([pair for pair in voices if pair[1].unit == unit], by)

    def _join(self, voices: list[tuple[Source, Measured]], by: str | None) -> Words:
        sets = {spec: list(columns) for spec, columns in voices[0][1].sets.items()}
        for source, voice in voices:
            if {spec: list(columns) for spec, columns in voice.sets.items()} != sets:
                raise ProsodyError(
                    f"A feature set gave other columns for {source.file} than for "
                    f"{voices[0][0].file}. Tell its author."
                )
        sizes = [len(voice.labels.kinds) for _, voice in voices]
        kinds = np.concatenate([voice.labels.kinds for _, voice in voices])
        keep = np.isin(kinds, (PLAIN, PROMINENT))

        def column(parts: Sequence[Any]) -> Any:
            cells: list[Any] = []
            for part, size in zip(parts, sizes, strict=True):
                cells += part if isinstance(part, list) else [part] * size
            return np.array(cells, dtype=object)[keep]

        about = {name: column([v.table[name] for _, v in voices]) for name in voices[0][1].table}
        corpora = [
            name if isinstance(given, Path) else "objects"
            for name, given in zip(self.input_names, self.inputs, strict=True)
        ]
        recording = column([voice.recording for _, voice in voices])
        # The first stretch is half as long again, so that a file of one sentence stays whole.
        stretch = np.maximum(about["start"].astype(float) / STRETCH_SECONDS - 0.5, 0).astype(int)
        return Words(
            {
                name: np.concatenate([voice.sets[spec][name] for _, voice in voices])[keep]
                for spec, names in sets.items()
                for name in names
            },
            sets,
            kinds[keep] == PROMINENT,
            (about["end"] - about["start"]).astype(float).round(6),
            about,
            {
                "input": column([source.input for source, _ in voices]),
                "corpus": about[by] if by else column([corpora[s.input] for s, _ in voices]),
                "speaker": column([voice.identity.group for _, voice in voices]),
                "person": column([voice.identity.person for _, voice in voices]),
                "recording": recording,
                "stretch": recording + stretch.astype(str).astype(object),
            },
            self.reading.tracker,
            voices[0][1].unit,
            self.speakers_known,
        )


def _decided(voice: Measured) -> Any:
    return np.isin(voice.labels.kinds, (PLAIN, PROMINENT))


def measure_voices(
    scheme: Scheme, specs: Sequence[str], analysis: Analysis, *, everything: bool = False
) -> list[Measured]:
    """Read each voice's labels. A voice that has none is measured only with `everything`."""
    measured = []
    grid = analysis.grid
    for voice in analysis.voices:
        units = _units(voice) if grid or everything else []
        labels = scheme.read(grid, voice.turns.owner, units)
        needed = units and (everything or {PLAIN, PROMINENT} & set(labels.kinds))
        own = {
            "index": list(range(1, len(units) + 1)),
            "start": [unit.start for unit in units],
            "end": [unit.end for unit in units],
            "word": [unit.text for unit in units],
            "label": [{PLAIN: 0, PROMINENT: 1}.get(kind) for kind in labels.kinds],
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


def _units(voice: Voice) -> list[Word]:
    if voice.turns.speech is not None:
        return voice.words
    if marks := find_marks(voice.analysis.grid).get(""):  # the syllables that the user saw
        return [unit._replace(text="") for unit in marks.scores.labelled]
    return syllables(voice.recording, voice.track)
