"""Plugins that differ from the built-in ones in one respect."""

from dataclasses import dataclass
from typing import ClassVar

from praatprosody import Coding, Symbol, Unit, registry


def renamed(kind, spec):
    """A copy of a built-in plugin under another name."""
    plugin = registry.build(kind, spec)
    copy = type("Copy", (type(plugin),), {"name": f"copy-{plugin.name}"})
    return dataclass(frozen=True)(copy)(**vars(plugin))


@dataclass(frozen=True)
class Apart:
    """Each label of a tier is a unit of its own, as each unit has one label in SLAM."""

    name: ClassVar[str] = "apart"
    tier: str = ""

    def code(self, track, speaker, tier):
        return Coding(tuple(Unit(a, b, (Symbol(a, b, text),)) for a, b, text in tier.labelled))
