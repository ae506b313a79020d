"""The shipped models, on the example recordings."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import soxr
from pytest import approx

from praatprosody import PitchTrack, Recording, Speaker, Word, read_recording, registry, syllables
from praatprosody.io.textgrid import read_textgrid
from praatprosody.labelling.model import Model

ROOT = Path(__file__).parents[2]
SOUNDS = sorted((ROOT / "examples" / "english").glob("*.wav"))
RATE = 16000
FUNCTION_WORDS = {"a", "an", "and", "be", "had", "have", "he", "his", "in", "is", "than", "to"}


@pytest.fixture(scope="module")
def sentences():
    return [
        (
            read_recording(sound).read(RATE),
            read_textgrid(sound.with_suffix(".TextGrid")).tiers[0].labelled,
        )
        for sound in SOUNDS
    ]


def tracked(samples, rate=RATE):
    recording = Recording.from_samples(samples, rate)
    return recording, registry.tracker().track(recording).on_frames(0, recording.frame_count)


def logits(samples, words, rate=RATE, f0=None):
    model, (recording, track) = Model.load(), tracked(samples, rate)
    track = track if f0 is None else PitchTrack(0, f0)
    (features,) = registry.feature_sets(model.features)
    return model.logits(features.measure(recording, track, Speaker.from_frames(track.f0), words))


@pytest.fixture(scope="module")
def original(sentences):
    return np.concatenate([logits(*sentence) for sentence in sentences])


def test_marks_fall_on_content_words(sentences, original):
    texts = [word.text for _, words in sentences for word in words]
    marked = {text for text, logit in zip(texts, original, strict=True) if logit >= 0}
    assert {"dashwood", "leisure", "cold", "selfish", "respectable"} <= marked
    assert not marked & FUNCTION_WORDS
    assert 0.25 <= np.mean(original >= 0) <= 0.55


@pytest.mark.parametrize(("gain", "rate"), [(0.01, RATE), (1, 8000), (1, 22050), (1, 48000)])
def test_gain_and_sampling_rate_change_little(sentences, original, gain, rate):
    copies = [(soxr.resample(gain * samples, RATE, rate), words) for samples, words in sentences]
    changed = np.concatenate([logits(*copy, rate) for copy in copies])
    assert np.quantile(np.abs(changed - original), 0.95) < 0.1


def joined(sentences):
    """Return the sentences as one sound, its words, and the pitch that each had by itself."""
    parts, moved, tracks = [], [], []
    for number, (samples, words) in enumerate(sentences):
        offset = sum(map(len, parts)) / RATE
        moved += [Word(start + offset, end + offset, text) for start, end, text in words]
        parts += [samples / (1 + number % 2), np.zeros(RATE // 4 + -len(samples) % 160)]
        tracks += [tracked(samples)[1].f0, np.full(25, np.nan)]
    return np.concatenate(parts), moved, np.concatenate(tracks)


def test_with_the_same_pitch_a_sentence_scores_the_same_in_a_longer_file(sentences, original):
    samples, words, f0 = joined(sentences)
    assert logits(samples, words, f0=f0) == approx(original, abs=0.02)


@pytest.mark.xfail(
    reason="it is 0.24: weak frames are voiced by the hum, background and echoes around them"
)
def test_a_sentence_scores_alike_in_a_longer_file(sentences, original):
    samples, words, _ = joined(sentences)
    assert np.quantile(np.abs(logits(samples, words) - original), 0.9) < 0.2


def test_syllables_of_real_speech(sentences):
    samples, words = sentences[1]  # he was not an ill disposed young man: nine syllables
    found = syllables(*tracked(samples))
    assert 7 <= len(found) <= 10
    assert all(one.start < one.end <= other.start for one, other in pairwise(found))
    assert found[0].start == approx(words[0].start, abs=0.15)
    assert found[-1].end == approx(words[-1].end, abs=0.15)
