"""A comparison's tables."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from praatprosody.corpus.columns import table_names
from praatprosody.io.tables import ENCODING, format_rows
from praatprosody.melody.comparison.comparison import Comparison, Material
from praatprosody.melody.comparison.profiles import Profiles
from praatprosody.melody.comparison.speakers import Speakers, effective_number
from praatprosody.melody.comparison.uncertainty import MethodResult, holm
from praatprosody.melody.notation import contour_columns
from praatprosody.speech.spans import Indices

_CORE = ["method", "contour", "numbers", "mean_rank", "group", "rank"]


def tables_of(comparison: Comparison, speakers_known: bool) -> dict[str, pd.DataFrame]:
    """Return each table by the stem of its file's name."""
    groups, findings = comparison.groups, comparison.findings
    makers = {"distances": _distances, "self_distances": _own, "matrix": _matrix}
    tables = {
        name: pd.concat([make(own, groups) for own in findings], ignore_index=True)
        for name, make in makers.items()
    }
    tables["core"] = pd.DataFrame(
        [row for f in findings for row in _core(f, groups)], columns=_CORE
    )
    tables["left_out"] = pd.DataFrame(comparison.left_out, columns=["group", "file", "cause"])
    if not comparison.materials:
        return tables
    with_rooms = np.concatenate([own.with_rooms for own in findings]).clip(0)
    distances = tables["distances"][["method", "a", "b", "distance"]]
    tables["rooms"] = distances.assign(with_rooms=with_rooms)
    tables["speakers"] = _speakers(comparison.materials[0])
    tables["groups"] = _groups(tables["speakers"], tables["left_out"], speakers_known)
    tables |= comparison.contrasts
    if "recordings" in tables:
        tables["recordings"] = tables["recordings"].drop(columns="room_allowance")
    if "symbols" in tables:
        names = {"measure": "feature", "mean": "per_1000", "others": "others_per_1000"}
        names |= {f"mean_{end}": f"per_1000_{end}" for end in ("low", "high")}
        tables["typical_features"] = tables.pop("symbols").rename(columns=names)
        tables["typical_features"].insert(0, "method", findings[0].method)
    return tables


def count_lines(all_profiles: Mapping[str, Profiles], groups: list[str]) -> Iterator[bytes]:
    """Yield each speaker's count of each feature of the profiles. Zeros are left out."""
    header = ["method", "group", "speaker", "feature", "count", "symbols"]
    yield format_rows([header]).encode(ENCODING)
    for method, profiles in all_profiles.items():
        speakers, (names, table) = profiles.speakers, profiles.counts
        # This table has millions of rows, so it is written by hand, and each cell is made once.
        cells = [format_rows([[name]]).rstrip() for name in names]
        for group, own in _people(speakers):
            who = format_rows([[method, groups[group], speakers.names[own[0]]]]).rstrip("\r\n")
            total, counts = int(profiles.symbols[own].sum()), table[own].sum(axis=0).astype(int)
            found = zip(counts.nonzero()[0].tolist(), counts[counts > 0].tolist(), strict=True)
            lines = [f"{who},{cells[column]},{count},{total}\r\n" for column, count in found]
            yield "".join(lines).encode()


def _people(speakers: Speakers) -> Iterator[tuple[int, Indices]]:
    """Yield each real speaker's group and rows. A lone one has a row for each stretch."""
    for group, (members, lone) in enumerate(zip(speakers.members, speakers.lone, strict=True)):
        yield from ((group, own) for own in ([members] if lone else members[:, None]))


def _distances(finding: MethodResult, groups: list[str]) -> pd.DataFrame:
    a, b = zip(*combinations(groups, 2), strict=True)
    pairs = {"method": finding.method, "a": a, "b": b, "distance": finding.distances.clip(0)}
    tests = {"low": finding.low, "high": finding.high, "p": finding.p, "p_holm": holm(finding.p)}
    return pd.DataFrame(pairs | tests)


def _matrix(finding: MethodResult, groups: list[str]) -> pd.DataFrame:
    first = {"method": finding.method, "group": groups}
    cells = squareform(finding.distances.clip(0))
    return pd.DataFrame(first | dict(zip(table_names(groups, first), cells, strict=True)))


def _own(finding: MethodResult, groups: list[str]) -> pd.DataFrame:
    others = squareform(finding.distances.clip(0)) + np.diag([np.nan] * len(groups))
    columns = {
        "method": finding.method,
        "group": groups,
        "self": finding.own[:, 0],
        "self_high": finding.own[:, 1],
        "nearest": [groups[nearest] for nearest in np.nanargmin(others, axis=1)],
        "to_nearest": np.nanmin(others, axis=1),
        "to_others": np.nanmean(others, axis=1),
    }
    return pd.DataFrame(columns)


def _core(finding: MethodResult, groups: list[str]) -> Iterator[list[object]]:
    for ngram, ranks in finding.core.items():
        contour = [finding.method, *contour_columns(ngram, finding.coder).values(), np.mean(ranks)]
        yield from ([*contour, *own] for own in zip(groups, ranks, strict=True))


def _speakers(material: Material) -> pd.DataFrame:
    """`share` is of the group's speech, and `weight` of its profile."""
    speech, speakers, _ = material
    columns = {
        "group": np.take(speech.groups, speakers.groups),
        "speaker": speakers.names,
        "files": np.bincount(speakers.of_talk(speech), minlength=len(speakers.names)),
        "seconds": speakers.seconds,
        "symbols": np.bincount(speakers.of_unit, speech.lengths).astype(int),
        "share": speakers.seconds,
        "weight": speakers.weights,
    }
    rows = np.where(np.take(speakers.lone, speakers.groups), 0, np.arange(len(speakers.names)))
    how = dict.fromkeys(columns, "sum") | {"group": "first", "speaker": "first"}
    table = pd.DataFrame(columns).groupby([speakers.groups, rows]).agg(how).reset_index(drop=True)
    table[["share", "weight"]] /= table.groupby("group")[["share", "weight"]].transform("sum")
    return table


def _groups(speakers: pd.DataFrame, left_out: pd.DataFrame, speakers_known: bool) -> pd.DataFrame:
    own = speakers.groupby("group", sort=False)
    people = {
        "speakers": own.size(),
        "effective_speakers": own["weight"].agg(effective_number),
        "effective_speakers_pooled": own["share"].agg(effective_number),
        "largest_share": own["share"].max(),
    }
    speech = {"files": own["files"].sum(), "minutes": own["seconds"].sum() / 60}
    table = pd.DataFrame(speech | (people if speakers_known else dict.fromkeys(people, np.nan)))
    lost = left_out["group"].value_counts().reindex(table.index, fill_value=0)
    return table.assign(files_left_out=lost).reset_index()
