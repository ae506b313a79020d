"""Pitch as a listener follows it: smoothed, and heard best where the voice is loud."""

from typing import NamedTuple

import numpy as np

from praatprosody import TIME_STEP, Floats, PitchTrack, Spans, semitones, smooth
from praatprosody_features.neighbours import Neighbours

SMOOTHING = 0.04  # seconds; hides the bumps that consonants make
RISE_FROM, RISE_TO, FALL_TO = -3, 6, 35  # frames from the one that is heard
BOUNDARY_TONE = (0.1, 0.35)  # seconds before a pause: a rise counts not at all, and in full
FURTHEST = 9.0  # semitones; more is a tracker's error or creak, or is heard as no more
CLEAR = 0.4  # of the usual peak of loudness; the pitch of weaker frames makes no peak


class Movement(NamedTuple):
    """For each word, in semitones. `rise` and `fall` are weighted by relative loudness.

    `level` is the pitch of its loudest part, and `heard` the seconds of loud voice behind that.
    `peak` is its highest clear pitch, or NaN.
    """

    rise: Floats
    fall: Floats
    level: Floats
    heard: Floats
    peak: Floats


def pitch_movement(
    track: PitchTrack, loud: Floats, words: Spans, links: Floats, around: Neighbours
) -> Movement:
    """Measure the rise through each word's loud frames, and the fall that follows them.

    An accent's rise lies in its syllable, but its fall often ends in the next word.
    """
    voiced = track.voiced[words.frames] & (loud[words.frames] > 1e-3)
    frames, owners = words.frames[voiced], words.owners[voiced]
    if not len(frames):
        return Movement(*np.zeros((5, len(links))))

    def in_words(values: Floats) -> Floats:
        return np.bincount(owners, values, len(links)).astype(np.float64)

    def mean(values: Floats, weights: Floats) -> Floats:
        return in_words(values * weights) / np.maximum(in_words(weights), 1e-30)

    def smoothed(values: Floats) -> Floats:
        contour = np.zeros(len(loud), np.float32)
        contour[frames] = values
        return smooth(contour, SMOOTHING)[frames]

    pitch, strength = semitones(track.f0[frames]), loud[frames]
    weight = strength**2
    heard = in_words(weight) * TIME_STEP
    register = around.mean(mean(pitch, weight), heard)[owners]
    pitch = pitch.clip(register - FURTHEST, register + FURTHEST)
    pitch = smoothed(pitch * weight) / smoothed(weight)

    phrases = np.append(0, np.cumsum(links[:-1] == 0))[owners]
    sizes = np.bincount(phrases)
    stops = np.cumsum(sizes)
    first, last = frames[(stops - sizes)[phrases]], frames[stops[phrases] - 1]

    def climb(start: int, end: int) -> Floats:
        before, after = (
            np.interp((frames + shift).clip(first, last), frames, pitch) if shift else pitch
            for shift in (start, end)
        )
        per_frame: Floats = (after - before).clip(0, FURTHEST) / abs(end - start)
        return per_frame

    peak = np.full(len(links), np.nan)
    clear = strength > CLEAR
    np.fmax.at(peak, owners[clear], pitch[clear])
    salience = weight * np.minimum(strength, 1)
    accentual = np.interp(
        _phrase_ends(words, links)[owners] - frames * TIME_STEP, BOUNDARY_TONE, (0, 1)
    )
    return Movement(
        rise=in_words(climb(RISE_FROM, RISE_TO) * salience * accentual),
        fall=in_words(climb(FALL_TO, 0) * salience),
        level=mean(pitch, weight**2),
        heard=heard,
        peak=peak,
    )


def _phrase_ends(words: Spans, links: Floats) -> Floats:
    """Return when each word's phrase ends. A weak link is an end that lies further off."""
    ends = words.stop * TIME_STEP + links
    return np.minimum.accumulate(ends[::-1])[::-1]
