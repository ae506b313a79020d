"""What the journal keeps of one speaker's tiers, so that a later run can tell the user's edits."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from praatprosody.corpus.journal import Notes
from praatprosody.io.atomic import digest
from praatprosody.speech.marks import STARS, Marks
from praatprosody.speech.matching import pair_by_time, spellings, word_at
from praatprosody.speech.tiers import Interval, Word

Indices = Mapping[str, Iterable[int]]  # by a tier's role

_CLEARLY_MORE = 3  # labels; fewer may be a new model's changes that the user has undone by hand


@dataclass(frozen=True)
class Written:
    """Our tiers as we wrote them, by the index of each unit that is on the score tier now.

    `corrected` are the labels that were the user's even then. The tiers alone no longer show one
    of those once a model has come to agree with it. `inherited` came with the input: under a role
    its edits, under "ROLE checked" its checks, and under "ROLE=LABEL" every label that it offered.
    """

    labels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    corrected: Indices = field(default_factory=dict)
    inherited: Indices = field(default_factory=dict)
    spelling: str = ""
    melody: str | None = None


def written_notes(
    units: Sequence[Word],
    scores: Sequence[str],
    labels: Mapping[str, Sequence[str]],
    corrected: Indices,
    inherited: Indices,
) -> dict[str, Any]:
    # As text, which costs little memory in the journal of a large corpus.
    return {
        "units": " ".join(
            f"{unit.start:.4f} {unit.end:.4f} {score}"
            for unit, score in zip(units, scores, strict=True)
        ),
        "labels": json.dumps(labels, separators=(",", ":")),
        "corrected": {role: sorted(own) for role, own in corrected.items() if own},
        "inherited": {role: sorted(own) for role, own in inherited.items() if own},
        "spelling": spelling_digest(units),
    }


def spelling_digest(words: Sequence[Word]) -> str:
    return digest("\0".join(spellings(words)).encode())[:12]


def as_written(marks: Marks, versions: Sequence[Notes]) -> Written:
    """Find the version that these tiers were edited from, by its scores.

    That is not the newest if the TextGrid was open in Praat during a run, and was saved after it.
    """
    scored = marks.scores.labelled
    noted = [own["voices"][marks.owner] for own in versions if marks.owner in own.get("voices", {})]
    found = [_read(own, scored) for own in noted]
    share, best = found[0] if found else (0.0, Written())
    for older_share, older in found[1:]:
        alike = abs(older_share - share) < 0.005
        if _explained(marks, older, best) >= _CLEARLY_MORE if alike else older_share > share:
            share, best = older_share, older
    return best if share > 0.5 else Written(melody=best.melody)


def _explained(marks: Marks, older: Written, newer: Written) -> int:
    """Count how many more of the models' labels are those of the older version than the newer."""
    count = 0
    for role in older.labels.keys() & newer.labels.keys():
        corrected = set(newer.corrected.get(role, ()))
        labels = marks.labels(marks.scores.labelled, role), older.labels[role], newer.labels[role]
        for index, (shown, old, new) in enumerate(zip(*labels, strict=True)):
            count += 0 if index in corrected else (shown == old) - (shown == new)
    return count


def _read(notes: Notes, scored: Sequence[Interval]) -> tuple[float, Written]:
    """Return the share of the scores that are as they were noted, and the notes by unit."""
    if "units" not in notes:  # release 0.1.0 noted the times of the corrected stars
        indices = [i for i in word_at(scored, notes["corrected"]) if i is not None]
        return 0.75, Written(corrected={STARS: indices}, melody=notes["melody"])
    cells = notes["units"].split()
    units = list(map(Interval, map(float, cells[::3]), map(float, cells[1::3]), cells[2::3]))
    texts = [unit.text for unit in scored]
    in_order = texts == cells[2::3]
    pairs = {i: i for i in range(len(units))} if in_order else pair_by_time(scored, units)
    now = {old: new for new, old in pairs.items()}
    labels = {
        role: [own[pairs[i]] if i in pairs else "" for i in range(len(scored))]
        for role, own in json.loads(notes["labels"]).items()
    }
    corrected, inherited = (
        {role: [now[i] for i in own if i in now] for role, own in notes[key].items()}
        for key in ("corrected", "inherited")
    )
    same = sum(texts[new] == units[old].text for new, old in pairs.items())
    written = Written(labels, corrected, inherited, notes["spelling"], notes["melody"])
    return same / len(scored) if scored else 1.0, written
