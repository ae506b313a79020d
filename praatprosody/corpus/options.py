"""The options that every command on recordings takes."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypedDict


class CorpusOptions(TypedDict, total=False):
    """Each means what the command line's option of the same name means.

    `cache=False` is ``--no-cache``. `progress` is called with a stage's name and the share done.
    """

    textgrids: str | Path | None
    tier: str | Sequence[str] | None
    channel: int | None
    fields: str | None
    metadata: str | Path | None
    with_tier: str | Sequence[str] | None
    tracker: str | None
    pitch: str | Path | None
    jobs: int | None
    scheduler: str | None
    cache: bool
    overwrite: bool
    quiet: bool
    progress: Callable[[str, float], None] | None


def listed(names: str | Sequence[str] | None) -> tuple[str, ...]:
    """Accept one name or several."""
    return (names,) if isinstance(names, str) and names else tuple(names or ())
