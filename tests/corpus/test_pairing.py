import unicodedata

import pytest
from making import voice, write_grid, write_sound

import praatprosody as pp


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
