"""Every feature set returns its columns for any words, without a warning."""

import numpy as np
import pytest

from praatprosody import PitchTrack, Recording, Speaker, Word, intensity, registry, syllables

pytestmark = pytest.mark.filterwarnings("error")

SETS = ["intonation", "accent", "pitch", "intensity", "spectral", "duration"]
NOISE = np.random.default_rng(0).normal(0, 0.1, 16000)
SOUNDS = {"noise": NOISE, "silence": np.zeros(16000), "one sample": NOISE[:1]}
WORDS = {
    "none": [],
    "one": [Word(0.1, 0.9, "a")],
    "no length": [Word(0.5, 0.5, "a")],
    "between frames": [Word(0.0, 0.501, "a"), Word(0.501, 0.502, "b"), Word(0.502, 1.0, "c")],
    "outside the sound": [Word(-1.0, -0.5, "a"), Word(0.9, 1.2, "b"), Word(1.2, 3.0, "c")],
}


def inputs(sound, f0):
    recording = Recording.from_samples(sound, 16000)
    track = PitchTrack(0.0, np.full(recording.frame_count, f0, np.float32))
    return recording, track, Speaker.from_frames(track.f0, intensity(recording))


def columns_of(name):
    return list(registry.feature_sets(name)[0].measure(*inputs(NOISE, 120), WORDS["one"]))


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("sound", SOUNDS)
@pytest.mark.parametrize("f0", [np.nan, 120])
def test_same_columns_and_no_infinity(name, sound, f0):
    for words in WORDS.values():
        columns = registry.feature_sets(name)[0].measure(*inputs(SOUNDS[sound], f0), words)
        assert list(columns) == columns_of(name)
        table = np.array(list(columns.values()))
        assert table.shape == (len(columns), len(words))
        assert not np.isinf(table).any()


@pytest.mark.parametrize("name", SETS)
def test_columns_begin_with_the_name_of_their_set(name):
    assert {column.split("_")[0] for column in columns_of(name)} == {name}


@pytest.mark.parametrize("sound", SOUNDS)
def test_no_syllables_without_voice(sound):
    assert syllables(*inputs(SOUNDS[sound], np.nan)[:2]) == []
