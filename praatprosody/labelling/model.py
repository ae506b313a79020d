"""A task's model: a logistic regression that is stored as JSON and applied with NumPy."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Union

import numpy as np

from praatprosody import registry
from praatprosody.errors import ProsodyError
from praatprosody.io.atomic import write_whole
from praatprosody.io.models import format_model, read_model
from praatprosody.labelling.conventions import NO, YES
from praatprosody.labelling.task import PROMINENCE, Task
from praatprosody.speech.units import Floats

if TYPE_CHECKING:
    import pandas as pd

Columns = Union[Mapping[str, Floats], "pd.DataFrame"]

FORMAT_VERSION = 2
DEFAULT_MODEL = "default"
# The files of all tasks are of this kind, after the command that makes them.
MODEL_KIND = "prominence"


@dataclass(frozen=True, repr=False)
class Model:
    """A logistic regression from a word's features to its class.

    Parameters
    ----------
    features, tracker
        The plugins that made the model, with all their options.
    columns, centres, scales
        The features that it reads, and how each is standardised.
    weights, intercept
        With two classes, the log odds of the second. With more, a row and a number for each class.
    about
        For people to read.
    recordings
        A digest of each sound that it was fitted on.
    limit
        No value counts as further than this many scales from its centre.
    task, classes
        What it labels, and its own inventory.
    versions
        The version of each feature set, by name. By default, those that are installed.

    Examples
    --------
    >>> Model.load("default").classes
    ('0', '1')
    """

    features: Sequence[str]
    tracker: str
    columns: Sequence[str]
    centres: Sequence[float]
    scales: Sequence[float]
    weights: Sequence[Any]
    intercept: Any
    about: Mapping[str, Any] = field(default_factory=dict)
    recordings: Sequence[str] = ()
    limit: float | None = None
    task: str = PROMINENCE.name
    classes: Sequence[str] = (NO, YES)
    versions: Mapping[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        lists = self.features, self.columns, self.recordings, self.classes
        rows = () if len(self.classes) == 2 else (len(self.classes),)
        numbers = self.centres, self.scales, self.weights, self.intercept
        size = len(self.columns)
        if not (
            [np.shape(part) for part in numbers] == [(size,), (size,), (*rows, size), rows]
            and all(np.isfinite(part).all() for part in numbers)
            and all(scale > 0 for scale in self.scales)
            and (self.limit is None or self.limit > 0)
            and isinstance(self.about, Mapping)
            and isinstance(self.versions, Mapping)
            and not any(isinstance(part, str) for part in lists)
            and all(isinstance(text, str) for part in lists for text in part)
            and isinstance(self.tracker, str)
            and isinstance(self.task, str)
            and len(self.features) > 0
            and size > 0
            and len(set(self.classes)) == len(self.classes) >= 2
        ):
            raise ValueError("a model needs a finite centre, scale and weight for each column")
        object.__setattr__(self, "classes", tuple(self.classes))
        if not self.versions:
            object.__setattr__(self, "versions", _installed_versions(self.features))

    def __repr__(self) -> str:
        return (
            f"<Model of {self.task} ({', '.join(self.classes)}): "
            f"{len(self.columns)} columns of {', '.join(self.versions)}>"
        )

    @classmethod
    def load(
        cls,
        model: "str | Path | Model" = DEFAULT_MODEL,
        *,
        task: Task | None = None,
        syllables: bool = False,
    ) -> "Model":
        """Read a model's file, folder or saved name, and check that its plugins are here.

        "default" is the shipped model of `task` (or of prominence), for words or for `syllables`.
        Any other model must be of `task`, if that is given.
        """
        if model == DEFAULT_MODEL:
            model = shipped_model(task or PROMINENCE, syllables=syllables)
            if not model.exists():
                raise ProsodyError("No model ships for this task. Train one, and give `model=`.")
        if isinstance(model, Model):
            loaded = model
        else:
            loaded = read_model(model, MODEL_KIND, FORMAT_VERSION, _from_file)
        if task and loaded.task != task.name:
            raise ProsodyError(
                f"The model {model} is for {loaded.task}, not {task.name}. "
                f'Give another model, or `task="{loaded.task}"`.'
            )
        loaded._check_plugins(str(model))
        return loaded

    def save(self, path: str | Path) -> None:
        write_whole(Path(path), self.to_bytes())

    def to_bytes(self) -> bytes:
        first = {"task": self.task, "classes": self.classes, "versions": self.versions}
        return format_model(MODEL_KIND, FORMAT_VERSION, first | asdict(self))

    def bare(self) -> Self:
        """Return what workers need to score words: not the recordings that it was fitted on."""
        return replace(self, about={}, recordings=())

    def standardise(self, features: Columns) -> Floats:
        """Return the model's columns, centred and scaled. A missing value counts as the centre."""
        if missing := [name for name in self.columns if name not in features]:
            raise ProsodyError(
                f"The model needs the column {missing[0]}, which {', '.join(self.features)} "
                "does not give. Install the version of the plugin that the model was made with."
            )
        if isinstance(features, Mapping):
            table = np.array([features[name] for name in self.columns]).T.copy()
        else:
            table = features[list(self.columns)].to_numpy(float).copy()
        centres, scales, _ = self._arrays
        scaled: Floats = (table - centres) / scales
        scaled[~np.isfinite(scaled)] = 0.0
        return scaled if self.limit is None else scaled.clip(-self.limit, self.limit, out=scaled)

    def logits(self, features: Columns) -> Floats:
        """Return each word's log odds of the second class or, with more, a row of logits."""
        table = self.standardise(features)
        # Not a matrix product, whose rounding would depend on the number of words.
        sums = [(table * row).sum(axis=1) for row in self._arrays[2]]
        logits: Floats = (sums[0] if len(sums) == 1 else np.column_stack(sums)) + self.intercept
        return logits

    def probabilities(self, features: Columns) -> Floats:
        """Return a row for each word, with a column for each class."""
        return class_probabilities(self.logits(features))

    def predict(self, features: Columns) -> list[str]:
        """Return each word's likeliest class."""
        return [self.classes[number] for number in likeliest(self.logits(features)).tolist()]

    @cached_property
    def _arrays(self) -> tuple[Floats, Floats, Floats]:
        return np.asarray(self.centres), np.asarray(self.scales), np.atleast_2d(self.weights)

    def _check_plugins(self, name: str) -> None:
        try:
            installed = _installed_versions(self.features)
        except ProsodyError as error:
            raise ProsodyError(
                f"The model {name} needs a plugin that is missing. {error}"
            ) from None
        for plugin, version in installed.items():
            if (own := self.versions.get(plugin, version)) != version:
                raise ProsodyError(
                    f"The model {name} was made with version {own} of the feature set {plugin}, "
                    f"but version {version} is installed, which measures differently. "
                    "Train or adapt it again."
                )


def shipped_model(task: Task, *, syllables: bool = False) -> Path:
    """Return the file of a task's shipped model. That for words serves if syllables have none."""
    for_words = Path(__file__).with_name("models") / f"{task.name}.json"
    for_syllables = for_words.with_stem(f"{task.name}-syllables")
    return for_syllables if syllables and for_syllables.exists() else for_words


def probability(logits: Floats) -> Floats:
    """Turn log odds into probabilities."""
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def class_probabilities(logits: Floats) -> Floats:
    if logits.ndim == 1:
        return probability(np.column_stack([-logits, logits]))
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def likeliest(logits: Floats) -> np.ndarray[Any, np.dtype[np.intp]]:
    """Return the number of each word's likeliest class. Even odds count as a yes."""
    return np.asarray(logits >= 0 if logits.ndim == 1 else logits.argmax(axis=1), dtype=np.intp)


def _installed_versions(features: Sequence[str]) -> dict[str, int]:
    return {own.name: getattr(own, "version", 1) for own in registry.feature_sets(features)}


def _from_file(content: dict[str, Any]) -> Model:
    if content["version"] == 1:  # only prominence, and no feature set had a second version yet
        versions = {spec.partition(":")[0]: 1 for spec in content["features"]}
        content |= {"task": PROMINENCE.name, "classes": [NO, YES], "versions": versions}
    optional: dict[str, Any] = {"about": {}, "recordings": (), "limit": None}
    return Model(**{own.name: (optional | content)[own.name] for own in fields(Model)})
