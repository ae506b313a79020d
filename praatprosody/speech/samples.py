"""The tiers of a blind sample, which a person labels without seeing a model's marks."""

from dataclasses import replace
from typing import NamedTuple

from praatprosody.speech.marks import BOUNDARIES, CHECKED, STARS, Marks, tier_name
from praatprosody.speech.tiers import Grid, Tier

SAMPLE = "sample"
TO_LABEL = "to label"


class Sample(NamedTuple):
    """One speaker's part. The labels of the `stretches` say who is to do them."""

    owner: str
    stretches: Tier
    grid: Grid

    @property
    def annotator(self) -> str:
        return self.stretches.labelled[0].text.removeprefix(TO_LABEL).strip(" :")

    def tier(self, role: str) -> Tier | None:
        """Return a tier that the person fills in, if the sample has it."""
        name = tier_name(self.owner, role)
        return next((own for own in self.grid.tiers if own.name == name and not own.points), None)

    def as_marks(self) -> Marks:
        """Return the tiers as the correction loop takes them, with the stretches for scores."""
        first = self.tier(STARS) or self.tier(BOUNDARIES) or self.stretches
        return Marks(self.owner, first, self.stretches, self.tier(CHECKED), None)


def find_samples(grid: Grid | None) -> dict[str, Sample]:
    """Find each speaker's part. Its label tells our tier `sample` from a user's of that name."""
    found = {}
    for tier in grid.tiers if grid else ():
        owner, _, role = tier.name.rpartition(" - ")
        labelled = tier.labelled if role == SAMPLE else []
        if grid and (drawn := tuple(own for own in labelled if own.text.startswith(TO_LABEL))):
            found[owner] = Sample(owner, replace(tier, intervals=drawn), grid)
    return found
