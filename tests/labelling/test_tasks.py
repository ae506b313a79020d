"""Every command serves any task, of two classes or more."""

import json

import numpy as np
import pytest
from labelling.speaking import said, write_stories

import praatprosody
from praatprosody import ProsodyError, prominence
from praatprosody.prominence import Model, Task

TUNE = Task("tune", tier="tune", column="tune", classes=("fall", "level", "rise"))
OURS = ["H*", "H*+L", "L+H*", "L*+H", "L*", "H+L*"]


@pytest.fixture(scope="module")
def stories(tmp_path_factory):
    return write_stories(tmp_path_factory.mktemp("corpora") / "stories", 0)


@pytest.fixture(scope="module")
def tales(stories):
    return write_stories(stories.with_name("tales"), 1)


def test_a_task_of_three_classes_goes_through_every_command(stories, tales):
    options = {"task": TUNE, "features": "pitch"}
    trained = prominence.train(stories, **options)
    assert trained.model.classes == TUNE.classes
    assert "15 level" in said(trained)
    assert set(trained.to_pandas()["class"]) == set(TUNE.classes)

    scored = prominence.evaluate(tales, task=TUNE, model=trained.model)
    row = scored.to_pandas("evaluation.csv").iloc[0]
    assert (row.accuracy, row.kappa, row.majority) == pytest.approx((1, 1, 1 / 3), abs=1e-5)
    assert list(scored.to_pandas("evaluation-confusion.csv").words) == [15, 15, 15]

    both = [stories, tales]
    results = {
        "adapt": prominence.adapt(tales, base=stories, method="daume", **options),
        "cross": prominence.cross(both, **options),
        "curve": prominence.curve(tales, task=TUNE, model=trained.model, minutes=[0.05], draws=1),
        "ablate": prominence.ablate(both, **options),
    }
    for name, result in results.items():
        assert result.to_pandas().accuracy[:4].min() > 0.9, name
    summary = prominence.features(stories, **options)
    slopes = summary.to_pandas("features-summary.csv").set_index("feature").loc["pitch_slope_mean"]
    assert slopes.fall_mean < slopes.level_mean < slopes.rise_mean
    apart = prominence.divergence(both, **options)
    assert apart.to_pandas("divergence-classes.csv").rise_share[0] == pytest.approx(1 / 3)
    for result in (trained, scored, summary, apart, *results.values()):
        assert result.figure().axes

    words = praatprosody.annotate(tales, model=trained.model, coder=None).to_pandas()
    assert set(words.tune) == set(TUNE.classes)


@pytest.mark.parametrize(
    ("task", "labels", "classes", "baseline"),
    [
        ("boundary", "tones", ("0", "1"), "pause alone"),
        ("boundary", "breaks", ("0", "1"), "pause alone"),
        ("accent-type", "tones", ("H*", "H*L", "L*H"), "word duration alone"),
        ("boundary-tone", "tones", ("L%", "H%"), "word duration alone"),
    ],
)
def test_each_task_is_learnt_from_the_user_s_own_tier(stories, task, labels, classes, baseline):
    options = {"task": task, "labels": labels, "features": "pitch,duration"}
    model = prominence.train(stories, **options).model
    assert (model.task, model.classes) == (task, classes)
    table = prominence.evaluate(stories, **options).to_pandas("evaluation.csv").set_index("model")
    assert table.accuracy["trained"] > 0.9 > table.accuracy[baseline]


def by_slope():
    """A model with our inventory, which knows falls, rises and level highs."""
    columns, centres, scales = ["pitch_slope_mean", "pitch_sd"], [-0.9, 0.06], [1, 0.01]
    weights, intercepts = np.c_[[0, -2, 0, 2, 0, 0], [-1, 0, 0, 0, 0, 0]], [0, 0, -9, 0, -9, -9]
    parts = columns, centres, scales, weights.tolist(), intercepts
    return Model(["pitch"], "fast", *parts, task="accent-type", classes=OURS)


def test_another_inventory_is_scored_by_its_nearest_shapes(stories):
    result = prominence.evaluate(stories, labels="tones", model=by_slope())
    assert "H*L as H*+L, L*H as L*+H" in said(result)
    assert result.to_pandas("evaluation.csv").accuracy[0] > 0.9


def test_adapting_to_another_inventory_starts_from_its_nearest_shapes(stories):
    result = prominence.adapt(stories, labels="tones", model=by_slope(), features="pitch")
    assert json.loads(result.read("model.json"))["classes"] == ["H*", "H*L", "L*H"]
    assert result.to_pandas().accuracy[:2].min() > 0.9


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"task": "tone"}, "must be one of prominence, boundary"),
        ({"task": "accent-type", "labels": "words"}, "Two classes are needed"),
        ({"task": "accent-type", "prominent": "H"}, "Leave out `prominent=`"),
        ({"task": "boundary"}, 'No word has a label on a tier "boundary"'),
        ({"task": "boundary", "model": by_slope()}, "is for accent-type, not boundary"),
    ],
)
def test_mistakes_are_explained(stories, options, message):
    with pytest.raises(ProsodyError, match=message):
        prominence.evaluate(stories / "stories0", **options)
