"""From sound, codes and models to named groups of coded speech."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Self

from praatprosody import registry
from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.options import CorpusOptions
from praatprosody.corpus.outputs import Outputs
from praatprosody.corpus.pairing import as_inputs, input_names
from praatprosody.corpus.run import Run
from praatprosody.corpus.sources import Bundle, Inputs
from praatprosody.errors import ProsodyError
from praatprosody.folders import model_folder
from praatprosody.io.audio import open_audio
from praatprosody.melody.codes import CodedVoice, Codes, code_voice, is_codes, skip_introductions
from praatprosody.melody.comparison.speech import Packed, Speech, Talk
from praatprosody.melody.model import MelodyModel
from praatprosody.melody.notation import traits
from praatprosody.speech.coding import Coding
from praatprosody.speech.units import Seconds

LEAST_SPEECH: Seconds = 4.0

# Options that act while sound is read, which is too late for codes and models.
_READING = ("tracker", "pitch", "tier", "textgrids", "channel", "fields", "metadata")


@dataclass
class Given:
    """The inputs by kind, under the names of their groups. `names` has all in the user's order."""

    names: list[str] = field(default_factory=list)
    sounds: list[tuple[str, Path | Bundle]] = field(default_factory=list)
    codes: dict[str, Codes] = field(default_factory=dict)
    models: dict[str, MelodyModel] = field(default_factory=dict)

    @classmethod
    def sort(cls, inputs: Inputs) -> Self:
        given, items = cls(), as_inputs(inputs)
        models = [_model_file(item) for item in items]
        # A model's file is named as a folder would be.
        places = [
            model.with_suffix("") / "_" if model and model.stem != "model" else model or item
            for item, model in zip(items, models, strict=True)
        ]
        for item, model, name in zip(items, models, input_names(places), strict=True):
            if model:
                given.models[name] = MelodyModel.load(model)
            elif isinstance(item, Path) and is_codes(item):
                given.codes[name] = Codes.load(item)
            else:
                given.sounds.append((name, item))
            given.names.append(name)
        kinds = Counter([*given.models, *given.codes, *dict(given.sounds)])
        if twice := [name for name, count in kinds.items() if count > 1]:
            raise ProsodyError(
                f'Two inputs of different kinds are called "{twice[0]}". Rename one.'
            )
        return given

    def coders(self, asked: str | None) -> list[str]:
        """Return the coders to use, the leading one first and the paper's method's last."""
        made = {name: part.coder for name, part in (self.codes | self.models).items()}
        coder = _agreed(made, "coders")
        if not coder:
            coder = registry.full_spec("coder", asked or registry.DEFAULT_CODER)
            companion = traits(coder).companion
            return [registry.full_spec("coder", companion), coder] if companion else [coder]
        _check_asked("coder", asked, coder, next(iter(made)))
        return [coder]

    def backend(self, asked: str | None) -> str | None:
        made = _agreed({name: model.backend for name, model in self.models.items()}, "backends")
        if made:
            _check_asked("backend", asked, made, next(iter(self.models)))
        return made or asked

    def check(self, by: str | None, skip: Seconds, options: CorpusOptions) -> None:
        if self.models and by:
            raise ProsodyError("A model has no columns for `by=`. Give sound or codes instead.")
        if skip and not (self.sounds or self.codes):
            raise ProsodyError("The models are trained already, so `skip=` cannot apply to them.")
        idle = [option for option in _READING if options.get(option) not in (None, "", [])]
        if idle and not self.sounds:
            raise ProsodyError(
                f"No input is sound, so `{idle[0]}=` cannot apply. "
                "Give it to `melody.code()` instead."
            )
        if not by:
            check_enough_groups([name for own in self.groups().values() for name in own])

    def groups(self) -> dict[str, list[str]]:
        """Name each input's groups. Codes have one for each folder that they were made from."""
        groups = {name: [name] for name in self.names}
        for name, codes in self.codes.items():
            prefix = f"{name}/" if len(groups) > 1 else ""
            several = len(set(codes.input_names)) > 1
            groups[name] = [prefix + own if several else name for own in codes.input_names]
        return groups


def check_enough_groups(groups: Sequence[str], by: str | None = None) -> None:
    if len(set(groups)) < 2:
        found = f'only one group, "{groups[0]}"' if groups else "no group"
        remedy = (
            f"The column {by} needs two values with speech."
            if by
            else "Give a folder for each, or name a column of `fields=` or `metadata=` with `by=`."
        )
        raise ProsodyError(f"There is {found}, and a comparison needs two. {remedy}")


def read_speech(
    run: Outputs, given: Given, coders: Sequence[str], by: str | None, skip: Seconds
) -> list[Speech]:
    """Return the speech in each coder's symbols. A group with too little fails, and is left out."""
    for columns in columns_of_inputs(run, given):
        if by and by not in columns:
            remedy = (
                f"Choose from: {', '.join(columns)}."
                if columns
                else "Make it with `fields=` or `metadata=`."
            )
            raise ProsodyError(f'There is no column "{by}" for `by=`. {remedy}')
    coded: list[list[tuple[Talk, Packed]]] = [[] for _ in coders]
    seconds: dict[str, Counter[str]] = defaultdict(Counter)
    for talk, voice, codes in _talks(run, given, coders, skip):
        group = voice.columns.get(by, voice.identity.name if by == "speaker" else "") if by else ""
        if by and not group:
            run.fail(talk.file, f"The column {by} is empty, so it has no group. Fill it in.")
            continue
        talk = talk._replace(group=group or talk.group)
        for coder, own, code in zip(coders, coded, codes, strict=True):
            seconds[talk.group][coder] += code.seconds  # type: ignore[assignment]
            if code.text:
                own.append((talk, code))
    named = dict.fromkeys(name for own in given.groups().values() for name in own)
    groups, lost = [], []
    for group in sorted(seconds) if by else [name for name in named if name not in given.models]:
        least = min(seconds[group][coder] for coder in coders)
        if least >= LEAST_SPEECH:
            groups.append(group)
            continue
        lost.append(group)
        if seconds[group].keys() or not run.result.failures:
            run.fail(
                group,
                f"This group has too little speech: {least:.1f} s of melody, and the least is "
                f"{LEAST_SPEECH:g} s. Add recordings{', or lower `skip=`' if skip else ''}.",
            )
    if lost and len(groups) + len(given.models) < 2:
        raise ProsodyError(
            f'The group "{lost[0]}" has no speech or too little, which leaves fewer than two.'
        )
    check_enough_groups([*groups, *given.models], by)
    kept = set(groups)
    return [
        Speech.of(coder, groups, [pair for pair in own if pair[0].group in kept])
        for coder, own in zip(coders, coded, strict=True)
        if groups
    ]


def columns_of_inputs(run: Outputs, given: Given) -> list[Sequence[str]]:
    written = [codes.columns for codes in given.codes.values()]
    return [run.columns, *written] if isinstance(run, Run) else written


def _talks(
    run: Outputs, given: Given, coders: Sequence[str], skip: Seconds
) -> Iterator[tuple[Talk, CodedVoice, list[Packed]]]:
    if isinstance(run, Run):
        skip_introductions(run, skip)
        for source, voices in run.analyse(partial(_code, coders), stage="Coding melody"):
            group = given.sounds[source.input][0]
            for voice, channel, codes in voices:
                talk = Talk(group, voice.file, voice.identity, source.open_audio, channel)
                yield talk, voice, codes
    for name, written in given.codes.items():
        groups = given.groups()[name]
        for voice in written.voices(skip=skip):
            sound = partial(open_audio, Path(voice.sound)) if voice.sound else None
            talk = Talk(groups[voice.input], voice.file, voice.identity, sound, 0)
            yield talk, voice, [Packed.of(voice.coding)]


def _code(coders: Sequence[str], analysis: Analysis) -> list[tuple[CodedVoice, int, list[Packed]]]:
    found = []
    for voice in analysis.voices:
        coded = [code_voice(voice, coder) for coder in coders]
        codes = [Packed.of(own.coding) for own in coded]
        found.append((coded[0]._replace(coding=Coding(())), voice.channel.number, codes))
    return found


def _model_file(item: Path | Bundle) -> Path | None:
    if not isinstance(item, Path) or is_codes(item):
        return None
    if item.is_dir():
        return item / "model.json" if (item / "model.json").is_file() else None
    if item.exists():
        return item if item.suffix.lower() == ".json" else None
    saved = model_folder() / f"{item.name}.json"
    return saved if item.parent == Path.cwd() and saved.is_file() else None


def _agreed(specs: dict[str, str], kinds: str) -> str | None:
    first = next(iter(specs), "")
    for name, spec in specs.items():
        if spec != specs[first]:
            raise ProsodyError(
                f'The inputs come from different {kinds}: "{first}" from {specs[first]}, but '
                f'"{name}" from {spec}. Make them all in the same way.'
            )
    return specs.get(first)


def _check_asked(kind: registry.Kind, asked: str | None, made: str, name: str) -> None:
    if asked and asked != made.partition(":")[0] and registry.full_spec(kind, asked) != made:
        raise ProsodyError(
            f'"{name}" was made by {made}, not by {asked}. Leave out --{kind}, or give the sound.'
        )
