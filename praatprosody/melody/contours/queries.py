"""What to search for, a typed contour or an example, and how far stretches are from it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from praatprosody import registry
from praatprosody.corpus.voice import Voice
from praatprosody.errors import ProsodyError
from praatprosody.measures.contour import POINTS, Contour, positions
from praatprosody.melody.contours.describing import Description, codes_of, embedded
from praatprosody.melody.model import MelodyModel
from praatprosody.melody.notation import as_numbers, parse_contour, traits
from praatprosody.speech.coding import Ngram, Symbol
from praatprosody.speech.spans import Spans
from praatprosody.speech.tiers import Interval
from praatprosody.speech.units import TIME_STEP, Floats, Seconds

MOST_MOVEMENTS = 8
TEMPOS = (0.7, 0.85, 1.0, 1.2, 1.4)

_TIME = r"-?(?:\d+\.?\d*|\.\d+)"
_EXAMPLE = re.compile(rf"(?P<file>.+):\s*(?P<start>{_TIME})\s*[-–]\s*(?P<end>{_TIME})", re.DOTALL)
_MOVEMENT = re.compile(r"[+-]?\d{1,2}(?:\.\d+)?")
_BATCH = 5_000  # stretches compared at once


class Example(NamedTuple):
    """A stretch of a sound, which is a path, a name from the column `file`, or a `Bundle`."""

    sound: Any
    start: Seconds
    end: Seconds


@dataclass(frozen=True)
class Typed:
    """Movements in semitones. How long each takes is left open."""

    movements: tuple[float, ...]
    coder: str

    def distances(self, voice: Voice, contour: Contour, spans: Spans) -> Floats:
        """Compare the voiced part of each span, so that a voiceless end is no level."""
        distances, usable = np.full(len(spans.first), np.nan), contour.usable(spans)
        voiced = contour.voiced_part(Spans(spans.first[usable], spans.stop[usable]))
        distances[usable] = _nearest(contour.slices(voiced), self._timings)
        return distances

    def stretches(self, voice: Voice, contour: Contour) -> tuple[Spans, Floats]:
        """Compare each run of whole slopes, so that half of a large rise is not a small one."""
        size = len(self.movements)
        runs, spans = _runs(voice, self.coder, size)
        if not runs:
            return spans, np.empty(0)
        # Each movement gets as many points as the others, whatever its length.
        corners = np.array([[*(symbol.start for symbol in run), run[-1].end] for run in runs])
        shares = np.linspace(0, 1, 5)
        times = corners[:, :-1, None] + np.diff(corners)[:, :, None] * shares
        pitch = np.interp(times, voice.track.times, contour.bridged)
        wanted = self._heights[:-1, None] + np.outer(self.movements, shares)
        distances = (pitch - wanted).reshape(len(runs), -1).std(axis=1)
        # A movement that is mostly interpolation was never heard.
        parts = voice.spans([Interval(*symbol[:3]) for run in runs for symbol in run])
        heard = (2 * contour.voiced_frames(parts) >= parts.lengths).reshape(-1, size).all(axis=1)
        return spans, np.where(heard, distances, np.nan)

    @property
    def _heights(self) -> Floats:
        return np.cumsum([0.0, *self.movements])

    @cached_property
    def _timings(self) -> Floats:
        """The contour drawn with each movement short, middling or long."""
        size = len(self.movements)
        lengths = (1, 1.5, 2, 3, 4) if size <= 3 else (1, 2, 4) if size <= 5 else (1, 2)
        corners = (np.cumsum([0, *timing]) for timing in product(lengths, repeat=size))
        return np.array([np.interp(positions(POINTS) * c[-1], c, self._heights) for c in corners])


@dataclass(frozen=True, eq=False)
class Heard:
    """An example's shape, the number of frames that it lasts, and the share that is voiced."""

    vector: Floats
    frames: int
    voiced_share: float

    def distances(self, voice: Voice, contour: Contour, spans: Spans) -> Floats:
        distances = np.empty(len(spans.first))
        for first in range(0, len(distances), _BATCH):
            batch = np.s_[first : first + _BATCH]
            found = contour.vectors(Spans(spans.first[batch], spans.stop[batch]), height=False)
            distances[batch] = np.linalg.norm(found - self.vector, axis=1)
        return distances

    def stretches(self, voice: Voice, contour: Contour) -> tuple[Spans, Floats]:
        """Slide windows of about the example's length along the voice."""
        starts = np.flatnonzero(contour.heard)[:: max(1, self.frames // (2 * POINTS))]
        lengths = np.rint(np.multiply(TEMPOS, self.frames)).astype(np.intp)
        first, stop = starts.repeat(len(lengths)), (starts[:, None] + lengths).ravel()
        inside = stop <= len(contour.heard)
        first, stop = first[inside], stop[inside]
        voiced = contour.heard[stop - 1]
        spans = Spans(first[voiced], stop[voiced])
        # A window that is much emptier than the example would match by its interpolation.
        full = contour.voiced_frames(spans) >= self.voiced_share * 0.6 * spans.lengths
        spans = Spans(spans.first[full], spans.stop[full])
        return spans, self.distances(voice, contour, spans)


@dataclass(frozen=True, eq=False)
class Coded:
    """Symbols, which are compared by their embeddings in a `model`, or else as they are spelt."""

    tokens: Ngram
    coder: str
    model: MelodyModel | None = None

    def __post_init__(self) -> None:
        if not self.tokens or (self.model and self.model.vector(self.tokens) is None):
            raise ProsodyError(
                "What you search for has no symbol that the model knows. Try another."
            )

    def distances(self, voice: Voice, contour: Contour, spans: Spans) -> Floats:
        times = voice.track.start + TIME_STEP * np.array([spans.first, spans.stop]).T
        intervals = [Interval(start, end, "") for start, end in times.tolist()]
        return self._from(codes_of(voice, self.coder, contour, intervals))

    def stretches(self, voice: Voice, contour: Contour) -> tuple[Spans, Floats]:
        runs, spans = _runs(voice, self.coder, len(self.tokens))
        distances = self._from([tuple(symbol.token for symbol in run) for run in runs])
        return spans, np.where(contour.usable(spans), distances, np.nan)

    def _from(self, codes: Sequence[Ngram]) -> Floats:
        if self.model:
            found, wanted = embedded(codes, self.model), embedded([self.tokens], self.model)
            return np.asarray(np.linalg.norm(found - wanted, axis=1))
        return np.array(
            [
                1 - SequenceMatcher(None, code, self.tokens).ratio() if code else np.nan
                for code in codes
            ]
        )


Query = Typed | Heard | Coded


def _runs(voice: Voice, coder: str, size: int) -> tuple[list[Sequence[Symbol]], Spans]:
    """Return every run of `size` symbols that no pause breaks, and its frames."""
    runs: list[Sequence[Symbol]] = [
        unit.symbols[first : first + size]
        for unit in voice.code(coder).units
        for first in range(len(unit.symbols) - size + 1)
    ]
    return runs, voice.spans([Interval(run[0].start, run[-1].end, "") for run in runs])


def read_query(
    like: str | Sequence[float] | Example,
    description: Description = Description(),  # noqa: B008
) -> Typed | Coded | Example:
    """Read `3,0`, `c=`, `FILE:START-END`, or the same as numbers or as an `Example`."""
    if isinstance(like, Example):
        return like
    text = (like if isinstance(like, str) else ",".join(map(str, like))).strip()
    if match := _EXAMPLE.fullmatch(text):
        return Example(match["file"], float(match["start"]), float(match["end"]))
    coder, model = description.coder or registry.DEFAULT_CODER, description.model
    if model or not traits(coder).movements:
        return Coded(parse_contour(text, coder, model.tokens if model else ()), coder, model)
    parts = re.split(r"[,;\s]+", text.replace("\N{MINUS SIGN}", "-"))
    if text and not all(map(_MOVEMENT.fullmatch, parts)) and "." not in text:
        parts = as_numbers(parse_contour(text, coder), coder).split()
    if not (parts and all(map(_MOVEMENT.fullmatch, parts))):
        raise ProsodyError(
            f'"{text}" is neither a contour nor an example. Give semitones (3,0), their letters '
            "(c=), or FILE:START-END in seconds."
        )
    if len(parts) > MOST_MOVEMENTS:
        raise ProsodyError(
            f'"{text}" has over {MOST_MOVEMENTS} movements. Give an example as FILE:START-END.'
        )
    return Typed(tuple(map(float, parts)), coder)


def _nearest(contours: Floats, wanted: Floats) -> Floats:
    """Return each contour's root mean square distance from the nearest wanted one, height aside."""
    contours, wanted = (rows - rows.mean(axis=1, keepdims=True) for rows in (contours, wanted))
    nearest = ((wanted**2).sum(axis=1) - 2 * contours @ wanted.T).min(axis=1)
    return np.asarray(np.sqrt(np.maximum(nearest + (contours**2).sum(axis=1), 0) / POINTS))
