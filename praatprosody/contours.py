"""F0 contours of labelled intervals: tables, vectors, search and clusters."""

from praatprosody.melody.commands.cluster import cluster
from praatprosody.melody.commands.contours import extract
from praatprosody.melody.commands.search import search
from praatprosody.melody.commands.vectors import vectors
from praatprosody.melody.contours.queries import Example

__all__ = ["Example", "cluster", "extract", "search", "vectors"]
