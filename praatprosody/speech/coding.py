"""Melody as symbols, and symbols as vectors."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from praatprosody.speech.tiers import Interval
from praatprosody.speech.units import Floats, Seconds

Ngram = tuple[str, ...]


class Symbol(NamedTuple):
    """A token such as `c`, `b2` or `mlh2`, its times, and the numbers behind it.

    A symbol that is a point has `start` equal to `end`. Each of `values` becomes a table column.
    """

    start: Seconds
    end: Seconds
    token: str
    values: Mapping[str, float] = {}


class Unit(NamedTuple):
    """A stretch of speech between pauses, and its symbols in order."""

    start: Seconds
    end: Seconds
    symbols: tuple[Symbol, ...]

    @property
    def tokens(self) -> Ngram:
        return tuple(symbol.token for symbol in self.symbols)


@dataclass(frozen=True)
class Coding:
    """The melody of one speaker in one file. `points` says that its tier is a point tier."""

    units: tuple[Unit, ...]
    points: bool = False

    @property
    def symbols(self) -> list[Symbol]:
        return [symbol for unit in self.units for symbol in unit.symbols]

    @property
    def intervals(self) -> list[Interval]:
        return [Interval(symbol.start, symbol.end, symbol.token) for symbol in self.symbols]


@dataclass(frozen=True, eq=False)
class Embedding:
    """A row of `vectors` and a frequency in `counts` for each n-gram of tokens."""

    ngrams: tuple[Ngram, ...]
    vectors: Floats
    counts: Floats
