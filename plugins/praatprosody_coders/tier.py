"""Symbols that somebody has already written on a tier."""

from dataclasses import dataclass, field
from typing import ClassVar

from praatprosody import Coding, PitchTrack, ProsodyError, Speaker, Symbol, Tier
from praatprosody_coders.assembly import (
    coding_of,
    pause_option,
    silence_option,
)


@dataclass(frozen=True)
class TierLabels:
    """The labels of one of your tiers, such as a ToBI transcription."""

    name: ClassVar[str] = "tier"
    label: ClassVar[str] = "your labels; needs tier=NAME"

    tier: str = field(metadata={"help": "the tier of points or intervals that holds the symbols"})
    pause: float | None = pause_option()
    silence: float = silence_option()

    def code(self, track: PitchTrack, speaker: Speaker, tier: Tier | None = None) -> Coding:
        if tier is None:
            raise ProsodyError("The coder tier needs the name of a tier: write tier:tier=NAME.")
        symbols = [Symbol(start, end, "_".join(text.split())) for start, end, text in tier.labelled]
        return coding_of(track, symbols, self, points=tier.points)
