"""Which interval is which, after boundaries were moved or the words were aligned again."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher

from praatprosody.speech.tiers import Interval, Word

Pairs = dict[int, int]  # from the index of a new interval to that of an old one


def middles(words: Sequence[Word]) -> list[float]:
    return [(word.start + word.end) / 2 for word in words]


def word_at(words: Sequence[Word], times: Sequence[float]) -> list[int | None]:
    """Return the index of the word at each time."""
    order = sorted(range(len(words)), key=lambda index: words[index][:2])
    starts = [words[index].start for index in order]
    places = ((bisect(starts, time) - 1, time) for time in times)
    return [order[i] if i >= 0 and time <= words[order[i]].end else None for i, time in places]


def same_times(new: Sequence[Interval], old: Sequence[Interval]) -> bool:
    return len(new) == len(old) and all(
        a.start == b.start and a.end == b.end for a, b in zip(new, old, strict=True)
    )


def pair_moved(new: Sequence[Interval], old: Sequence[Interval]) -> Pairs:
    """Pair intervals in order, wherever as many lie between two boundaries that both have."""
    in_order = {index: index for index in range(len(new))}
    if same_times(new, old):
        return in_order
    edges = [{round(time, 4) for item in own for time in item[:2]} for own in (new, old)]
    shared = sorted(edges[0] & edges[1])
    # After a shift of a whole tier, the few boundaries that agree do so by chance.
    if len(new) == len(old) > 3 and 2 * len(shared) < len(edges[1]):
        return in_order
    stretches: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, intervals in enumerate((new, old)):
        for index, time in enumerate(middles(intervals)):
            stretches[bisect(shared, time)][side].append(index)
    pairs: Pairs = {}
    for ours, theirs in stretches.values():
        if len(ours) == len(theirs) and (len(ours) > 1 or overlap(new[ours[0]], old[theirs[0]])):
            pairs.update(zip(ours, theirs, strict=True))
    return pairs


def pair_by_time(new: Sequence[Interval], old: Sequence[Interval]) -> Pairs:
    """As `pair_moved`. Where intervals were split or joined, the larger part is the old one."""
    pairs = pair_moved(new, old)
    if len(pairs) < min(len(new), len(old)):
        taken, back = set(pairs.values()), word_at(new, middles(old))
        for index, other in enumerate(word_at(old, middles(new))):
            if other is not None and back[other] == index and other not in taken:
                pairs.setdefault(index, other)
    return pairs


def pair_by_spelling(new: Sequence[Word], old: Sequence[Word]) -> Pairs:
    """Pair the words of two alignments, in which the times of one word may lie far apart."""
    spelt = spellings(new), spellings(old)
    if spelt[0] == spelt[1]:
        return {index: index for index in range(len(new))}
    pairs: Pairs = {}
    for _, first, stop, old_first, old_stop in SequenceMatcher(None, *spelt).get_opcodes():
        ours, theirs = range(first, stop), range(old_first, old_stop)
        if len(ours) == len(theirs):  # the same words, or the same ones respelt
            pairs.update(zip(ours, theirs, strict=True))
        else:  # words that were split or joined are known only if they have not moved
            starts = {old[index].start: index for index in theirs}
            pairs.update((i, starts[new[i].start]) for i in ours if new[i].start in starts)
    return pairs


def spellings(words: Sequence[Word]) -> list[str]:
    return ["".join(filter(str.isalnum, word.text.casefold())) for word in words]


def overlap(one: Interval, other: Interval) -> Interval | None:
    start, end = max(one.start, other.start), min(one.end, other.end)
    return Interval(start, end, "") if start < end else None
