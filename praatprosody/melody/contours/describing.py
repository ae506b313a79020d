"""What stands for a contour when contours are compared: its shape, or the embedding of its code."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from praatprosody import registry
from praatprosody.corpus.voice import Voice
from praatprosody.errors import ProsodyError
from praatprosody.measures.contour import Contour
from praatprosody.melody.model import MelodyModel
from praatprosody.melody.stylisation import stylise_voice
from praatprosody.speech.coding import Ngram
from praatprosody.speech.tiers import Interval, shared_with
from praatprosody.speech.units import Floats, semitones


@dataclass(frozen=True)
class Description:
    """With a `model`, the embedding. Else the shape, as tracked or as `coder` stylises it."""

    coder: str | None = None
    model: MelodyModel | None = None

    @classmethod
    def of(cls, coder: str | None, model: str | Path | MelodyModel | None) -> Self:
        if model is None:
            return cls(coder)
        loaded = MelodyModel.load(model)
        if coder and registry.find("coder", coder) != registry.find("coder", loaded.coder):
            raise ProsodyError("The model has its own coder. Leave out `coder=` or `model=`.")
        return cls(loaded.coder, loaded)

    @property
    def for_run(self) -> dict[str, Any]:
        """The plugins that a run needs for it."""
        tracker = self.model.tracker if self.model else registry.DEFAULT_TRACKER
        return {
            "plugins": {"coder": [self.coder] if self.coder else []},
            "default_tracker": tracker,
        }

    @property
    def lack(self) -> str:
        """Why an interval may have no vector, if that is not just its voicing."""
        return "too little voicing, or no symbol that the model knows" if self.model else ""

    def contour(self, voice: Voice) -> Contour:
        tracked = Contour.of(voice)
        if self.model or not self.coder:
            return tracked
        line = stylise_voice(voice, self.coder, voice.code(self.coder)).f0
        return Contour(np.where(tracked.heard, semitones(line, voice.speaker.f0_median), np.nan))

    def vectors(self, voice: Voice, contour: Contour, intervals: Sequence[Interval]) -> Floats:
        if self.model:
            return embedded(codes_of(voice, self.model.coder, contour, intervals), self.model)
        return contour.vectors(voice.spans(intervals))


def codes_of(
    voice: Voice, coder: str, contour: Contour, intervals: Sequence[Interval]
) -> list[Ngram]:
    """Return each interval's symbols, or none where it has too little voicing."""
    symbols = voice.code(coder).symbols
    return [
        tuple(symbols[place].token for place in shared_with(interval, symbols)) if usable else ()
        for interval, usable in zip(intervals, contour.usable(voice.spans(intervals)), strict=True)
    ]


def embedded(codes: Sequence[Ngram], model: MelodyModel) -> Floats:
    found = np.full((len(codes), model.vectors.shape[1]), np.nan)
    for row, code in enumerate(codes):
        if (vector := model.vector(code)) is not None:
            found[row] = vector
    return found
