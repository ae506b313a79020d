"""The sentences that say which labels a command has read."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

_MOST_LISTED = 8
_ORIGINS = {
    "own tier": 'the tier "{}"',
    "checked": 'the checked stretches of "{}"',
    "blind": 'the blind sample on "{}"',
}


def origins(files: Mapping[tuple[str, str], int]) -> str:
    named = Counter({_ORIGINS[origin].format(tier): n for (origin, tier), n in files.items()})
    return f"Labels, with the number of files: {listed(named)}."


def counts(units: Collection[str], classes: Mapping[str, int], undecided: int, rest: int) -> str:
    noun = " and ".join(f"{unit}s" for unit in sorted(units, reverse=True)).capitalize()
    parts = [f"{count} {name}" for name, count in classes.items()]
    return f"{noun}: {', '.join([*parts, f'{undecided} undecided', f'{rest} not labelled'])}."


def read_as(adjective: str, texts: Counter[str]) -> list[str]:
    return [f"Read as {adjective}: {listed(texts)}."] if texts else []


def unknown(texts: Counter[str], yes_or_no: bool) -> list[str]:
    remedy = " (see `prominent=`)" if yes_or_no else ""
    return [f"Labels not known, so undecided{remedy}: {listed(texts)}."] if texts else []


def astray(task: str, count: int) -> list[str]:
    return [f"Labels of {task} that lie on no word, and were not used: {count}."] if count else []


def unlabelled(files: Sequence[str]) -> list[str]:
    if not files:
        return []
    return [f"Files that nobody has labelled yet: {len(files)}, such as {files[0]}."]


def sample(
    rows: Sequence[Mapping[str, Any]],
    speakers: int,
    wanted: int,
    checked: int,
    tiers: Sequence[str],
    annotators: int,
) -> Iterator[str]:
    words, seconds = sum(row["words"] for row in rows), sum(r["end"] - r["start"] for r in rows)
    yield (
        f"Stretches drawn: {len(rows)}, with {words} words ({seconds / 60:.1f} minutes). "
        f"Speakers among them: {speakers}."
    )
    if words < wanted:
        yield "That is all the speech that there is to draw from."
    if checked:
        yield f"Stretches that you have checked, and that were not drawn from: {checked}."
    if annotators > 1:
        yield "Each annotator has a folder, and should not see another's."
    names = " and ".join(f'"{tier}"' for tier in tiers)
    yield (
        f'Fill in {names} wherever the tier "sample" has a label, and mark those stretches as '
        "checked. Then run `prominence.evaluate()` on the whole folder."
    )


def listed(counts: Counter[str]) -> str:
    parts = [f"{text} ({count})" for text, count in counts.most_common(_MOST_LISTED)]
    more = len(counts) - len(parts)
    return ", ".join(parts) + (f" and {more} more" if more else "")
