import numpy as np
import parselmouth
import pytest
from making import EXAMPLES
from praatprosody_trackers import Praat
from trackers.voices import RATE, errors, join, talk

from praatprosody import ProsodyError, Recording, read_recording, registry


@pytest.mark.parametrize("method", ["ac", "cc"])
def test_with_a_given_range_it_is_praats_own_track(method):
    path = EXAMPLES / "english" / "austen_0880.wav"
    sound = parselmouth.Sound(str(path))
    own = getattr(sound, f"to_pitch_{method}")(time_step=0.01, pitch_floor=60, pitch_ceiling=300)
    found = registry.tracker(f"praat:method={method},floor=60,ceiling=300").track(
        read_recording(path)
    )
    assert found.times == pytest.approx(own.xs())
    assert np.nan_to_num(found.f0) == pytest.approx(own.selected_array["frequency"])
    assert np.array_equal(found.candidates[:, 0][found.voiced], found.f0[found.voiced])
    assert np.array_equal(np.isnan(found.candidates), np.isnan(found.strengths))


@pytest.mark.parametrize(("low", "high"), [(55, 70), (85, 150), (170, 300), (450, 700)])
def test_it_finds_the_range(low, high):
    speech = talk(low, high)
    floor, ceiling = Praat().pitch_range(speech.recording())
    assert low / 2 < floor < low
    assert high < ceiling < high * 2
    assert errors(Praat().track(speech.recording()), speech)[0] < 0.03


def test_one_limit_may_be_given():
    recording = talk(85, 150, syllables=3).recording()
    assert Praat(floor=66).pitch_range(recording)[0] == 66
    assert Praat(ceiling=222).pitch_range(recording)[1] == 222
    with pytest.raises(ProsodyError, match="floor must be below"):
        registry.tracker("praat:floor=300,ceiling=200")


@pytest.mark.parametrize("method", ["ac", "cc"])
@pytest.mark.parametrize("seconds", [0.001, 0.03, 0.0701, 1])
def test_short_or_silent_sounds_are_unvoiced(method, seconds):
    found = Praat(method).track(Recording.from_samples(np.zeros(round(seconds * RATE)), RATE))
    assert len(found.f0) > 0
    assert not found.voiced.any()


def test_a_long_recording_with_two_voices_is_joined_from_pieces():
    man, woman = talk(85, 150), talk(170, 300)
    speech = join(*[man, man, man, woman] * 4)
    assert speech.recording().duration > 65
    assert errors(Praat().track(speech.recording()), speech)[0] < 0.02
