"""The `plot` command, and what it shows as plain data."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self, Unpack

import numpy as np

from praatprosody import contracts, registry
from praatprosody.annotation.corrections import Work
from praatprosody.annotation.earlier import History, tier_digest
from praatprosody.annotation.tiers import VoiceAnnotation
from praatprosody.corpus.analysis import Analysis, Voice
from praatprosody.corpus.options import (
    FIGURE_FORMATS,
    CorpusOptions,
    FigureFormat,
    Recordings,
    coder_option,
    out_option,
)
from praatprosody.corpus.origins import recorded_options, results_folder
from praatprosody.corpus.outputs import split_out
from praatprosody.corpus.result import Drawing, Result
from praatprosody.corpus.run import Run
from praatprosody.corpus.sources import Inputs, Source
from praatprosody.declaration import command
from praatprosody.errors import ProsodyError
from praatprosody.folders import absolute
from praatprosody.labelling.marking import (
    Marking,
    ModelChoice,
    Models,
    OneModel,
    mark_voice,
    units_of,
)
from praatprosody.labelling.model import DEFAULT_MODEL
from praatprosody.labelling.options import model_option
from praatprosody.labelling.task import BOUNDARY, PROMINENCE
from praatprosody.melody.stylisation import stylise_voice
from praatprosody.options import Option, Spec
from praatprosody.report.utterance import MarkedWord, Picture, VoicePicture
from praatprosody.speech.marks import BOUNDARIES, STARS, TYPES, Marks, find_marks
from praatprosody.speech.pitch import PitchTrack
from praatprosody.speech.tiers import Tier
from praatprosody.speech.units import Seconds

AUTO = "auto"
MOST_PAGES = 100

_STRIPS_A_PAGE = 4


@command("plot results/story.TextGrid --start 1.5 --end 4 --out figure.pdf", without=["with_tier"])
def plot(
    inputs: Recordings,
    out: Annotated[
        str | Path | None, out_option("A folder or, for one sound, the figure's file.", "DIR|FILE")
    ] = None,
    *,
    format: Annotated[
        FigureFormat | None, Option("Default: the extension of `out=`, or png.")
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
    **options: Unpack[CorpusOptions],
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
    model = AUTO if model == [AUTO] else model
    view = _View.of(start, end, None if coder == "none" else coder, model)
    with view.run(inputs, folder, options) as run:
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


def pictures(
    inputs: Inputs,
    *,
    start: Seconds | None = None,
    end: Seconds | None = None,
    coder: str | None = AUTO,
    model: ModelChoice = AUTO,
    **options: Unpack[CorpusOptions],
) -> list[Picture]:
    """Return what `plot` shows of each sound, without drawing it. A sound that fails raises."""
    view = _View.of(start, end, coder, model)
    with view.run(inputs, None, options) as run:
        found = [picture for _, picture in run.analyse(view.picture)]
    if run.result.failures:
        raise ProsodyError(run.result.failures[0])
    return found


@dataclass(frozen=True)
class _View:
    start: Seconds | None
    end: Seconds | None
    coder: str | None
    model: ModelChoice
    models: Models

    @classmethod
    def of(
        cls, start: Seconds | None, end: Seconds | None, coder: str | None, model: ModelChoice
    ) -> Self:
        if not (-math.inf if start is None else start) < (math.inf if end is None else end):
            raise ProsodyError("`start=` must come before `end=`.")
        models = Models.load(DEFAULT_MODEL if model == AUTO else model).bare()
        return cls(start, end, coder, model, models)

    def run(self, inputs: Inputs, out: Path | None, options: CorpusOptions) -> Run:
        coder = registry.DEFAULT_CODER if self.coder == AUTO else self.coder
        return Run(
            "plot",
            inputs,
            out,
            settings={name: getattr(self, name) for name in ("start", "end", "coder")}
            | {"model": str(self.model)},
            plugins={"coder": [coder] if coder else [], "features": self.models.features},
            default_tracker=self.models.tracker,
            **options,
        )

    def picture(self, analysis: Analysis) -> Picture:
        audio, found = analysis.audio, find_marks(analysis.grid)
        start = audio.start if self.start is None else max(self.start, audio.start)
        end = audio.end if self.end is None else min(self.end, audio.end)
        if start >= end:
            raise ProsodyError(
                f"The sound runs from {audio.start:g} to {audio.end:.2f} s. "
                "Give a `start=` and an `end=` inside it."
            )
        voices = tuple(self._voice(own, found.get(own.turns.owner)) for own in analysis.voices)
        return Picture(analysis.source.stem, start, end, voices).between(start, end)

    def _voice(self, voice: Voice, marks: Marks | None) -> VoicePicture:
        if marks and self.model == AUTO:
            own = mark_voice(voice, self.models)
            scored, pairs = marks.scores.labelled, marks.pairs(own.units)
            scores = [scored[pairs[i]].text if i in pairs else "" for i in range(len(own.units))]
        else:
            own = Marking(voice, units_of(voice, marks), self.models)
            given = History(voice.analysis, self.models.roles).given if marks else None
            if given and (ours := given.marks.get(voice.turns.owner)):
                own = VoiceAnnotation(own, Work(ours, given, own), None).marking
            scores = own.scores(PROMINENCE)
        labels = own.labels(STARS), scores, own.labels(TYPES), own.labels(BOUNDARIES)
        words = zip(own.units, *labels, own.yes(BOUNDARY), strict=True)
        melody, stylised = self._melody(voice, marks.melody if marks else None)
        return VoicePicture(
            voice.turns.owner,
            voice.track,
            stylised or PitchTrack(voice.track.start, np.empty(0)),
            tuple(MarkedWord(*word, *labels) for word, *labels in words),
            tuple(melody.labelled) if melody else (),
            points=bool(melody and melody.points),
            syllables=own.unit == "syllable",
        )

    def _melody(self, voice: Voice, given: Tier | None) -> tuple[Tier | None, PitchTrack | None]:
        if self.coder is None:
            return None, None
        coder, given = (self.coder, None) if self.coder != AUTO else (registry.DEFAULT_CODER, given)
        coder = _recorded_coder(voice.analysis.source) or coder if given else coder
        coding, grid = voice.code(coder), voice.analysis.grid_or_empty
        coded = grid.with_tier("", coding.intervals, points=coding.points).tiers[-1]
        if given and tier_digest(given) != tier_digest(coded):
            voice.analysis.notes.append(
                f'The tier "{given.name}" is shown as it stands, with no stylisation: it was '
                "edited, or made with other options. Give `coder=` to code it anew."
            )
            return given, None
        decodes = contracts.traits(registry.coder(coder)).decodes
        return coded, stylise_voice(voice, coder, coding) if decodes else None


def _recorded_coder(source: Source) -> str | None:
    """Return the coder that `annotate` noted in the folder of an annotated TextGrid."""
    folder = results_folder(source.result.path.parent) if source.result else None
    coder = recorded_options(folder, "annotate").get("coder") if folder else None
    with suppress(ProsodyError):  # its plugin is not installed here
        return registry.full_spec("coder", coder) if coder else None
    return None


class _Page(NamedTuple):
    """A worker renders the page. `draw` makes its figure again, if a notebook asks for it."""

    content: bytes
    draw: Drawing


def _figure(picture: Picture, lines: Sequence[tuple[Seconds, Seconds]]) -> Any:
    from praatprosody.report.utterance_drawing import draw_utterance

    return draw_utterance(picture, lines)[0]


def _pages(view: _View, form: FigureFormat, analysis: Analysis) -> list[_Page]:
    from praatprosody.report.canvas import render
    from praatprosody.report.utterance_drawing import draw_utterance

    picture = view.picture(analysis)
    lines, each = picture.lines(), max(1, _STRIPS_A_PAGE // len(picture.voices))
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
