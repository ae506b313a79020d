"""What a command has read from the tiers, and whether that is enough."""

from collections import Counter, defaultdict

from praatprosody.errors import ProsodyError
from praatprosody.labelling.conventions import NO, YES, Label
from praatprosody.labelling.labels import UNDECIDED, UNKNOWN, UNLABELLED, Origin, Scheme
from praatprosody.labelling.measuring import Measured
from praatprosody.report import labels as text

MOST_CLASSES = 24


class LabelCounts:
    def __init__(self, scheme: Scheme) -> None:
        self.scheme, self.task = scheme, scheme.task
        self.words: Counter[Label] = Counter()
        self.texts: Counter[tuple[Label, str]] = Counter()
        self.labelled: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        self.files: set[str] = set()
        self.units: set[str] = set()
        self.origins: set[Origin] = set()
        self.astray = 0
        self.example = ""

    def add(self, file: str, voice: Measured) -> None:
        labels = voice.labels
        self.words.update(labels.of_words)
        self.texts.update(labels.texts)
        self.astray += labels.astray
        self.files.add(file)
        self.origins.add(labels.origin)
        self.example = self.example or (voice.tiers and f"{file}: {voice.tiers}")
        if set(labels.of_words) - {UNLABELLED}:
            self.labelled[labels.origin, labels.tier].add(file)
            self.units.add(voice.unit)

    def lines(self) -> list[str]:
        words, adjective = self.words, self.task.adjective
        classes = {own: count for own, count in words.most_common() if isinstance(own, str)}
        if self.task.yes_or_no:
            classes = {adjective: words[YES], f"not {adjective}": words[NO]}
        return [
            text.origins({origin: len(files) for origin, files in self.labelled.items()}),
            text.counts(self.units, classes, words[UNDECIDED] + words[UNKNOWN], words[UNLABELLED]),
            *text.read_as(adjective, self._texts(YES) if self.task.yes_or_no else Counter()),
            *text.unknown(self._texts(UNKNOWN), self.task.yes_or_no),
            *text.astray(self.task.name, self.astray),
            *text.unlabelled(sorted(self.files.difference(*self.labelled.values()))),
        ]

    def require_classes(self) -> None:
        self.require_labels()
        count, adjective = sum(isinstance(own, str) for own in self.words), self.task.adjective
        if count > MOST_CLASSES:
            raise ProsodyError(
                f"The labels have {count} classes, and the limit is {MOST_CLASSES}. "
                "Check `labels=`, or leave out rare ones with `undecided=`."
            )
        if count >= 2:
            return
        read = " ".join(self.lines())
        if not self.task.yes_or_no:
            raise ProsodyError(f"Two classes are needed. {read} Label more, or check `labels=`.")
        raise ProsodyError(
            f"No word was read as {'not ' * bool(self.words[YES])}{adjective}. {read} "
            f"Label more, or say with `prominent=` which labels mean {adjective}."
        )

    def require_labels(self) -> None:
        if self.labelled:
            return
        if Origin.BLIND in self.origins:
            raise ProsodyError(
                "No stretch of the sample is checked. Label its words, and then put any label on "
                'the tier "checked" over each stretch that is done.'
            )
        if Origin.CHECKED in self.origins:
            raise ProsodyError(
                f'No stretch is checked for the tier "{self.task.tier}", so its marks may be the '
                'model\'s own guesses. Label what you have gone through on the tier "checked". If '
                "they are all your own, give their tier another name, and that name to `labels=`."
            )
        wanted = " or ".join(f'"{name}"' for name in self.scheme.tiers or [self.task.tier])
        raise ProsodyError(
            f"No word has a label on a tier {wanted}. "
            + (f"{self.example} Choose with `labels=`." if self.example else "Add TextGrids.")
        )

    def _texts(self, label: Label) -> Counter[str]:
        return Counter({f'"{own}"': n for (read, own), n in self.texts.items() if read == label})
