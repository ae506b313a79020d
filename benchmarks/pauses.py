"""How well pauses are told by their sound, on corpora whose pauses are empty intervals.

Usage: python benchmarks/pauses.py DATA/prominence
"""

import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path

import praatprosody as pp
from praatprosody.speech.pauses import by_sound
from praatprosody.speech.word_tiers import find_word_tiers

TUNED_ON = 150  # the first files of each corpus, on which the thresholds were chosen


def count(sound):
    words = find_word_tiers(pp.read_textgrid(sound.with_suffix(".TextGrid")))[0].words
    recording = pp.read_recording(sound)
    contour = pp.intensity(recording)
    clean = by_sound(words, contour, 0)
    counts = Counter({"files": 1, "words": len(words), "words dropped": len(clean.pauses)})
    counts["words shortened"] = len(clean.trimmed)
    edges = [0, *(time for word in words for time in word[:2]), recording.end]
    gaps = [gap for gap in zip(edges[::2], edges[1::2], strict=True) if gap[1] - gap[0] > 0.005]
    counts["pauses"] = len(gaps)
    for label in ("silence", "Stille"):
        labelled = sorted([*words, *(pp.Interval(*gap, label) for gap in gaps)])
        found = by_sound(labelled, contour, 0).pauses
        counts[f"pauses found as {label}"] = sum(item.text == label for item in found)
    for word in [word for word in words if word.end - word.start > 0.18][:3]:
        renamed = word._replace(text="pau")
        heard = by_sound([renamed if own is word else own for own in words], contour, 0)
        counts.update({"words renamed pau": 1, "pau kept": renamed in heard.words})
    for one, other in pairwise(words):
        if other.start - one.end >= 0.3:
            for word, longer in (
                (one, one._replace(end=other.start)),
                (other, other._replace(start=one.end)),
            ):
                heard = by_sound([longer if own is word else own for own in words], contour, 0)
                got, wanted = heard.trimmed.get(longer, longer), clean.trimmed.get(word, word)
                error = abs(got.start - wanted.start) + abs(got.end - wanted.end)
                counts.update({"pauses put into a word": 1, "edge within 0.1 s": error < 0.1})
    return counts


if __name__ == "__main__":
    corpora = sorted(path for path in Path(sys.argv[1]).iterdir() if path.is_dir())
    sounds = [path for corpus in corpora for path in sorted(corpus.rglob("*.flac"))[TUNED_ON:]]
    total = Counter()
    for sound in sounds:
        total.update(count(sound))
    print(*(f"{name}: {number}" for name, number in total.items()), sep="\n")
