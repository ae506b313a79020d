"""The built-in feature sets."""

from praatprosody import FeatureSet, hookimpl
from praatprosody_features.accent import AccentFeatures
from praatprosody_features.duration import DurationFeatures
from praatprosody_features.intensity import IntensityFeatures
from praatprosody_features.intonation import IntonationFeatures
from praatprosody_features.pitch import PitchFeatures
from praatprosody_features.spectral import SpectralFeatures


@hookimpl
def praatprosody_feature_sets() -> list[type[FeatureSet]]:
    return [
        IntonationFeatures,
        AccentFeatures,
        PitchFeatures,
        IntensityFeatures,
        SpectralFeatures,
        DurationFeatures,
    ]
