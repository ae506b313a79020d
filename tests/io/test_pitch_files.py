import numpy as np
import parselmouth
import pytest
from making import SENTENCE, voice, write_grid, write_sound
from parselmouth.praat import call

import praatprosody as pp


@pytest.fixture
def sound(tmp_path):
    write_grid(
        tmp_path / "in" / "a.TextGrid", 1.5, {"words": [(0.1, 0.9, "one"), (1.1, 1.4, "two")]}
    )
    return write_sound(tmp_path / "in" / "a.wav", np.r_[voice(200), np.zeros(8000)])


def first_word(sound, **options):
    return pp.annotate(sound, **options).table()[0]


def test_three_formats_hold_the_same_track(sound):
    rows = pp.track_pitch(sound, format="csv").table()
    pitch = pp.track_pitch(sound).praat_object("a.Pitch")
    tier = pp.track_pitch(sound, format="pitchtier").praat_object("a.PitchTier")
    assert (rows[50]["time"], rows[130]["f0"]) == ("0.5000", "")
    assert float(rows[50]["f0"]) == pytest.approx(200, abs=1)
    f0 = [float(row["f0"] or 0) for row in rows]
    assert pitch.selected_array["frequency"] == pytest.approx(f0, abs=0.01)
    assert call(tier, "Get number of points") == np.count_nonzero(f0)
    assert (pitch.xmin, pitch.xmax, call(tier, "Get end time")) == (0, 1.5, 1.5)


def test_a_pitch_corrected_in_praat_is_picked_up(sound, tmp_path):
    pp.track_pitch(sound, tmp_path / "pitch")
    pitch = parselmouth.read(str(tmp_path / "pitch" / "a.Pitch"))
    call(pitch, "Formula", "self / 2")
    pitch.save_as_binary_file(str(sound.with_suffix(".Pitch")))
    result = pp.annotate(sound)
    assert float(result.table()[0]["f0_mean"]) == pytest.approx(100, rel=0.05)
    assert result.table()[0]["pitch_source"] == "a.Pitch"
    assert any("own pitch" in line for line in result.summary)
    assert float(first_word(sound, tracker="fast")["f0_mean"]) == pytest.approx(200, abs=1)


def test_a_pitch_file_has_other_candidates_to_choose_from():
    pp.annotate(SENTENCE)  # caches the track without them
    pitch = pp.track_pitch(SENTENCE).praat_object(".Pitch")
    frames = [[candidate.frequency for candidate in frame.candidates] for frame in pitch]
    assert all(0 in frame for frame in frames)
    assert sum(len(frame) > 2 for frame in frames) > 30


def test_our_own_pitch_file_changes_nothing(sound, tmp_path):
    pp.track_pitch(sound, tmp_path / "pitch")
    plain, via_file = first_word(sound), first_word(sound, pitch=tmp_path / "pitch")
    # A Pitch file has no place for creak.
    assert via_file == plain | {"pitch_source": "a.Pitch", "creak_share": ""}


@pytest.mark.parametrize("step", [0.003, 0.025])
def test_a_pitch_at_another_time_step(sound, step):
    parselmouth.Sound(str(sound)).to_pitch(step).save_as_text_file(str(sound.with_suffix(".Pitch")))
    one, two = pp.annotate(sound).table()
    assert (float(one["f0_mean"]), one["voiced_share"]) == (pytest.approx(200, abs=1), "1")
    assert [two[name] for name in ("f0_min", "f0_mean", "f0_max", "f0_range")] == [""] * 4


@pytest.mark.parametrize("save", ["Save as text file", "Save as PitchTier spreadsheet file"])
def test_a_pitch_tier_counts_only_through_the_option(sound, save):
    tier = call("Create PitchTier", "a", 0, 1.5)
    call(tier, "Add point", 0, 100)
    call(tier, "Add point", 1, 120)
    call(tier, save, str(sound.with_suffix(".PitchTier")))
    assert first_word(sound)["pitch_source"] == "fast"
    assert float(first_word(sound, pitch=sound.parent)["f0_mean"]) == pytest.approx(110, abs=0.2)


def test_the_pitch_of_another_sound_is_refused(sound):
    parselmouth.Sound(voice(100, 3), 16_000).to_pitch().save(str(sound.with_suffix(".Pitch")))
    assert "runs from 0.00 to 3.00 s" in pp.annotate(sound).failures[0]


def test_a_header_that_claims_billions_of_frames_is_refused(sound):
    text = pp.track_pitch(sound).read("a.Pitch").replace(b"\n150\n", b"\n2000000000\n", 1)
    sound.with_suffix(".Pitch").write_bytes(text)
    assert "claims more frames" in pp.annotate(sound).failures[0]
