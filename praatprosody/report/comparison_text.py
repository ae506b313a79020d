"""What a comparison shows and what it cannot, in plain words."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from praatprosody.corpus.result import some_of

WELL_SUPPORTED = 70  # percent of resamples that have a branch
FEW_SPEAKERS = 5  # four against four is the least that can reach p < 0.05 at all
FEW_MINUTES = 2.0

_MOST_NAMED, _MOST_PRINTED, _MOST_SAID = 6, 45, 3
_NUMBERS = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six", 7: "seven", 8: "eight", 9: "nine"}


class Wording(NamedTuple):
    """A measure's heading, its unit, how to say that a group has more or less, and its format."""

    title: str
    unit: str
    more: str
    less: str
    format: str = ".1f"


WORDINGS = {
    "articulation_rate": Wording(
        "Tempo", "syllables a second, without pauses", "a faster tempo", "a slower tempo"
    ),
    "syllable_npvi": Wording(
        "Rhythm",
        "nPVI, how much neighbouring syllables differ in length",
        "less even syllables",
        "more even syllables",
        ".0f",
    ),
    "f0_span": Wording(
        "Pitch span",
        "semitones, from 10% to 90% of F0",
        "a wider pitch span",
        "a narrower pitch span",
    ),
    "f0_movement": Wording(
        "Steepness", "semitones a second, up or down", "steeper movements", "gentler movements"
    ),
    "tone_H%": Wording("Final rises", "of phrases", "more final rises", "fewer final rises", ".0%"),
    "accents_per_phrase": Wording("Accents", "in a phrase", "more accents", "fewer accents"),
    "above_noise": Wording(
        "Voice above noise", "dB, counted up to 40", "less noise", "more noise", ".0f"
    ),
    "decay": Wording(
        "Dying away", "dB in 80 ms, lowered by echo and noise", "less echo", "more echo", ".0f"
    ),
    "bass": Wording(
        "Bass", "dB, below 250 Hz against 250 to 1000 Hz", "more bass", "less bass", ".0f"
    ),
}


@dataclass(frozen=True, eq=False)
class Facts:
    """A comparison's tables by name, and what else its reader needs.

    `coders` has each method's coder, the leading method first. `lone` groups have one speaker.
    """

    groups: Sequence[str]
    tables: Mapping[str, pd.DataFrame]
    level: float
    settings: Mapping[str, Any]
    coders: Mapping[str, str]
    trackers: Sequence[str]
    speakers_known: bool
    lone: Sequence[str]
    shared_names: int
    notes: Sequence[str]

    @property
    def dealt(self) -> str:
        return "speakers" if self.speakers_known else "recordings"

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """The leading method's distances."""
        return self.rows("distances", method=next(iter(self.coders)))

    @cached_property
    def separated(self) -> list[str]:
        """The groups that differ from at least one other."""
        differing = self.pairs[self.pairs["p_holm"] < self.level]
        return [group for group in self.groups if group in {*differing["a"], *differing["b"]}]

    def rows(self, name: str, **wanted: str) -> pd.DataFrame:
        table = self.tables[name]
        return table[(table[list(wanted)] == pd.Series(wanted)).all(axis=1)]

    def found(self, name: str, group: str) -> list[dict[Any, Any]]:
        """Return a table's significant rows for a group, the surest first."""
        if name not in self.tables:
            return []
        own = self.rows(name, group=group).sort_values("p", kind="stable")
        return own[own["p_holm"] < self.level].to_dict("records")


def summary(facts: Facts) -> Iterator[str | list[dict[Any, Any]]]:
    if "groups" in facts.tables:
        shown = ["group", "files", "minutes", "speakers", "effective_speakers"]
        yield facts.tables["groups"][shown if facts.speakers_known else shown[:3]].to_dict(
            "records"
        )
    if len(facts.pairs) <= _MOST_PRINTED:
        yield facts.pairs.to_dict("records")
    yield answer(facts)
    yield from how_groups_differ(facts)
    yield from caveats(facts)
    yield "Open report.html for the measures, examples to hear, and the other methods."


def answer(facts: Facts) -> str:
    """Say which groups differ in melody, by the leading method and after Holm's correction."""
    groups, tested = facts.groups, facts.pairs.dropna(subset="p")
    if tested.empty:
        return f"{listed(groups)} could not be tested, so the distances between them may be chance."
    differs = tested["p_holm"] < facts.level
    apart, alike = (
        list(zip(own["a"], own["b"], strict=True)) for own in (tested[differs], tested[~differs])
    )
    if not apart:
        start = "None of " if len(groups) > 2 else ""
        verb = "was told apart from another" if start else "were not told apart"
        return f"{start}{listed([g for g in groups if g not in facts.lone])} {verb} by melody."
    counts = Counter(group for pair in apart for group in pair)
    distinct = [group for group in groups if counts[group] == len(groups) - 1]
    if len(distinct) == len(groups):
        verb = "all differ from each other" if len(groups) > 2 else "differ"
        return f"{listed(groups)} {verb} in melody."
    sentences = []
    if distinct:
        verb, others = "each differ" if distinct[1:] else "differs", len(groups) - 1
        sentences.append(
            f"{listed(distinct)} {verb} from the other {_NUMBERS.get(others, others)} in melody."
        )
    apart = [pair for pair in apart if not set(pair) & set(distinct)]
    if apart and len(alike) <= differs.sum():
        sentences += _pair_sentences(alike, "was not told apart from", "or")
        sentences.append(
            "Every other pair that could be tested differs."
            if facts.lone
            else "Every other pair differs."
        )
    elif apart:
        sentences += _pair_sentences(apart, "differs from", "and")
        sentences.append("No other pair was told apart.")
    else:
        rest = [group for group in groups if group not in distinct]
        sentences.append(f"{listed(rest)} were not told apart.")
    return " ".join(sentences)


def how_groups_differ(facts: Facts) -> Iterator[str]:
    """Yield a sentence for each group that was separated. Of two groups, the first says it all."""
    two = len(facts.groups) == 2
    unexplained = []
    for group in facts.separated[: 1 if two else None]:
        ways = [_measure(row) for row in facts.found("measures", group)]
        ways += [_symbol(row) for row in facts.found("typical_features", group)[:1]]
        if ways:
            start = (
                f"Compared with {facts.groups[1]}, {group} has"
                if two
                else f"{group} stands out with"
            )
            yield f"{start} {listed(ways[:_MOST_SAID])}."
        else:
            unexplained.append(group)
    if unexplained:
        whom = "" if two else f"For {listed(unexplained)}, no"
        yield (
            f"{whom or 'No'} single measure differs by more than chance and the recordings could "
            "explain."
        )


def how_recordings_differ(facts: Facts) -> Iterator[str]:
    two = len(facts.groups) == 2
    for group in facts.groups[: 1 if two else None]:
        if ways := [_measure(row) for row in facts.found("recordings", group)]:
            others = f"those of {facts.groups[1]}" if two else "the others"
            yield f"Compared with {others}, the recordings of {group} have {listed(ways)}."


def caveats(facts: Facts) -> Iterator[str]:
    yield from facts.notes
    core = facts.tables["core"].groupby("method", sort=False)["contour"].nunique()
    for method, size in core[core < facts.settings["core"]].items():
        yield f"The groups share only {size} core contours for {method}."
    if len(facts.trackers) > 1:
        yield (
            "The groups' pitch comes from different trackers, which alone can set them apart: "
            f"{listed(sorted(facts.trackers))}."
        )
    if len(left_out := facts.tables["left_out"]):
        counts = left_out["group"].replace("", "no group").value_counts(sort=False)
        where = listed([f"{count} of {group}" for group, count in counts.items()])
        yield f"Files left out: {where}. left_out.csv names them."
    if "groups" in facts.tables:
        yield from _about_speakers(facts)
        if facts.settings["backend"]:
            yield "Trained models cannot be resampled, so their distances have no tests."
    else:
        yield (
            "A trained model does not keep its speakers, so there are no tests, intervals or "
            "branch support, and a language cannot be told from a voice or a room. On a few hours "
            "of speech the paper's distance is largely chance. Give the sound or its codes to "
            "learn how sure it is."
        )


def listed(items: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


def _about_speakers(facts: Facts) -> Iterator[str]:
    groups = facts.tables["groups"].set_index("group")
    if not facts.speakers_known:
        yield (
            "The speakers are unknown, so each recording counts as one. If anybody speaks in "
            "several, the p-values and intervals are too small, and a difference may be one of "
            "voices, not of languages. Name the speakers with `fields='{speaker}/{item}'` or "
            "`metadata=`."
        )
    if facts.lone:
        yield (
            f"There is only one {facts.dealt[:-1]} in {_some(facts.lone)}: too few to tell a "
            "language from a voice. Pairs with such a group have no p-value, and its intervals and "
            "branch support describe that voice alone."
        )
    if len(few := groups.query(f"speakers > 1 and effective_speakers < {FEW_SPEAKERS}")):
        yield (
            f"There are in effect fewer than {FEW_SPEAKERS} speakers in {_some(list(few.index))}: "
            "too few to tell a language from a voice. The tests can find little, and the "
            "intervals and branch support look surer than they are."
        )
    if facts.speakers_known and facts.shared_names:
        yield (
            f"Speakers' names that occur in several groups ({facts.shared_names}) were taken for "
            "different people. If they are the same people, give `paired=True` for a sharper test."
        )
    if len(short := groups.query(f"minutes < {FEW_MINUTES}")):
        yield (
            f"There is too little speech in {_some(list(short.index))} to show any but a large "
            f"difference: under {FEW_MINUTES:g} minutes without the pauses."
        )


def _pair_sentences(pairs: list[tuple[str, str]], verb: str, joint: str) -> Iterator[str]:
    """Cover the pairs in few sentences, by starting with the group that is in most of them."""
    while pairs:
        ((group, _),) = Counter(name for pair in pairs for name in pair).most_common(1)
        partners = [a if b == group else b for a, b in pairs if group in (a, b)]
        yield f"{group} {verb} {listed(partners, joint)}."
        pairs = [pair for pair in pairs if group not in pair]


def _measure(row: Mapping[str, Any]) -> str:
    wording = WORDINGS[row["measure"]]
    own, others = (format(row[name], f"z{wording.format}") for name in ("mean", "others"))
    way = wording.more if row["mean"] > row["others"] else wording.less
    return f"{way} ({own} against {others} {wording.unit.partition(',')[0]})"


def _symbol(row: Mapping[str, Any]) -> str:
    own, others = row["per_1000"] / 1000, row["others_per_1000"] / 1000
    way = "more" if own > others else "less"
    return f'{way} of "{row["feature"]}" ({own:.0%} against {others:.0%} of its symbols)'


def _some(groups: Sequence[str]) -> str:
    return some_of([f'"{group}"' for group in groups], _MOST_NAMED)
