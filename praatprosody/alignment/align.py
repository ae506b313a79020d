"""The `align` command: from transcripts to words, syllables and phones."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Unpack

import numpy as np

from praatprosody.alignment.earlier import NOTES
from praatprosody.alignment.espeak import find_language
from praatprosody.alignment.learning import PASSES, learn
from praatprosody.alignment.model import KIND, Model
from praatprosody.alignment.one_file import align_file, sample_of, to_learn_from
from praatprosody.alignment.pronunciation import Lexicon
from praatprosody.alignment.utterance import Utterance
from praatprosody.corpus.options import CorpusOptions, ModelName, Names, Out, inputs_option, listed
from praatprosody.corpus.origins import recorded_options
from praatprosody.corpus.progress import progress
from praatprosody.corpus.result import Result
from praatprosody.corpus.run import Run
from praatprosody.corpus.sources import Inputs
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.folders import absolute
from praatprosody.io.models import named_model, save_named
from praatprosody.options import Option
from praatprosody.report.alignment import summary

TABLE, MODEL_FILE = "alignment.csv", "model.json"

NONE = "none"  # in place of the language or dictionary that the folder remembers

_MOST_HELD = 200_000  # frames, before a sample is drawn from them again


class AlignOptions(CorpusOptions, total=False):
    tier: Annotated[
        Names,
        Option(
            "The tier that holds the transcript, by name or number. Give one for each speaker.",
            metavar="NAME",
            label="Transcript tier",
            note="empty = find it",
        ),
    ]


@command(
    "align recordings --out aligned",
    Form(
        "Align transcripts",
        "aligned",
        ("language", "dictionary", "tier", "model", "name", "fields"),
        folder="the folder of sounds and transcripts",
        leads_on=True,
    ),
    without=("tracker", "pitch", "with_tier", "pauses"),
)
def align(
    inputs: Annotated[
        Inputs, inputs_option("Sounds with transcripts, or folders (searched to any depth).")
    ],
    out: Out = None,
    *,
    language: Annotated[
        str | None,
        Option(
            "Take pronunciations from eSpeak: en, de, Italian... Default: letters serve as phones.",
            metavar="CODE",
            hint="With no language (en, de, Italian...), letters serve as phones.",
        ),
    ] = None,
    dictionary: Annotated[
        str | Path | None,
        Option(
            "Take pronunciations from this dictionary, in MFA's format.",
            metavar="FILE",
            label="Dictionary",
        ),
    ] = None,
    model: Annotated[
        str | Path | Model | None,
        Option(
            "Use the sounds that an earlier run learnt, and learn nothing.",
            metavar="FILE|NAME",
            label="Saved alignment model",
        ),
    ] = None,
    name: ModelName = None,
    **options: Unpack[AlignOptions],
) -> Result:
    """Find the words, syllables and phones of transcripts in their sounds.

    The sounds of the language are learnt from all recordings of the run together. Writes each
    TextGrid, `alignment.csv` with the worst fit first, and `model.json`. Boundaries that the user
    has corrected in `out` are kept.

    Examples
    --------
    >>> result = pp.align("examples/english", language="en")
    >>> set(result.to_pandas().status)
    {'fits'}
    """
    saved = Model.load(model) if model else None
    recorded = recorded_options(absolute(out), "align") if out and not saved else {}
    given = {"language": language, "dictionary": dictionary}
    kept = {key: recorded[key] for key in given if given[key] is None and recorded.get(key)}
    lexicon = _lexicon(saved, *(None if own == NONE else own for own in (given | kept).values()))
    if name:
        named_model(name, KIND)
    settings = {"language": lexicon.language, "dictionary": lexicon.dictionary, "name": name}
    settings |= {"model": "object" if isinstance(model, Model) else model}
    with Run("align", inputs, out, need="sound", settings=settings, renews=True, **options) as run:
        run.remembered |= kept
        run.include(run.others)
        _recall(run, options.get("tier"))
        learnt = saved or _learn(run, lexicon)
        rows, unlisted = _align_all(run, learnt, lexicon)
        if rows:
            worst_first = np.argsort(
                np.nan_to_num([row["fit"] for row in rows], nan=-np.inf), stable=True
            )
            run.write_table(TABLE, [rows[i] for i in worst_first])
            run.write(MODEL_FILE, learnt.to_bytes())
            run.say(*summary(rows, unlisted, learnt.minutes, saved is not None))
            run.say(*(save_named(name, KIND, learnt.to_bytes()) if name else ()))
            run.result.model = learnt
    return run.result


def _lexicon(saved: Model | None, language: Any, dictionary: Any) -> Lexicon:
    code = find_language(language) if language else saved.language if saved else ""
    if saved and code != saved.language:
        raise ProsodyError(
            f"The model was learnt with {saved.language or 'letters as phones'}, so it does not "
            f"know the phones of {code}. Leave out `language=` or `model=`."
        )
    if saved and saved.dictionary and not dictionary:
        raise ProsodyError(
            f"The model was learnt with the dictionary {saved.dictionary}. "
            "Give it as `dictionary=`."
        )
    lexicon = Lexicon(code, absolute(dictionary) if dictionary else None)
    if lexicon.dictionary and not (lexicon.dictionary.is_file() and lexicon.entries):
        raise ProsodyError(f"{dictionary} is no dictionary: there is no such file, or it is empty.")
    return lexicon


def _recall(run: Run, tier: Names) -> None:
    """Give each source its tier of utterances, and the result that the user has edited, if any."""
    for source in run.sources:
        earlier = run.folder.earlier(f"{source.stem}.TextGrid") if run.folder else None
        notes = earlier.notes if earlier else {}
        source.tier = listed(notes.get("spoken") if tier is None else tier)
        if earlier and earlier.worked_on and NOTES in notes and not run.options.get("overwrite"):
            source.earlier = earlier


def _learn(run: Run, lexicon: Lexicon) -> Model:
    sample: list[Utterance] = []
    task = partial(to_learn_from, lexicon)
    for _, utterances in run.analyse(task, stage="Listening", pool=False):
        sample += utterances
        if sum(len(own.frames) for own in sample) > _MOST_HELD:
            sample = sample_of(sample)
    quiet, listener = run.options.get("quiet", False), run.options.get("progress")
    with progress("Learning", [1] * PASSES, quiet=quiet, listener=listener) as passed:
        model = learn(sample_of(sample), passed)
    dictionary = lexicon.dictionary.name if lexicon.dictionary else ""
    return replace(model, language=lexicon.language, dictionary=dictionary)


def _align_all(
    run: Run, model: Model, lexicon: Lexicon
) -> tuple[list[Mapping[str, Any]], Counter[str]]:
    rows: list[Mapping[str, Any]] = []
    unlisted: Counter[str] = Counter()
    task = partial(align_file, model, lexicon)
    for source, done in run.analyse(task, stage="Aligning", pool=False):
        if run.write(
            f"{source.stem}.TextGrid",
            done.textgrid,
            file=source.file,
            replaces=source.earlier,
            worked_on=source.earlier is not None,
            notes=done.notes,
        ):
            rows += done.rows
            unlisted.update(done.unlisted)
    return rows, unlisted
