"""The built-in contour coders."""

from praatprosody import ContourCoder, hookimpl
from praatprosody_coders.intsint import Intsint
from praatprosody_coders.scales import Scales
from praatprosody_coders.slam import Slam
from praatprosody_coders.slopes import Slopes, TimedSlopes
from praatprosody_coders.tier import TierLabels
from praatprosody_coders.tilt import Tilt


@hookimpl
def praatprosody_contour_coders() -> list[type[ContourCoder]]:
    return [
        Slopes,
        TimedSlopes,
        Scales,
        Intsint,
        Slam,
        Tilt,
        TierLabels,
    ]
