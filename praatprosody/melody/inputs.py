"""The inputs of `train` and `compare`: sound, codes or models."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

from praatprosody import registry
from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.options import CorpusOptions
from praatprosody.corpus.outputs import Outputs
from praatprosody.corpus.pairing import as_inputs, input_names
from praatprosody.corpus.reading import Reading
from praatprosody.corpus.run import Run
from praatprosody.corpus.sources import Bundle, Source
from praatprosody.corpus.tracks import Channel
from praatprosody.errors import ProsodyError
from praatprosody.folders import model_folder
from praatprosody.melody.coded_speech import Packed, Talk
from praatprosody.melody.codes import CodesFolder, ListedVoice, code_voice, is_codes
from praatprosody.melody.model import MelodyModel
from praatprosody.speech.units import Seconds

NO_MELODY = "No melody was found in it, so it was not used."

# Every other corpus option acts while sound is read, which is too late for codes and models.
_WITHOUT_SOUND = ("jobs", "cache", "overwrite", "quiet", "progress")


class CodedVoice(NamedTuple):
    """A voice and its code by each coder."""

    talk: Talk
    codes: list[Packed]


@dataclass
class MelodyInputs:
    """The inputs by kind, under their names. `names` has all of them in the user's order."""

    names: list[str] = field(default_factory=list)
    items: list[Path | Bundle] = field(default_factory=list)
    sounds: list[tuple[str, Path | Bundle]] = field(default_factory=list)
    codes: dict[str, CodesFolder] = field(default_factory=dict)
    models: dict[str, MelodyModel] = field(default_factory=dict)

    @classmethod
    def sort(cls, inputs: Any, *, with_models: bool = False) -> Self:
        """`inputs` may be a dict, whose keys are then the names."""
        named = isinstance(inputs, Mapping)
        given = cls(items=as_inputs(list(inputs.values()) if named else inputs))
        models = [_model(item) if with_models else None for item in given.items]
        places = list(map(_place, given.items, models))
        given.names = list(map(str, inputs)) if named else input_names(places)
        for item, model, name in zip(given.items, models, given.names, strict=True):
            if model:
                given.models[name] = MelodyModel.load(model)
            elif isinstance(item, Path) and is_codes(item):
                given.codes[name] = CodesFolder.load(item)
            else:
                given.sounds.append((name, item))
        kinds = Counter([*given.models, *given.codes, *dict(given.sounds)])
        if twice := [name for name, count in kinds.items() if count > 1]:
            raise ProsodyError(
                f'Two inputs of different kinds are called "{twice[0]}". Rename one.'
            )
        return given

    def made_by(self, kind: registry.Kind, asked: str | None) -> str | None:
        """Return the one coder or backend that made the inputs, which is what was `asked` for."""
        parts = self.models if kind == "backend" else self.codes | self.models
        specs: dict[str, str] = {name: getattr(part, kind) for name, part in parts.items()}
        if not specs:
            return None
        first, made = next(iter(specs.items()))
        for name, spec in specs.items():
            if not _same(kind, spec, made):
                raise ProsodyError(
                    f'The inputs come from different {kind}s: "{first}" from {made}, but '
                    f'"{name}" from {spec}. Make them all in the same way.'
                )
        if asked and asked != made.partition(":")[0] and not _same(kind, asked, made):
            raise ProsodyError(
                f'"{first}" was made by {made}, not by {asked}. '
                f"Leave out `{kind}=`, or give the sound."
            )
        return made

    def groups(self) -> dict[str, list[str]]:
        """Name each input's groups. Codes have one for each folder that they were made from."""
        groups = {name: [name] for name in self.names}
        for name, codes in self.codes.items():
            prefix = f"{name}/" if len(groups) > 1 else ""
            several = len(set(codes.input_names)) > 1
            groups[name] = [prefix + own if several else name for own in codes.input_names]
        return groups

    def start(
        self,
        command: str,
        out: str | Path | None,
        settings: Mapping[str, Any],
        plugins: Mapping[registry.Kind, Sequence[str]],
        options: CorpusOptions,
    ) -> Outputs:
        """Return the command's run, which is a `Run` if any input is sound."""
        if self.codes or self.models:
            paths = [item if isinstance(item, Path) else "objects" for item in self.items]
            settings = {**settings, "inputs": paths}
        recorded: dict[str, Any] = {"settings": settings, "plugins": plugins}
        if self.sounds or not self.items:
            sounds = [item for _, item in self.sounds]
            return Run(command, sounds, out, need="any", **recorded, **options)
        for name, value in options.items():
            if name not in _WITHOUT_SOUND and value not in (None, "", [], ()):
                raise ProsodyError(
                    f"No input is sound, so `{name}=` cannot apply. "
                    "Give it to `melody.code()` instead."
                )
        return Outputs(command, out, overwrite=options.get("overwrite", False), **recorded)

    def columns(self, run: Outputs) -> list[Sequence[str]]:
        """Return the user's columns for the sound, and for each folder of codes."""
        written = [codes.columns for codes in self.codes.values()]
        return [run.columns, *written] if isinstance(run, Run) else written

    def trackers(self, run: Outputs) -> list[str]:
        earlier = [part.tracker for part in (self.codes | self.models).values()]
        now = [run.reading.tracker] if isinstance(run, Run) else []
        return list(dict.fromkeys([*now, *earlier]))

    def hear(self, run: Outputs, coders: Sequence[str], skip: Seconds) -> Iterator[CodedVoice]:
        """Yield every voice, silent ones too. A file without any melody is noted as unused."""
        if isinstance(run, Run):
            run.reading = replace(run.reading, skip=skip)
            for source, voices in run.analyse(partial(_hear, coders), stage="Coding melody"):
                if not any(code.text for _, _, codes in voices for code in codes):
                    _leave_out(run, source.file)
                for voice, channel, codes in voices:
                    group = self.sounds[source.input][0]
                    reopen = partial(_channel, source, run.reading, channel)
                    talk = Talk(group, voice.file, voice.identity, voice.columns, reopen)
                    yield CodedVoice(talk, codes)
        for name, folder in self.codes.items():
            groups, has_melody = self.groups()[name], Counter[str]()
            for voice, coding in folder.read(skip):
                source = Source(voice.file, "", "", 0, Path(voice.sound))
                reopen = partial(_channel, source, Reading(tracker=folder.tracker), 0)
                talk = Talk(groups[voice.input], voice.file, voice.identity, voice.columns, reopen)
                has_melody[voice.file] += len(coding.units)
                yield CodedVoice(talk, [Packed.of(coding)])
            for file in (file for file, units in has_melody.items() if not units):
                _leave_out(run, file if len(self.items) == 1 else f"{name}/{file}")


def _same(kind: registry.Kind, one: str, other: str) -> bool:
    """An older spec may lack options that were added since."""
    return one == other or registry.full_spec(kind, one) == registry.full_spec(kind, other)


def _leave_out(run: Outputs, file: str) -> None:
    fate = run.files.setdefault(file, {"file": file})
    fate |= {"status": "unused", "notes": [*fate.get("notes", []), NO_MELODY]}


def _hear(coders: Sequence[str], analysis: Analysis) -> list[tuple[ListedVoice, int, list[Packed]]]:
    return [
        (
            ListedVoice.of(voice),
            voice.channel.number,
            [Packed.of(code_voice(voice, coder)) for coder in coders],
        )
        for voice in analysis.voices
    ]


def _channel(source: Source, reading: Reading, number: int) -> Channel:
    return Analysis(source, reading).channel(number)


def _model(item: Path | Bundle) -> Path | MelodyModel | None:
    if isinstance(item, Bundle):
        return item.sound if isinstance(item.sound, MelodyModel) else None
    if is_codes(item):
        return None
    if item.is_dir():
        return item / "model.json" if (item / "model.json").is_file() else None
    if item.exists():
        return item if item.suffix.lower() == ".json" else None
    saved = model_folder() / f"{item.name}.json"
    return saved if item.parent == Path.cwd() and saved.is_file() else None


def _place(item: Path | Bundle, model: Path | MelodyModel | None) -> Path | Bundle:
    """Return a path whose folder gives an input its name: czech.json is called czech."""
    if not isinstance(model, Path):
        return item
    return model if model.stem == "model" else model.with_suffix("") / model.name
