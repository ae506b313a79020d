"""What `check` says about a corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from praatprosody.corpus.findings import NOT_USED, Contents, Finding

_MOST_SHOWN = 5
_MOST_TIERS = 20


def describe_contents(
    contents: Sequence[Contents], *, listened: bool
) -> Iterator[str | list[dict[str, Any]]]:
    seconds = sum(file.seconds for file in contents)
    forms = Counter(
        f"{file.rate} Hz {('mono', 'stereo', 'multichannel')[min(file.channels, 3) - 1]}"
        for file in contents
        if file.rate
    )
    listed = ", ".join(f"{count} at {form}" for form, count in forms.most_common())
    yield f"Sounds: {forms.total()}, {seconds / 3600:.2f} hours ({seconds / 60:.1f} min): {listed}."
    words: Counter[str] = Counter()
    for file in contents:
        words.update(file.words)
    if tiers := Counter(name for file in contents for name in dict.fromkeys(file.tiers)):
        yield [
            {"tier": name, "files": count, "words": words.get(name)}
            for name, count in tiers.most_common(_MOST_TIERS)
        ]
    if not listened:
        yield (
            "The sounds' headers were read, not their samples, so pauses were told by their "
            "spelling alone. `thorough=True` reads the samples too."
        )


def describe_findings(findings: Sequence[Finding]) -> Iterator[str]:
    kinds = defaultdict(list)
    for finding in sorted(findings, key=lambda finding: not finding.stops):
        kinds[finding.stops, finding.kind].append(finding)
    for (stops, kind), same in kinds.items():
        yield f"{'Problem' if stops else 'Remark'}: {kind} ({len(same)})"
        yield from (f"  {finding.file}: {finding.message}" for finding in same[:_MOST_SHOWN])
        if len(same) > _MOST_SHOWN:
            yield f"  and {len(same) - _MOST_SHOWN} more; `out=` lists them all."
    if stopped := {finding.file for finding in findings if finding.stops}:
        yield f"Files that cannot be analysed as they are: {len(stopped)}."
    if unused := kinds[False, NOT_USED]:
        yield f"Files that would not be used: {len(unused)}."
    if not (stopped or unused):
        yield "No problems."
