"""A finished comparison, and its tables."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.distance import squareform

from praatprosody.io.tables import ENCODING, format_rows
from praatprosody.melody.coded_speech import CodedSpeech
from praatprosody.melody.comparison.profiles import Profiles
from praatprosody.melody.comparison.speakers import Speakers, effective_number
from praatprosody.melody.comparison.uncertainty import Finding
from praatprosody.melody.notation import contour_columns
from praatprosody.speech.units import Floats

Table = list[dict[str, Any]]


class Sample(NamedTuple):
    speech: CodedSpeech
    speakers: Speakers


@dataclass(eq=False)
class Comparison:
    """`samples` has the speech in each coder's symbols, and is empty if models were compared.

    The first of `samples` and of `findings` leads.
    """

    settings: Mapping[str, Any]
    samples: list[Sample]
    speakers_known: bool
    groups: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    profiles: dict[str, Profiles] = field(default_factory=dict)
    trackers: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def distance_rows(self, finding: Finding) -> Table:
        columns = finding.distances.clip(0), finding.low, finding.high, finding.p, finding.p_holm
        return [
            {"method": finding.method, "a": a, "b": b}
            | dict(zip(("distance", "low", "high", "p", "p_holm"), values, strict=True))
            for (a, b), values in zip(
                combinations(self.groups, 2), np.transpose(columns).tolist(), strict=True
            )
        ]

    def matrix(self, finding: Finding) -> Floats:
        return np.asarray(squareform(finding.distances.clip(0)))

    def own_rows(self, finding: Finding) -> Table:
        others = self.matrix(finding) + np.diag([np.inf] * len(self.groups))
        return [
            {
                "method": finding.method,
                "group": group,
                "self": own,
                "self_high": high,
                "nearest": self.groups[row.argmin()],
                "to_nearest": float(row.min()),
                "to_others": float(row[np.isfinite(row)].mean()),
            }
            for group, (own, high), row in zip(
                self.groups, finding.own.tolist(), others, strict=True
            )
        ]

    def core_rows(self, finding: Finding) -> Table:
        return [
            {"method": finding.method, **contour_columns(ngram, finding.coder)}
            | {"mean_rank": float(np.mean(ranks)), "group": group, "rank": rank}
            for ngram, ranks in finding.core.items()
            for group, rank in zip(self.groups, ranks, strict=True)
        ]

    @cached_property
    def speaker_rows(self) -> Table:
        """A row for each speaker. `share` is of the group's speech, `weight` of its profile."""
        speech, speakers = self.samples[0]
        owners = speakers.of_unit[np.flatnonzero(np.diff(speech.unit_talks, prepend=-1))]
        files = defaultdict(set)
        for talk, owner in zip(speech.talks, owners.tolist(), strict=True):
            files[owner].add((talk.file, talk.identity.person))
        symbols, rows = np.bincount(speakers.of_unit, speech.lengths), []
        for group, members, lone in zip(self.groups, speakers.members, speakers.lone, strict=True):
            seconds, weight = speakers.seconds[members].sum(), speakers.weights[members].sum()
            rows += [
                {
                    "group": group,
                    "speaker": speakers.names[own[0]],
                    "files": sum(len(files[owner]) for owner in own.tolist()),
                    "seconds": float(speakers.seconds[own].sum()),
                    "symbols": int(symbols[own].sum()),
                    "share": float(speakers.seconds[own].sum() / seconds),
                    "weight": float(speakers.weights[own].sum() / weight),
                }
                for own in ([members] if lone else members[:, None])
            ]
        return rows

    @cached_property
    def group_rows(self) -> Table:
        """Where speakers are unknown, their columns are empty."""
        by_group = defaultdict(list)
        for row in self.speaker_rows if self.samples else []:
            by_group[row["group"]].append(row)
        rows = []
        for group, own in by_group.items():
            shares, weights = (np.array([row[key] for row in own]) for key in ("share", "weight"))
            people = {
                "speakers": len(own),
                "effective_speakers": effective_number(weights),
                "effective_speakers_pooled": effective_number(shares),
                "largest_share": float(shares.max()),
            }
            rows.append(
                {
                    "group": group,
                    "files": sum(row["files"] for row in own),
                    "minutes": sum(row["seconds"] for row in own) / 60,
                    **(people if self.speakers_known else dict.fromkeys(people)),
                }
            )
        return rows

    def count_table(self) -> Iterator[bytes]:
        """Yield each speaker's count of each feature of the profiles. Zeros are left out."""
        header = ["method", "group", "speaker", "feature", "count", "symbols"]
        yield format_rows([header]).encode(ENCODING)
        for method, profiles in self.profiles.items():
            speakers, (names, table) = profiles.speakers, profiles.counts
            # Thousands of speakers share the features, so each is made a cell once.
            cells = [format_rows([[name]]).rstrip() for name in names]
            for group, members, lone in zip(
                self.groups, speakers.members, speakers.lone, strict=True
            ):
                for own in [members] if lone else members[:, None]:
                    who = format_rows([[method, group, speakers.names[own[0]]]]).rstrip("\r\n")
                    total, counts = int(profiles.symbols[own].sum()), table[own].sum(axis=0)
                    lines = (
                        f"{who},{cell},{count},{total}\r\n"
                        for cell, count in zip(cells, counts.astype(int).tolist(), strict=True)
                        if count
                    )
                    yield "".join(lines).encode()

    @property
    def shared_names(self) -> int:
        """Count the speakers' names that several groups have, but that were not paired."""
        speakers = self.samples[0].speakers
        people = {
            (name, person)
            for name, person, group in zip(
                speakers.names, speakers.persons, speakers.groups, strict=True
            )
            if not speakers.lone[group]
        }
        return sum(count > 1 for count in Counter(name for name, _ in people).values())
