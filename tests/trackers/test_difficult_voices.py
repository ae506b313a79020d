"""Weak falls, creak, period doubling, squeals, rooms and old tapes."""

import numpy as np
import pytest
from making import EXAMPLES
from praatprosody_trackers import Fast
from trackers.voices import RATE, errors, join, pause, talk, telephone, vowel

from praatprosody import Recording, read_recording
from praatprosody.speech.degrading import in_room


def track(samples, **options):
    return Fast(**options).track(Recording.from_samples(samples, RATE))


def semitone_range(f0):
    return 12 * np.log2(np.nanmax(f0) / np.nanmin(f0))


@pytest.fixture(scope="module")
def man():
    return talk(85, 150)


def tape_hum(hertz, length, wow):
    times = np.arange(length) / RATE
    cycles = np.cumsum(hertz * (1 + wow * np.sin(3 * times) + wow / 2 * np.sin(8 * times))) / RATE
    return sum(np.sin(2 * np.pi * number * cycles + number**2) / number for number in range(1, 6))


@pytest.mark.parametrize("hertz", [47, 52.5, 58.6, 60, 63])
@pytest.mark.parametrize(("wow", "decibels"), [(0.01, -10), (0.02, -25), (0, -10)])
def test_hum_that_is_out_of_tune_and_wanders_is_no_voice(man, hertz, wow, decibels):
    speech = join(man, pause(5), man)
    speech = speech.plus(np.random.default_rng(0).normal(size=len(speech.samples)), -45)
    found = track(speech.plus(tape_hum(hertz, len(speech.samples), wow), decibels).samples)
    assert errors(found, speech)[0] <= 0.01
    assert np.nanmin(found.f0) > 75


def test_real_speech_on_a_humming_tape_keeps_its_track():
    samples = read_recording(EXAMPLES / "english" / "austen_0880.wav").read(RATE)
    hum = tape_hum(58.6, len(samples), 0.01)
    clean, taped = track(samples), track(samples + hum * samples.std() / hum.std() / 3)
    assert (clean.voiced != taped.voiced).mean() < 0.04
    assert np.nanmax(abs(taped.f0 / clean.f0 - 1)) < 0.1


def with_doubling(f0, start, end, depth):
    """A level vowel of 0.9 s, with every other cycle weaker from `start` to `end` seconds."""
    samples = vowel([f0, f0], 0.9).samples
    times = np.arange(len(samples)) / RATE
    weaker = (start <= times) & (times < end) & (np.floor(times * f0 + 0.1) % 2 == 1)
    return np.pad(samples * (1 - depth * weaker), RATE // 5)


@pytest.mark.parametrize("f0", [110, 200, 320])
@pytest.mark.parametrize(("start", "end"), [(0.35, 0.55), (0.6, 0.9), (0, 0.2)])
@pytest.mark.parametrize("depth", [0.4, 0.8])
def test_period_doubling_is_no_fall_of_an_octave(f0, start, end, depth):
    found = track(with_doubling(f0, start, end, depth))
    assert semitone_range(found.f0) < 2
    assert found.voiced.sum() > 80


def test_period_doubling_is_creak():
    creak = track(with_doubling(200, 0.35, 0.55, 0.8)).creak
    assert creak[58:72].all() and not creak[:50].any() and not creak[80:].any()


def test_a_quick_fall_of_an_octave_is_kept():
    f0 = track(vowel([220, 220, 220, 220, 110, 110, 110], 0.6).samples).f0
    assert f0[10] == pytest.approx(220, rel=0.01) and f0[52] == pytest.approx(110, rel=0.01)


@pytest.mark.parametrize("contour", [[550, 1050, 550], [400, 1190, 1190, 700], [1190, 1190]])
def test_a_squeal_is_followed_to_1200_hertz(contour):
    speech = join(talk(300, 450, syllables=3), vowel(contour, 1, [1000, 1500, 3200]), pause(0.2))
    wrong, fine = errors(track(speech.samples), speech)
    assert wrong <= 0.005 and fine <= 0.005


@pytest.mark.parametrize("line", [lambda speech: speech, telephone])
def test_a_fall_that_grows_rough_and_fades_is_followed(man, line):
    fall = vowel([130, 110, 80], 0.3, jitter=0.03)
    fall = fall.times(np.geomspace(0.7, 0.1, len(fall.samples)))
    found = track(line(join(man, fall, pause(0.3))).samples)
    ending = slice(len(man.f0) + 15, len(man.f0) + 27)
    assert (abs(found.f0[ending] / fall.f0[15:27] - 1) < 0.1).mean() > 0.9


def test_creak_is_told_from_a_low_clear_voice(man):
    speech = join(man, vowel([100, 60, 55, 55, 55], 0.5, jitter=0.06), pause(0.3))
    creak = track(speech.samples).creak
    assert creak[: len(man.f0)].mean() < 0.01
    assert creak[len(man.f0) + 15 : len(man.f0) + 47].mean() > 0.8


def test_voicing_does_not_run_on_in_a_room():
    random, late = np.random.default_rng(0), []
    for f0 in 100, 130, 180, 230:
        dry = join(pause(0.3), vowel([1.2 * f0, f0], 0.3), pause(0.5)).samples.astype(np.float32)
        late.append(track(in_room(dry, RATE, random, rt60=0.5, direct=10)).voiced[61:].sum())
    assert np.mean(late) <= 3
