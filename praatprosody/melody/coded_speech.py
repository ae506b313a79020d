"""The codes of a whole corpus, in arrays: twelve bytes a symbol."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from praatprosody.corpus.columns import Identity
from praatprosody.corpus.tracks import Channel
from praatprosody.speech.coding import Coding, Ngram
from praatprosody.speech.spans import Indices, Spans
from praatprosody.speech.units import Floats

Milliseconds = NDArray[np.int32]


class Packed(NamedTuple):
    """One voice's code: its tokens with spaces between, and the times of symbols and units."""

    text: str
    times: Milliseconds
    unit_times: Milliseconds
    lengths: Indices

    @classmethod
    def of(cls, coding: Coding) -> Self:
        units = [unit for unit in coding.units if unit.symbols]
        starts, ends, tokens, _ = zip(*coding.symbols, strict=True) if units else [()] * 4
        return cls(
            " ".join(tokens),
            _milliseconds(starts, ends),
            _milliseconds([unit.start for unit in units], [unit.end for unit in units]),
            np.array([len(unit.symbols) for unit in units], np.intp),
        )

    @property
    def seconds(self) -> float:
        return float(np.diff(self.unit_times).sum() / 1000)


class Talk(NamedTuple):
    """One speaker in one file, with their group and the user's columns.

    `reopen` gives the sound and its pitch again.
    """

    group: str
    file: str
    identity: Identity
    columns: Mapping[str, str] = {}
    reopen: Callable[[], Channel] | None = None


@dataclass(frozen=True, eq=False)
class CodedSpeech:
    """Interpausal units end to end. `symbols` index `tokens`, and `unit_talks` index `talks`."""

    coder: str
    groups: Sequence[str]
    talks: Sequence[Talk]
    tokens: Sequence[str]
    symbols: NDArray[np.int32]
    times: Milliseconds
    unit_times: Milliseconds
    lengths: Indices
    unit_talks: Indices

    @classmethod
    def of(cls, coder: str, groups: Sequence[str], coded: Sequence[tuple[Talk, Packed]]) -> Self:
        talks, codes = zip(*coded, strict=True)
        tokens = sorted({token for code in codes for token in code.text.split()})
        numbers = {token: number for number, token in enumerate(tokens)}
        return cls(
            coder,
            groups,
            talks,
            tokens,
            np.fromiter((numbers[t] for code in codes for t in code.text.split()), np.int32),
            np.concatenate([code.times for code in codes]),
            np.concatenate([code.unit_times for code in codes]),
            np.concatenate([code.lengths for code in codes]),
            np.repeat(np.arange(len(codes)), [len(code.lengths) for code in codes]),
        )

    @property
    def coder_name(self) -> str:
        return self.coder.partition(":")[0]

    @cached_property
    def firsts(self) -> Indices:
        """Where each unit starts in `symbols`."""
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def seconds(self) -> Floats:
        """Each unit's duration. One that is a single point counts as a frame."""
        return np.asarray(np.maximum(np.diff(self.unit_times)[:, 0], 10) / 1000)

    def sequences(self, units: Indices) -> list[Ngram]:
        """Return the tokens of each of `units`, which are in order.

        A coder that names whole units, as SLAM does, leaves no context inside one. Its sequences
        are then the units of one speaker in one file.
        """
        tokens = np.array(self.tokens, object)[self.symbols[self.places(units)]].tolist()
        edges = pairwise([0, *self.sequence_stops(units).tolist()])
        return [tuple(tokens[first:stop]) for first, stop in edges]

    def sequence_stops(self, units: Indices) -> Indices:
        """Return where each sequence ends among the symbols of `units`."""
        stops: Indices = np.cumsum(self.lengths[units])
        if len(self.lengths) == len(self.symbols):
            stops = stops[np.diff(self.unit_talks[units], append=-1) != 0]
        return stops

    def places(self, units: Indices) -> Indices:
        """Return where the symbols of `units` lie in `symbols`."""
        return Spans(self.firsts[units], self.firsts[units] + self.lengths[units]).frames


def _milliseconds(starts: Sequence[float], ends: Sequence[float]) -> Milliseconds:
    # Rounded as a table of codes rounds them first, so that it gives the same result as its sound.
    return np.asarray(np.rint(np.round([starts, ends], 6).T * 1000), np.int32)
