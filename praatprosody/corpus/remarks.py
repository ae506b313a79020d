"""What every run says about how it read its files."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from praatprosody.corpus.listing import Unused
from praatprosody.corpus.result import some_of
from praatprosody.corpus.turns import Turns

_MOST_LABELS = 12


def pause_facts(turns: Sequence[Turns]) -> dict[str, Any]:
    """Return what `run.json` says of one file's pauses."""
    facts = {
        "pauses": dict(Counter(pause.text for own in turns for pause in own.pauses)),
        "silent_edges": [list(spoken) for own in turns for spoken in own.trimmed.values()],
    }
    return {name: fact for name, fact in facts.items() if fact}


def about_pauses(files: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    labels: Counter[str] = Counter()
    edges = 0
    for facts in files:
        labels.update(facts.get("pauses", {}))
        edges += len(facts.get("silent_edges", []))
    if labels:
        listed = [f'"{label}" ({count})' for label, count in labels.most_common(_MOST_LABELS)]
        more = f" and {len(labels) - _MOST_LABELS} more" if len(labels) > _MOST_LABELS else ""
        yield f"Taken for pauses: {', '.join(listed)}{more}. `pauses=` can change that."
    if edges:
        yield f"Words with silence at an edge, which was counted as a pause: {edges}."


def about_unused(unused: Iterable[Unused]) -> Iterator[str]:
    causes = defaultdict(list)
    for path, cause in unused:
        causes[cause].append(f"{path.parent.name}/{path.name}")
    return (f"Not used: {some_of(files)}: {cause}" for cause, files in causes.items())
