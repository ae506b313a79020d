"""What `align` tells the user."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from praatprosody.corpus.result import some_of

FITS, DOUBTFUL, NOT_ALIGNED, CORRECTED = "fits", "doubtful", "not aligned", "corrected"

_NAMED = 20  # files


def summary(
    rows: Sequence[Mapping[str, Any]], unlisted: Counter[str], minutes: float, saved: bool
) -> Iterator[str]:
    """Describe the rows of `alignment.csv`. `minutes` is the speech that was learnt from."""
    counts, in_file = Counter(row["status"] for row in rows), Counter(row["file"] for row in rows)
    source = "The saved model was" if saved else "The sounds were"
    together = "" if saved else " of all files together"
    yield (
        f"Files aligned: {len(in_file)}. Utterances: {len(rows) - counts[NOT_ALIGNED]}. "
        f"{source} learnt from {minutes:.1f} minutes{together}."
    )
    tiers = [f'"{name}"' for name in dict.fromkeys(row["tier"] for row in rows)]
    yield f"Tiers aligned: {some_of(tiers, 8)}."
    if counts[CORRECTED]:
        yield f"Utterances kept as you corrected them: {counts[CORRECTED]}."
    if unlisted:
        words = some_of([word for word, _ in unlisted.most_common()], 10)
        yield f"Words that the dictionary lacks, and whose phones were guessed: {words}."
    bad = Counter(row["file"] for row in rows if row["status"] in (DOUBTFUL, NOT_ALIGNED))
    if wrong := [file for file, count in bad.items() if 2 * count > in_file[file]]:
        yield (
            f"The transcript does not fit the sound of {some_of(wrong, _NAMED)}. "
            "Check that it belongs to that recording."
        )
    if counts[NOT_ALIGNED]:
        yield f"Utterances with more words than time, and so left empty: {counts[NOT_ALIGNED]}."
    if bad:
        yield f"Utterances to check: {bad.total()}. alignment.csv has the worst first."
