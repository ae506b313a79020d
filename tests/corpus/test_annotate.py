import json

import numpy as np
import parselmouth
import pytest
import tgt
from making import EXAMPLES, RATE, SENTENCE, voice, write_grid, write_sound

import praatprosody as pp
from praatprosody.io.textgrid import grid_from_praat, read_textgrid

OURS = ["melody", "prominence", "prominence-score", "checked", "accent-type", "boundary"]


def contents(folder):
    files = (path for path in folder.rglob("*") if path.suffix in (".TextGrid", ".csv", ".wav"))
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_the_main_job(cli, corpus, tmp_path):
    before = contents(corpus)
    cli("annotate", corpus, "--out", out := tmp_path / "out")
    assert contents(corpus) == before
    given = read_textgrid(corpus / "russian" / "aelita_0003.TextGrid")
    grid = read_textgrid(out / "russian" / "aelita_0003.TextGrid")
    assert grid.tiers[:2] == given.tiers
    assert grid.names[2:] == OURS
    rows = [
        row for row in pp.read_table(out / "words.csv") if row["file"] == "russian/aelita_0003.wav"
    ]
    words, (melody, stars, scores, checked) = given.tiers[0].labelled, grid.tiers[2:6]
    assert [row["word"] for row in rows] == [word.text for word in words]
    assert [word[:2] for word in scores.labelled] == [word[:2] for word in words]
    starred = [
        word[:2] for word, row in zip(words, rows, strict=True) if float(row["score"]) >= 0.5
    ]
    assert [star[:2] for star in stars.labelled] == starred
    assert 0 < len(starred) < len(words) < len(melody.labelled)
    assert checked.labelled == []
    record = json.loads((out / "run.json").read_text(encoding="utf-8"))
    assert [fate["status"] for fate in record["files"]] == ["done"] * 6
    assert record["speakers"]["count"] == 6


def test_measurements_of_a_known_signal(tmp_path):
    write_sound(tmp_path / "a.wav", np.r_[voice([100, 200], 2), np.zeros(RATE)])
    words = [(0.5, 1.0, "one"), (1.0, 1.2, "<sil>"), (1.2, 1.6, "two"), (2.3, 2.6, "psst")]
    write_grid(tmp_path / "a.TextGrid", 3, {"words": words})
    one, two, silent = pp.annotate(tmp_path).table()
    assert (one["index"], one["duration"], one["pause_after"], two["pause_before"]) == (
        "1",
        "0.5",
        "0.2",
        "0.2",
    )
    measured = [
        float(one[name]) for name in ("f0_min", "f0_mean", "f0_max", "f0_max_time", "f0_range")
    ]
    assert measured == pytest.approx([125, 137.25, 149.5, 0.99, 3.1], rel=0.015)
    power = sum((0.2 / harmonic) ** 2 / 2 for harmonic in range(1, 6))
    assert float(one["intensity_mean"]) == pytest.approx(10 * np.log10(power / 4e-10), abs=0.1)
    assert (silent["f0_mean"], silent["f0_range"], silent["voiced_share"]) == ("", "", "0")


@pytest.mark.parametrize("fields", [None, "{speaker}/{item}"])
def test_jobs_and_cache_change_nothing(tmp_path, monkeypatch, fields):
    monkeypatch.setenv("PRAATPROSODY_CACHE", str(tmp_path / "cache"))
    runs = [{"cache": False, "jobs": 1}, {"jobs": 2}, {"jobs": 1}]
    for number, options in enumerate(runs):
        pp.annotate(EXAMPLES, tmp_path / str(number), fields=fields, **options)
    assert len(contents(tmp_path / "0")) == 7
    assert contents(tmp_path / "0") == contents(tmp_path / "1") == contents(tmp_path / "2")


def test_a_file_alone_and_as_objects_gets_what_it_gets_in_a_corpus():
    expected = grid_from_praat(pp.annotate(EXAMPLES).textgrid("english/austen_0880"))
    sound, path = parselmouth.Sound(str(SENTENCE)), str(SENTENCE.with_suffix(".TextGrid"))
    for inputs in (
        SENTENCE,
        path,
        [sound, parselmouth.read(path)],
        [sound, tgt.read_textgrid(path)],
    ):
        assert grid_from_praat(pp.annotate(inputs).textgrid()) == expected


def test_bad_files_get_a_line_each_and_the_rest_are_done(cli, corpus, tmp_path):
    (corpus / "notes.wav").write_text("not audio")
    write_sound(corpus / "tierless.wav", voice(120))
    write_grid(corpus / "tierless.TextGrid", 1, {"Mary": [(0.2, 0.6, "hello")]})
    write_grid(corpus / "alone.TextGrid", 1, {"words": []})
    done = cli("annotate", corpus, tmp_path / "gone.wav", "--out", tmp_path / "out", status=1)
    lines = dict(line.split(": ", 1) for line in done.stderr.splitlines())
    assert len(lines) == 4
    assert "not audio" in lines["notes.wav"]
    assert '1 "Mary"' in lines["tierless.wav"] and "--tier" in lines["tierless.wav"]
    assert "No sound has this name" in lines["alone.TextGrid"]
    assert "no such file" in lines[str(tmp_path / "gone.wav")]
    assert len(list((tmp_path / "out").rglob("*.TextGrid"))) == 6


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        (["--coder", "slope"], "Choose from: intsint"),
        (["--tracker", "praat:flor=60"], "Its options are: method, floor, ceiling"),
        (["--fields", "{speaker}"], "does not match --fields"),
        (["--model", "nothing"], 'no model "nothing"'),
    ],
)
def test_nothing_starts_with_a_wrong_option(cli, tmp_path, option, cause):
    done = cli("annotate", EXAMPLES, "--out", tmp_path / "out", *option, status=2)
    assert cause in done.stderr and done.stderr.count("\n") == 1
    assert not (tmp_path / "out").exists()


def test_a_sound_with_no_textgrid_gets_melody_and_syllables():
    result = pp.annotate(pp.Bundle(SENTENCE))
    grid = grid_from_praat(result.textgrid())
    assert grid.names == OURS and grid.tiers[0].labelled
    assert 6 <= len(result.table()) <= 11  # the sentence has nine
    assert {row["unit"] for row in result.table()} == {"syllable"}
    assert any("syllables" in line for line in result.summary)


def test_the_users_own_tier_keeps_its_name(tmp_path):
    write_sound(tmp_path / "a.wav", voice(120))
    tiers = {"words": [(0.1, 0.9, "one")], "prominence": [(0.1, 0.9, "1")], "melody": [(0.5, "H*")]}
    given = read_textgrid(write_grid(tmp_path / "a.TextGrid", 1, tiers))
    grid = grid_from_praat(pp.annotate(tmp_path).textgrid())
    assert grid.tiers[:3] == given.tiers
    assert grid.names[3:] == ["melody-2", "prominence-2", *OURS[2:]]


def test_annotate_imports_nothing_heavy(cli, tmp_path):
    done = cli(
        "annotate", SENTENCE, "--out", tmp_path, "--no-cache", env={"PYTHONPROFILEIMPORTTIME": 1}
    )
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"scipy", "sklearn", "gensim", "matplotlib", "numba", "av", "loky"}
