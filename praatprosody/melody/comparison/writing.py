"""A comparison's tables, figures and report."""

from typing import Any

import numpy as np
from scipy.spatial.distance import squareform

from praatprosody import registry
from praatprosody.corpus.columns import table_names
from praatprosody.corpus.outputs import Outputs
from praatprosody.io.tables import ENCODING, format_rows
from praatprosody.melody.comparison.clips import cut_clips
from praatprosody.melody.comparison.comparison import Comparison, Table
from praatprosody.melody.comparison.tree import grow, newick
from praatprosody.melody.comparison.typical import (
    Typical,
    find_examples,
    most_typical,
    typical_contours,
)
from praatprosody.melody.comparison.uncertainty import Finding
from praatprosody.melody.comparison.verdict import LEVEL, caveats, headline
from praatprosody.melody.notation import contour_columns, sketch

_MOST_PRINTED = 45
_RATES = ("per_1000", "others_per_1000", "score")
_EXAMPLE = ("file", "speaker", "start", "end")
_CORE = ("method", "contour", "numbers", "mean_rank", "group", "rank")


def write_comparison(run: Outputs, comparison: Comparison) -> None:
    from praatprosody.report.report import format_report

    methods = [_method(run, comparison, finding) for finding in comparison.findings]
    run.write_table("distances.csv", [row for own in methods for row in own["distances"]])
    run.write_table("self_distances.csv", [row for own in methods for row in own["own"]])
    run.write_table("core.csv", [row for own in methods for row in own["core"]], _CORE)
    matrix = [
        [own["name"], group, *row]
        for own in methods
        for group, row in zip(comparison.groups, own["matrix"], strict=True)
    ]
    header = ["method", "group", *table_names(comparison.groups, ["method", "group"])]
    run.write("matrix.csv", format_rows([header, *matrix]).encode(ENCODING))
    contours, features = [], []
    if comparison.samples:
        run.write_table("groups.csv", comparison.group_rows)
        run.write_table("speakers.csv", comparison.speaker_rows)
        run.write("counts.csv", comparison.count_table())
        contours, features = _contours(run, comparison), _features(run, comparison)
    verdict, warnings = headline(comparison), list(caveats(comparison))
    page = format_report(
        headline=verdict,
        caveats=warnings,
        failures=run.result.failures,
        groups=comparison.groups,
        group_rows=comparison.group_rows,
        speakers_known=comparison.speakers_known,
        methods=methods,
        contours=contours,
        features=features,
        level=LEVEL,
        settings=comparison.settings,
        record=run.result.record,
    )
    run.write("report.html", page)
    if comparison.samples:
        shown = ("group", "files", "minutes", "speakers", "effective_speakers")
        columns = shown if comparison.speakers_known else shown[:3]
        run.say([{name: row[name] for name in columns} for row in comparison.group_rows])
    if len(methods[0]["distances"]) <= _MOST_PRINTED:
        run.say(methods[0]["distances"])
    run.say(verdict, *warnings, "Open report.html for the trees, the other methods and examples.")


def _method(run: Outputs, comparison: Comparison, finding: Finding) -> dict[str, Any]:
    """Write one method's tree, and return all that the tables and the report show of it."""
    from praatprosody.report.dendrogram import draw_dendrogram

    branches = grow(finding.distances, finding.resampled, comparison.settings["linkage"])
    leads = finding is comparison.findings[0]
    stem = "dendrogram" if leads else f"dendrogram-{finding.method}"
    run.write(f"{stem}.nwk", newick(branches, comparison.groups).encode())
    formats = ["svg", "png"] if leads else ["svg"]
    figures = draw_dendrogram(branches, comparison.groups, finding.method, formats)
    for form, figure in figures.items():
        run.write(f"{stem}.{form}", figure)
    return {
        "name": finding.method,
        "coder": finding.coder.partition(":")[0],
        "distances": comparison.distance_rows(finding),
        "matrix": comparison.matrix(finding).tolist(),
        "p": squareform(finding.p, checks=False).tolist(),
        "p_holm": squareform(finding.p_holm, checks=False).tolist(),
        "tested": bool(np.isfinite(finding.p).any()),
        "supported": any(branch.support is not None for branch in branches),
        "own": comparison.own_rows(finding),
        "core": comparison.core_rows(finding),
        "tree": figures["svg"],
    }


def _contours(run: Outputs, comparison: Comparison) -> Table:
    from praatprosody.report.comparison import draw_typical

    (speech, speakers), settings = comparison.samples[-1], comparison.settings
    contours: Table = [
        _rates(comparison, typical)
        | contour_columns(typical.name, speech.coder)
        | {
            "corners": sketch(typical.name, speech.coder),
            "examples": find_examples(
                speech,
                speakers,
                typical.group,
                typical.name,
                settings["examples"],
                settings["seed"],
            ),
        }
        for typical in typical_contours(speech, speakers)
    ]
    clips = cut_clips(
        speech.talks, [example for contour in contours for example in contour["examples"]]
    )
    for contour in contours:
        contour["examples"] = [
            {
                "file": speech.talks[own.talk].file,
                "speaker": speech.talks[own.talk].identity.name,
                "clip": clips.get(own),
            }
            | {"start": own.start, "end": own.end, "around": own.around}
            for own in contour["examples"]
        ]
    rows = [contour | example for contour in contours for example in contour["examples"] or [{}]]
    run.write_table("typical.csv", rows, ["group", "contour", "numbers", *_RATES, *_EXAMPLE])
    if any(contour["corners"] for contour in contours):
        run.figure("typical.png", lambda: draw_typical(contours))
    return contours


def _features(run: Outputs, comparison: Comparison) -> Table:
    method, profiles = next(iter(comparison.profiles.items()))
    rows = [
        {"method": method, "feature": typical.name, **_rates(comparison, typical)}
        for typical in most_typical(profiles.counts, profiles.symbols, profiles.speakers)
    ]
    run.write_table("typical_features.csv", rows, ["method", "group", "feature", *_RATES])
    # Without parts, the features are the contours over again.
    return rows if hasattr(registry.coder(comparison.samples[0].speech.coder), "parts") else []


def _rates(comparison: Comparison, typical: Typical) -> dict[str, Any]:
    rates = dict(zip(_RATES, map(float, typical[2:]), strict=True))
    return {"group": comparison.groups[typical.group], **rates}
