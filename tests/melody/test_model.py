import json
from pathlib import Path

import numpy as np
import pytest

from praatprosody import ProsodyError, melody
from praatprosody.io.models import pack_array
from praatprosody.melody import MelodyModel
from praatprosody.melody.notation import parse_contour

# Never write this file again: every later release must open it as it is.
VERSION_1 = Path(__file__).with_name("melody-model-1.json")


def made(coder, vectors):
    ngrams = tuple(tuple(contour.split()) for contour in vectors)
    counts = np.arange(len(ngrams), 0, -1.0)
    return MelodyModel(
        coder, "counts", "fast", ngrams, np.array([*vectors.values()], float), counts
    )


SMALL = made("slopes", {"=": [0, 2], "c": [3, 0], "c =": [1, 1], "C =": [-1, 1], "d =": [2, 1]})


def test_a_model_of_format_version_1_opens():
    model = MelodyModel.load(VERSION_1)
    assert json.loads(VERSION_1.read_bytes())["version"] == 1
    assert model.vectors.shape == (56, 6)
    asked, first, *_ = melody.neighbours(VERSION_1, "-3,0", figure=None).table("neighbours.csv")
    assert (asked["rank"], first["contour"], first["cosine"][:5]) == ("11", "CC", "0.978")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "newer praatprosody"),
        ({"format": "praatprosody prominence model"}, "Give a melody model"),
        ({"contours": ["="]}, "damaged"),
        ({"coder": None}, "damaged"),
        ({"about": 3}, "damaged"),
        ({"vectors": {"shape": [10**12, 50], "float32": ""}}, "damaged"),
        ({"vectors": pack_array(np.full((56, 6), np.nan))}, "damaged"),
        ({"coder": "elsewhere"}, 'no contour coder "elsewhere"'),
    ],
)
def test_a_wrong_model_is_refused_with_its_cause(tmp_path, change, cause):
    (tmp_path / "model.json").write_text(json.dumps(json.loads(VERSION_1.read_bytes()) | change))
    with pytest.raises(ProsodyError, match=cause):
        melody.neighbours(tmp_path, "3,0")


@pytest.mark.parametrize("content", [b"", b"\x80\x04K\x01.", b"[]", VERSION_1.read_bytes()[:900]])
def test_a_foreign_or_cut_file_is_refused(tmp_path, content):
    (tmp_path / "model.json").write_bytes(content)
    with pytest.raises(ProsodyError, match="damaged, or is not"):
        MelodyModel.load(tmp_path)


@pytest.mark.parametrize(
    ("typed", "coder", "known", "tokens"),
    [
        ("3,0", "slopes", "", "c ="),
        ("+2, 0 \N{MINUS SIGN}26", "slopes", "", "b = Z"),
        ("b=C", "slopes", "b", "b = C"),
        ("b2=1C15", "slopes-timed", "", "b2 =1 C15"),
        ("2/2,-3/5", "slopes-timed", "", "b2 C5"),
        ("MTB", "intsint", "M T B", "M T B"),
        ("mlh2,hl", "slam", "ml mlh2 hl", "mlh2 hl"),
        ("H* L-L%", "tier:tier=tones", "H*", "H* L-L%"),
        ("3,4 1", "tier:tier=breaks", "3,4 1", "3,4 1"),
    ],
)
def test_typed_contours(typed, coder, known, tokens):
    assert parse_contour(typed, coder, known.split()) == tuple(tokens.split())


@pytest.mark.parametrize(
    ("typed", "cause"), [(" ", "empty"), ("27,0", "no symbol for 27"), ("c?", "not a slope")]
)
def test_mistyped_contours(typed, cause):
    with pytest.raises(ProsodyError, match=cause):
        melody.neighbours(SMALL, typed)


def test_any_contour_has_a_vector_from_its_known_parts():
    assert SMALL.vector(["c"]) == pytest.approx([1, 0])
    assert SMALL.vector(["=", "z", "c"]) == pytest.approx([0.5**0.5] * 2)
    assert SMALL.vector(["z"]) is None


def test_neighbours_come_with_cosine_rank_and_sketch():
    result = melody.neighbours({"mine": SMALL}, "3,0", count=2, figure=None)
    rows = result.table("neighbours.csv")
    assert [(row["contour"], row["rank"]) for row in rows] == [("c=", "3"), ("d=", "5"), ("=", "1")]
    assert [float(row["cosine"]) for row in rows] == pytest.approx(
        [1, 0.9**0.5, 0.5**0.5], abs=1e-5
    )
    corners = [row["semitones"] for row in result.table("sketches.csv") if row["place"] == "1"]
    assert corners == ["0", "4", "4"]


def test_an_unknown_contour_gets_the_closest_that_are_known():
    result = melody.neighbours(SMALL, "9,0", count=2, figure=None)
    rows = [(r["relation"], r["contour"], r["cosine"]) for r in result.table("neighbours.csv")]
    assert rows == [("absent", "i=", ""), ("alike", "d=", ""), ("alike", "c=", "")]
    tones = made("tier:tier=tones", {"L*": [0, 1], "H* L-L%": [1, 0], "$^$": [1, 1]})
    result = melody.neighbours(tones, "!H* L-L%", figure="svg")
    assert result.table("neighbours.csv")[1]["contour"] == "H* L-L%"
    assert b"$^$" in result.read("neighbours.svg")


def test_models_of_different_coders_are_not_set_side_by_side():
    with pytest.raises(ProsodyError, match="different coders"):
        melody.neighbours([SMALL, made("intsint", {"M": [1, 0]})], "M")


def test_the_command_takes_a_fall_and_several_models(cli, trained, tmp_path):
    shown = cli("melody", "neighbours", trained, VERSION_1, "-3,0", cwd=tmp_path).stdout
    assert "read " in shown
    assert "melody-model-1  asked" in shown
    assert not list(tmp_path.iterdir())
    cli("melody", "neighbours", VERSION_1, "-3,0", "--count", 2, "--out", tmp_path / "fall.pdf")
    assert (tmp_path / "fall.pdf").read_bytes().startswith(b"%PDF")
    assert len((tmp_path / "neighbours.csv").read_bytes().splitlines()) == 4
    assert "--cuont" in cli("melody", "neighbours", trained, "--cuont", 2, "=", status=2).stderr
