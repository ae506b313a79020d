"""Which tiers of a transcript hold what was said, and who said it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from praatprosody.errors import ProsodyError
from praatprosody.speech.marks import find_marks
from praatprosody.speech.tiers import Grid, Interval, Tier, seconds_covered
from praatprosody.speech.transcript import Role
from praatprosody.speech.word_tiers import find_tier, list_tiers, not_words


def _named(*names: str) -> re.Pattern[str]:
    """Match any of the names where it stands apart from other letters, or before ELAN's "T"."""
    return re.compile(rf"(?<![^\W\d_])(?i:{'|'.join(names)})T?(?![^\W\d_])")


_SPEECH = _named(
    *("utt(erances?)?", r"transcri\w*", r"transkri\w*", r"orth\w*", "te?xte?", "tx", "trs", "trn"),
    *("sentences?", "speech", "spch", "ipus?", "énoncés?"),
)
_OTHER = _named(
    *(
        r"transla\w*",
        r"tradu\w*",
        "übersetzung",
        "vertaling",
        "перевод",
        "free",
        r"gloss\w*",
        "gls",
    ),
    *(r"morph\w*", "notes?", r"comm?ent\w*", "ref", "segnum", "title", r"gestur\w*", "gaze"),
    *("phones?", "phonemes?", "syllables?", "MAU"),
    "(?-i:f[tn]e?|lit|g[el]|mb|ps|pos|nt|ph)",  # Toolbox's markers; in capitals they are initials
)
_OWNED = re.compile(r"\(?(?:(?P<first>.+?) - (?P<rest>.+)|(?P<role>.+)@(?P<last>.+?))\)?")
_WORDS = _named("words?", "wd")
_NUMBERED = re.compile(r"\S*\d\S*")


class Speech(NamedTuple):
    """`speaker` is "" where there is only one."""

    speaker: str
    tier: Tier


def find_speech(grid: Grid, roles: Mapping[str, Role], wanted: Sequence[str] = ()) -> list[Speech]:
    """Return a tier for each speaker: those that are `wanted`, or else those that look spoken."""
    if wanted:
        tiers = [tier for name in wanted for tier in _wanted(grid, name)]
    else:
        tiers = _spoken(grid, roles)
    names = [_speaker(roles, tier) or tier.name or "unnamed" for tier in tiers]
    if len(tiers) == 1:
        return [Speech("", tiers[0])]
    return [
        Speech(name if names.count(name) == 1 else f"{name} {number}", tier)
        for number, (name, tier) in enumerate(zip(names, tiers, strict=True), 1)
    ]


def passed_over(grid: Grid, speech: Sequence[Speech]) -> list[str]:
    """Name the tiers that may be one more speaker's: they have sentences where nobody else has."""
    spoken = [one for own in speech for one in own.tier.labelled]
    return [
        tier.name
        for tier in grid.tiers
        if _rank(tier, Role())
        and any(" " in one.text for one in tier.labelled)
        and 2 * seconds_covered(tier.labelled, spoken).sum() < _duration(tier.labelled)
    ]


def _wanted(grid: Grid, name: str) -> list[Tier]:
    """The name "tx" also stands for "tx@A" and "B - tx"."""
    owned = re.compile(rf"(?i){re.escape(name)}@.+|.+[ _-]{re.escape(name)}|\({re.escape(name)}\)")
    tiers = [tier for tier in grid.tiers if name not in grid.names and owned.fullmatch(tier.name)]
    tiers = tiers or [find_tier(grid, name)]
    if any(tier.points for tier in tiers):
        raise ProsodyError(f'"{name}" is a point tier. {list_tiers(grid)} Choose with `tier=`.')
    return tiers


def _spoken(grid: Grid, roles: Mapping[str, Role]) -> list[Tier]:
    ours = [tier for marks in find_marks(grid).values() for tier in marks.tiers]
    ranked = [
        (rank, tier)
        for tier in grid.tiers
        if tier not in ours and (rank := _rank(tier, roles.get(tier.name, Role())))
    ]
    by_speaker = defaultdict(list)
    for rank, tier in ranked:
        by_speaker[_speaker(roles, tier)].append((rank, tier))
    if len(by_speaker) > 1:
        # Beside named speakers, nobody's tier is speech only if its name says so.
        by_speaker[""] = [(rank, tier) for rank, tier in by_speaker[""] if rank[1]]
    tiers = []
    for speaker, own in by_speaker.items():
        best = [tier for rank, tier in own if rank == max(rank for rank, _ in own)]
        for one, other in combinations(best, 2):
            if speaker or _same_speech(one.labelled, other.labelled):
                raise ProsodyError(
                    f'The tiers "{one.name}" and "{other.name}" could each hold what was said. '
                    f"{list_tiers(grid)} Choose with `tier=`."
                )
        tiers += best
    return tiers


def _rank(tier: Tier, role: Role) -> tuple[bool, ...] | None:
    """Order tiers by how much they look like a transcript. None is for those that cannot be one."""
    texts = [one.text for one in tier.labelled]
    owned = _OWNED.fullmatch(tier.name)
    name = owned["rest"] or owned["role"] if owned else tier.name.removeprefix(role.speaker)
    if tier.points or not texts or _OTHER.search(name) or not_words(tier.labelled) == "phones":
        return None
    if (_OTHER.search(role.kind) and not _SPEECH.search(name)) or (
        all(map(_NUMBERED.fullmatch, texts)) and not _SPEECH.search(name)
    ):
        return None
    by_name = bool(_SPEECH.search(name))
    return not _WORDS.search(name), by_name, not role.dependent, bool(_SPEECH.search(role.kind))


def _speaker(roles: Mapping[str, Role], tier: Tier) -> str:
    if named := roles.get(tier.name, Role()).speaker:
        return named
    owned = _OWNED.fullmatch(tier.name)
    return owned["first"] or owned["last"] if owned else ""


def _same_speech(one: Sequence[Interval], other: Sequence[Interval]) -> bool:
    return bool(seconds_covered(one, other).sum() > 0.8 * max(_duration(one), _duration(other)))


def _duration(intervals: Sequence[Interval]) -> float:
    return sum(end - start for start, end, _ in intervals)
