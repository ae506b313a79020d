"""The `melody train` command."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise
from pathlib import Path
from typing import Annotated, Any, Unpack

from praatprosody import contracts, registry
from praatprosody.corpus.journal import read_journal
from praatprosody.corpus.options import (
    CorpusOptions,
    ModelName,
    ModelOut,
    Recordings,
    Seed,
    coder_option,
)
from praatprosody.corpus.outputs import Outputs, split_out
from praatprosody.corpus.pairing import as_inputs
from praatprosody.corpus.result import Result
from praatprosody.corpus.run import Run
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.io.atomic import file_digest
from praatprosody.io.models import named_model, save_named
from praatprosody.melody.codes import TABLE, CodedVoice, Codes, check_skip, coded_voices, is_codes
from praatprosody.melody.commands.options import Skip, backend_option
from praatprosody.melody.model import MelodyModel
from praatprosody.melody.notation import as_numbers, as_text
from praatprosody.options import Spec
from praatprosody.speech.coding import Ngram
from praatprosody.speech.units import Seconds

FEWEST_SYMBOLS, FEWEST_CONTOURS = 30, 5
ENOUGH_SYMBOLS = 100_000

_COMMAND = "melody train"
# Options that shape a code, which is too late once it has been written.
_CODING_OPTIONS = ("tracker", "pitch", "tier", "textgrids", "channel")


@command(
    "melody train recordings --out model --name czech",
    Form(
        "Train melody model",
        "melody_model",
        ("fields", "metadata", "pitch", "coder", "backend", "name"),
        {"name": "my-melodies"},
        "the folder of sounds",
        script=("train_melody", "fields", "coder", "backend", "name"),
    ),
    without=["with_tier"],
)
def train(
    inputs: Recordings,
    out: ModelOut = None,
    *,
    coder: Annotated[
        Spec | None,
        coder_option(
            f"How melody is coded. Default: {registry.DEFAULT_CODER}, or the coder of the codes."
        ),
    ] = None,
    backend: Annotated[
        Spec, backend_option("How vectors are made. See `plugins()`.")
    ] = registry.DEFAULT_BACKEND,
    seed: Seed = 0,
    name: ModelName = None,
    skip: Skip = 0.0,
    **options: Unpack[CorpusOptions],
) -> Result:
    """Train melody embeddings on sound, or on folders that `code` wrote.

    The outputs are `model.json`, the vectors in word2vec's text format as `model.txt`, and the
    contours by frequency as `model.csv`. `name` also saves the model for use by that name.
    `coder` is by default that of the codes, and `slopes` for sound.

    Examples
    --------
    >>> model = pp.melody.train("examples", backend="counts").model
    """
    check_skip(skip)
    if name:
        named_model(name, "melody")
    items = as_inputs(inputs)
    written = [Codes.load(item) for item in items if isinstance(item, Path) and is_codes(item)]
    if written:
        _check_codes(written, len(items), coder, options)
    coder = written[0].coder if written else coder or registry.DEFAULT_CODER
    contracts.check(registry.backend(backend))
    folder, file = split_out(out, "model.json")
    settings = {"coder": coder, "backend": backend, "seed": seed, "name": name, "skip": skip}
    recorded: dict[str, Any] = {
        "settings": settings | ({"inputs": items} if written else {}),
        "plugins": {"coder": [coder], "backend": [backend]},
    }
    with (
        Outputs(_COMMAND, folder, overwrite=options.get("overwrite", False), **recorded)
        if written
        else Run(_COMMAND, items, folder, need="any", **recorded, **options)
    ) as run:
        speech = _Speech()
        if isinstance(run, Run):
            tracker = run.reading.tracker
            speech.add(coded_voices(run, coder, skip=skip))
        else:
            tracker, skipped = written[0].tracker, max(codes.skip for codes in written)
            for codes in written:
                speech.add(codes.voices(skip=skip))
            skip = max(skip, skipped)
        if listener := options.get("progress"):
            listener("Training", 0.0)
        about = speech.about | {"skip": skip, "seed": seed}
        model = fit(
            speech.units, coder, backend, tracker, seed=seed, about=about, turns=speech.turns
        )
        if len(speech.units) == about["symbols"]:
            run.say("Each unit is one symbol, so the units around it in its file are its context.")
        for codes in written:
            run.say(f"The codes were read from {codes.folder / TABLE}.", *_unread_edits(codes))
        _write(run, model, file, name)
        run.result.model = model
    return run.result


def fit(
    units: Sequence[Ngram],
    coder: str,
    backend: str,
    tracker: str,
    *,
    seed: int = 0,
    about: dict[str, Any] | None = None,
    turns: Sequence[int] = (0,),
) -> MelodyModel:
    """Make a model from the tokens of each interpausal unit. `turns` has each voice's first."""
    if (symbols := sum(map(len, units))) < FEWEST_SYMBOLS:
        raise ProsodyError(
            f"There is too little speech to train on: {symbols} symbols, and the least is "
            f"{FEWEST_SYMBOLS}. Add recordings, or lower `skip=`."
        )
    if symbols == len(units):
        # A coder that names whole units, as SLAM does, leaves nothing to learn from inside one.
        units = [tuple(chain(*units[first:stop])) for first, stop in pairwise([*turns, symbols])]
    if max(map(len, units)) < 2:
        raise ProsodyError(
            "Each recording has a single symbol, so there is no context to learn from. "
            "Code shorter stretches, as with `coder='slam:tier=words'`."
        )
    embedding = contracts.embed(registry.backend(backend), units, seed)
    if len(embedding.ngrams) < FEWEST_CONTOURS:
        raise ProsodyError(
            f"There is too little melody to train on: {len(embedding.ngrams)} different contours, "
            f"and the least is {FEWEST_CONTOURS}. Add recordings, or lower the backend's min_count."
        )
    return MelodyModel.from_embedding(
        embedding,
        coder=registry.full_spec("coder", coder),
        backend=registry.full_spec("backend", backend),
        tracker=tracker,
        about=about or {},
    )


@dataclass
class _Speech:
    """All that training keeps of a corpus: eight bytes a symbol, and some totals."""

    units: list[Ngram] = field(default_factory=list)
    turns: list[int] = field(default_factory=list)
    files: set[tuple[str, str]] = field(default_factory=set)
    seconds: Seconds = 0.0

    def add(self, voices: Iterable[CodedVoice]) -> None:
        for voice in voices:
            self.turns.append(len(self.units))
            for unit in voice.coding.units:
                if unit.symbols:
                    self.units.append(tuple(map(sys.intern, unit.tokens)))
                    self.files.add((voice.file, voice.sound))
                    self.seconds += round(unit.end, 6) - round(unit.start, 6)

    @property
    def about(self) -> dict[str, Any]:
        return {
            "files": len(self.files),
            "units": len(self.units),
            "symbols": sum(map(len, self.units)),
            "minutes": round(self.seconds / 60, 1),
        }


def _check_codes(
    written: Sequence[Codes], inputs: int, coder: str | None, options: CorpusOptions
) -> None:
    first = written[0]
    if len(written) < inputs:
        raise ProsodyError(
            f"{first.folder} holds codes, but another input does not. Give codes alone, or sound."
        )
    if given := [option for option in _CODING_OPTIONS if options.get(option) not in (None, "", [])]:
        raise ProsodyError(
            f"{first.folder} is coded already, so --{given[0]} cannot apply. "
            "Leave it out, or train on the sound."
        )
    for codes in written[1:]:
        if codes.coder != first.coder:
            raise ProsodyError(
                f"{first.folder} was coded by {first.coder}, but {codes.folder} by {codes.coder}. "
                "Code both in the same way."
            )
    same_name = coder == first.coder.partition(":")[0]
    if coder and not same_name and registry.full_spec("coder", coder) != first.coder:
        raise ProsodyError(
            f"{first.folder} was coded by {first.coder}, not by {coder}. "
            "Leave out `coder=`, or train on the sound."
        )


def _unread_edits(codes: Codes) -> list[str]:
    edited = any(
        path.is_file() and file_digest(path) != entries[-1]["digest"]
        for name, entries in read_journal(codes.folder).items()
        if (path := codes.folder / name).suffix == ".TextGrid"
    )
    if not edited:
        return []
    return [
        "The TextGrids beside it have been edited, and were not read. To train on your edits, "
        "give the sound, that folder as `textgrids=`, and `coder='tier:tier=melody'`."
    ]


def _write(run: Outputs, model: MelodyModel, file: str, name: str | None) -> None:
    content, stem, about = model.to_bytes(), Path(file).stem, model.about
    run.write(file, content)
    run.write(f"{stem}.txt", model.word2vec_text())
    rows = (
        {
            "rank": rank,
            "contour": as_text(ngram, model.coder),
            "numbers": as_numbers(ngram, model.coder),
            "count": count,
        }
        for (ngram, rank), count in zip(model.ranks.items(), model.counts.tolist(), strict=True)
    )
    run.write_table(f"{stem}.csv", rows, ["rank", "contour", "numbers", "count"])
    run.say(
        f"Trained on {about['minutes']:g} minutes of speech without its pauses: {about['files']} "
        f"files, {about['units']} interpausal units, {about['symbols']} symbols.",
        f"The model has {len(model.ngrams)} contours, in {model.vectors.shape[1]} dimensions.",
    )
    if about["symbols"] < ENOUGH_SYMBOLS:
        run.say(
            f"With fewer than {ENOUGH_SYMBOLS} symbols, a contour's nearest neighbours are partly "
            "chance: other speech of the same kind would change most of them."
        )
    if name:
        run.say(*save_named(name, "melody", content))
        run.say(f'The model is saved as "{name}".')
