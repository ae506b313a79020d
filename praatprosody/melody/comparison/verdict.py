"""What a comparison shows and what it cannot, in plain words."""

from collections.abc import Iterator, Sequence

import numpy as np

from praatprosody.melody.comparison.comparison import Comparison

LEVEL = 0.05
FEW_SPEAKERS = 5  # four against four is the least that can reach p < 0.05 at all
FEW_MINUTES = 2.0

_MOST_NAMED = 6


def headline(comparison: Comparison) -> str:
    leading = comparison.findings[0]
    start = f"{len(comparison.groups)} groups were compared. The main method is {leading.method}."
    tested = int(np.isfinite(leading.p).sum())
    if not tested:
        return f"{start} No pair could be tested, so these distances may be chance."
    dealt = "speakers" if comparison.speakers_known else "recordings"
    return (
        f"{start} With whole {dealt} permuted, it separates {np.sum(leading.p < LEVEL)} of "
        f"{tested} {'pairs' if tested > 1 else 'pair'} at p < {LEVEL}"
        + (
            f", and {np.sum(leading.p_holm < LEVEL)} after Holm's correction. Before that "
            f"correction, {LEVEL:.0%} of pairs would be separated by chance alone."
            if tested > 1
            else "."
        )
    )


def caveats(comparison: Comparison) -> Iterator[str]:
    yield from comparison.notes
    for finding in comparison.findings:
        if 0 < len(finding.core) < comparison.settings["core"]:
            yield f"The groups share only {len(finding.core)} core contours for {finding.method}."
    if len(comparison.trackers) > 1:
        yield (
            "The groups' pitch comes from different trackers, which alone can set them apart: "
            f"{' and '.join(sorted(comparison.trackers))}."
        )
    if not comparison.samples:
        yield (
            "A trained model does not keep its speakers, so there are no tests, intervals or "
            "branch support, and a language cannot be told from a voice. On a few hours of speech "
            "the paper's distance is largely chance. Give the sound or its codes to learn how "
            "sure it is."
        )
        return
    rows, speakers = comparison.group_rows, comparison.samples[0].speakers
    lone = [row["group"] for row, one in zip(rows, speakers.lone, strict=True) if one]
    if not comparison.speakers_known:
        yield (
            "The speakers are unknown, so each recording counts as one. If anybody speaks in "
            "several, the p-values and intervals are too small, and a difference may be one of "
            "voices, not of languages. Name the speakers with `fields='{speaker}/{item}'` or "
            "`metadata=`."
        )
    if lone:
        what = "speaker" if comparison.speakers_known else "recording"
        yield (
            f"There is only one {what} in {_listed(lone)}: too few to tell a language from a "
            "voice. Pairs with such a group have no p-value, and its intervals and branch support "
            "describe that voice alone."
        )
    if comparison.speakers_known:
        few = [
            row["group"]
            for row in rows
            if row["speakers"] > 1 and row["effective_speakers"] < FEW_SPEAKERS
        ]
        if few:
            yield (
                f"There are in effect fewer than {FEW_SPEAKERS} speakers in {_listed(few)}: "
                "too few to tell a language from a voice. The tests can find little, and the "
                "intervals and branch support look surer than they are."
            )
        if count := comparison.shared_names:
            yield (
                f"Speakers' names that occur in several groups ({count}) were taken for different "
                "people. If they are the same people, give `paired=True` for a sharper test."
            )
    if short := [row["group"] for row in rows if row["minutes"] < FEW_MINUTES]:
        yield (
            f"There is too little speech in {_listed(short)} to show any but a large difference: "
            f"under {FEW_MINUTES:g} minutes without the pauses."
        )
    if any(finding.method != "paper" and finding.core for finding in comparison.findings):
        yield "Trained models cannot be resampled, so their distances have no tests or intervals."


def _listed(groups: Sequence[str]) -> str:
    more = f" and {len(groups) - _MOST_NAMED} more" if len(groups) > _MOST_NAMED else ""
    return ", ".join(f'"{group}"' for group in groups[:_MOST_NAMED]) + more
