"""Speakers' profiles as text and as a figure."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from praatprosody.speech.units import Floats
from praatprosody.stats.estimate import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SHOWN = (
    "speaker_id",
    "speech_seconds",
    "articulation_rate",
    "f0_median",
    "f0_span",
    "accents_per_phrase",
)
_MOST_SHOWN = 12
_MOST_DRAWN = 30
_LITTLE_SPEECH = 20  # seconds
_NO_VALUE = "(empty)"


class GroupMean(NamedTuple):
    """One measure in one group: each speaker's value, and their mean."""

    name: str
    measure: str
    values: Floats
    mean: Estimate

    @property
    def cells(self) -> dict[str, Any]:
        mean = Estimate(*(round(value, 3) for value in self.mean))
        return {"measure": self.measure, "speakers": len(self.values), "mean": mean}


def shown(rows: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    return [{name: row[name] for name in _SHOWN} for row in rows[:_MOST_SHOWN]]


def sources(rows: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """Say which figures rest on automatic syllables, on a model's marks, or on little speech."""

    def share(count: int) -> str:
        return "For every speaker" if count == len(rows) else f"For {count} of {len(rows)} speakers"

    if count := sum("sound" in row["syllables_from"] for row in rows):
        yield (
            f"{share(count)}, the rates rest on syllables counted from the sound. "
            "The measures of rhythm need tiers of syllables or phones, which `align()` can make."
        )
    if count := sum("model" in row["marks_from"] for row in rows):
        yield f"{share(count)}, phrases, accents and tones are the shipped models' guesses."
    if count := sum("tiers" in row["marks_from"] for row in rows):
        yield (
            f"{share(count)}, phrases, accents and tones are those on the tiers: "
            "a model's guesses, but for what you have corrected."
        )
    if count := sum(row["speech_seconds"] < _LITTLE_SPEECH for row in rows):
        yield f"{share(count)}, there is under {_LITTLE_SPEECH} s of speech: figures are rough."
    if len(rows) > _MOST_SHOWN:
        yield f"The first {_MOST_SHOWN} of {len(rows)} rows:"


def group_means(groups: Sequence[GroupMean]) -> Iterator[str | list[dict[str, Any]]]:
    rows: dict[str, dict[str, Any]] = {}
    for group in (group for group in groups if group.measure in _SHOWN):
        row = rows.setdefault(
            group.name, {"group": group.name or _NO_VALUE, "speakers": len(group.values)}
        )
        row[group.measure] = str(group.mean)
    yield "Means over speakers, with 95% intervals:"
    yield list(rows.values())[:_MOST_DRAWN]
    if any(row["speakers"] < 2 for row in rows.values()):
        yield "A group with one speaker has no interval."


def draw_groups(groups: Sequence[GroupMean], measures: Mapping[str, tuple[str, str]]) -> "Figure":
    """Draw a panel for each measure, with each group's speakers, mean and interval."""
    from praatprosody.report.canvas import COLOURS, canvas
    from praatprosody.report.lettering import lettering_for

    names = list(dict.fromkeys(group.name for group in groups))[:_MOST_DRAWN]
    titles = {m: f"{label}\n({unit})" if unit else label for m, (label, unit) in measures.items()}
    titles["tone_H%"] = "phrases ending high\n(share)"
    del titles["pause_mean"], titles["phrase_syllables"]
    drawn = [measure for measure in titles if any(group.measure == measure for group in groups)]
    rows = math.ceil(len(drawn) / 4)
    with canvas(7, 0.3 + rows * (0.85 + 0.17 * len(names))) as figure, lettering_for(names):
        panels = list(figure.subplots(rows, 4, sharey=True, squeeze=False).flat)
        for group in (own for own in groups if own.measure in drawn and own.name in names):
            panel, place = panels[drawn.index(group.measure)], names.index(group.name)
            panel.plot(group.values, np.full(len(group.values), place), "|", color="0.7", ms=5)
            panel.hlines(
                place, group.mean.low, group.mean.high, COLOURS[0], linewidth=1.4, zorder=3
            )
            panel.plot(group.mean.value, place, "o", color=COLOURS[0], markersize=4, zorder=3)
        for panel, measure in zip(panels, drawn, strict=False):
            # The interval of two speakers is very wide, and must not set the scale.
            values = np.concatenate([own.values for own in groups if own.measure == measure])
            margin = 0.15 * (np.ptp(values) or 1)
            panel.set_xlim(values.min() - margin, values.max() + margin)
            left, right = panel.get_xlim()
            for own in (own for own in groups if own.measure == measure and own.name in names):
                for edge, cut, head in (
                    (left, own.mean.low < left, "<"),
                    (right, own.mean.high > right, ">"),
                ):
                    if cut:
                        panel.plot(
                            edge, names.index(own.name), head, color=COLOURS[0], ms=4, clip_on=False
                        )
            panel.set_xlabel(titles[measure], size=8)
            panel.locator_params(axis="x", nbins=4)
            panel.tick_params(labelsize=8)
        for panel in panels[len(drawn) :]:
            panel.set_visible(False)
        panels[0].set_yticks(range(len(names)), [name[:24] or _NO_VALUE for name in names])
        panels[0].set_ylim(len(names) - 0.5, -0.5)
        figure.suptitle("Speakers (grey), and their mean with its 95% interval", size="medium")
        return figure
