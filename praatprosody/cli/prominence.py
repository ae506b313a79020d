"""The `prominence` commands."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import praatprosody
from praatprosody.cli.shared import Inputs, Out, Seed, corpus_options, report

app = typer.Typer(help="Train, adapt and evaluate prominence models.", no_args_is_help=True)


Labels = Annotated[
    list[str] | None,
    typer.Option(
        metavar="TIER",
        help="The tier of labels; give several for alternatives. Default: the stars that you "
        "have checked, else a tier called prominence.",
    ),
]
Prominent = Annotated[
    str | None,
    typer.Option(metavar="REGEX", help="The labels that mean prominent, if they are your own."),
]
Undecided = Annotated[
    str | None, typer.Option(metavar="REGEX", help="The labels whose words are to be left out.")
]
Features = Annotated[
    list[str] | None,
    typer.Option(
        metavar="SET,...", help="Default: pitch,intensity,spectral,duration. See `plugins`."
    ),
]
Penalty = Annotated[
    float | None,
    typer.Option(
        metavar="NUMBER", help="The L2 penalty (1/C). Default: learnt from the training words."
    ),
]
SplitBy = Annotated[
    list[str] | None,
    typer.Option(metavar="FIELD", help="Keep this column's values apart too, as speakers are."),
]
By = Annotated[
    str | None,
    typer.Option(
        metavar="FIELD", help="The column that names each corpus. Default: one for each INPUT."
    ),
]
Model = Annotated[
    str | None,
    typer.Option(metavar="FILE|NAME", help="The model to start from. Default: the shipped one."),
]
Base = Annotated[
    list[Path] | None,
    typer.Option(metavar="INPUT", help="A labelled corpus to start from, in place of a model."),
]
BaseLabels = Annotated[
    list[str] | None,
    typer.Option(metavar="TIER", help="The base corpus's labels. Default: as --labels."),
]
BaseFields = Annotated[
    str | None, typer.Option(metavar="PATTERN", help="--fields for the base corpus.")
]
Test = Annotated[
    list[Path] | None,
    typer.Option(metavar="INPUT", help="Test on these recordings, and train on the others."),
]
Name = Annotated[
    str | None, typer.Option(help="Also save the model under this name, for --model and Praat.")
]


def _run(command: str, arguments: dict[str, Any]) -> None:
    """Every option has the name of the API's parameter."""
    options = arguments.pop("options")
    function = getattr(praatprosody.prominence, command)
    report(function(**arguments, **options), quiet=options["quiet"])


@app.command()
@corpus_options()
def features(
    inputs: Inputs,
    out: Out,
    labels: Labels = None,
    prominent: Prominent = None,
    undecided: Undecided = None,
    features: Features = None,
    **options: Any,
) -> None:
    """Write a table with a row for each word and a column for each feature."""
    _run("features", locals())


@app.command()
@corpus_options()
def train(
    inputs: Inputs,
    out: Out,
    labels: Labels = None,
    prominent: Prominent = None,
    undecided: Undecided = None,
    features: Features = None,
    name: Name = None,
    penalty: Penalty = None,
    **options: Any,
) -> None:
    """Train a model on labelled words."""
    _run("train", locals())


@app.command()
@corpus_options()
def adapt(
    inputs: Inputs,
    out: Out,
    labels: Labels = None,
    prominent: Prominent = None,
    undecided: Undecided = None,
    name: Name = None,
    model: Model = None,
    base: Base = None,
    base_labels: BaseLabels = None,
    base_fields: BaseFields = None,
    features: Features = None,
    method: Annotated[
        Literal["prior", "pool", "daume"], typer.Option(help="pool and daume need --base.")
    ] = "prior",
    split_by: SplitBy = None,
    penalty: Penalty = None,
    seed: Seed = 0,
    **options: Any,
) -> None:
    """Fit a model to a few corrected minutes, and say whether it got better."""
    _run("adapt", locals())


@app.command()
@corpus_options()
def evaluate(
    inputs: Inputs,
    out: Out,
    labels: Labels = None,
    prominent: Prominent = None,
    undecided: Undecided = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="FILE|NAME", help="Score this model (or `default`) as it is."),
    ] = None,
    features: Features = None,
    test: Test = None,
    split_by: SplitBy = None,
    penalty: Penalty = None,
    seed: Seed = 0,
    **options: Any,
) -> None:
    """Measure accuracy on held-out words, with baselines and intervals."""
    _run("evaluate", locals())


@app.command()
@corpus_options()
def cross(
    inputs: Inputs,
    out: Out,
    labels: Labels = None,
    prominent: Prominent = None,
    undecided: Undecided = None,
    features: Features = None,
    by: By = None,
    minutes: Annotated[
        float | None, typer.Option(help="The equal training size. Default: the smallest corpus's.")
    ] = None,
    split_by: SplitBy = None,
    penalty: Penalty = None,
    seed: Seed = 0,
    **options: Any,
) -> None:
    """Train on each corpus or language, and test on each other one."""
    _run("cross", locals())


@app.command()
@corpus_options()
def ablate(
    inputs: Inputs,
    out: Out,
    labels: Labels = None,
    prominent: Prominent = None,
    undecided: Undecided = None,
    features: Features = None,
    by: By = None,
    split_by: SplitBy = None,
    penalty: Penalty = None,
    seed: Seed = 0,
    **options: Any,
) -> None:
    """Evaluate each feature set alone."""
    _run("ablate", locals())


@app.command()
@corpus_options()
def divergence(
    inputs: Inputs,
    out: Out,
    labels: Labels = None,
    prominent: Prominent = None,
    undecided: Undecided = None,
    features: Features = None,
    by: By = None,
    columns: Annotated[
        list[str] | None,
        typer.Option(
            "--column", metavar="NAME", help="A feature to compare. Default: the paper's four."
        ),
    ] = None,
    split_by: SplitBy = None,
    seed: Seed = 0,
    **options: Any,
) -> None:
    """Measure how differently corpora or languages mark prominence."""
    _run("divergence", locals())


@app.command()
@corpus_options()
def curve(
    inputs: Inputs,
    out: Out,
    labels: Labels = None,
    prominent: Prominent = None,
    undecided: Undecided = None,
    model: Model = None,
    base: Base = None,
    base_labels: BaseLabels = None,
    base_fields: BaseFields = None,
    features: Features = None,
    test: Test = None,
    minutes: Annotated[
        str | None,
        typer.Option(
            metavar="N,...", help="Default: 1,2,5,10,15,30,60, as far as there is speech."
        ),
    ] = None,
    draws: Annotated[int, typer.Option(min=1, help="How often each amount is drawn.")] = 3,
    split_by: SplitBy = None,
    penalty: Penalty = None,
    seed: Seed = 0,
    **options: Any,
) -> None:
    """Show accuracy against minutes labelled, with and without a base."""
    _run("curve", locals())
