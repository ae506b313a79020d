"""A melody model made from coded speech."""

from collections.abc import Mapping, Sequence
from typing import Any

from praatprosody import contracts, registry
from praatprosody.errors import ProsodyError
from praatprosody.melody.model import MelodyModel
from praatprosody.speech.coding import Ngram

FEWEST_SYMBOLS, FEWEST_CONTOURS = 30, 5

NO_CONTEXT = (
    "Each recording has a single symbol, so there is no context to learn from. "
    "Code shorter stretches, as with `coder='slam:tier=words'`."
)


def fit(
    sequences: Sequence[Ngram],
    coder: str,
    backend: str,
    tracker: str = "",
    *,
    seed: int = 0,
    about: Mapping[str, Any] = {},
) -> MelodyModel:
    """Train on sequences of tokens. A contour's context never reaches beyond its sequence."""
    check_enough(sum(map(len, sequences)))
    if max(map(len, sequences)) < 2:
        raise ProsodyError(NO_CONTEXT)
    embedding = contracts.embed(registry.backend(backend), sequences, seed)
    if len(embedding.ngrams) < FEWEST_CONTOURS:
        raise ProsodyError(
            f"There is too little melody to train on: {len(embedding.ngrams)} different contours, "
            f"and the least is {FEWEST_CONTOURS}. Add recordings, or lower the backend's min_count."
        )
    specs = registry.full_spec("coder", coder), registry.full_spec("backend", backend)
    return MelodyModel.from_embedding(
        embedding, coder=specs[0], backend=specs[1], tracker=tracker, about=about
    )


def check_enough(symbols: int) -> None:
    if symbols < FEWEST_SYMBOLS:
        raise ProsodyError(
            f"There is too little speech to train on: {symbols} symbols, and the least is "
            f"{FEWEST_SYMBOLS}. Add recordings, or lower `skip=`."
        )
