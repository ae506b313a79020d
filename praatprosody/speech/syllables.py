"""Syllables found from the sound alone, after Mermelstein (1975) and de Jong and Wempe (2009)."""

import numpy as np
from numpy.typing import NDArray

from praatprosody.speech.loudness import loudness
from praatprosody.speech.pitch import PitchTrack
from praatprosody.speech.recording import Recording
from praatprosody.speech.spans import Indices, Spans
from praatprosody.speech.tiers import Interval
from praatprosody.speech.units import FRAMES_PER_SECOND, Floats

DIP = 1.5  # dB that part two nuclei
FAINT = 30.0  # dB below the loudest nucleus nearby: an echo, or somebody else
VOICELESS = 3.0  # dB taken off voiceless frames, so that a fricative parts two vowels
EDGE = 30.0  # dB below its nucleus, where a syllable ends before a pause
NEARBY, LONGEST_SIDE, SHORTEST_PAUSE = 100, 35, 15  # frames


def syllables(recording: Recording, track: PitchTrack) -> list[Interval]:
    """Return an unlabelled interval around each voiced peak of loudness, in order.

    Neighbours meet at the weakest point between them, unless a pause lies there.

    Examples
    --------
    >>> recording = pp.read_recording("examples/english/austen_0880.wav")
    >>> track = pp.tracker().track(recording)
    >>> onsets = [syllable.start for syllable in pp.syllables(recording, track)]
    """
    whole, upper = loudness(recording)
    # Nasals and liquids are weak in the upper band, so the dips between vowels are deeper there.
    level = 30 * np.log10(np.maximum(whole + 2 * upper, 1e-9))
    nuclei = _nuclei(level, track.on_frames(recording.start, len(level)).voiced)
    if not len(nuclei):
        return []
    starts, ends = (
        np.minimum(recording.start + frames / FRAMES_PER_SECOND, recording.end).tolist()
        for frames in _edges(level, nuclei)
    )
    return [Interval(start, end, "") for start, end in zip(starts, ends, strict=True)]


def _nuclei(level: Floats, voiced: NDArray[np.bool_]) -> Indices:
    heard = np.where(voiced, level, level - VOICELESS)
    rising = np.diff(heard, prepend=-1e3, append=-1e3) > 0
    peaks = np.flatnonzero(rising[:-1] & ~rising[1:] & voiced)
    nearby = Spans(np.searchsorted(peaks, peaks - NEARBY), np.searchsorted(peaks, peaks + NEARBY))
    peaks = peaks[level[peaks] > nearby.max(level[peaks]) - FAINT]
    while len(peaks) > 1:
        heights, dips = heard[peaks], np.minimum.reduceat(heard, peaks)[:-1]
        shallow = np.flatnonzero(np.minimum(heights[:-1], heights[1:]) - dips < DIP)
        if not len(shallow):
            break
        peaks = np.delete(peaks, shallow + (heights[shallow + 1] <= heights[shallow]))
    return peaks


def _edges(level: Floats, nuclei: Indices) -> tuple[Indices, Indices]:
    dips = Spans(nuclei[:-1] + 1, nuclei[1:]).argmax(-level).astype(np.intp)
    room = Spans(
        np.maximum(np.append(0, dips), nuclei - LONGEST_SIDE),
        np.minimum(np.append(dips, len(level)), nuclei + LONGEST_SIDE),
    )
    # In a noisy recording the level never falls far, so the edge lies a little above the noise.
    peaks, noise = level[nuclei], _lowest_nearby(level, nuclei)
    edge = np.maximum(peaks - EDGE, noise + (peaks - noise) / 4)
    audible = level[room.frames] >= edge[room.owners]
    frames, sizes = room.frames[audible], np.bincount(room.owners[audible])
    starts, ends = frames[np.cumsum(sizes) - sizes], frames[np.cumsum(sizes) - 1] + 1
    # A short silence is the closure of a stop, which begins the next syllable.
    starts[1:] = np.where(starts[1:] - ends[:-1] < SHORTEST_PAUSE, ends[:-1], starts[1:])
    return starts, ends


def _lowest_nearby(level: Floats, nuclei: Indices) -> Floats:
    step = 10
    lowest = np.minimum.reduceat(level, np.arange(0, len(level), step))
    first, stop = (np.add.outer([-NEARBY, NEARBY], nuclei) // step).clip(0, len(lowest))
    return Spans(first, stop).min(lowest)
