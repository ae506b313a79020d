"""Where an accent's peak and low turning points lie, and the onsets that they are timed from."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from praatprosody.corpus.voice import Voice
from praatprosody.labelling.conventions import YES
from praatprosody.labelling.marking import Marking
from praatprosody.labelling.task import ACCENT_TYPE, PROMINENCE
from praatprosody.measures.contour import Contour
from praatprosody.measures.segments import phones_of, syllables_of
from praatprosody.measures.turning_points import TurningPoints, find_turning_points
from praatprosody.speech.loudness import loudness
from praatprosody.speech.tiers import Interval, shared_with
from praatprosody.speech.units import TIME_STEP, Seconds, hertz

# A peak may stand this far before or after its syllable, as in H+L* and L*+H.
EARLIEST: Seconds = 0.1
LATEST: Seconds = 0.25

_STRESS = re.compile("[ˈ'\"]|^[A-Za-z]{2}1$")  # as IPA, SAMPA and ARPAbet mark it


class Accent(NamedTuple):
    """`place` is its word's. `vowel_onset` is NaN, and `syllable` the word, if none was found."""

    place: int
    syllable: Interval
    vowel_onset: Seconds
    found_by: str


def measure_accents(
    marking: Marking, contour: Contour, intervals: Sequence[Interval], *, singled_out: bool
) -> dict[str, list[Any]]:
    """Return a row for each accent in the intervals.

    An interval that the user has `singled_out` gets a row even without a star, for its likeliest
    word, since leaving out the accents that the model missed would bias a mean.
    """
    starred = marking.yes(PROMINENCE)
    wanted: dict[int, list[Interval]] = {}
    for interval in intervals:
        places = shared_with(interval, marking.units)
        chosen = [place for place in places if starred[place]]
        if singled_out and places and not chosen:
            chosen = [max(places, key=marking.logits(PROMINENCE).__getitem__)]
        for place in chosen:
            wanted.setdefault(place, []).append(interval)
    # The other accents are found too, as a peak is not sought beyond them.
    every = sorted({*wanted, *np.flatnonzero(starred).tolist()})
    accents = _anchor(marking, every, wanted)
    rows = []
    for number, accent in enumerate(accents):
        if accent.place in wanted:
            neighbours = [
                own for own in accents[max(number - 1, 0) : number + 2] if starred[own.place]
            ]
            points = _turning_points(marking.voice, contour, accent, neighbours)
            rows.append(_row(marking, accent, wanted[accent.place][0], contour, points))
    return {name: [row[name] for row in rows] for name in rows[0]} if rows else {}


def _anchor(
    marking: Marking, places: Sequence[int], wanted: dict[int, list[Interval]]
) -> list[Accent]:
    """Find the accented syllable of each word: the one singled out, stressed, or else loudest."""
    voice = marking.voice
    phones = phones_of(voice)
    syllables, source = syllables_of(voice, phones)
    vowels, effort = phones.vowels, voice.spans(syllables).sum(loudness(voice.recording).whole ** 2)
    accents = []
    for place in places:
        word = marking.units[place]
        own = shared_with(word, syllables)
        if len(wanted.get(place, ())) == 1:
            own = [n for n in shared_with(wanted[place][0], syllables) if n in own] or own
        if not own:
            accents.append(Accent(place, word, math.nan, ""))
            continue
        inside = {n: [vowels[v] for v in shared_with(syllables[n], vowels)] for n in own}
        stressed = [
            n for n in own if any(_STRESS.search(i.text) for i in [syllables[n], *inside[n]])
        ]
        best = max(stressed or own, key=effort.__getitem__)
        start, end, label = syllables[best]
        # An automatic syllable begins in a dip of loudness, but never before its word.
        if source == "sound" and (best == shared_with(word, syllables)[0] or start < word.start):
            start = word.start
        syllable = Interval(start, end, label)
        onset = inside[best][0].start if inside[best] else _vowel_onset(voice, syllable)
        accents.append(
            Accent(place, syllable, onset, f"{source}, {'phone tier' if inside[best] else 'sound'}")
        )
    return accents


def _vowel_onset(voice: Voice, syllable: Interval) -> Seconds:
    """Return where loudness above 800 Hz is half way up to the syllable's peak."""
    span = voice.spans([syllable])
    first, voiced = int(span.first[0]), voice.track.voiced[span.frames]
    if not voiced.any():
        return math.nan
    level = loudness(voice.recording).upper[span.frames]
    rise = level[: np.where(voiced, level, 0).argmax() + 1]
    half = (rise.min() + rise[-1]) / 2
    below = np.flatnonzero(rise < half)
    frame = (
        below[-1] + (half - rise[below[-1]]) / (rise[below[-1] + 1] - rise[below[-1]])
        if len(below)
        else 0
    )
    # A fricative is loud too, but has no voicing.
    voiceless = np.flatnonzero(~voiced[: len(rise)])
    frame = max(frame, voiceless[-1] + 0.5) if len(voiceless) else frame
    return max(voice.track.start + (first + float(frame)) * TIME_STEP, syllable.start)


def _turning_points(
    voice: Voice, contour: Contour, accent: Accent, neighbours: Sequence[Accent]
) -> TurningPoints:
    points = find_turning_points(contour, _room(voice, accent, neighbours))
    if not math.isnan(points.peak):
        return points
    # A rise that begins in this syllable is this accent's, even if it peaks in the next one's.
    late = find_turning_points(contour, _room(voice, accent, ()))
    begins = voice.track.start + late.low_before * TIME_STEP
    return late if begins < accent.syllable.end else points


def _room(voice: Voice, accent: Accent, neighbours: Sequence[Accent]) -> range:
    """Return the frames in which the peak may lie: not in the vowel of another accent."""
    before = [own.syllable.end for own in neighbours if own.place < accent.place]
    after = [
        np.fmax(own.syllable.start, own.vowel_onset)
        for own in neighbours
        if own.place > accent.place
    ]
    start, end = (
        max([accent.syllable.start - EARLIEST, *before]),
        min([accent.syllable.end + LATEST, *after]),
    )
    span = voice.spans([Interval(start, end, "")])
    return range(span.first[0], span.stop[0])


def _row(
    marking: Marking, accent: Accent, interval: Interval, contour: Contour, points: TurningPoints
) -> dict[str, Any]:
    voice, place, word = marking.voice, accent.place, marking.units[accent.place]
    onsets = {
        "syllable": accent.syllable.start if accent.found_by else math.nan,
        "vowel": accent.vowel_onset,
    }
    row = {
        "start": word.start,
        "end": word.end,
        "label": interval.text,
        "word": word.text,
        "word_index": place + 1 if marking.unit == "word" else None,
        "phrase_index": marking.phrase_indices[place],
        "prominent": marking.classes(PROMINENCE)[place] == YES,
        "nuclear": marking.nuclear[place],
        "accent_type": marking.classes(ACCENT_TYPE)[place] or "",
        "syllable_onset": onsets["syllable"],
        "syllable_end": accent.syllable.end if accent.found_by else math.nan,
        "vowel_onset": round(onsets["vowel"], 4),
    }
    at_gap = []
    for name, frame in points._asdict().items():
        time = voice.track.start + frame * TIME_STEP
        pitch = math.nan if math.isnan(frame) else float(contour.bridged[round(frame)])
        row[f"{name}_time"] = round(time, 4)
        row[f"{name}_f0"] = round(float(hertz(pitch, voice.speaker.f0_median)), 2)
        row[f"{name}_semitones"] = round(pitch, 2)
        row |= {f"{name}_from_{kind}": round(time - onset, 4) for kind, onset in onsets.items()}
        if (
            not math.isnan(frame)
            and contour.heard[max(round(frame) - 2, 0) : round(frame) + 3].sum() < 5
        ):
            at_gap.append(name)
    syllables_from, _, vowels_from = accent.found_by.partition(", ")
    return row | {
        "at_gap": " ".join(at_gap),
        "syllables_from": syllables_from,
        "vowels_from": vowels_from,
    }
