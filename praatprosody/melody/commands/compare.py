"""The `melody compare` command."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Unpack, get_args

from praatprosody import contracts, registry
from praatprosody.corpus.options import CorpusOptions, Out, Seed, coder_option, inputs_option
from praatprosody.corpus.outputs import Outputs
from praatprosody.corpus.pairing import as_inputs
from praatprosody.corpus.result import Result
from praatprosody.corpus.run import Run
from praatprosody.corpus.sources import Inputs
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.melody.codes import check_skip
from praatprosody.melody.commands.options import Skip, backend_option
from praatprosody.melody.comparison.comparison import Comparison, Sample
from praatprosody.melody.comparison.core import FEWEST_CORE, Contexts
from praatprosody.melody.comparison.inputs import Given, columns_of_inputs, read_speech
from praatprosody.melody.comparison.profiles import Profiles
from praatprosody.melody.comparison.speakers import Speakers
from praatprosody.melody.comparison.trained import add_own_distances, compare_models, train_groups
from praatprosody.melody.comparison.tree import Linkage
from praatprosody.melody.comparison.uncertainty import assess
from praatprosody.melody.comparison.writing import write_comparison
from praatprosody.options import Option, Spec

_COMMAND = "melody compare"
_LIMITS = {
    "seed": (0, 2**32 - 1),
    "core": (FEWEST_CORE, 100),
    "resamples": (99, 100_000),
    "examples": (0, 20),
}


@command(
    'melody compare czech german finnish --fields "{speaker}/{item}" --out comparison',
    Form(
        "Compare languages",
        "comparison",
        ("fields", "metadata", "paired", "coder"),
        folder="the folder that has a subfolder for each language",
        subfolders=True,
        script=("compare_languages", "fields", "coder"),
    ),
    without=["with_tier"],
)
def compare(
    inputs: Annotated[
        Inputs, inputs_option("A group each: a folder of sound or of codes, or a model.")
    ],
    out: Out = None,
    *,
    by: Annotated[
        str | None, Option("Make a group of each value of a column.", metavar="COLUMN")
    ] = None,
    paired: Annotated[
        bool,
        Option(
            "Speakers of one name are one person in all groups.",
            label="Same speakers in all groups",
        ),
    ] = False,
    coder: Annotated[
        Spec | None,
        coder_option("How melody is coded. By default both scales and slopes are used."),
    ] = None,
    backend: Annotated[
        Spec | None,
        backend_option("Also train a model a group, as the paper's word2vec."),
    ] = None,
    skip: Skip = 0.0,
    seed: Seed = 0,
    core: Annotated[int, Option("How many core contours the paper's method uses.")] = 7,
    linkage: Annotated[Linkage, Option("How the tree joins groups.")] = "average",
    resamples: Annotated[int, Option("Permutations, and bootstrap resamples.")] = 1999,
    examples: Annotated[
        int, Option("Examples of each typical contour. With 0, no sound is in the report.")
    ] = 3,
    **options: Unpack[CorpusOptions],
) -> Result:
    """Compare groups by their melody, and write `report.html`, `distances.csv` and more.

    Each input is a group: a folder of sound, one that `code` wrote, or a trained model. With `by`,
    the values of that column are the groups. `paired` says that speakers of one name in different
    groups are one person. `backend` adds the method of Kocharov and Menshikova (section 3.2) on
    models trained here; without it, their method runs on counts, which can be resampled.

    Examples
    --------
    >>> result = pp.melody.compare(["labelled", "more-labelled"], resamples=99)
    >>> distances = result.to_pandas("distances.csv")
    """
    check_skip(skip)
    settings: dict[str, Any] = {"seed": seed, "core": core, "resamples": resamples}
    settings["examples"] = examples
    _check(settings, linkage)
    given = Given.sort(inputs)
    given.check(by, skip, options)
    coders, backend = given.coders(coder), given.backend(backend)
    trains = [backend] if backend and (given.sounds or given.codes) else []
    for spec in trains:
        contracts.check(registry.backend(spec))
    settings |= {"by": by, "paired": paired, "coder": coders[-1], "backend": backend}
    settings |= {"skip": skip, "linkage": linkage}
    if given.codes or given.models:
        settings["inputs"] = [i if isinstance(i, Path) else "objects" for i in as_inputs(inputs)]
    recorded: dict[str, Any] = {
        "settings": settings,
        "plugins": {"coder": coders, "backend": trains},
    }
    with (
        Run(_COMMAND, [item for _, item in given.sounds], out, need="any", **recorded, **options)
        if given.sounds
        else Outputs(_COMMAND, out, overwrite=options.get("overwrite", False), **recorded)
    ) as run:
        known = all("speaker" in columns for columns in columns_of_inputs(run, given))
        if paired and not known:
            raise ProsodyError("`paired=True` needs a column `speaker`. Make it with `fields=`.")
        samples = [
            Sample(speech, Speakers.of(speech, paired=paired))
            for speech in read_speech(run, given, coders, by, skip)
        ]
        comparison = Comparison(settings, samples, known)
        trackers = {part.tracker for part in (given.codes | given.models).values()}
        comparison.trackers = trackers | ({run.reading.tracker} if isinstance(run, Run) else set())
        progress = options.get("progress") or (lambda stage, share: None)
        if not given.models:
            _resample(comparison, progress)
        if backend:
            progress("Training", 0.0)
            _train(comparison, given, backend)
        progress("Writing the report", 0.0)
        write_comparison(run, comparison)
    return run.result


def _check(numbers: dict[str, int], linkage: str) -> None:
    for name, (least, most) in _LIMITS.items():
        if not least <= numbers[name] <= most:
            raise ProsodyError(f"--{name} must be from {least} to {most}.")
    if linkage not in (choices := get_args(Linkage)):
        raise ProsodyError(f'There is no linkage "{linkage}". Choose from: {", ".join(choices)}.')


def _resample(comparison: Comparison, progress: Callable[[str, float], None]) -> None:
    """The order of the methods is fixed: one that led by its own p-values would find too much."""
    settings, samples = comparison.settings, comparison.samples
    drawing = {"resamples": settings["resamples"], "seed": settings["seed"]}
    comparison.groups = list(samples[0].speech.groups)
    for done, (speech, speakers) in enumerate(samples):
        progress("Resampling", done / (len(samples) + 1))
        method, profiles = f"profile-{speech.coder_name}", Profiles.of(speech, speakers)
        comparison.profiles[method] = profiles
        comparison.findings.append(
            assess(method, speech.coder, profiles.between, speakers, **drawing)
        )
    progress("Resampling", len(samples) / (len(samples) + 1))
    try:
        contexts = Contexts.of(speech, speakers, settings["core"], settings["seed"])
    except ProsodyError as error:
        comparison.notes.append(str(error))
        return
    comparison.findings.append(assess("paper", speech.coder, contexts.between, speakers, **drawing))
    comparison.findings[-1].core = contexts.core


def _train(comparison: Comparison, given: Given, backend: str) -> None:
    seed, models = comparison.settings["seed"], dict(given.models)
    if comparison.samples:
        models |= train_groups(*comparison.samples[-1], backend, seed)
    if given.models:
        named = (name for own in given.groups().values() for name in own)
        comparison.groups = [name for name in dict.fromkeys(named) if name in models]
        comparison.samples = []
    finding = compare_models(
        {name: models[name] for name in comparison.groups}, comparison.settings["core"]
    )
    if comparison.samples:
        add_own_distances(finding, *comparison.samples[-1], backend, seed)
    comparison.findings.append(finding)
