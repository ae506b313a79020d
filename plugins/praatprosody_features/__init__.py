"""The built-in feature sets."""

from praatprosody import FeatureSet, hookimpl


@hookimpl
def praatprosody_feature_sets() -> list[type[FeatureSet]]:
    return []
