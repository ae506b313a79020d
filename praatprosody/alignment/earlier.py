"""The TextGrid of an earlier run, with what the user has done to it since."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from praatprosody.alignment.corrections import Corrected, Written, find_corrected, fingerprint
from praatprosody.alignment.tiers import Layers
from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.outline import is_same_recording
from praatprosody.io.textgrid import read_textgrid
from praatprosody.speech.tiers import Grid, Tier

NOTES = "alignment"


class Edits(NamedTuple):
    """`grid` has the input's tiers, as edited. `added` are tiers that only the result has.

    `corrected` goes by the names of each speaker's tiers of utterances and of words.
    """

    grid: Grid
    added: Sequence[Tier] = ()
    corrected: Mapping[str, list[Corrected]] = {}


class Made(NamedTuple):
    """What the journal notes of one speaker: their tiers' names, and each of their utterances."""

    spoken: str
    names: Sequence[str]
    written: Sequence[Written]


def notes_on(given: Grid, made: Sequence[Made], end: float) -> dict[str, Any]:
    tiers = [(tier.name, fingerprint(tier.labelled)) for tier in given.tiers]
    return {NOTES: {"given": tiers, "made": made, "end": end}}


def find_edits(analysis: Analysis, given: Grid) -> Edits:
    """A tier of the input may be edited in the result too. If both have changed, the input wins."""
    if (earlier := analysis.source.earlier) is None:
        return Edits(given)
    if not is_same_recording(analysis, earlier.notes, earlier.notes[NOTES]["end"]):
        analysis.notes.append("This is another recording than the one that you corrected.")
        return Edits(given)
    notes, tiers = earlier.notes[NOTES], read_textgrid(earlier.path).tiers
    by_name = defaultdict(list)
    for tier in tiers:
        by_name[tier.name].append(tier)
    copies = {(name, was): by_name[name].pop(0) for name, was in notes["given"] if by_name[name]}
    kept = [copies.get((tier.name, fingerprint(tier.labelled)), tier) for tier in given.tiers]
    corrected = {}
    for spoken, names, written in notes["made"]:
        ours = [by_name[name].pop().labelled if by_name[name] else [] for name in names]
        corrected[spoken] = corrected[names[0]] = find_corrected(
            [Written(*own) for own in written], Layers(*ours)
        )
    added = [tier for tier in tiers if any(tier is own for own in by_name[tier.name])]
    return Edits(replace(given, tiers=tuple(kept)), added, corrected)
