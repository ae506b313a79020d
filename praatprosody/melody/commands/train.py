"""The `melody train` command."""

from pathlib import Path
from typing import Annotated, Unpack

import numpy as np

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
from praatprosody.corpus.result import Result
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.io.atomic import file_digest
from praatprosody.io.models import named_model, save_named
from praatprosody.melody.coded_speech import CodedSpeech
from praatprosody.melody.codes import CodesFolder
from praatprosody.melody.commands.options import Skip, backend_option
from praatprosody.melody.inputs import MelodyInputs
from praatprosody.melody.model import MelodyModel
from praatprosody.melody.notation import contour_columns
from praatprosody.melody.training import check_enough, fit
from praatprosody.options import Spec
from praatprosody.report.melody import describe_melody_model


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
    if name:
        named_model(name, "melody")
    given = MelodyInputs.sort(inputs)
    if given.codes and given.sounds:
        raise ProsodyError(
            f'"{next(iter(given.codes))}" holds codes, but another input does not. '
            "Give codes alone, or sound."
        )
    coder = given.made_by("coder", coder) or coder or registry.DEFAULT_CODER
    contracts.check(registry.backend(backend))
    folder, file = split_out(out, "model.json")
    settings = {"coder": coder, "backend": backend, "seed": seed, "name": name, "skip": skip}
    plugins: dict[registry.Kind, list[str]] = {"coder": [coder], "backend": [backend]}
    with given.start("melody train", folder, settings, plugins, options) as run:
        heard = given.hear(run, [coder], skip)
        coded = [(talk, code) for talk, (code,) in heard if code.text]
        check_enough(sum(len(code.times) for _, code in coded))
        speech = CodedSpeech.of(coder, [], coded)
        if listener := options.get("progress"):
            listener("Training", 0.0)
        about = {
            "files": len({(talk.group, talk.file) for talk in speech.talks}),
            "units": len(speech.lengths),
            "symbols": len(speech.symbols),
            "minutes": round(sum(code.seconds for _, code in coded) / 60, 1),
            "skip": max([skip, *(codes.skip for codes in given.codes.values())]),
            "seed": seed,
        }
        sequences, tracker = (
            speech.sequences(np.arange(len(speech.lengths))),
            given.trackers(run)[0],
        )
        model = run.result.model = fit(sequences, coder, backend, tracker, seed=seed, about=about)
        for codes in given.codes.values():
            run.say(f"The codes were read from {codes.table}.", *_unread_edits(codes))
        _write(run, model, file, name)
    return run.result


def _unread_edits(codes: CodesFolder) -> list[str]:
    folder = codes.table.parent
    edited = any(
        path.is_file() and file_digest(path) != entries[-1]["digest"]
        for name, entries in read_journal(folder).items()
        if (path := folder / name).suffix == ".TextGrid"
    )
    if not edited:
        return []
    return [
        "The TextGrids beside it have been edited, and were not read. To train on your edits, "
        "give the sound, that folder as `textgrids=`, and `coder='tier:tier=melody'`."
    ]


def _write(run: Outputs, model: MelodyModel, file: str, name: str | None) -> None:
    content, stem = model.to_bytes(), Path(file).stem
    run.write(file, content)
    run.write(f"{stem}.txt", model.word2vec_text())
    rows = (
        {"rank": rank, **contour_columns(ngram, model.coder), "count": count}
        for (ngram, rank), count in zip(model.ranks.items(), model.counts.tolist(), strict=True)
    )
    run.write_table(f"{stem}.csv", rows)
    run.say(*describe_melody_model(model.about, *model.vectors.shape))
    if name:
        run.say(*save_named(name, "melody", content), f'The model is saved as "{name}".')
