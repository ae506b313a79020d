"""What hesitations, rooms, trackers and aligners do to an utterance. None changes a label."""

from random import Random

import numpy as np

from praatprosody import Floats, smooth
from training.speech import owners_of
from training.utterance import Utterance


def hesitate(utterance: Utterance, random: Random) -> None:
    """Put a pause inside a phrase."""
    edges = [
        edge
        for edge in utterance.words[:-1, 1].tolist()
        if all(abs(edge - end.time) > 5 for end in utterance.ends)
    ]
    if not edges:
        return
    at, frames = random.choice(edges), random.choice([4, 6, 8, 12, 16, 22, 30, 45, 60])
    places = [round(at)] * frames
    utterance.pitch = np.insert(utterance.pitch, places, np.nan)
    utterance.loudness = np.insert(utterance.loudness, places, 0, axis=1)
    utterance.words += frames * (utterance.words[:, :1] >= at - 0.01)
    utterance.syllables += frames * (utterance.syllables.mean(axis=1, keepdims=True) >= at)
    for marks in (utterance.accents, utterance.ends):
        marks[:] = [mark._replace(time=mark.time + frames * (mark.time > at)) for mark in marks]


def record(utterance: Utterance, random: Random, noise: np.random.Generator) -> None:
    """Pass the contours through a microphone, a room, noise and a pitch tracker."""
    draw, chance = random.uniform, random.random
    loudness, pitch = utterance.loudness, utterance.pitch
    frames = len(pitch)
    # Other vowels, and a compressor or the lack of one.
    loudness = loudness ** draw(0.75, 1.25)
    loudness *= np.exp(smooth(noise.normal(0, draw(0, 0.7), frames), 0.06))
    if chance() < 0.25:
        loudness[1] += (loudness[0] - loudness[1]) * min(draw(0.3, 1.5), 1)
    if chance() < 0.3:
        pitch[loudness[0] < draw(0.1, 0.4)] = np.nan
    elif chance() < 0.15 and (voiced := np.isfinite(pitch)).any():
        # A voice that runs on through its consonants.
        bridged = np.interp(np.arange(frames), np.flatnonzero(voiced), pitch[voiced])
        pitch = np.where((smooth(voiced * 1.0, 0.03) > 0.2) & ~voiced, bridged, pitch)
    if chance() < 0.06:
        first = random.randrange(frames)
        pitch[first : first + random.randrange(2, 10)] += random.choice([-12, -12, 12])
    power = loudness**3
    if chance() < 0.25:
        echo = np.exp(-np.arange(40) / draw(1.5, 6))
        echo *= draw(0.1, 1) / echo.sum()
        power += [np.convolve(band, echo)[:frames] for band in power]
    utterance.loudness = np.cbrt(power + 10 ** draw(-5, -1.8))
    utterance.pitch = pitch


def aligned_words(utterance: Utterance, random: Random, noise: np.random.Generator) -> Floats:
    """Return the words with an aligner's errors, and sometimes as a language with longer words."""
    words = utterance.words.copy()
    joined = words[1:, 0] - words[:-1, 1] < 1
    if random.random() < 0.25:
        # Pauses are taken into the words beside them.
        taken = ~joined & (noise.random(len(joined)) < 0.6)
        words[:-1, 1][taken] = words[1:, 0][taken] - noise.choice([0, 0, 3], taken.sum())
        words[1:, 0][taken] = words[:-1, 1][taken]
        joined |= taken
    room = np.diff(words)[:, 0] / 3
    errors = noise.normal(0, random.uniform(0.3, 2.5), len(joined))
    errors = errors.clip(-room[:-1], room[1:]) * joined
    words[:-1, 1] += errors
    words[1:, 0] += errors
    words[-1, 1] += random.choice([0, 0, random.uniform(-1, 0) * min(room[-1], 6), 5, 15])
    if utterance.ends and random.random() < 0.25:
        accented = np.zeros(len(words), bool)
        accented[owners_of(np.array([mark.time for mark in utterance.accents]), words)] = True
        ends = np.array([mark.time for mark in utterance.ends])
        inside = np.abs(utterance.words[:-1, 1:] - ends).min(axis=1) > 3
        # Languages put their long words last, as they do their long phrases.
        chances = np.where(np.append(inside[1:], False), 0.3, 0.85)
        glued = (
            joined
            & inside
            & ~(accented[:-1] & accented[1:])
            & (noise.random(len(joined)) < chances)
        )
        return np.column_stack(
            [words[np.append(True, ~glued), 0], words[np.append(~glued, True), 1]]
        )
    return words


def found_syllables(utterance: Utterance, noise: np.random.Generator) -> Floats:
    """Return the syllables that have a voiced middle, with slightly other edges."""
    units = utterance.syllables
    heard = np.append(0, np.isfinite(utterance.pitch).cumsum())
    counts = np.diff(heard.take(units.astype(np.intp), mode="clip"))[:, 0]
    units = units[(counts > 1) & (units[:, 1] > units[:, 0] + 2)]
    if len(units) > 2 and noise.random() < 0.4:
        # A dip is missed, so that two syllables are one.
        at = noise.integers(len(units) - 1)
        if units[at + 1, 0] - units[at, 1] < 1:
            units[at + 1, 0] = units[at, 0]
            units = np.delete(units, at, axis=0)
    return units
