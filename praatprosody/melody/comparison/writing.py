"""A comparison's tables, figures and report, handed to its run."""

from collections import Counter
from functools import partial
from typing import Any

from praatprosody import contracts, registry
from praatprosody.corpus.outputs import Outputs
from praatprosody.melody.comparison.clips import cut_clips
from praatprosody.melody.comparison.comparison import Comparison
from praatprosody.melody.comparison.speakers import Speakers
from praatprosody.melody.comparison.tables import count_lines, tables_of
from praatprosody.melody.comparison.tree import grow, newick
from praatprosody.melody.comparison.typical import find_examples, typical_contours
from praatprosody.melody.comparison.uncertainty import LEVEL, MethodResult
from praatprosody.melody.notation import contour_columns, sketch
from praatprosody.report.comparison_page import format_page
from praatprosody.report.comparison_text import Facts, summary

_TYPICAL = ["group", "contour", "numbers", "per_1000", "others_per_1000", "score"]
_EXAMPLE = ["file", "speaker", "start", "end"]


def write_comparison(run: Outputs, comparison: Comparison, speakers_known: bool) -> None:
    tables = tables_of(comparison, speakers_known)
    for name, table in tables.items():
        run.write_table(f"{name}.csv", table)
    trees = {own.method: _write_tree(run, comparison, own) for own in comparison.findings}
    contours, lone, shared_names = [], [], 0
    if comparison.materials:
        run.write("counts.csv", count_lines(comparison.profiles, comparison.groups))
        contours, speakers = _write_contours(run, comparison), comparison.materials[0].speakers
        lone = [name for name, alone in zip(comparison.groups, speakers.lone, strict=True) if alone]
        shared_names = _shared_names(speakers)
    facts = Facts(
        groups=comparison.groups,
        tables=tables,
        level=LEVEL,
        settings=comparison.settings,
        coders={own.method: own.coder for own in comparison.findings},
        trackers=comparison.trackers,
        speakers_known=speakers_known,
        lone=lone,
        shared_names=shared_names,
        notes=comparison.notes,
    )
    run.write("report.html", format_page(facts, run.result, trees, contours))
    run.say(*summary(facts))


def _write_tree(run: Outputs, comparison: Comparison, finding: MethodResult) -> str:
    """Write one method's tree, and return the name of its vector figure."""
    from praatprosody.report.dendrogram import draw_dendrogram

    branches = grow(finding.distances, finding.resampled, comparison.settings["linkage"])
    leads = finding is comparison.findings[0]
    stem = "dendrogram" if leads else f"dendrogram-{finding.method}"
    run.write(f"{stem}.nwk", newick(branches, comparison.groups).encode())
    draw = partial(draw_dendrogram, branches, comparison.groups, finding.method)
    for form in ["svg", "png"] if leads else ["svg"]:
        run.figure(f"{stem}.{form}", draw)
    return f"{stem}.svg"


def _write_contours(run: Outputs, comparison: Comparison) -> list[dict[str, Any]]:
    """Write each group's typical contours. Return them with their shapes and clips."""
    from praatprosody.report.typical import draw_typical

    speech, speakers, _ = comparison.materials[-1]
    plugin, typical = registry.coder(speech.coder), list(typical_contours(speech, speakers))
    drawing = comparison.settings["examples"], comparison.settings["seed"]
    examples = [find_examples(speech, speakers, own.group, own.ngram, *drawing) for own in typical]
    clips = cut_clips(speech.talks, [example for own in examples for example in own])
    contours: list[dict[str, Any]] = [
        {
            "group": comparison.groups[group],
            **contour_columns(ngram, speech.coder),
            **dict(zip(_TYPICAL[3:], map(float, rates), strict=True)),
            "words": [contracts.describe(plugin, token) for token in ngram],
            "corners": sketch(ngram, speech.coder),
            "examples": [
                {"file": (talk := speech.talks[one.talk]).file, "speaker": talk.identity.name}
                | {"start": one.start, "end": one.end, "clip": clips.get(one)}
                for one in own
            ],
        }
        for (group, ngram, *rates), own in zip(typical, examples, strict=True)
    ]
    rows = [contour | example for contour in contours for example in contour["examples"] or [{}]]
    run.write_table("typical.csv", rows, [*_TYPICAL, *_EXAMPLE])
    for form in ["png", "svg"] if any(contour["corners"] for contour in contours) else []:
        run.figure(f"typical.{form}", partial(draw_typical, contours))
    return contours


def _shared_names(speakers: Speakers) -> int:
    """Count the speakers' names that several groups have, but that were not paired."""
    everyone = zip(speakers.names, speakers.persons, speakers.groups, strict=True)
    people = {(name, person) for name, person, group in everyone if not speakers.lone[group]}
    return sum(count > 1 for count in Counter(name for name, _ in people).values())
