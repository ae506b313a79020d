"""One voice's curves as rows: of every point, and of every whole curve without gaps."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from praatprosody.corpus.columns import table_names
from praatprosody.io.tables import Rows
from praatprosody.measures.contour import Contour, positions
from praatprosody.melody.contours.choosing import Chosen, Columns
from praatprosody.melody.contours.curves import Layout, Part, Points, sample
from praatprosody.speech.marks import middles
from praatprosody.speech.tiers import edges_of
from praatprosody.speech.units import hertz


class Curves(NamedTuple):
    """`table` has a row for each part, with None in the columns that `Layout` or a point fills."""

    table: Columns
    parts: list[Part]
    points: Points
    median: float

    @classmethod
    def of(
        cls, chosen: Chosen, contour: Contour, parts: list[Part], count: int, *, joined: bool
    ) -> "Curves":
        voice, numbers = chosen.voice, [part.chosen for part in parts]
        starts, ends = edges_of([part.interval for part in parts])
        name = "/".join(filter(None, [voice.analysis.source.stem, voice.turns.owner]))
        own = {
            "start": starts,
            "end": ends,
            "label": [part.interval.text for part in parts],
            "interval": [number + 1 for number in numbers],
            **dict.fromkeys(_OF_POINTS),
            "speaker_id": voice.identity.id,
            "curve": [f"{name}:{part.curve}" for part in parts],
            **dict.fromkeys(_OF_PARTS if joined else ()),
        }
        # The user's tiers are read at the chosen interval, also for the speech around it.
        table = voice.table(own, middles([chosen.intervals[number] for number in numbers]))
        return cls(table, parts, sample(voice, contour, parts, count), voice.speaker.f0_median)

    def point_rows(self, layout: Layout) -> Rows:
        size, count = self.points.pitch.shape
        numbers, position = (
            np.repeat(layout.numbers(self.parts), count),
            np.tile(positions(count), size),
        )
        filled = {
            "point": np.tile(np.arange(1, count + 1), size),
            "position": position,
            "time": self.points.times.ravel(),
            "f0": hertz(self.points.pitch, self.median).ravel().round(2),
            "semitones": self.points.pitch.ravel().round(3),
            "voiced": self.points.voiced.ravel(),
            "part": numbers,
            "part_name": [layout.names[number - 1] for number in numbers.tolist()],
            "curve_position": numbers - 1 + position,
        }
        each = np.arange(size).repeat(count).tolist()
        columns = {
            name: filled[name] if cells is None else _taken(cells, each)
            for name, cells in self.table.items()
        }
        return Rows.of(columns, size * count)

    def whole_rows(self, layout: Layout) -> tuple[Rows, int]:
        """Return a row for each curve that has F0 and all the parts, and how many there are."""
        size, count = len(layout.names), self.points.pitch.shape[1]
        _, first, lengths = np.unique(
            [p.curve for p in self.parts], return_index=True, return_counts=True
        )
        first = first[(lengths == size) & ~np.isnan(self.points.filled[first, 0])]
        members = first[:, None] + np.arange(size)
        pitch, voiced = (
            rows[members].reshape(len(first), size * count)
            for rows in (self.points.filled, self.points.voiced)
        )
        table = {
            name: _taken(cells, first.tolist())
            for name, cells in self.table.items()
            if cells is not None
        }
        table["end"] = self.table["end"][members[:, -1]]
        if len({self.table["label"][place] for place in members[:1].ravel()}) > 1:
            table["label"] = [
                " ".join(_taken(self.table["label"], own)) for own in members.tolist()
            ]
        own: Columns = {"filled": [" ".join(map(str, np.flatnonzero(~row) + 1)) for row in voiced]}
        own |= {f"p{number}": cells.round(3) for number, cells in enumerate(pitch.T, 1)}
        names = table_names(list(table), own)
        return Rows.of(dict(zip(names, table.values(), strict=True)) | own, len(first)), len(first)


_OF_POINTS = ("point", "position", "time", "f0", "semitones", "voiced")
_OF_PARTS = ("part", "part_name", "curve_position")


def _taken(cells: Any, places: Sequence[int]) -> Any:
    if isinstance(cells, np.ndarray):
        return cells[list(places)]
    return cells if isinstance(cells, str) else [cells[place] for place in places]
