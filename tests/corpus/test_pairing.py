import os
import unicodedata
from pathlib import Path

import numpy as np
import parselmouth
import pytest
import soundfile
from making import SENTENCE, voice, write_grid, write_sound

import praatprosody as pp
from praatprosody.corpus.columns import find_column
from praatprosody.io import praat_objects

NAMES = ["file", "speaker", "speaker_id"]


def pair(sound, grid=None, word="one"):
    write_sound(sound, voice(120), format="FLAC" if sound.suffix == ".flac" else "WAV")
    write_grid(grid or sound.with_suffix(".TextGrid"), 1, {"words": [(0.1, 0.9, word)]})


def words(inputs, out=None, **options):
    result = pp.annotate(inputs, out, **options)
    assert result.failures == []
    return {row["file"]: row["word"] for row in result.table()}


def test_names_as_people_and_systems_write_them(tmp_path):
    pair(tmp_path / "A.WAV", tmp_path / "A.textgrid", "case")
    pair(tmp_path / unicodedata.normalize("NFD", "é.wav"), tmp_path / "é.TextGrid", "accent")
    pair(tmp_path / "v1.2.wav", word="dots")
    pair(tmp_path / "v1.wav", tmp_path / "v1-palign.TextGrid", "sppas")
    pair(tmp_path / "sub" / "v1.wav", word="deeper")
    (tmp_path / "._A.WAV").write_bytes(b"\0\5\26\7")
    (tmp_path / "sub" / "loop").symlink_to(tmp_path)
    (tmp_path / "again").symlink_to(tmp_path / "sub")
    expected = {
        "A.WAV": "case",
        "é.wav": "accent",
        "v1.2.wav": "dots",
        "v1.wav": "sppas",
        "sub/v1.wav": "deeper",
    }
    for _ in range(2):  # the second time, the output folder is there to be found
        assert words(tmp_path, tmp_path / "out") == expected
    assert words(tmp_path) == expected


def test_the_same_name_in_two_inputs_is_kept_apart(tmp_path):
    pair(tmp_path / "cs" / "wav" / "a.wav", word="ano")
    pair(tmp_path / "de" / "wav" / "a.wav", word="ja")
    inputs = [tmp_path / "cs" / "wav", tmp_path / "de" / "wav"]
    assert words(inputs, tmp_path / "out") == {"cs/wav/a.wav": "ano", "de/wav/a.wav": "ja"}
    assert (tmp_path / "out" / "de" / "wav" / "a.TextGrid").exists()


def test_a_file_named_twice_is_done_once(tmp_path):
    pair(tmp_path / "a.wav")
    assert len(pp.annotate([tmp_path / "a.TextGrid", tmp_path / "a.wav", tmp_path]).table()) == 1


def test_two_sounds_of_one_name_are_ambiguous_unless_one_is_named(tmp_path):
    pair(tmp_path / "a.wav")
    pair(tmp_path / "a.flac")
    assert "a.flac and a.wav have the same name" in pp.annotate(tmp_path).failures[0]
    assert words(tmp_path / "a.wav") == {"a.wav": "one"}


def test_a_parallel_tree_of_textgrids(tmp_path):
    for speaker in ("ann", "bo"):
        pair(tmp_path / "in" / speaker / "1.wav", word="the aligner's input")
        write_grid(tmp_path / "mfa" / speaker / "1.TextGrid", 1, {"words": [(0.1, 0.9, speaker)]})
    assert words(tmp_path / "in", textgrids=tmp_path / "mfa") == {
        "ann/1.wav": "ann",
        "bo/1.wav": "bo",
    }
    assert words(tmp_path / "in" / "bo", textgrids=tmp_path / "mfa") == {"1.wav": "bo"}
    failures = pp.annotate(tmp_path / "in", textgrids=tmp_path / "mfa" / "bo").failures
    assert len(failures) == 2 and "could belong to 2 sounds" in failures[0]


def test_an_input_is_never_replaced(tmp_path):
    pair(tmp_path / "a.wav")
    before = (tmp_path / "a.TextGrid").read_bytes()
    assert "is an input" in pp.annotate(tmp_path, tmp_path, overwrite=True).failures[0]
    assert (tmp_path / "a.TextGrid").read_bytes() == before


def test_a_name_in_another_encoding_is_named(tmp_path):
    pair(tmp_path / "a.wav")
    (tmp_path / "a.wav").rename(tmp_path / "lat\udce9.wav")
    (tmp_path / "a.TextGrid").unlink()
    assert "lat\\udce9.wav: Its name" in pp.annotate(tmp_path, tmp_path / "out").failures[0]


def test_an_empty_folder_starts_nothing(tmp_path):
    with pytest.raises(pp.ProsodyError, match="holds no sound"):
        pp.annotate(tmp_path)


def test_check_groups_the_problems_without_tracking_pitch(cli, corpus, tmp_path):
    (corpus / "notes.wav").write_text("not audio")
    write_sound(corpus / "loud.wav", (10 * voice(120)).clip(-1, 1))
    write_grid(corpus / "alone.TextGrid", 1, {"words": []})
    cache = tmp_path / "cache"
    done = cli(
        "check", corpus, "--out", tmp_path / "out", status=1, env={"PRAATPROSODY_CACHE": cache}
    )
    assert "Sounds: 7, 0.01 hours" in done.stdout and "Speakers: 7" in done.stdout
    found = {
        (row["file"], row["kind"], row["stops"])
        for row in pp.read_table(tmp_path / "out" / "problems.csv")
    }
    assert found == {
        ("alone.TextGrid", "Pairing and columns", "1"),
        ("notes.wav", "Unreadable sounds", "1"),
        ("loud.wav", "Sound quality", "0"),
        ("loud.wav", "Sounds with no TextGrid", "0"),
    }
    assert not cache.exists()
    assert "No problems" in cli("check", corpus / "english").stdout


def unused(result):
    return {Path(item["file"]).name: item["cause"] for item in result.record["unused"]}


@pytest.mark.parametrize("name", ["a.txt", "a.TextGrid.txt", "a.wav.TextGrid", "a"])
def test_a_textgrid_under_another_extension_is_used(tmp_path, name):
    pair(tmp_path / "a.wav", tmp_path / name)
    assert (
        words(tmp_path) == words(tmp_path / "a.wav") == words(tmp_path / name) == {"a.wav": "one"}
    )


def test_what_looks_meant_for_the_run_is_used_or_named(tmp_path):
    pair(tmp_path / "a.wav")
    pitch = pp.track_pitch(tmp_path).read(".Pitch")
    (tmp_path / "a corrected.Pitch").write_bytes(pitch)
    (tmp_path / "a.Pitch.bak").write_bytes(pitch)
    pp.track_pitch(tmp_path / "a.wav", format="pitchtier").praat_object(".PitchTier").save(
        str(tmp_path / "a.PitchTier")
    )
    for name in ("a.mp4", "b.eaf", "c.raw", "README.txt", "a.lab", "paper.pdf"):
        (tmp_path / name).write_text("one")
    write_sound(tmp_path / "take.001", voice(120), format="WAV")
    expected = {
        "a corrected.Pitch",
        "a.Pitch.bak",
        "a.PitchTier",
        "a.mp4",
        "b.eaf",
        "c.raw",
        "take.001",
    }
    for result in (pp.annotate(tmp_path), pp.check(tmp_path)):
        said = " ".join(result.record["summary"])
        assert result.failures == [] and unused(result).keys() == expected
        assert "a corrected.Pitch" in said and "No problems" not in said


def test_a_transcript_without_words_is_pointed_to_align(tmp_path):
    write_sound(tmp_path / "a.wav", voice(120))
    (tmp_path / "a.lab").write_text("one")
    for result in (pp.annotate(tmp_path), pp.check(tmp_path)):
        said = " ".join(result.record["summary"])
        assert "align()" in said and "No problems" not in said


def test_a_folder_that_cannot_be_opened_does_not_stop_the_run(tmp_path, monkeypatch):
    for folder in ("open", "closed", "System Volume Information"):
        pair(tmp_path / folder / "a.wav")
    scandir = os.scandir

    def refuse(path):  # permissions would not stop root
        if Path(path).name in ("closed", "System Volume Information"):
            raise PermissionError(13, "Access is denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse)
    result = pp.annotate(tmp_path)
    assert result.failures == [] and "open/a.TextGrid" in result.outputs
    assert unused(result) == {"closed": "It cannot be opened: Access is denied."}


def test_praat_is_never_given_a_path_with_a_decomposed_accent(tmp_path, monkeypatch):
    read = parselmouth.read
    # As Praat does on Windows.
    monkeypatch.setattr(parselmouth, "read", lambda path: read(unicodedata.normalize("NFC", path)))
    sound = tmp_path / unicodedata.normalize("NFD", "Zoë/é.wav")
    pair(sound)
    sound.with_suffix(".Pitch").write_bytes(pp.track_pitch(sound).read(".Pitch"))
    grid = praat_objects.read_object(sound.with_suffix(".TextGrid"))
    grid.save_as_binary_file(str(tmp_path / "binary"))
    (tmp_path / "binary").replace(sound.with_suffix(".TextGrid"))
    assert words(sound) == {"é.wav": "one"}


def test_samples_with_their_rate_and_a_recording_are_inputs():
    samples, rate = soundfile.read(SENTENCE, dtype="int16")
    grid = pp.read_textgrid(str(SENTENCE.with_suffix(".TextGrid")))
    expected = pp.annotate(SENTENCE).to_pandas("words.csv").drop(columns=NAMES)
    for inputs in (
        pp.Bundle((samples / 2**15, rate), grid),
        [(rate, samples), grid],
        pp.Bundle((np.array([samples, samples]), float(rate)), grid),
        [pp.read_recording(SENTENCE), grid],
    ):
        assert pp.annotate(inputs).to_pandas("words.csv").drop(columns=NAMES).equals(expected)
    assert pp.track_pitch((samples, rate)).outputs == ["sound.Pitch"]
    assert "with their rate" in pp.annotate(samples).failures[0]


@pytest.mark.parametrize(
    "fields", ["{speaker}_{item}", r"(?P<speaker>\w+)_(?P<item>\d)", "{speaker}_{item}.wav"]
)
def test_fields_may_describe_the_name_alone(tmp_path, fields):
    for path in ("ann/ann_1", "ann/ann_2", "bo/bo_1"):
        pair(tmp_path / f"{path}.wav")
    rows = pp.annotate(tmp_path, fields=fields).table("words.csv")
    assert [row["speaker_id"] + row["item"] for row in rows] == ["ann1", "ann2", "bo1"]


def test_an_option_that_names_a_column_means_the_users():
    ours, users = ["speaker", "word", "duration"], ["speaker", "word", "word_2"]
    found = [find_column(name, users, ours, "`by=`") for name in [*users, "duration"]]
    assert found == ["speaker", "word_2_2", "word_2", "duration"]
    with pytest.raises(pp.ProsodyError, match='no column "tone" for `by=`'):
        find_column("tone", users, ours, "`by=`")
