"""How a run reads its recordings."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from praatprosody import registry
from praatprosody.corpus.cache import Cache
from praatprosody.corpus.turns import Need
from praatprosody.speech.tiers import Grid


@dataclass(frozen=True)
class Reading:
    """How a run reads every one of its recordings."""

    need: Need = "words"
    tier: tuple[str, ...] = ()
    channel: int | None = None
    with_tier: tuple[str, ...] = ()
    tracker: str = registry.DEFAULT_TRACKER
    own_pitch: bool = True
    candidates: bool = False
    skip: float = 0.0
    cache: Cache | None = None
    read_grid: Callable[[Any], Grid | None] | None = None  # given the `Analysis`
    pauses: tuple[str, ...] = ()
    tracks_all: bool = True  # whether the task needs the pitch of every recording
    listens: bool = True  # else pauses are told by their spelling alone
