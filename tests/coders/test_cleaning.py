import numpy as np
import pytest
from scipy.signal import savgol_filter

from praatprosody import PitchTrack, clean_contour, hertz, interpausal_units, semitones


def cleaned(*parts, **options):
    return semitones(clean_contour(PitchTrack(0.0, hertz(np.concatenate(parts))), **options).f0)


def level(frames, height=0.0):
    return np.full(frames, float(height))


def gap(frames):
    return level(frames, np.nan)


def test_without_intensity_a_pause_is_a_quarter_second_without_voicing():
    track = PitchTrack(0.0, hertz(np.r_[gap(3), level(10), gap(24), level(10), gap(25), level(4)]))
    units = interpausal_units(track)
    assert (units.first.tolist(), units.stop.tolist()) == ([3, 72], [47, 76])
    assert interpausal_units(track, pause=0.2).first.tolist() == [3, 37, 72]


@pytest.mark.parametrize(
    ("between", "options", "count"),
    [
        (level(30, 30), {}, 2),
        (level(30, 60), {}, 2),  # steady noise 10 dB under the voice
        (np.r_[level(15, 30), level(20, 62)], {}, 1),  # a closure and its aspiration
        (np.r_[level(15, 30), level(20, 62)], {"silence": 0.1}, 2),
        (np.r_[level(15, 30), level(20, 62)], {"pause": 0.25}, 2),
        (level(50, 66), {}, 1),  # creak that the tracker missed
        (level(70, 66), {}, 2),
        (level(30, 30), {"pause": 0.4}, 1),
    ],
)
@pytest.mark.parametrize("gain", [0, -25])
def test_silence_ends_a_unit(between, options, count, gain):
    f0 = hertz(np.r_[level(20), gap(len(between)), level(20)])
    track = PitchTrack(0.0, f0, intensity=np.r_[level(20, 70), between, level(20, 70)] + gain)
    units = interpausal_units(track, **options)
    assert len(units.first) == count
    assert np.array_equal(clean_contour(track, **options).voiced, units.mask(len(f0)))


@pytest.mark.parametrize("sign", [1, -1])
def test_the_end_of_a_unit_may_speed_up_but_not_turn_back(sign):
    glide = sign * 0.2 * np.arange(20)
    faster = np.r_[glide, glide[-1] + sign * np.array([1, 2.5, 4.5])]
    np.testing.assert_allclose(cleaned(faster, smooth=False), faster, atol=1e-9)
    back = cleaned(glide, glide[-1] - sign * np.array([1, 2.5, 4.5]), smooth=False)
    np.testing.assert_allclose(back, np.r_[glide, gap(3)], atol=1e-9)


def test_a_very_short_last_syllable_keeps_its_rise():
    assert cleaned(level(20), gap(10), [2, 3, 4.5, 6], smooth=False)[-1] == pytest.approx(6)


def test_a_last_syllable_in_creak_is_the_end_of_a_fall():
    assert cleaned(level(60), gap(6), level(8, -13))[-1] == pytest.approx(-13)


def test_a_few_wrong_frames_do_not_push_out_a_longer_stretch():
    pitch = cleaned(level(80, 11), gap(30), level(20), level(4, 11))
    np.testing.assert_allclose(pitch[110:], np.r_[level(20), gap(4)], atol=1e-9)


def test_a_short_word_is_not_cleaned_away():
    assert np.isfinite(cleaned([3, 1.5, 0, 0, 0, 0])).all()


def test_gaps_are_bridged_inside_a_unit_and_not_across_a_pause():
    pitch = cleaned(level(10), gap(9), level(10, 5), gap(30), level(10), smooth=False)
    expected = np.r_[level(9), np.linspace(0, 5, 11), level(9, 5), gap(30), level(10)]
    np.testing.assert_allclose(pitch, expected, atol=1e-9)


def test_the_filter_is_savitzky_golay_within_each_unit():
    first, second = np.random.default_rng(0).normal([[0], [7]], 0.08, (2, 40))
    expected = np.r_[savgol_filter(first, 5, 2), gap(30), savgol_filter(second, 5, 2)]
    np.testing.assert_allclose(cleaned(first, gap(30), second), expected, atol=1e-9)


@pytest.mark.parametrize("error", [12, -12, 30])
@pytest.mark.parametrize("place", [0, 20, 42])
def test_a_leap_is_removed_wherever_it_lies(error, place):
    pitch = level(50)
    pitch[place : place + 8] = error
    result = cleaned(pitch)
    assert np.nanmax(np.abs(result)) < 1e-9
    assert np.isfinite(result).sum() == (50 if place == 20 else 42)


def test_leaps_only_changes_nothing_else():
    pitch = cleaned([2.0], level(20), level(5, 12), level(20), gap(5), [1.0], leaps_only=True)
    np.testing.assert_allclose(pitch, np.r_[2, level(20), gap(5), level(20), gap(5), 1], atol=1e-9)


def test_an_island_neither_survives_nor_joins_two_units():
    pitch = cleaned(level(20), gap(15), level(2, 1), gap(15), level(20))
    np.testing.assert_allclose(pitch, np.r_[level(20), gap(32), level(20)], atol=1e-9)


def test_raised_pitch_after_a_voiceless_consonant_is_removed():
    pitch = cleaned(level(20), gap(8), [3, 1.8, 0.7], level(20))
    np.testing.assert_allclose(pitch, 0, atol=1e-9)


@pytest.mark.parametrize("speed", [0.1, -0.6, 1.2])
def test_a_steady_movement_keeps_both_its_ends(speed):
    glide = speed * np.arange(12)
    np.testing.assert_allclose(cleaned(glide), glide, atol=1e-9)


def test_a_high_last_syllable_after_a_voiceless_consonant_is_kept():
    assert cleaned(level(60), gap(10), level(12, 9))[-1] == pytest.approx(9)


def test_a_high_syllable_behind_a_consonant_is_an_accent_and_a_low_one_is_creak():
    assert np.nanmax(cleaned(level(40), gap(6), level(12, 13), gap(6), level(40))) > 12.9
    assert np.nanmin(cleaned(level(40), gap(6), level(12, -13), gap(6), level(40))) > -0.1


def test_creak_that_fills_most_of_a_unit_does_not_push_the_voice_out():
    pitch = cleaned(level(80), gap(30), level(10), level(20, -12))
    np.testing.assert_allclose(pitch[110:], np.r_[level(10), gap(20)], atol=1e-9)
