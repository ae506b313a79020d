"""Which feature sets a command uses, and what each declares of its columns."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from praatprosody import registry
from praatprosody.labelling.model import Model, shipped_model
from praatprosody.labelling.task import PROMINENCE, Task
from praatprosody.options import spec_of

PAPER_FEATURES = "pitch,intensity,spectral,duration"


class SetColumns(NamedTuple):
    """A feature set's columns, with the declarations that `hookspecs.FeatureSet` describes."""

    name: str
    columns: Sequence[str]
    version: int = 1
    absolute: Collection[str] = ()
    representative: Collection[str] = ()

    @classmethod
    def of(cls, spec: str, columns: Sequence[str]) -> "SetColumns":
        (plugin,) = registry.feature_sets([spec])
        declared: list[Any] = [getattr(plugin, *pair) for pair in cls._field_defaults.items()]
        return cls(plugin.name, columns, *declared)


def feature_specs(features: Any) -> list[str]:
    """Check `features=`, and write each set out with all its options."""
    return list(dict.fromkeys(map(spec_of, registry.feature_sets(features))))


def shipped_features(task: Task) -> list[str]:
    """Return the sets of the task's shipped model, if it has one."""
    return feature_specs(Model.load(task=task).features) if shipped_model(task).exists() else []


def default_features(task: Task) -> list[str]:
    """Prominence has the paper's sets. With many classes, their 111 columns would be too slow."""
    own = [] if task == PROMINENCE else shipped_features(task)
    return own if own and not task.yes_or_no else [*own, *feature_specs(PAPER_FEATURES)]


def compared_features(features: Any, task: Task) -> tuple[list[str], list[str]]:
    """Return the sets of an experiment and, if the user named none, those shown beside them."""
    main = feature_specs(features or PAPER_FEATURES)
    return main, [] if features else [spec for spec in shipped_features(task) if spec not in main]


def set_name(spec: str) -> str:
    return spec.partition(":")[0]
