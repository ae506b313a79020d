"""The simulated voices are what their labels say, and a network can be fitted to them."""

import json

import numpy as np
import parselmouth
import pytest
from making import EXAMPLES
from praatprosody_trackers import Fast, voicing
from praatprosody_trackers.band import RATE

from praatprosody import read_recording
from training.voicing import fit
from training.voicing.sentences import TICKS, analyse
from training.voicing.voices import respeak

SOUNDS = sorted(EXAMPLES.glob("*/*.wav"))


@pytest.fixture(scope="module")
def sentences():
    return [analyse(path) for path in SOUNDS]


def test_praat_hears_the_f0_that_was_simulated(sentences):
    random, ratios = np.random.default_rng(0), []
    for sentence in sentences:
        speech = respeak(sentence, random)
        pitch = parselmouth.Sound(speech.samples, RATE).to_pitch_ac(0.01, 45, pitch_ceiling=1200)
        known = speech.f0[(pitch.xs() * TICKS).astype(int)]
        ratios += list(pitch.selected_array["frequency"][known > 0] / known[known > 0])
    assert np.mean(abs(np.array(ratios) - 1) < 0.05) > 0.6


def test_a_fitted_network_serves_the_tracker(sentences, tmp_path, monkeypatch):
    recording = read_recording(SOUNDS[0])
    shipped = Fast().track(recording)
    fit.save(fit.fit_network(*fit.make_examples(sentences, 0), 0), tmp_path / "voicing.json")
    monkeypatch.setattr(voicing, "WEIGHTS", tmp_path / "voicing.json")
    monkeypatch.setattr(voicing, "_layers", voicing._layers.__wrapped__)
    assert 0 < (Fast().track(recording).voiced != shipped.voiced).mean() < 0.1
    assert len(json.loads(voicing.WEIGHTS.read_bytes())["layers"]) == len(fit.HIDDEN) + 1
