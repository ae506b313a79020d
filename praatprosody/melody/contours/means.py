"""Mean contours of groups of intervals and the differences between them, with their bands."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from praatprosody.measures.contour import positions
from praatprosody.speech.units import Floats
from praatprosody.stats.estimate import Estimate, difference_of, mean_of

Band = Literal["speakers", "intervals"]


class Contours(NamedTuple):
    """A row of semitones for each interval of a group, and who spoke it."""

    pitch: Floats
    people: NDArray[Any]

    def by_speaker(self) -> dict[str, Floats]:
        """Return each speaker's mean contour."""
        names, owners = np.unique(self.people, return_inverse=True)
        sums, counts = np.zeros((2, len(names), self.pitch.shape[1]))
        np.add.at(sums, owners, np.nan_to_num(self.pitch))
        np.add.at(counts, owners, ~np.isnan(self.pitch))
        return dict(zip(names.tolist(), sums / np.where(counts > 0, counts, np.nan), strict=True))

    def samples(self, band: Band) -> Floats:
        """Return the rows that count as independent: one speaker's intervals are not."""
        return np.array(list(self.by_speaker().values())) if band == "speakers" else self.pitch

    @property
    def has_mean(self) -> NDArray[np.bool_]:
        """A point at which most intervals have no F0 has no mean."""
        return np.asarray(np.isnan(self.pitch).mean(axis=0) <= 0.5)


def band_for(groups: Sequence[Contours]) -> Band:
    """Choose one kind of band for all groups, so that their widths can be compared."""
    return (
        "speakers" if any(len(set(group.people.tolist())) > 1 for group in groups) else "intervals"
    )


def mean_contour(group: Contours, band: Band) -> Iterator[dict[str, Any]]:
    """Yield a row for each point, with the mean in semitones and its 95% interval."""
    size = {"intervals": len(group.pitch), "speakers": len(set(group.people.tolist()))}
    measured = (~np.isnan(group.pitch)).sum(axis=0).tolist()
    means = map(mean_of, group.samples(band).T)
    for (point, cells), count in zip(
        _points("mean", list(means), group.has_mean), measured, strict=True
    ):
        yield {**size, **point, "measured": count, **cells, "band_over": band}


def difference(group: Contours, reference: Contours, band: Band) -> Iterator[dict[str, Any]]:
    """Yield a row for each point. It is paired by speaker where most speakers are in both."""
    own, theirs = group.by_speaker(), reference.by_speaker()
    both = [name for name in own if name in theirs]
    paired = band == "speakers" and len(both) > 1 and 2 * len(both) >= max(len(own), len(theirs))
    if paired:
        found = list(map(mean_of, np.transpose([own[name] - theirs[name] for name in both])))
    else:
        found = list(map(difference_of, group.samples(band).T, reference.samples(band).T))
    for point, cells in _points("difference", found, group.has_mean & reference.has_mean):
        yield {**point, **cells, "band_over": band, "paired": paired}


def _points(
    name: str, estimates: Sequence[Estimate], known: NDArray[np.bool_]
) -> Iterator[tuple[Mapping[str, Any], Mapping[str, Any]]]:
    for index, position in enumerate(positions(len(estimates)).tolist()):
        values = (round(value, 3) if known[index] else np.nan for value in estimates[index])
        yield (
            {"point": index + 1, "position": position},
            dict(zip((name, "low", "high"), values, strict=True)),
        )
