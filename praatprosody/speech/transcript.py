"""What was said in a recording, as somebody has written it down."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from praatprosody.speech.tiers import Grid, Tier


class Role(NamedTuple):
    """What a file says of one of its tiers. `kind` is ELAN's linguistic type."""

    speaker: str = ""
    kind: str = ""
    dependent: bool = False


@dataclass(frozen=True)
class Transcript:
    """`roles` goes by the tiers' names. With `rough_times`, words may lie outside their utterance.

    `word_tiers` names the tiers on which the file gives each word its own times.
    """

    grid: Grid
    roles: Mapping[str, Role] = field(default_factory=dict)
    rough_times: bool = False
    word_tiers: tuple[str, ...] = ()

    def after(self, textgrid: Grid | None) -> Grid:
        """Return the TextGrid's tiers, and then the transcript's."""
        if textgrid is None:
            return self.grid
        start, end = textgrid.start, max(textgrid.end, self.grid.end)
        tiers = (
            Tier.filled(t.name, start, end, t.intervals, points=t.points) for t in textgrid.tiers
        )
        grid = Grid(start, end, tuple(tiers)) if end > textgrid.end else textgrid
        for tier in self.grid.tiers:
            grid = grid.with_tier(tier.name, tier.labelled)
        return grid
