import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from making import SENTENCE

import praatprosody
from praatprosody import ProsodyError
from praatprosody.labelling.task import ACCENT_TYPE
from praatprosody.prominence import Model, ProminenceModel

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
        ({"version": 3}, "newer praatprosody"),
        ({"version": 2}, "damaged"),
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


def test_format_1_is_migrated_and_saved_as_format_2(tmp_path):
    model = ProminenceModel.load(RELEASED)
    assert (model.task, model.classes) == ("prominence", ("0", "1"))
    assert model.versions == {"accent": 1, "duration": 1}
    model.save(tmp_path / "model.json")
    old, new = (json.loads(path.read_bytes()) for path in (RELEASED, tmp_path / "model.json"))
    assert new.items() >= (old | {"version": 2}).items()
    assert Model.load(tmp_path) == model


def test_a_model_of_another_version_of_its_features_is_refused(tmp_path):
    replace(Model.load(RELEASED), versions={"duration": 7}).save(tmp_path / "model.json")
    with pytest.raises(ProsodyError, match="version 7 of the feature set duration"):
        Model.load(tmp_path)


def test_a_model_of_three_classes_keeps_its_inventory_and_its_task(tmp_path):
    parts = ["duration"], "fast", ["duration_word"], [0], [1], [[-2], [0], [2]], [0, 1, 0]
    Model(*parts, task="accent-type", classes=["H*L", "L*H", "H*"]).save(tmp_path / "model.json")
    model, features = Model.load(tmp_path, task=ACCENT_TYPE), {"duration_word": np.r_[-1.0, 0, 1]}
    assert model.predict(features) == ["H*L", "L*H", "H*"]
    assert model.probabilities(features)[1] == pytest.approx(np.r_[1, np.e, 1] / (2 + np.e))
    with pytest.raises(ProsodyError, match="is for prominence, not accent-type"):
        Model.load(RELEASED, task=ACCENT_TYPE)


def test_loading_a_model_imports_no_slow_library():
    code = (
        "import sys; from praatprosody.labelling.model import Model; Model.load();"
        "assert not {'scipy', 'pandas', 'sklearn', 'matplotlib'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
