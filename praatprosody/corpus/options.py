"""The options that mean the same in every command."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Literal, TypedDict, get_args

from praatprosody.corpus.sources import Inputs
from praatprosody.options import Option, Spec

Names = str | Sequence[str] | None
FigureFormat = Literal["png", "svg", "pdf"]
FIGURE_FORMATS: tuple[FigureFormat, ...] = get_args(FigureFormat)

PLUGIN = "NAME[:OPTION=VALUE]"
_CORPUS, _COLUMNS, _PITCH, _RUNNING = "Recordings", "Your own columns", "Pitch", "Running"


def inputs_option(help: str) -> Option:
    return Option(help, metavar="INPUT...", label="Folder", positional=True)


def out_option(help: str, metavar: str = "DIR", *, required: bool = True) -> Option:
    return Option(help, metavar=metavar, label="Results folder", required=required)


def coder_option(help: str) -> Option:
    meanings = {"automatic": "as before, or usual"}
    return Option(help, metavar=PLUGIN, label="Melody coder", plugin="coder", meanings=meanings)


Recordings = Annotated[
    Inputs, inputs_option("Sounds, TextGrids, or folders (searched to any depth).")
]
Out = Annotated[str | Path | None, out_option("The folder for the results.")]
TableOut = Annotated[
    str | Path | None, out_option("The folder for the results, or the main table.", "DIR|FILE.csv")
]
ModelOut = Annotated[
    str | Path | None,
    out_option("The folder for the results, or the model's file.", "DIR|FILE.json"),
]
Coder = Annotated[Spec | None, coder_option("How melody is coded. See `plugins()`.")]
Format = Annotated[FigureFormat | None, Option("The format of the figures.", label="Figure format")]
Seed = Annotated[int, Option("The same seed gives the same result.", least=0, most=2**32 - 1)]
ModelName = Annotated[
    str | None,
    Option(
        "Also save the model under this name, for `model=` and Praat.",
        metavar="NAME",
        label="Save the model as",
    ),
]
Overwrite = Annotated[
    bool, Option("Replace outputs that you have edited.", group=_RUNNING, default=False)
]
Quiet = Annotated[bool, Option("Print errors only.", group=_RUNNING, default=False)]


class CorpusOptions(TypedDict, total=False):
    """The options of every command on recordings."""

    textgrids: Annotated[
        str | Path | None,
        Option(
            "A parallel tree of TextGrids.", metavar="DIR", group=_CORPUS, label="TextGrid folder"
        ),
    ]
    tier: Annotated[
        Names,
        Option(
            "The word tier, by name or number. Give several for alternatives or for speakers.",
            metavar="NAME",
            group=_CORPUS,
            label="Word tier",
            note="empty = find it",
        ),
    ]
    pauses: Annotated[
        Names,
        Option(
            "Labels on the word tier that are pauses, besides those that are recognised. With "
            "'none' among them, only the labels that you give are pauses.",
            metavar="LABEL",
            group=_CORPUS,
            label="Pause labels",
            note="besides the usual",
        ),
    ]
    channel: Annotated[
        int | None,
        Option(
            "The channel, from 1; 0 mixes all. Default: each speaker's own.", least=0, group=_CORPUS
        ),
    ]
    fields: Annotated[
        str | None,
        Option(
            'Read columns from paths: "{speaker}/{item}".',
            metavar="PATTERN",
            group=_COLUMNS,
            hint="Fields make columns from file names, as in {speaker}/{item}",
        ),
    ]
    metadata: Annotated[
        str | Path | None,
        Option(
            "Join your own table by its column `file`.",
            metavar="TABLE",
            group=_COLUMNS,
            label="Metadata table",
        ),
    ]
    with_tier: Annotated[
        Names,
        Option(
            "Add this tier's label at each row's midpoint.",
            metavar="NAME",
            group=_COLUMNS,
            label="Tiers as columns",
            note="name; name",
        ),
    ]
    tracker: Annotated[
        Spec | None,
        Option(
            "Track pitch with this, even where there is a .Pitch file. See `plugins()`.",
            metavar=PLUGIN,
            group=_PITCH,
            label="Pitch tracker",
            plugin="tracker",
        ),
    ]
    pitch: Annotated[
        str | Path | None,
        Option(
            "Your corrected Pitch or PitchTier files.",
            metavar="DIR",
            group=_PITCH,
            label="Corrected pitch",
        ),
    ]
    jobs: Annotated[
        int | None, Option("How many cores to use. Default: all.", least=1, group=_RUNNING)
    ]
    scheduler: Annotated[
        str | None, Option("Run on this Dask cluster.", metavar="ADDRESS", group=_RUNNING)
    ]
    cache: Annotated[
        bool, Option("Use and keep cached pitch tracks.", group=_RUNNING, default=True)
    ]
    overwrite: Overwrite
    quiet: Quiet
    progress: Annotated[
        Callable[[str, float], None] | None,
        Option("Is called with a stage's name and the share that is done.", python_only=True),
    ]


def listed(names: Names) -> tuple[str, ...]:
    """Accept one name or several."""
    return (names,) if isinstance(names, str) and names else tuple(names or ())
