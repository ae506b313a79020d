"""The coded speech of all groups, in arrays: twelve bytes a symbol."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from praatprosody.corpus.columns import Identity
from praatprosody.io.audio import Audio
from praatprosody.speech.coding import Coding, Ngram
from praatprosody.speech.spans import Indices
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
    """One speaker in one file, and the group that they belong to."""

    group: str
    file: str
    identity: Identity
    open_audio: Callable[[], Audio] | None
    channel: int


@dataclass(frozen=True, eq=False)
class Speech:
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

    def spelt(self, units: Indices) -> Iterator[Ngram]:
        for first, length in zip(self.firsts[units], self.lengths[units], strict=True):
            yield tuple(map(self.tokens.__getitem__, self.symbols[first : first + length].tolist()))


def _milliseconds(starts: Sequence[float], ends: Sequence[float]) -> Milliseconds:
    # Rounded as a table of codes rounds them first, so that it gives the same result as its sound.
    return np.asarray(np.rint(np.round([starts, ends], 6).T * 1000), np.int32)
