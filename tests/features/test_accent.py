"""The accent cues and syllables, on made-up speech whose answer is known."""

import numpy as np
import pytest
from pytest import approx

from praatprosody import PitchTrack, Recording, Speaker, Word, loudness, registry, syllables
from praatprosody.labelling.model import Model

RATE = 16000
LEAD = 0.3
SYLLABLE = 0.25


def speak(pitch=((0, 0),), levels=(1,) * 7, base=120):
    """Return a vowel for each level, 250 ms each. `pitch` has (syllable, semitones) points."""
    time = np.arange(round((2 * LEAD + SYLLABLE * len(levels)) * RATE)) / RATE
    place = (time - LEAD) / SYLLABLE
    inside = (place >= 0) & (place < len(levels))
    envelope = np.take(levels, place.astype(int), mode="clip") * np.sin(np.pi * place) ** 2 * inside
    f0 = base * 2 ** (np.interp(place, *zip(*pitch, strict=True)) / 12)
    phase = 2 * np.pi * np.cumsum(f0) / RATE
    sound = 0.02 * envelope * sum(np.sin(harmonic * phase) for harmonic in range(2, 10))
    track = PitchTrack(0.0, np.where(envelope > 0.05, f0, np.nan)[:: RATE // 100])
    edges = LEAD + SYLLABLE * np.arange(len(levels) + 1)
    words = [Word(start, start + SYLLABLE, "a") for start in edges[:-1]]
    return Recording.from_samples(sound, RATE), track, words


def cues(recording, track, words, features="accent"):
    speaker = Speaker.from_frames(track.f0)
    return registry.feature_sets(features)[0].measure(recording, track, speaker, words)


HAT = [(3, 0), (3.6, 6), (4.5, 0)]


def test_duration_against_neighbours_by_hand():
    recording, track, _ = speak()
    # Each word is a phrase: it counts once, and the typical 250 ms five times.
    found = cues(recording, track, [Word(0.3, 0.8, "a"), Word(1.3, 1.55, "b")])["accent_duration"]
    assert found == approx([(np.log(2) - 0.1) * 5 / 6, -0.1 * 5 / 6])


def test_a_fall_that_ends_in_the_next_word_belongs_to_the_accent():
    found = cues(*speak(HAT))
    assert found["accent_movement"].argmax() == 3
    assert found["accent_height"].argmax() == 3
    assert found["accent_rise_before"].argmax() == 4
    assert found["accent_higher_later"].argmax() == 2
    assert found["accent_movement"][4] < found["accent_movement"][3] - 0.5


def test_a_rise_at_the_end_of_a_phrase_is_no_accent():
    medial = cues(*speak([(3.5, 0), (4, 6)]))["accent_movement"]
    final = cues(*speak([(6.5, 0), (7, 6)]))["accent_movement"]
    assert final[6] < 0.1 < 0.3 < medial[3]


def test_a_loud_word_stands_out_and_overshadows_those_before_it():
    found = cues(*speak(levels=[1, 1, 1, 3, 1, 1, 1]))
    assert found["accent_loudness"].argmax() == 3
    later = found["accent_louder_later"]
    assert later[2] > later[1] > later[0] > 0.2
    assert later[3:] == approx(0, abs=0.01)


def test_the_shipped_model_marks_the_one_accent():
    logits = Model.load().logits(cues(*speak(HAT, [1, 1, 1, 2, 1, 1, 1]), "intonation"))
    assert np.flatnonzero(logits >= 0).tolist() == [3]


def test_the_cues_do_not_depend_on_the_height_of_the_voice():
    low, high = cues(*speak(HAT, base=110)), cues(*speak(HAT, base=220))
    assert low["accent_movement"] == approx(high["accent_movement"], abs=0.05)
    assert low["accent_height"] == approx(high["accent_height"], abs=0.05)


@pytest.mark.parametrize(("frequency", "whole", "upper"), [(50, 0, 0), (400, 1, 0), (2000, 1, 1)])
def test_loudness_bands(frequency, whole, upper):
    def contours(frequency, amplitude):
        # Long enough to be read in several pieces.
        sound = amplitude * np.sin(2 * np.pi * frequency * np.arange(25 * 44100) / 44100)
        return np.array(loudness(Recording.from_samples(sound, 44100)))[:, 20:-20]

    # An eighth of the amplitude is a 64th of the power, and a quarter of the loudness.
    found = contours(frequency, 0.8) / contours(1000, 0.1)
    assert found[0] == approx(4 * whole, abs=0.02)
    assert found[1] == approx(4 * upper, abs=0.02)


@pytest.mark.parametrize("noise", [0, 0.002])
def test_syllables_meet_at_dips_and_leave_pauses_out(noise):
    recording, track, words = speak(levels=[1, 2, 1, 0, 0, 1, 0.5])
    hiss = np.random.default_rng(0).normal(0, noise, recording.length)
    found = syllables(Recording.from_samples(recording.read() + hiss, RATE), track)
    spoken = [words[index] for index in (0, 1, 2, 5, 6)]
    assert np.array([unit[:2] for unit in found]) == approx(
        np.array([word[:2] for word in spoken]), abs=0.06
    )
    assert found[0].end == found[1].start
    assert {unit.text for unit in found} == {""}


def test_syllables_follow_a_recording_that_starts_late():
    recording, track, _ = speak()
    late = syllables(Recording.from_samples(recording.read(), RATE, 5.0), PitchTrack(5.0, track.f0))
    assert [unit.start - 5 for unit in late] == approx(
        [u.start for u in syllables(recording, track)]
    )
