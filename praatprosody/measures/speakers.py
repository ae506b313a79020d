"""A speaker's tempo, rhythm, pitch and intonation, from totals that add up over their files."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np

from praatprosody.corpus.voice import Voice
from praatprosody.labelling.marking import Marking
from praatprosody.labelling.task import ACCENT_TYPE, BOUNDARY, BOUNDARY_TONE, PROMINENCE
from praatprosody.measures.contour import steady_f0
from praatprosody.measures.segments import Phones, between_pauses, phones_of, syllables_of
from praatprosody.measures.tempo import count_syllables
from praatprosody.speech.loudness import smooth
from praatprosody.speech.speaker import Tally
from praatprosody.speech.tiers import Interval, edges_of, seconds_covered
from praatprosody.speech.units import TIME_STEP, Floats, Seconds, hertz, semitones

SHORTEST_PAUSE: Seconds = 0.2
LONGEST_PAUSE: Seconds = 3.0  # a longer silence is a break in the recording
_SMOOTHING: Seconds = 0.015
_SHARES = {"accent": ACCENT_TYPE, "tone": BOUNDARY_TONE}


class Measure(NamedTuple):
    """What a figure is called in a sentence, and its unit."""

    label: str
    unit: str


MEASURES = {
    "speech_rate": Measure("speech rate", "syllables a second"),
    "articulation_rate": Measure("articulation rate", "syllables a second"),
    "pause_share": Measure("share of pauses", "share of the time"),
    "pause_mean": Measure("mean pause", "seconds"),
    "pause_median": Measure("median pause", "seconds"),
    "f0_median": Measure("median F0", "Hz"),
    "f0_span": Measure("F0 span", "semitones"),
    "f0_movement": Measure("F0 movement", "semitones a second"),
    "syllable_npvi": Measure("nPVI of syllables", ""),
    "percent_v": Measure("%V", "percent of the time"),
    "varco_v": Measure("VarcoV", ""),
    "varco_c": Measure("VarcoC", ""),
    "phrase_seconds": Measure("phrase length", "seconds"),
    "phrase_syllables": Measure("phrase length", "syllables"),
    "accents_per_phrase": Measure("accents", "in a phrase"),
}


@dataclass(frozen=True, eq=False)
class Totals:
    """`sums` has counts and seconds by name. Totals add up alike in any order."""

    sums: dict[Any, float]
    pitch: Tally
    pauses: Tally

    def __add__(self, other: "Totals") -> "Totals":
        sums = {
            key: self.sums.get(key, 0) + other.sums.get(key, 0) for key in self.sums | other.sums
        }
        return Totals(sums, self.pitch + other.pitch, self.pauses + other.pauses)

    def names(self, kind: str) -> list[str]:
        """List what was counted under `kind`, such as the sources of the syllables."""
        return [key[1] for key in self.sums if isinstance(key, tuple) and key[0] == kind]


def totals_of(voice: Voice, marking: Marking | None = None) -> Totals:
    """Measure one voice. Without its marks, the figures of phrases and accents are left out."""
    phones = phones_of(voice)
    syllables, source = syllables_of(voice, phones)
    stretches = between_pauses(voice.turns.speech or syllables, SHORTEST_PAUSE)
    pauses, pitch = _pauses(voice, stretches), semitones(steady_f0(voice.track))
    sums: dict[Any, float] = {
        "seconds": sum(item.end - item.start for item in stretches),
        "syllables": _counted(voice, stretches) if source == "sound" else len(syllables),
        ("syllables from", source): 1,
        "pause seconds": float(pauses.sum()),
        "pauses": len(pauses),
        **_movement(pitch),
        **_rhythm(phones),
        # Boundaries that were found in the sound are too rough for rhythm.
        **({} if source == "sound" else _variability(syllables)),
        **(_intonation(marking) if marking else {}),
    }
    return Totals(sums, Tally.of(pitch), Tally.of(pauses))


def figures_of(totals: Totals) -> dict[str, float]:
    """Return the `MEASURES`, then the shares of the types and tones. What cannot be had is NaN."""
    sums = totals.sums

    def ratio(part: Any, *wholes: Any) -> float:
        whole = sum(sums.get(name, 0) for name in wholes)
        return sums.get(part, 0) / whole if whole else math.nan

    def varco(kind: str) -> float:
        mean, square = ratio(f"{kind} seconds", kind), ratio(f"{kind} squares", kind)
        return (
            100 * math.sqrt(max(square - mean**2, 0)) / mean if sums.get(kind, 0) > 1 else math.nan
        )

    low, median, high = totals.pitch.quantiles([0.1, 0.5, 0.9]).tolist()
    figures = {
        "speech_rate": ratio("syllables", "seconds", "pause seconds"),
        "articulation_rate": ratio("syllables", "seconds"),
        "pause_share": ratio("pause seconds", "seconds", "pause seconds"),
        "pause_mean": ratio("pause seconds", "pauses"),
        "pause_median": float(totals.pauses.quantiles([0.5])[0]),
        "f0_median": float(hertz(median)),
        "f0_span": high - low,
        "f0_movement": ratio("semitones moved", "seconds moving"),
        "syllable_npvi": 100 * ratio("syllable differences", "syllable pairs"),
        "percent_v": 100 * ratio("vocalic seconds", "vocalic seconds", "consonantal seconds"),
        "varco_v": varco("vocalic"),
        "varco_c": varco("consonantal"),
        "phrase_seconds": ratio("phrase seconds", "phrases"),
        "phrase_syllables": ratio("syllables", "phrases"),
        "accents_per_phrase": ratio("accents", "phrases"),
    }
    for kind in _SHARES:
        classes = [(kind, name) for name in totals.names(kind)]
        figures |= {f"{kind}_{key[1]}": ratio(key, *classes) for key in classes}
    return figures


def _counted(voice: Voice, stretches: Sequence[Interval]) -> float:
    speech = voice.spans(stretches).mask(voice.recording.frame_count)
    return count_syllables(voice.recording, voice.track.voiced, speech)


def _pauses(voice: Voice, stretches: Sequence[Interval]) -> Floats:
    """A silence in which somebody else speaks is their turn, not this speaker's pause."""
    gaps = [Interval(one.end, other.start, "") for one, other in pairwise(stretches)]
    others = (other.turns.stretches or [] for other in voice.analysis.voices if other is not voice)
    taken = seconds_covered(gaps, [item for own in others for item in own]) > 0
    starts, ends = edges_of(gaps)
    return np.asarray((ends - starts)[~taken & (ends - starts <= LONGEST_PAUSE)])


def _movement(pitch: Floats) -> dict[str, float]:
    """Sum the rises and falls within voicing. Smoothing keeps jitter from counting as movement."""
    steps = np.abs(np.diff(smooth(pitch, _SMOOTHING)))
    heard = steps[~np.isnan(steps)]
    return {"semitones moved": float(heard.sum()), "seconds moving": len(heard) * TIME_STEP}


def _variability(syllables: Sequence[Interval]) -> dict[str, float]:
    """Sum the terms of the nPVI (Grabe and Low 2002) over neighbours with no pause between them."""
    starts, ends = edges_of(syllables)
    lengths, joined = ends - starts, starts[1:] - ends[:-1] < SHORTEST_PAUSE
    differences = 2 * np.abs(np.diff(lengths)) / (lengths[1:] + lengths[:-1])
    return {
        "syllable differences": float(differences[joined].sum()),
        "syllable pairs": int(joined.sum()),
    }


def _rhythm(phones: Phones) -> dict[str, float]:
    """Sum the vocalic and consonantal stretches (Ramus, Nespor and Mehler 1999)."""
    sums: dict[str, float] = {}
    for kind, wanted in (("vocalic", True), ("consonantal", False)):
        own = [
            p for p, vowel in zip(phones.intervals, phones.is_vowel, strict=True) if vowel == wanted
        ]
        starts, ends = edges_of(between_pauses(own, 0.002))
        sums |= {
            kind: len(starts),
            f"{kind} seconds": float((ends - starts).sum()),
            f"{kind} squares": float(((ends - starts) ** 2).sum()),
        }
    return sums


def _intonation(marking: Marking) -> dict[Any, float]:
    numbered = zip(marking.phrase_indices, marking.units, strict=True)
    phrases = [[unit for _, unit in own] for _, own in groupby(numbered, lambda pair: pair[0])]
    sums: dict[Any, float] = {
        "phrases": len(phrases),
        "phrase seconds": sum(
            item.end - item.start for own in phrases for item in between_pauses(own, SHORTEST_PAUSE)
        ),
        "accents": sum(marking.yes(PROMINENCE)),
        ("marks from", "tiers" if marking.given.get(BOUNDARY.tier) else "model"): 1,
    }
    for kind, task in _SHARES.items():
        counts = Counter(filter(None, marking.classes(task)))
        sums |= {(kind, name): counts[name] for name in (*marking.model(task).classes, *counts)}
    return sums
