import json
from pathlib import Path

import pytest
from making import SENTENCE

import praatprosody
from praatprosody import ProsodyError
from praatprosody.prominence import ProminenceModel

# Never write these files again, nor these scores: users keep models for years.
VERSION_1 = Path(__file__).with_name("model-version-1.json")
SCORES = [0.021, 0.348, 0.728, 0.184, 0.124, 0.817, 0.47, 0.36]
RELEASED = Path(__file__).with_name("model-0.1.0.json")
RELEASED_SCORES = [0.078, 0.209, 0.571, 0.151, 0.146, 0.871, 0.277, 0.198]


def test_a_model_of_format_version_1_still_gives_its_scores():
    rows = praatprosody.annotate(SENTENCE, model=VERSION_1, coder=None).table("words.csv")
    assert [float(row["score"]) for row in rows] == pytest.approx(SCORES, abs=0.01)


def test_a_model_trained_by_release_0_1_0_gives_nearly_its_scores():
    """It uses the default tracker, which may improve."""
    rows = praatprosody.annotate(SENTENCE, model=RELEASED, coder=None).table("words.csv")
    assert [float(row["score"]) for row in rows] == pytest.approx(RELEASED_SCORES, abs=0.05)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "newer praatprosody"),
        ({"format": "praatprosody melody model"}, "Give a prominence model"),
        ({"weights": [1.0]}, "damaged"),
        ({"weights": ["1"] * 111}, "damaged"),
        ({"scales": [0] * 111}, "damaged"),
        ({"intercept": float("nan")}, "damaged"),
        ({"intercept": None}, "damaged"),
        ({"limit": -1}, "damaged"),
        ({"about": 3}, "damaged"),
        ({"features": "pitch"}, "damaged"),
        ({"features": ["formants"]}, "needs a plugin that is missing"),
        ({"tracker": "crepe"}, 'no pitch tracker "crepe"'),
    ],
)
def test_a_changed_model_is_refused(tmp_path, change, message):
    (tmp_path / "model.json").write_text(json.dumps(json.loads(VERSION_1.read_bytes()) | change))
    with pytest.raises(ProsodyError, match=message):
        praatprosody.annotate(SENTENCE, model=tmp_path)


@pytest.mark.parametrize(
    "content",
    [b"", VERSION_1.read_bytes()[:2000], b"[1, 2]", b"{}", b"\x80\x04\x95pickle", b"[" * 10**5],
    ids=len,
)
def test_what_is_no_model_is_refused(tmp_path, content):
    (tmp_path / "model.json").write_bytes(content)
    with pytest.raises(ProsodyError, match="damaged, or is not a praatprosody prominence model"):
        ProminenceModel.load(tmp_path)
