"""Silence reaches the coders, and what release 0.1.0 saved keeps its rules."""

import json

import numpy as np
import pytest
from making import RATE, ROOT, voice, write_grid, write_sound

import praatprosody as pp

OLD_MODEL = ROOT / "tests" / "melody" / "melody-model-1.json"
OLD_SLOPES = "slopes:frame=0.05,level=0.6,glides=yes,shortest=2,merge=no,pause=0.25"


def two_words(path, hiss):
    """A rise, 0.35 s without voicing, and a fall."""
    between = np.random.default_rng(0).normal(0, hiss, round(0.35 * RATE))
    samples = np.r_[voice([120, 170], 0.3), between, voice([170, 120], 0.2)]
    return write_sound(path, np.pad(samples, RATE // 10))


def units(sound, coder):
    rows = pp.melody.code(sound, coder=coder, quiet=True).table("codes.csv")
    return len({row["unit"] for row in rows})


@pytest.mark.parametrize("coder", ["slopes", "slopes-timed", "scales", "intsint", "slam", "tilt"])
def test_silence_ends_a_unit_and_a_fricative_does_not(tmp_path, coder):
    assert units(two_words(tmp_path / "hiss.wav", 0.1), coder) == 1
    assert units(two_words(tmp_path / "pause.wav", 0.001), coder) == 2


def test_noise_between_a_speakers_words_is_a_pause(tmp_path):
    sound = two_words(tmp_path / "a.wav", 0.1)
    write_grid(tmp_path / "a.TextGrid", 1.05, {"words": [(0.1, 0.4, "one"), (0.75, 0.95, "two")]})
    assert units(sound, "slopes") == 2


def test_a_model_of_the_first_release_codes_by_its_own_rules(tmp_path):
    sound = two_words(tmp_path / "a.wav", 0.1)
    write_grid(tmp_path / "a.TextGrid", 1.05, {"tune": [(0.1, 0.95, "rise-fall")]})
    assert pp.melody.MelodyModel.load(OLD_MODEL).coder == OLD_SLOPES
    (row,) = pp.contours.vectors(sound, tier="tune", model=OLD_MODEL, quiet=True).table()
    # Today's rules would bridge the fricative with a level.
    assert len(row["code"]) == 2 and "=" not in row["code"]
    assert units(sound, OLD_SLOPES) == 2


def test_old_codes_join_new_ones_only_if_those_have_the_old_rules(tmp_path):
    for name, coder in {"old": OLD_SLOPES, "same": OLD_SLOPES, "new": "slopes"}.items():
        pp.melody.code(ROOT / "examples", tmp_path / name, coder=coder, quiet=True)
    index = tmp_path / "old" / "codes.json"
    index.write_text(json.dumps(json.loads(index.read_text()) | {"coder": OLD_SLOPES}))
    options = {"backend": "counts", "quiet": True}
    pp.melody.train([tmp_path / "old", tmp_path / "same"], tmp_path / "model", **options)
    assert pp.melody.MelodyModel.load(tmp_path / "model").coder.startswith(OLD_SLOPES)
    with pytest.raises(pp.ProsodyError, match="shortest=2"):
        pp.melody.train([tmp_path / "old", tmp_path / "new"], tmp_path / "mixed", **options)
