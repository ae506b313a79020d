"""The options that both backends have, with the paper's values (section 2.4)."""

from dataclasses import dataclass

from praatprosody import option


@dataclass(frozen=True)
class Settings:
    dimensions: int = option(50, "length of a vector", least=2, most=1000)
    window: int = option(3, "contours on each side that are a contour's context", least=1, most=20)
    shortest: int = option(1, "fewest symbols in a contour", least=1, most=12)
    longest: int = option(4, "most symbols in a contour", least=1, most=12)
    segmentations: int = option(20, "how many times each unit is cut", least=1, most=1000)
    min_count: int = option(5, "leave out contours cut out fewer times than this", least=1)

    def __post_init__(self) -> None:
        if self.shortest > self.longest:
            raise ValueError("shortest must not be more than longest.")
