"""The account that a command gives of the labels that it read."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from praatprosody.errors import ProsodyError
from praatprosody.labelling.labels import (
    PLAIN,
    PROMINENT,
    UNDECIDED,
    UNKNOWN,
    UNLABELLED,
    Labels,
    Scheme,
)

_MOST_LISTED = 8


class LabelCounts:
    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme
        self.kinds: Counter[int] = Counter()
        self.seen: Counter[tuple[int, str]] = Counter()
        self.origins: defaultdict[str, set[str]] = defaultdict(set)
        self.files: set[str] = set()
        self.units: set[str] = set()
        self.astray = 0
        self.unchecked = False
        self.example = ""

    def add(self, file: str, labels: Labels, unit: str, tiers: str) -> None:
        self.kinds.update(labels.kinds)
        self.seen.update(labels.seen)
        self.astray += labels.astray
        self.files.add(file)
        self.example = self.example or (tiers and f"{file}: {tiers}")
        if any(labels.kinds):
            self.origins[labels.origin].add(file)
            self.units.add(f"{unit}s")
        elif labels.origin.startswith("the checked"):
            self.unchecked = True

    def lines(self) -> Iterator[str]:
        kinds, units = self.kinds, " and ".join(sorted(self.units, reverse=True))
        origins = Counter({origin: len(files) for origin, files in self.origins.items()})
        yield f"Labels, with the number of files: {_listed(origins)}."
        yield (
            f"{units.capitalize()}: {kinds[PROMINENT]} prominent, {kinds[PLAIN]} not prominent, "
            f"{kinds[UNDECIDED] + kinds[UNKNOWN]} undecided, {kinds[UNLABELLED]} not labelled."
        )
        if texts := self._texts(PROMINENT):
            yield f"Read as prominent: {texts}."
        if unknown := self._unknown():
            yield unknown
        if self.astray:
            yield f"Labels of prominence that lie on no word, and were not used: {self.astray}."
        if bare := sorted(self.files.difference(*self.origins.values())):
            yield f"Files that nobody has labelled yet: {len(bare)}, such as {bare[0]}."

    def require_both_kinds(self) -> None:
        self.require_labels()
        if not (self.kinds[PROMINENT] and self.kinds[PLAIN]):
            missing = "not prominent" if self.kinds[PROMINENT] else "prominent"
            raise ProsodyError(
                f"No word was read as {missing}. {' '.join(self.lines())} "
                "Label more, or say with `prominent=` which labels mean prominent."
            )

    def require_labels(self) -> None:
        if self.origins:
            return
        if self.unchecked:
            raise ProsodyError(
                "No stretch is checked, so the stars may be the model's own guesses. Label what "
                'you have gone through on the tier "checked", after the stars. If they are '
                "all your own, give their tier another name, and that name to `labels=`."
            )
        wanted = " or ".join(f'"{name}"' for name in self.scheme.tiers or ["prominence"])
        raise ProsodyError(
            f"No word has a label on a tier {wanted}. "
            + (f"{self.example} Choose with `labels=`." if self.example else "Add TextGrids.")
        )

    def _unknown(self) -> str:
        texts = self._texts(UNKNOWN)
        return texts and f"Labels not known, so undecided (see `prominent=`): {texts}."

    def _texts(self, kind: int) -> str:
        return _listed(Counter({f'"{t}"': n for (own, t), n in self.seen.items() if own == kind}))


def _listed(counts: Counter[str]) -> str:
    parts = [f"{text} ({count})" for text, count in counts.most_common(_MOST_LISTED)]
    more = len(counts) - len(parts)
    return ", ".join(parts) + (f" and {more} more" if more else "")
