"""The fast tracker on signals whose F0 is known. Tolerances are shares: 0.01 is 1%."""

import tracemalloc

import numpy as np
import pytest
import soxr
from making import EXAMPLES, voice
from praatprosody_trackers import Fast, Praat, band
from trackers.voices import (
    RATE,
    Speech,
    errors,
    filtered,
    hum,
    join,
    pause,
    resynthesised,
    talk,
    telephone,
    vowel,
)

from praatprosody import ProsodyError, Recording, read_recording, registry

SENTENCE = EXAMPLES / "english" / "austen_0880.wav"
VOICES = {
    "creak": (47, 58),
    "man": (85, 150),
    "woman": (170, 300),
    "child": (300, 500),
    "shriek": (520, 720),
}


def track(samples, rate=RATE, **options):
    return Fast(**options).track(Recording.from_samples(samples, rate))


def check(speech, *, wrong=0.02, fine=0.005):
    frame_error, fine_error = errors(track(speech.samples), speech)
    assert frame_error <= wrong
    assert fine_error <= fine


def check_same(one, other, *, voicing, fine):
    assert one.voiced.mean() > 0.3
    assert (one.voiced != other.voiced).mean() <= voicing
    assert np.nanmean(abs(one.f0 / other.f0 - 1)) <= fine


def noise(length):
    return np.random.default_rng(0).normal(size=length)


@pytest.fixture(scope="module")
def man():
    return talk(*VOICES["man"])


@pytest.fixture(scope="module")
def sentence():
    return read_recording(SENTENCE).read()


@pytest.mark.parametrize("voice", VOICES)
def test_every_voice_needs_no_range_clean_or_in_noise(voice):
    speech = talk(*VOICES[voice], jitter=0.003)
    check(speech, fine=0.006)
    check(speech.plus(noise(len(speech.samples)), -10), fine=0.008)


@pytest.mark.parametrize("voice", ["creak", "man", "woman"])
def test_telephone_speech_has_no_fundamental_and_is_tracked(voice):
    # At 49 Hz, an [i] is one ringing formant, and its period can be a cycle of that formant out.
    check(telephone(talk(*VOICES[voice])), fine=0.02 if voice == "creak" else 0.005)


@pytest.mark.parametrize(("low", "high"), [(51, 62), (80, 140), (180, 320), (450, 700)])
def test_real_speech_resynthesised_on_a_known_contour(low, high):
    check(resynthesised(SENTENCE, low, high), wrong=0.08, fine=0.015)


@pytest.mark.parametrize("f0", [55, 60, 75, 90, 100, 120, 125, 150, 200, 300, 440, 600, 750])
def test_steady_notes_are_exact_and_not_taken_for_hum(f0):
    times = np.arange(3 * RATE) / RATE
    note = vowel([f0, f0], 3).samples
    for samples in np.sin(2 * np.pi * f0 * times), note, note * 10 ** (-abs(times - 1.5) / 1.5):
        assert track(samples).f0[5:-5] == pytest.approx(f0, rel=0.01 if f0 < 60 else 0.005)


def test_a_phrase_that_falls_into_creak(man):
    check(join(man, vowel([100, 70, 50, 50], 0.6, jitter=0.005), pause(0.3)), wrong=0.005)


def test_a_leap_of_over_an_octave_is_followed(man):
    check(join(man, vowel([120, 330, 330, 110], 0.6), man), wrong=0.005)


def test_two_voices_in_turn_even_for_one_syllable(man):
    check(join(man, talk(200, 280, syllables=1), man, talk(200, 280)), wrong=0.005)


@pytest.mark.parametrize("decibels", [-20, -40])
def test_a_level_that_steps_or_fades(man, decibels):
    gain = 10 ** (decibels / 20)
    check(join(man, man.times(gain), man))
    check(join(man, man).times(np.geomspace(1, gain, 2 * len(man.samples))))


@pytest.mark.parametrize("mains", [50, 60, 49.9])
@pytest.mark.parametrize("harmonics", [[1], range(1, 12), [2, 4, 6]])
@pytest.mark.parametrize("decibels", [-10, -30])
def test_hum_is_no_voice_even_in_a_long_pause(man, mains, harmonics, decibels):
    speech = join(man, pause(6), man)
    speech = speech.plus(noise(len(speech.samples)), -50)
    check(speech.plus(hum(mains, len(speech.samples), harmonics), decibels), wrong=0.01)


@pytest.mark.parametrize("mains", [50, 60])
def test_hum_is_no_voice_in_a_clip_too_short_to_find_it_in(mains):
    samples = np.r_[np.zeros(RATE // 5), voice(140, 0.4), np.zeros(RATE // 5)]
    buzz = hum(mains, len(samples))
    f0 = track(samples + 0.02 * buzz / buzz.std()).f0
    assert np.nanmin(f0) > 120 and np.isfinite(f0).sum() >= 38


@pytest.mark.parametrize("mains", [50, 60])
def test_hum_alone_is_unvoiced(mains):
    assert not track(hum(mains, 6 * RATE) + noise(6 * RATE) / 100).voiced.any()


def test_whisper_noise_and_rumble_are_unvoiced():
    rumble = filtered(noise(10 * RATE), lambda hz: 1 / (1 + 1j * hz / 80) ** 2)
    for samples in talk(100, 100, whispered=True).samples, noise(10 * RATE), rumble:
        assert track(samples).voiced.mean() < 0.01


@pytest.mark.parametrize("offset", [0, 0.5])
def test_digital_silence_is_unvoiced(man, offset):
    assert not track(np.full(RATE, offset)).voiced.any()
    speech = join(pause(5), man, pause(5))
    check(speech._replace(samples=speech.samples + offset))


def test_clipping(man):
    limit = abs(man.samples).max() / 10
    check(man._replace(samples=man.samples.clip(-limit, limit)))


@pytest.mark.parametrize("gain", [1e-9, 32768, -1])
def test_gain_changes_nothing(sentence, gain):
    check_same(track(sentence), track(sentence * gain), voicing=0, fine=1e-4)


def test_an_offset_far_larger_than_the_speech_changes_little(sentence):
    check_same(track(sentence), track(sentence / 20 + 0.5), voicing=0.01, fine=0.003)


@pytest.mark.parametrize("rate", [8000, 11025, 22050, 44100, 48000, 96000])
def test_the_sampling_rate_changes_next_to_nothing(sentence, rate):
    whole_frames = sentence[: 2 * RATE]
    resampled = track(soxr.resample(whole_frames, RATE, rate), rate)
    check_same(track(whole_frames), resampled, voicing=0.01, fine=1e-4)


@pytest.mark.parametrize("centre", [70, 200, 500])
def test_no_lag(centre):
    def contour(times):
        return centre * 2 ** (0.2 * np.sin(2 * np.pi * 3 * times))

    cycles = np.cumsum(contour(np.arange(2 * RATE) / RATE)) / RATE
    found = track(sum(np.cos(2 * np.pi * number * cycles) / number for number in range(1, 6)))
    lags = np.linspace(-0.005, 0.005, 41)
    misses = [abs(found.f0 - contour(found.times - lag))[5:-5].mean() for lag in lags]
    assert abs(lags[np.argmin(misses)]) <= 0.0005


@pytest.mark.parametrize("length", [0, 1, 159, 161, 480, 1601])
def test_very_short_sounds_have_the_recordings_own_frames(length):
    recording = Recording.from_samples(
        np.sin(2 * np.pi * 200 * np.arange(length) / RATE), RATE, 7.5
    )
    found = Fast().track(recording)
    assert np.array_equal(found.times, recording.frame_times)
    assert found.f0.dtype == np.float32
    if length >= 480:
        assert found.f0[1:3] == pytest.approx(200, rel=0.01)


def test_no_seams(monkeypatch):
    sentence = read_recording(EXAMPLES / "russian" / "aelita_0003.wav").read(RATE)
    long = np.concatenate([sentence[: len(sentence) - 371 * cut] for cut in range(4)])
    whole = track(long)
    monkeypatch.setattr(band, "PIECE", 1.3)
    assert whole.voiced.mean() > 0.3
    assert track(long).f0 == pytest.approx(whole.f0, rel=0.001, nan_ok=True)


def test_the_same_sound_gives_the_same_bits(sentence):
    assert track(sentence).f0.tobytes() == track(sentence.copy()).f0.tobytes()


def test_memory_beyond_the_track_does_not_grow(man):
    samples = man.samples.astype(np.float32)
    repeats = 400  # half an hour, 110 MB of samples
    recording = Recording(lambda: (samples for _ in range(repeats)), RATE, repeats * len(samples))
    tracemalloc.start()
    found = Fast().track(recording)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6
    assert errors(found, Speech(None, np.tile(man.f0, repeats)))[0] < 0.02


def test_candidates_hold_the_chosen_f0_and_others(sentence):
    found = track(sentence)
    assert (found.candidates == found.f0[:, None])[found.voiced].any(axis=1).all()
    assert np.isfinite(found.candidates[found.voiced]).sum(axis=1).mean() > 3
    assert np.array_equal(np.isnan(found.candidates), np.isnan(found.strengths))
    assert 0 < np.nanmin(found.strengths) <= np.nanmax(found.strengths) <= 1


def test_floor_and_ceiling_bound_the_track(man):
    both = join(man, talk(200, 280))
    assert np.nanmax(track(both.samples, ceiling=160).f0) <= 160
    assert np.nanmin(track(both.samples, floor=180).f0) >= 180
    assert errors(track(man.samples, floor=80, ceiling=160), man)[0] <= 0.02
    with pytest.raises(ProsodyError, match="floor must be below"):
        registry.tracker("fast:floor=300,ceiling=200")


def test_it_agrees_with_praat_on_real_speech():
    for path in sorted(EXAMPLES.glob("*/*.wav")):
        recording = read_recording(path)
        ours = Fast().track(recording)
        theirs = Praat().track(recording).on_frames(0, recording.frame_count)
        check_same(ours, theirs, voicing=0.12, fine=0.03)
