from dataclasses import dataclass

import numpy as np
import parselmouth
import pytest
from making import EXAMPLES, SENTENCE, voice, write_sound
from parselmouth.praat import call

from praatprosody import (
    Bundle,
    ProsodyError,
    annotate,
    coder,
    contours,
    melody,
    plugins,
    read_table,
)
from praatprosody.melody.contours.queries import read_query


@pytest.mark.parametrize("text", ["-3,0", "C=", "−3 0", "C =", "-3.0, +0", [-3, 0]])
def test_ways_to_type_a_contour(text):
    assert read_query(text).movements == (-3, 0)


def test_an_example_may_have_a_drive_and_a_hyphen():
    assert read_query(r"C:\a-b.wav:0.5-1") == contours.Example(r"C:\a-b.wav", 0.5, 1)


@pytest.mark.parametrize(("like", "label"), [("6", "rise"), ("F", "fall"), ("6,-6", "=peak")])
def test_a_typed_contour_ranks_intervals(tunes, options, like, label):
    rows = contours.search(tunes, like=like, top=7, **options).table("hits.csv")
    assert [row["label"] == label for row in rows] == [True] * 6 + [False]
    assert float(rows[0]["distance"]) < 0.2


def test_an_example_finds_its_kind_but_not_itself(tunes, options):
    rows = contours.search(tunes, like="low/slow.wav:0.4-1.1", top=6, **options).table("hits.csv")
    assert [row["label"] == "rise" for row in rows] == [True] * 5 + [False]
    assert "low/slow.wav" not in {row["file"] for row in rows[:5]}


def test_an_example_object_finds_free_stretches(tunes):
    example = Bundle(parselmouth.Sound(voice([100, 141, 100], 0.6), 16_000))
    result = contours.search(tunes, like=contours.Example(example, 0, 0.6), top=6, quiet=True)
    rows = result.table("hits.csv")
    assert len({row["file"] for row in rows}) == 6
    for row in rows:
        middle = (float(row["start"]) + float(row["end"])) / 2
        assert middle == pytest.approx(2.45 if "quick" in row["file"] else 2.95, abs=0.06)
    assert len(result.table("hits-contours.csv")) == 120


def test_a_typed_contour_is_found_whole_without_a_textgrid(cli, tmp_path):
    tunes = [[0, -9, -9], [0, 3, 3], [0, -3, -3], [0, 0, -3]]
    parts = [np.r_[voice(180 * 2 ** (np.array(tune) / 12), 0.6), np.zeros(6400)] for tune in tunes]
    sound = write_sound(tmp_path / "in" / "a.wav", np.concatenate(parts))
    cli("melody", "search", sound, "--like", "-3,0", "--out", tmp_path / "found.csv")
    best = next(read_table(tmp_path / "found.csv"))
    assert (float(best["start"]), float(best["end"])) == pytest.approx((2, 2.6), abs=0.05)
    assert (best["rank"], best["sound"], best["textgrid"]) == ("1", str(sound), "")


def test_hits_in_real_speech_have_their_words_and_are_in_order():
    like = f"{SENTENCE}:1.75-2.05"
    rows = contours.search(EXAMPLES / "english", like=like, quiet=True).table("hits.csv")
    distances = [float(row["distance"]) for row in rows]
    assert len(rows) == 20 and distances == sorted(distances) and distances[0] > 0
    assert all(row["label"] and row["textgrid"].endswith(".TextGrid") for row in rows)


@pytest.mark.parametrize(
    ("like", "message"),
    [
        ("", "neither a contour nor an example"),
        ("a.wav", "neither a contour nor an example"),
        ("absent.wav:0-1", 'no sound "absent.wav"'),
        ("low/slow.wav:0-0.3", "too little voicing"),
        ("low/slow.wav:3-90", "no stretch of that sound"),
        ("1,1,1,1,1,1,1,1,1", "over 8 movements"),
    ],
)
def test_a_bad_query_says_why(tunes, options, like, message):
    with pytest.raises(ProsodyError, match=message):
        contours.search(tunes, like=like, **options)


def test_a_search_takes_any_coder_or_a_model(tunes, options):
    codes = melody.code(SENTENCE, coder="intsint").to_pandas("codes.csv")
    found = contours.search(SENTENCE, like=" ".join(codes.symbol[:3]), coder="intsint", top=1)
    (hit,) = found.to_pandas("hits.csv").itertuples()
    assert hit.distance == 0 and hit.start == pytest.approx(codes.start[0], abs=0.01)
    ngrams, directions = (
        (("e",), ("f",), ("E",), ("F",)),
        np.array([[1.0, 0], [1, 0], [0, 1], [0, 1]]),
    )
    model = melody.MelodyModel("slopes", "counts", "fast", ngrams, directions, np.ones(4))
    for like in ("F", "low/slow.wav:1.5-2.2"):
        hits = contours.search(tunes, like=like, model=model, top=5, **options).to_pandas(
            "hits.csv"
        )
        assert set(hits.label) == {"fall"}
    for how in ({"model": model}, {"coder": "slopes"}):
        clusters = contours.cluster(tunes, clusters=3, **how, **options).to_pandas("clusters.csv")
        assert clusters.groupby("cluster").label.nunique().tolist() == [1, 1, 1]


def test_a_renamed_copy_of_the_default_coder_finds_the_same():
    @dataclass(frozen=True)
    class Copy(type(coder())):
        name = "copy-of-slopes"

    before = list(plugins().entries)
    try:
        for like in ("c=", "3,-3"):
            ours, theirs = (
                contours.search(EXAMPLES, like=like, coder=own).read("hits.csv")
                for own in (None, Copy())
            )
            assert ours == theirs
        for command, table in (
            (contours.vectors, "vectors.csv"),
            (contours.cluster, "clusters.csv"),
        ):
            assert command(EXAMPLES, coder="slopes").read(table) == command(
                EXAMPLES, coder=Copy()
            ).read(table)
    finally:
        plugins().entries[:] = before


def test_phrases_and_tunes_need_no_tier():
    sound = Bundle(parselmouth.Sound(str(EXAMPLES / "english" / "austen_0870.wav")))
    words = annotate(sound).to_pandas()
    phrases, tunes = (contours.vectors(sound, each=each).to_pandas() for each in ("phrase", "tune"))
    assert list(phrases.start) == list(words.groupby("phrase_index").start.min())
    assert list(tunes.start) == list(words[words.nuclear == 1].start) and set(tunes.end) <= set(
        phrases.end
    )
    assert tunes.label[0].startswith(words[words.nuclear == 1].accent_type.iloc[0])
    clustered = contours.cluster(sorted(EXAMPLES.rglob("*.wav")), each="tune", clusters=2)
    assert "cluster" in clustered.textgrid("austen_0870").to_tgt().get_tier_names()
    assert len(contours.search(EXAMPLES, like="-4", each="tune", top=2).table("hits.csv")) == 2


def test_a_deleted_type_stays_deleted_and_an_unknown_mark_is_named(tmp_path):
    result = annotate(SENTENCE, tmp_path)
    path = tmp_path / f"{SENTENCE.stem}.TextGrid"
    grid = parselmouth.read(str(path))
    for number in range(1, call(grid, "Get number of intervals", 6) + 1):
        call(grid, "Set interval text", 6, number, "")
    call(grid, "Set interval text", 3, 2, "x")
    grid.save(str(path))
    found = contours.extract(result, format=None)
    assert set(found.to_pandas("accents.csv").accent_type) == {""}
    for said in (found.text, annotate(tmp_path, tmp_path).text):
        assert 'The label "x" on the tier "prominence" is not understood' in said


def test_a_missing_tier_of_words_and_a_near_label_are_explained():
    with pytest.raises(ProsodyError, match="no tier of words to measure"):
        contours.extract(SENTENCE, tier="none")
    with pytest.raises(ProsodyError, match='has the label "young"'):
        contours.extract(SENTENCE, only="Young,")
