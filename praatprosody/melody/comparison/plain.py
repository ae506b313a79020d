"""Plain measures of each speaker's speech, and of the conditions that it was recorded in."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import zip_longest
from operator import add
from typing import NamedTuple

import numpy as np

from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.run import Run
from praatprosody.corpus.voice import Voice
from praatprosody.labelling.marking import mark_voice
from praatprosody.measures.speakers import Totals, figures_of, totals_of
from praatprosody.melody.coded_speech import CodedSpeech
from praatprosody.melody.comparison.speakers import Speakers
from praatprosody.speech.recording import Recording
from praatprosody.speech.units import Floats

MEASURES = [
    "articulation_rate",
    "syllable_npvi",
    "f0_span",
    "f0_movement",
    "tone_H%",
    "accents_per_phrase",
]
CONDITIONS = ["above_noise", "decay", "bass"]

_CLEAN = 40.0  # dB above the noise; more changes nothing
_DECAY_FRAMES = 8
_SPECTRUM_SECONDS = 20


class VoiceMeasures(NamedTuple):
    """One voice's totals, and its `CONDITIONS`."""

    totals: Totals
    conditions: Floats


def measure_voice(voice: Voice) -> VoiceMeasures:
    levels = voice.intensity[voice.intensity > 0]
    conditions = np.full(len(CONDITIONS), np.nan)
    if voice.track.voiced.any() and len(levels) > _DECAY_FRAMES:
        above_noise = np.median(voice.intensity[voice.track.voiced]) - np.quantile(levels, 0.05)
        decay = np.quantile(levels[:-_DECAY_FRAMES] - levels[_DECAY_FRAMES:], 0.97)
        conditions[:] = min(above_noise, _CLEAN), decay, _bass(voice.recording)
    return VoiceMeasures(totals_of(voice, mark_voice(voice)), conditions)


def figures(voices: Sequence[VoiceMeasures]) -> Floats:
    """Return one speaker's `MEASURES`, then their `CONDITIONS`."""
    if not voices:
        return np.full(len(MEASURES) + len(CONDITIONS), np.nan)
    own = figures_of(reduce(add, (voice.totals for voice in voices)))
    conditions = np.mean([voice.conditions for voice in voices], axis=0)
    return np.array([*(own.get(name, np.nan) for name in MEASURES), *conditions])


def measure_speakers(run: Run, speech: CodedSpeech, speakers: Speakers, most: int) -> Floats:
    """Return a row of `figures` for each speaker, from at most `most` files of each group."""
    owners = {
        (talk.file, talk.identity.person): owner
        for talk, owner in zip(speech.talks, speakers.of_talk(speech).tolist(), strict=True)
    }
    files = defaultdict(list)
    for (file, _), owner in owners.items():
        files[owner].append(file)
    chosen = {file for own in speakers.members for file in _in_turn((files[o] for o in own), most)}
    run.sources = [source for source in run.sources if source.file in chosen]
    voices = defaultdict(list)
    for source, found in run.analyse(_measure, stage="Measuring", pool=False):
        for person, measured in found.items():
            voices[owners.get((source.file, person))].append(measured)
    return np.array([figures(voices[owner]) for owner in range(len(speakers.names))])


def _in_turn(speakers: Iterable[list[str]], most: int) -> list[str]:
    """Take each speaker's first file, then each one's second. Of a last round, every n-th."""
    chosen: list[str] = []
    for turn in zip_longest(*speakers):
        files = list(filter(None, turn))
        count = min(len(files), most - len(chosen))
        chosen += [files[place * len(files) // count] for place in range(count)]
    return chosen


def _measure(analysis: Analysis) -> dict[str, VoiceMeasures]:
    heard = (voice for voice in analysis.voices if voice.track.voiced.any())
    return {voice.identity.person: measure_voice(voice) for voice in heard}


def _bass(recording: Recording) -> float:
    """Return the level of 70 to 250 Hz against that of 250 to 1000 Hz, in dB."""
    samples = next(recording.pieces(2400, seconds=_SPECTRUM_SECONDS, quality="LQ")).samples
    power = np.abs(np.fft.rfft(samples, 1 << len(samples).bit_length())) ** 2
    edges = np.rint(np.array([70, 250, 1000]) / 1200 * len(power)).astype(np.intp)
    low, middle, _ = np.add.reduceat(power, edges) + 1e-12
    return float(10 * np.log10(low / middle))
