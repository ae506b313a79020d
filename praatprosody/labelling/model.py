"""A prominence model: a logistic regression that is stored as JSON and applied with NumPy."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from praatprosody import registry
from praatprosody.errors import ProsodyError
from praatprosody.io.models import format_model, read_model
from praatprosody.speech.units import Floats

FORMAT_VERSION = 1
DEFAULT_MODEL = "default"


@dataclass(frozen=True)
class ProminenceModel:
    """A word is prominent when its logit is at least 0, that is, its probability at least 0.5.

    `features` and `tracker` are the plugins that made the model, with all their options.
    `recordings` has a digest of each sound that it was fitted on; `about` is for people to read.
    No value counts as further than `limit` scales from its centre.
    """

    features: Sequence[str]
    tracker: str
    columns: Sequence[str]
    centres: Sequence[float]
    scales: Sequence[float]
    weights: Sequence[float]
    intercept: float
    about: Mapping[str, Any] = field(default_factory=dict)
    recordings: Sequence[str] = ()
    limit: float | None = None

    def __post_init__(self) -> None:
        numbers = np.array([self.centres, self.scales, self.weights])
        texts = [*self.features, self.tracker, *self.columns, *self.recordings]
        if not (
            numbers.shape == (3, len(self.columns))
            and np.isfinite([*numbers.flat, self.intercept]).all()
            and (numbers[1] > 0).all()
            and (self.limit is None or self.limit > 0)
            and isinstance(self.about, Mapping)
            and not any(isinstance(part, str) for part in (self.features, self.recordings))
            and len(self.features) > 0
            and len(self.columns) > 0
            and all(isinstance(text, str) for text in texts)
        ):
            raise ValueError("a model needs a finite centre, scale and weight for each column")

    @classmethod
    def load(cls, model: str | Path = DEFAULT_MODEL, *, syllables: bool = False) -> Self:
        """Read a model file, a saved name or "default", and check that its plugins are here."""
        if model == DEFAULT_MODEL:
            model = Path(__file__).with_name(
                "default-syllables.json" if syllables else "default.json"
            )
        names = [declared.name for declared in fields(cls)]
        loaded = read_model(
            model,
            "prominence",
            FORMAT_VERSION,
            lambda file: cls(**{name: file[name] for name in names if name in file}),
        )
        try:
            registry.feature_sets(loaded.features)
        except ProsodyError as error:
            raise ProsodyError(
                f"The model {model} needs a plugin that is missing. {error}"
            ) from None
        return loaded

    def bare(self) -> Self:
        """Return what workers need to score words: not the recordings that it was fitted on."""
        return replace(self, about={}, recordings=())

    def to_bytes(self) -> bytes:
        return format_model("prominence", FORMAT_VERSION, asdict(self))

    def standardise(self, features: Mapping[str, Floats]) -> Floats:
        """Return the model's columns, centred and scaled. A missing value counts as the centre."""
        if missing := [name for name in self.columns if name not in features]:
            raise ProsodyError(
                f"The model needs the column {missing[0]}, which {', '.join(self.features)} "
                "does not give. Install the version of the plugin that the model was made with."
            )
        table = np.column_stack([features[name] for name in self.columns])
        scaled: Floats = (table - np.asarray(self.centres)) / np.asarray(self.scales)
        scaled[~np.isfinite(scaled)] = 0.0
        return scaled if self.limit is None else scaled.clip(-self.limit, self.limit, out=scaled)

    def logits(self, features: Mapping[str, Floats]) -> Floats:
        logits: Floats = (self.standardise(features) * self.weights).sum(axis=1) + self.intercept
        return logits


def probability(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))
