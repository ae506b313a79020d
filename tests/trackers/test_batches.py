"""What a track must not depend on: the recordings tracked with it, the processor, the cache."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
import soundfile
from making import EXAMPLES
from praatprosody_trackers import Fast
from praatprosody_trackers.voicing import WEIGHTS
from trackers.voices import RATE, hum, join, pause, talk, vowel

from praatprosody import Recording, read_recording
from praatprosody.corpus.cache import Cache
from praatprosody.corpus.tracks import Tracks
from praatprosody.io.audio import open_audio

SOUNDS = sorted(EXAMPLES.glob("*/*.wav"))


def test_recordings_tracked_together_get_the_same_bits_as_alone():
    random = np.random.default_rng(0)
    speech = np.concatenate([read_recording(path).read(RATE) for path in SOUNDS])
    lengths = [0, 1, 160, 1600, 3200, 70 * RATE, *random.integers(1, 5 * RATE, 30)]
    sounds = [np.resize(np.roll(speech, random.integers(len(speech))), n) for n in lengths]
    sounds += [np.zeros(RATE), speech[: 4 * RATE] + hum(50, 4 * RATE) / 100]
    recordings = [Recording.from_samples(sounds[i], RATE, i) for i in random.permutation(38)]
    together = Fast().track_many(recordings)
    assert sum(track.voiced.sum() for track in together) > 5000
    for recording, track in zip(recordings, together, strict=True):
        alone = Fast().track(recording)
        assert track.start == alone.start
        for name in "f0", "candidates", "strengths", "creak":
            assert np.array_equal(getattr(track, name), getattr(alone, name), equal_nan=True)


def test_no_recordings_give_no_tracks():
    assert Fast().track_many([]) == []


def test_another_processor_changes_only_last_digits(tmp_path):
    script = (
        "import sys, numpy, praatprosody as p, praatprosody_trackers as t;"
        "tracks = t.Fast().track_many([p.read_recording(name) for name in sys.argv[2:]]);"
        "numpy.save(sys.argv[1], numpy.concatenate([track.f0 for track in tracks]))"
    )
    command = [sys.executable, "-c", script, tmp_path / "f0.npy", *SOUNDS]
    subprocess.run(command, env=os.environ | {"OPENBLAS_CORETYPE": "Nehalem"}, check=True)
    here = np.concatenate([Fast().track(read_recording(path)).f0 for path in SOUNDS])
    assert np.load(tmp_path / "f0.npy") == pytest.approx(here, rel=1e-4, nan_ok=True)


def test_new_weights_make_a_new_tracker_for_the_cache(tmp_path):
    copy = tmp_path / "praatprosody_trackers"
    shutil.copytree(WEIGHTS.parent, copy)

    def fingerprint():
        script = "from praatprosody import registry; print(registry.fingerprint('tracker', 'fast'))"
        settings = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", script], env=settings)

    before = fingerprint()
    assert fingerprint() == before
    (copy / WEIGHTS.name).write_bytes(WEIGHTS.read_bytes().replace(b"1", b"2", 1))
    assert fingerprint() != before


def test_creak_comes_back_from_the_cache(tmp_path):
    speech = join(talk(85, 150), vowel([100, 60, 55, 55, 55], 0.5, jitter=0.06), pause(0.3))
    soundfile.write(tmp_path / "a.wav", speech.samples, RATE)
    found = []
    for _ in range(2):
        tracks = Tracks(open_audio(tmp_path / "a.wav"), "fast", False, Cache(tmp_path), "a")
        found.append((tracks.pitch(0).creak.tolist(), tracks.tracked))
    assert sum(found[0][0]) > 20
    assert found == [(found[0][0], True), (found[0][0], False)]
