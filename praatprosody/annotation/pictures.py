"""What the figure of an utterance shows of a recording, as plain data."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Self, Unpack

import numpy as np

from praatprosody import contracts, registry
from praatprosody.annotation.corrections import Work
from praatprosody.annotation.earlier import History, tier_digest
from praatprosody.annotation.tiers import VoiceAnnotation
from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.options import (
    CorpusOptions,
)
from praatprosody.corpus.origins import recorded_options, results_folder
from praatprosody.corpus.run import Run
from praatprosody.corpus.sources import Inputs, Source
from praatprosody.corpus.voice import Voice
from praatprosody.errors import ProsodyError
from praatprosody.labelling.marking import (
    Marking,
    ModelChoice,
    Models,
    mark_voice,
    units_of,
)
from praatprosody.labelling.model import DEFAULT_MODEL
from praatprosody.labelling.task import BOUNDARY, PROMINENCE
from praatprosody.melody.stylisation import stylise_voice
from praatprosody.options import Spec
from praatprosody.report.utterance import Excerpt, MarkedWord, Picture, VoicePicture
from praatprosody.speech.marks import BOUNDARIES, STARS, TYPES, Marks, find_marks
from praatprosody.speech.pitch import PitchTrack
from praatprosody.speech.tiers import Tier
from praatprosody.speech.units import TIME_STEP, Hertz, Seconds
from praatprosody.speech.word_tiers import find_tier

AUTO = "auto"
MOST_PAGES, STRIPS_A_PAGE = 100, 4

PitchRange = str | Sequence[Hertz] | None


def pictures(
    inputs: Inputs,
    *,
    start: Seconds | None = None,
    end: Seconds | None = None,
    coder: Spec | None = AUTO,
    model: ModelChoice = AUTO,
    spectrogram: bool = False,
    f0_range: PitchRange = None,
    overlay: bool = False,
    **options: Unpack[CorpusOptions],
) -> list[Picture]:
    """Return what `plot` shows of each sound, without drawing it. A sound that fails raises.

    The parameters are those of `plot`.

    Examples
    --------
    >>> (picture,) = pp.pictures("examples/english/austen_0880.wav", end=2.0)
    >>> picture.voices[0].words[0].text
    'he'
    """
    view = View.of(start, end, coder, model, spectrogram, f0_range)
    with view.run(inputs, None, options) as run:
        view = view.overlaying(run) if overlay else view
        found = [picture for _, picture in run.analyse(view.picture)]
    if run.result.failures:
        raise ProsodyError(run.result.failures[0])
    return found


@dataclass(frozen=True)
class View:
    """What is to be shown. `other` is the recording whose F0 is drawn over each."""

    start: Seconds | None
    end: Seconds | None
    coder: str | None
    model: ModelChoice
    spectrogram: bool
    f0_range: tuple[Hertz, Hertz] | None
    models: Models
    other: Picture | None = None

    @classmethod
    def of(
        cls,
        start: Seconds | None,
        end: Seconds | None,
        coder: Spec | None,
        model: ModelChoice,
        spectrogram: bool,
        f0_range: PitchRange,
    ) -> Self:
        if not (-math.inf if start is None else start) < (math.inf if end is None else end):
            raise ProsodyError("`start=` must come before `end=`.")
        coder = None if coder in (None, "none") else registry.as_spec("coder", coder)
        model = AUTO if model == [AUTO] else model
        models = Models.load(DEFAULT_MODEL if model == AUTO else model).bare()
        return cls(start, end, coder, model, spectrogram, _floor_and_ceiling(f0_range), models)

    def run(self, inputs: Inputs, out: Path | None, options: CorpusOptions) -> Run:
        coder = registry.DEFAULT_CODER if self.coder == AUTO else self.coder
        recorded = ("start", "end", "coder", "spectrogram", "f0_range")
        return Run(
            "plot",
            inputs,
            out,
            settings={name: getattr(self, name) for name in recorded} | {"model": str(self.model)},
            plugins={"coder": [coder] if coder else [], "features": self.models.features},
            default_tracker=self.models.tracker,
            **options,
        )

    def overlaying(self, run: Run) -> Self:
        """Take the second recording out of the run, to be drawn over the first."""
        if len(run.sources) != 2:
            raise ProsodyError(f"`overlay=True` takes two sounds, not {len(run.sources)}.")
        whole = replace(self, start=None, end=None, coder=None, spectrogram=False)
        other = whole.picture(Analysis(run.sources.pop(), replace(run.reading, with_tier=())))
        return replace(self, other=other)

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
        picture = Picture(analysis.source.stem, start, end, voices)
        picture = (_overlaid(picture, self.other) if self.other else picture).between(start, end)
        for own in picture.voices if self.f0_range else ():
            (low, high), f0 = own.pitch_range, own.f0.f0[own.f0.voiced]
            if len(f0) and (share := np.mean((f0 < low) | (f0 > high))) > 0.1:
                analysis.notes.append(f"{share:.0%} of its F0 lies outside `f0_range=`.")
        if not self.spectrogram:
            return picture
        # Of a long sound, only as much is read as can be drawn.
        lines = list(
            islice(picture.lines(), STRIPS_A_PAGE * (1 if self.end is None else MOST_PAGES))
        )
        heard = (Excerpt.of(own.recording, start, lines[-1][1]) for own in analysis.voices)
        voices = tuple(
            replace(own, sound=sound) for own, sound in zip(picture.voices, heard, strict=True)
        )
        return replace(picture, voices=voices)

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
            tiers=tuple(
                find_tier(voice.analysis.grid, name, voice.turns.owner)
                for name in voice.analysis.reading.with_tier
            ),
            fixed_range=self.f0_range,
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


def _floor_and_ceiling(typed: PitchRange) -> tuple[Hertz, Hertz] | None:
    if not typed:
        return None
    with suppress(ValueError):
        low, high = map(
            float, re.split(r"[-–,;\s]+", typed.strip()) if isinstance(typed, str) else typed
        )
        if low >= 10 and 1.1 * low < high <= 5000:
            return low, high
    raise ProsodyError(
        f'`f0_range=` must be a floor and a ceiling in Hz, as 75-300, not "{typed}".'
    )


def _overlaid(picture: Picture, other: Picture) -> Picture:
    """Stretch the other recording's time word by word or, if the words differ in number, evenly."""
    if len(picture.voices) > 1 or len(other.voices) > 1:
        raise ProsodyError("`overlay=True` takes one speaker in each sound. Choose with `tier=`.")
    (own,), (theirs,) = picture.voices, other.voices
    if not (own.words and theirs.words):
        raise ProsodyError("`overlay=True` needs speech in both sounds.")
    here, there = ([edge for word in voice.words for edge in word[:2]] for voice in (own, theirs))
    if len(here) != len(there) or own.syllables:
        here, there = [here[0], here[-1]], [there[0], there[-1]]
    frames = (np.interp(own.f0.times, here, there, np.nan, np.nan) - theirs.f0.start) / TIME_STEP
    known = (frames >= 0) & (frames <= len(theirs.f0.f0) - 1)
    f0 = np.where(known, theirs.f0.f0[np.where(known, frames, 0).round().astype(np.intp)], np.nan)
    voice = replace(own, overlay=PitchTrack(own.f0.start, f0))
    return replace(picture, voices=(voice,), overlay_name=other.name)
