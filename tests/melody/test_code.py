import shutil

import numpy as np
import pandas as pd
import parselmouth
import pytest
import soundfile
from making import EXAMPLES, RATE, SENTENCE, voice, write_grid, write_sound

from praatprosody import ProsodyError, melody, read_table
from praatprosody.corpus.run import Run
from praatprosody.io.pitch import read_pitch
from praatprosody.io.textgrid import read_textgrid
from praatprosody.melody import stylisation
from praatprosody.melody.codes import CodesFolder, ListedVoice

PAUSE = np.zeros(RATE // 2)


def tune(*steps):
    """Slopes of 0.3 s each, from 150 Hz, between pauses."""
    return np.r_[PAUSE, voice(150 * 2 ** (np.cumsum([0, *steps]) / 12), 0.3 * len(steps)), PAUSE]


def test_a_known_tune_is_coded_as_letters_and_numbers(tmp_path):
    sound = write_sound(tmp_path / "tune.wav", np.r_[tune(5, 0, -4), tune(0, -6)])
    result = melody.code(sound, tmp_path / "out")
    units, symbols = result.table("units.csv"), result.table("codes.csv")
    assert [(row["contour"], row["numbers"]) for row in units] == [
        ("e=D", "5 0 -4"),
        ("=F", "0 -6"),
    ]
    assert [float(row["range"]) for row in symbols] == pytest.approx([5, 0, -4, 0, -6], abs=0.5)
    starts = [float(row["start"]) for row in symbols]
    assert starts == pytest.approx([0.5, 0.8, 1.1, 2.4, 2.7], abs=0.06)
    assert b", =F," in result.read("units.csv")  # no formula in a spreadsheet
    grid = read_textgrid(tmp_path / "out" / "tune.TextGrid")
    assert [[i.text for i in tier.labelled] for tier in grid.tiers] == [
        list("e=D=F"),
        ["e=D", "=F"],
    ]


def test_the_sounds_own_tiers_come_first_unchanged(coded):
    own = read_textgrid(SENTENCE.with_suffix(".TextGrid"))
    grid = read_textgrid(coded / "english" / f"{SENTENCE.stem}.TextGrid")
    assert grid.tiers[:-2] == own.tiers
    assert grid.names[-2:] == ["melody", "units"]


def test_skip_leaves_the_introduction_out_of_code_and_speaker(tmp_path):
    sound = write_sound(tmp_path / "talk.wav", np.r_[voice(400, 3), tune(4, -4)])
    write_grid(tmp_path / "talk.TextGrid", 4.6, {"tones": [(1.0, "music"), (3.8, "H*")]})
    (symbol,) = melody.code(sound, coder="slam", skip=3.2).table("codes.csv")
    assert float(symbol["start"]) > 3.4
    assert float(symbol["key"]) == pytest.approx(168, abs=5)
    tones = melody.code(sound, coder="tier:tier=tones", skip=3.2).table("codes.csv")
    assert [row["symbol"] for row in tones] == ["H*"]
    assert "no longer than the 60 s" in str(melody.code(sound, skip=60).summary)
    with pytest.raises(ProsodyError, match="`skip="):
        melody.code(sound, skip=float("nan"))


@pytest.mark.parametrize("coder", ["slopes", "intsint", "tilt", "tier:tier=words"])
def test_codes_read_back_as_they_were_made(tmp_path, coder):
    options = {"fields": "{speaker}/{start}", "jobs": 1}  # a field named like a column
    melody.code(EXAMPLES, tmp_path, coder=coder, **options)
    with Run("test", EXAMPLES, None, need="any", **options) as run:
        heard = run.analyse(lambda a: [(ListedVoice.of(v), v.code(coder)) for v in a.voices])
        made = [voice for _, voices in heard for voice in voices]
    for (who, before), (listed, after) in zip(made, CodesFolder.load(tmp_path).read(), strict=True):
        assert who == listed
        assert [unit.tokens for unit in before.units] == [unit.tokens for unit in after.units]
        for one, other in zip(before.symbols, after.symbols, strict=True):
            assert other[:2] == pytest.approx(one[:2], abs=1e-6)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_codes_that_a_spreadsheet_sorted_and_saved_give_the_same_model(
    coded, trained, tmp_path, encoding
):
    folder = shutil.copytree(coded, tmp_path / "codes")
    table = pd.read_csv(folder / "codes.csv").sort_values("symbol").iloc[:, ::-1]
    table.to_csv(folder / "codes.csv", sep=";", decimal=",", index=False, encoding=encoding)
    again = melody.train(folder, backend="counts")
    assert again.read("model.json") == (trained / "model.json").read_bytes()


@pytest.mark.parametrize(
    ("file", "damage", "cause"),
    [
        ("codes.csv", lambda text: text[:-60], r"Line \d+ lacks a symbol"),
        ("codes.csv", lambda text: text.replace(b", =,", b",#NAME?,"), r"Line \d+ lacks a symbol"),
        ("codes.csv", lambda text: text.replace(b"_0880", b""), "austen.wav.* was not coded"),
        ("codes.csv", lambda text: text.replace(b"unit_end", b"to"), "no column unit_end"),
        ("codes.json", lambda text: b"[]", "damaged"),
    ],
)
def test_damaged_codes_are_refused(coded, tmp_path, file, damage, cause):
    path = shutil.copytree(coded, tmp_path / "codes") / file
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ProsodyError, match=cause):
        melody.train(path.parent, backend="counts")


def test_an_edited_table_is_put_aside_for_that_of_a_new_coder(tmp_path):
    melody.code(SENTENCE, tmp_path)
    table = tmp_path / "codes.csv"
    table.write_bytes(b"".join(table.read_bytes().splitlines(keepends=True)[:-1]))
    edited = table.read_bytes()
    assert not melody.code(SENTENCE, tmp_path, coder="tilt").failures
    assert CodesFolder.load(tmp_path).coder.startswith("tilt")
    assert [path.read_bytes() for path in tmp_path.glob("replaced/*/codes.csv")] == [edited]


def test_two_speakers_get_their_own_tiers_and_contours(tmp_path):
    sound = write_sound(tmp_path / "talk.wav", np.r_[tune(4, -4), tune(-5, 5)])
    words = {"A - words": [(0.4, 1.2, "hello")], "../B - words": [(2.0, 2.8, "well")]}
    write_grid(tmp_path / "talk.TextGrid", 3.2, words)
    result = melody.code(sound, tmp_path / "out", stylise=True)
    assert [row["contour"] for row in result.table("units.csv")] == ["dD", "Ee"]
    assert read_textgrid(tmp_path / "out/talk.TextGrid").names[2:4] == ["A - melody", "A - units"]
    assert len(list((tmp_path / "out").glob("talk_*_stylised.PitchTier"))) == 2


def test_the_output_serves_as_a_corpus(coded):
    rows = melody.code(coded, coder="tier:tier=melody", quiet=True).table("codes.csv")
    assert [row["symbol"] for row in rows] == [r["symbol"] for r in read_table(coded / "codes.csv")]


@pytest.mark.parametrize(("coder", "piece"), [("slam", 2000), ("slopes", 2000), ("slam", 30)])
def test_the_resynthesis_has_the_stylised_pitch_at_the_same_times(
    tmp_path, monkeypatch, coder, piece
):
    monkeypatch.setattr(stylisation, "_PIECE", piece)
    rate, parts = 11_025, [SENTENCE, SENTENCE]
    joined = parselmouth.Sound.concatenate([parselmouth.Sound(str(part)) for part in parts])
    original = joined.resample(rate)
    sound = write_sound(tmp_path / "said.wav", original.values[0], rate)
    melody.code(sound, tmp_path / "out", coder=coder, stylise=True, resynthesise=True)
    wanted, _, end = read_pitch(tmp_path / "out/said_stylised.PitchTier")
    heard = parselmouth.Sound(str(tmp_path / "out/said_stylised.wav"))
    assert (heard.n_samples, heard.sampling_frequency) == (original.n_samples, rate)
    assert end == pytest.approx(original.duration, abs=1e-3)

    def error(sound):
        pitch = sound.to_pitch(0.01, 50, 300)
        f0, target = (
            pitch.selected_array["frequency"],
            np.interp(pitch.xs(), wanted.times, wanted.f0),
        )
        return np.nanmedian(np.abs(12 * np.log2(f0[f0 > 0] / target[f0 > 0])))

    assert error(heard) < min(0.25, error(original) / 2)
    loudness = [sound.to_intensity().values[0] for sound in (heard, original)]
    assert np.corrcoef(loudness)[0, 1] > 0.97


def test_silence_and_a_sound_over_the_limit_are_still_coded(tmp_path, monkeypatch):
    monkeypatch.setattr(stylisation, "LONGEST_MINUTES", 0.02)
    write_sound(tmp_path / "in/long.wav", tune(4, -4))
    write_sound(tmp_path / "in/silent.wav", PAUSE)
    result = melody.code(tmp_path / "in", tmp_path / "out", stylise=True, resynthesise=True)
    (failure,) = result.failures
    assert failure.startswith("long.wav: Sounds over")
    assert {"long.TextGrid", "long_stylised.PitchTier", "silent.TextGrid"} < {*result.outputs}
    assert not soundfile.read(tmp_path / "out/silent_stylised.wav")[0].any()
    assert "silent.wav: No melody was found to code." in result.summary


def test_a_coder_that_cannot_decode_says_so_at_once(cli, tmp_path):
    arguments = "--out", tmp_path / "out", "--coder", "tier:tier=words", "--resynthesise"
    assert "cannot turn its symbols" in cli("melody", "code", SENTENCE, *arguments, status=2).stderr
    assert not (tmp_path / "out").exists()
