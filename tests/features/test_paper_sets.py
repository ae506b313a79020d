"""The paper's four feature sets, against values worked out by hand."""

from math import log, sqrt

import numpy as np
import pytest
from pytest import approx

from praatprosody import PitchTrack, Recording, Speaker, Word, intensity, registry

NAN = np.nan
# Three words and a pause. In octaves above 100 Hz: (0, 1, 2), (1, unvoiced), pause, (0, 0).
F0 = np.array([100, 200, 400, 200, NAN, NAN, 100, 100, NAN, NAN])
WORDS = [Word(0.0, 0.03, "a"), Word(0.03, 0.05, "b"), Word(0.06, 0.08, "c")]
OCTAVE = log(2)


def measure(name, recording, words, f0=None):
    f0 = np.full(recording.frame_count, NAN) if f0 is None else f0
    speaker = Speaker.from_frames(f0, intensity(recording))
    track = PitchTrack(recording.start, f0)
    return registry.feature_sets(name)[0].measure(recording, track, speaker, words)


def tone(frequency, rate, amplitude=0.1, seconds=1.0):
    return amplitude * np.sin(2 * np.pi * frequency * np.arange(int(seconds * rate)) / rate)


@pytest.fixture
def pitch():
    return measure("pitch", Recording.from_samples(np.zeros(800), 8000), WORDS, F0)


def test_pitch_within_words(pitch):
    assert pitch["pitch_min"] == approx([log(100), log(200), log(100)])
    assert pitch["pitch_max"] == approx([log(400), log(200), log(100)])
    assert pitch["pitch_mean"] == approx([log(200), log(200), log(100)])
    assert pitch["pitch_sd"] == approx([OCTAVE, NAN, 0], nan_ok=True)
    assert pitch["pitch_zmax"] == approx([1, NAN, NAN], nan_ok=True)


def test_a_slope_needs_two_voiced_frames_of_the_word(pitch):
    assert pitch["pitch_slope_min"] == approx([100 * OCTAVE, NAN, 0], nan_ok=True)
    assert pitch["pitch_slope_mean"] == approx([100 * OCTAVE, NAN, 0], nan_ok=True)


def test_speaker_normalisation(pitch):
    mean, sd = 2 / 3, sqrt(2 / 3)  # of 0, 1, 2, 1, 0, 0
    assert pitch["pitch_z_max"] == approx([(2 - mean) / sd, (1 - mean) / sd, -mean / sd])
    assert pitch["pitch_z_slope_max"][0] == approx(100 / sd)


def test_windows_pool_frames_cross_pauses_and_shorten_at_the_edges(pitch):
    # The windows hold (0, 1, 2, 1), all six frames, and (1, 0, 0).
    sd_first = sd_all = sqrt(2 / 3)
    assert pitch["pitch_z_mean_in_1_1"] == approx([0, (1 / 3) / sd_all, -(1 / 3) / sqrt(1 / 3)])
    assert pitch["pitch_z_max_in_0_1"][0] == approx(1 / sd_first)
    assert pitch["pitch_z_max_in_2_0"] == approx([1, 0, -(2 / 3) / sd_all])


def test_duration_and_pauses():
    columns = measure("duration", Recording.from_samples(np.zeros(800), 8000), WORDS)
    assert columns["duration_word"] == approx([0.03, 0.02, 0.02])
    assert columns["duration_pause_before"] == approx([0, 0, 0.01])
    assert columns["duration_pause_after"] == approx([0, 0.01, 0.02])


def test_intensity_of_two_tones():
    recording = Recording.from_samples(np.r_[tone(500, 8000), tone(500, 8000, 0.01)], 8000)
    columns = measure("intensity", recording, [Word(0.2, 0.8, "loud"), Word(1.2, 1.8, "soft")])
    # 10 log10(0.1 ** 2 / 2 / 4e-10), and 20 dB less
    assert columns["intensity_mean"] == approx([70.97, 50.97], abs=0.01)
    assert columns["intensity_z_mean_in_1_1"] == approx([1, -1], abs=0.05)


@pytest.mark.parametrize("rate", [8000, 11025, 16000, 44100, 96000])
def test_spectral_balance_at_any_rate(rate):
    # 100 Hz lies below the band. Powers of 1 : 1, then 1 : 4; the offset must not count.
    sound = np.r_[
        tone(100, rate) + tone(1000, rate), tone(100, rate) + tone(3000, rate, amplitude=0.2)
    ]
    recording = Recording.from_samples(sound + 0.3, rate)
    columns = measure("spectral", recording, [Word(0.2, 0.8, "a"), Word(1.2, 1.8, "b")])
    assert columns["spectral_mean"] == approx([0.5, 0.8], abs=0.005)
    assert columns["spectral_z_mean"] == approx([-1, 1], abs=0.01)


def test_energy_above_20_bark_is_outside_the_band():
    recording = Recording.from_samples(tone(8000, 44100) + tone(9000, 44100), 44100)
    columns = measure("spectral", recording, [Word(0.2, 0.8, "s")])
    assert columns["spectral_mean"] == approx([0.5], abs=0.005)
