"""The `plot` command."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Unpack

from praatprosody.annotation.pictures import AUTO, MOST_PAGES, STRIPS_A_PAGE, PitchRange, View
from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.options import (
    FIGURE_FORMATS,
    CorpusOptions,
    FigureFormat,
    Names,
    Recordings,
    coder_option,
    out_option,
)
from praatprosody.corpus.outputs import split_out
from praatprosody.corpus.result import Drawing, Result
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.folders import absolute
from praatprosody.labelling.marking import (
    OneModel,
)
from praatprosody.labelling.options import model_option
from praatprosody.options import Option, Spec
from praatprosody.report.utterance import Picture
from praatprosody.speech.units import Seconds


class _PlotOptions(CorpusOptions, total=False):
    with_tier: Annotated[
        Names, Option("Show this tier of yours too.", metavar="NAME", label="Tiers to show")
    ]


@command(
    "plot results/story.TextGrid --start 1.5 --end 4 --spectrogram --out figure.pdf",
    Form("Draw figures", "figures", ("tier", "with_tier", "spectrogram", "f0_range", "format")),
)
def plot(
    inputs: Recordings,
    out: Annotated[
        str | Path | None, out_option("A folder or, for one sound, the figure's file.", "DIR|FILE")
    ] = None,
    *,
    format: Annotated[
        FigureFormat | None,
        Option("Default: the extension of `out=`, or png.", label="Figure format"),
    ] = None,
    start: Annotated[Seconds | None, Option("Draw from here.", metavar="SECONDS")] = None,
    end: Annotated[
        Seconds | None,
        Option("Draw up to here. Default: as far as one page holds.", metavar="SECONDS"),
    ] = None,
    coder: Annotated[
        Spec | None,
        coder_option(
            "How melody is coded, or none. auto: the annotated tier, or else the default."
        ),
    ] = AUTO,
    model: Annotated[
        OneModel | Sequence[OneModel],
        model_option(
            "Models, as for `annotate()`. auto: the annotated marks, or else the default."
        ),
    ] = AUTO,
    spectrogram: Annotated[
        bool, Option("Draw the waveform and the spectrogram too.", label="Waveform and spectrogram")
    ] = False,
    f0_range: Annotated[
        PitchRange,
        Option(
            "Fix the axis of F0, such as 75-300. Default: it fits each sound.",
            metavar="HZ-HZ",
            label="Pitch range",
            hint="A pitch range such as 75-300 gives all figures one axis.",
            single=True,
        ),
    ] = None,
    overlay: Annotated[
        bool, Option("Draw the F0 of a second sound over the first, stretched to its words.")
    ] = False,
    **options: Unpack[_PlotOptions],
) -> Result:
    """Draw each sound's F0 and stylisation over its words, with their marks and symbols.

    `out` is a folder or, for one sound, a file, whose extension then gives the `format`. With
    "auto", an annotated TextGrid is shown as it stands, and any other as `annotate` would mark it.
    With `coder=None` there is no melody. Of a long sound one page is drawn, or all up to `end`.

    Examples
    --------
    >>> figure = pp.plot("examples/english/austen_0880.wav").figure()
    >>> figure.savefig("utterance.pdf")
    """
    if other := re.search(r"\.(jpe?g|eps|tiff?|gif|emf)$", str(out).lower()):
        raise ProsodyError(f'There is no format "{other[1]}". Choose from: png, svg, pdf.')
    named = next((form for form in FIGURE_FORMATS if str(out).lower().endswith(f".{form}")), None)
    if named and format and named != format:
        raise ProsodyError(
            f"`out=` ends in .{named}, but `format=` is {format}. Leave `format=` out."
        )
    form = format or named or "png"
    folder, name = split_out(out, f"figure.{form}")
    one_file = out is not None and folder != absolute(out)
    view = View.of(start, end, coder, model, spectrogram, f0_range)
    with view.run(inputs, folder, options) as run:
        view = view.overlaying(run) if overlay else view
        if one_file and len(run.sources) > 1:
            raise ProsodyError(f"There are {len(run.sources)} sounds. Give `out=` a folder.")
        written = 0
        for source, pages in run.analyse(partial(_pages, view, form), stage="Drawing"):
            first = name if one_file else f"{source.stem}.{form}"
            stem, _, suffix = first.rpartition(".")
            for number, page in enumerate(pages, 1):
                later = f"{stem}.page{number:03}.{suffix}"
                own = first if number == 1 else later
                written += run.figure(own, page.draw, content=page.content, file=source.file)
        run.say(f"Figures drawn: {written}.")
    return run.result


class _Page(NamedTuple):
    """A worker renders the page. `draw` makes its figure again, if a notebook asks for it."""

    content: bytes
    draw: Drawing


def _figure(picture: Picture, lines: Sequence[tuple[Seconds, Seconds]]) -> Any:
    from praatprosody.report.utterance_drawing import draw_utterance

    return draw_utterance(picture, lines)[0]


def _pages(view: View, form: FigureFormat, analysis: Analysis) -> list[_Page]:
    from praatprosody.report.canvas import render
    from praatprosody.report.utterance_drawing import draw_utterance

    picture = view.picture(analysis)
    lines, each = (
        picture.lines(),
        max(1, STRIPS_A_PAGE // len(picture.voices) // (1 + view.spectrogram)),
    )
    pages: list[_Page] = []
    reached, missing = picture.start, set[str]()
    while page := list(islice(lines, each)):
        if len(pages) == (1 if view.end is None else MOST_PAGES):
            analysis.notes.append(
                f"Drawn up to {reached:.1f} s of {analysis.audio.end:.1f} s. "
                f"Give `start=` and `end=` for another part, or for up to {MOST_PAGES} pages."
            )
            break
        reached = page[-1][1]
        part = picture.between(page[0][0], reached)
        figure, lacking = draw_utterance(part, page)
        pages.append(_Page(render(figure, form), partial(_figure, part, page)))
        missing.update(lacking)
    if missing:
        analysis.notes.append(
            f"No installed font has {' '.join(sorted(missing)[:5])}. Install a Noto font."
        )
    return pages
