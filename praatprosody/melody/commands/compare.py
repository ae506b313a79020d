"""The `melody compare` command."""

from collections.abc import Mapping
from typing import Annotated, Any, Unpack

from praatprosody import contracts, registry
from praatprosody.corpus.options import CorpusOptions, Out, Seed, coder_option, inputs_option
from praatprosody.corpus.result import Result
from praatprosody.corpus.sources import Inputs
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.melody.commands.options import Skip, backend_option
from praatprosody.melody.comparison.comparison import run_comparison
from praatprosody.melody.comparison.core import FEWEST_CORE
from praatprosody.melody.comparison.groups import check_groups, read_groups
from praatprosody.melody.comparison.tree import Linkage
from praatprosody.melody.comparison.writing import write_comparison
from praatprosody.melody.inputs import MelodyInputs
from praatprosody.melody.notation import traits
from praatprosody.options import Option, Spec


@command(
    'melody compare czech german finnish --fields "{speaker}/{item}" --out comparison',
    Form(
        "Compare languages",
        "comparison",
        ("fields", "metadata", "paired", "recorded_alike", "coder"),
        folder="the folder that has a subfolder for each language",
        subfolders=True,
        script=("compare_languages", "fields", "coder"),
    ),
    without=["with_tier"],
)
def compare(
    inputs: Annotated[
        Inputs | Mapping[str, Any],
        inputs_option("A group each: a folder of sound or of codes, or a model."),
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
    recorded_alike: Annotated[
        bool,
        Option(
            "All groups had one room and microphone, so leave in what those could explain.",
            label="Same room and microphone in all groups",
        ),
    ] = False,
    measured: Annotated[
        int, Option("Measure tempo, rhythm and accents on this many files of each group.", least=0)
    ] = 100,
    skip: Skip = 0.0,
    seed: Seed = 0,
    core: Annotated[
        int, Option("How many core contours the paper's method uses.", least=FEWEST_CORE, most=100)
    ] = 7,
    linkage: Annotated[Linkage, Option("How the tree joins groups.")] = "average",
    resamples: Annotated[
        int, Option("Permutations, and bootstrap resamples.", least=99, most=100_000)
    ] = 1999,
    examples: Annotated[
        int,
        Option(
            "Examples of each typical contour. With 0, no sound is in the report.", least=0, most=20
        ),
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
    given = MelodyInputs.sort(inputs, with_models=True)
    check_groups(given, by, skip)
    coders, backend = _coders(given, coder), given.made_by("backend", backend) or backend
    trains = [backend] if backend and (given.sounds or given.codes) else []
    for spec in trains:
        contracts.check(registry.backend(spec))
        backend = registry.full_spec("backend", spec)
    settings: dict[str, Any] = {"seed": seed, "core": core, "resamples": resamples}
    settings |= {"examples": examples, "by": by, "paired": paired, "coder": coders[-1]}
    settings |= {"backend": backend, "skip": skip, "linkage": linkage}
    settings |= {"recorded_alike": recorded_alike, "measured": measured}
    plugins: dict[registry.Kind, list[str]] = {"coder": coders, "backend": trains}
    with given.start("melody compare", out, settings, plugins, options) as run:
        known = all("speaker" in columns for columns in given.columns(run))
        if paired and not known:
            raise ProsodyError("`paired=True` needs a column `speaker`. Make it with `fields=`.")
        groups = read_groups(run, given, coders, by, skip)
        write_comparison(run, run_comparison(run, given, groups, settings, options), known)
    return run.result


def _coders(given: MelodyInputs, asked: str | None) -> list[str]:
    """Return the coders to use. A companion comes first, and leads."""
    if made := given.made_by("coder", asked):
        return [made]
    coder = asked or registry.DEFAULT_CODER
    return [registry.full_spec("coder", spec) for spec in (traits(coder).companion, coder) if spec]
