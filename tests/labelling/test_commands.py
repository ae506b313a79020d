import json
import shutil

import numpy as np
import pytest
from labelling.speaking import said, write_corpus, write_sentence
from making import write_grid

import praatprosody
from praatprosody import ProsodyError, prominence
from praatprosody.io.textgrid import format_textgrid, read_textgrid
from praatprosody.prominence import Model
from praatprosody.speech.marks import find_marks, without
from praatprosody.speech.tiers import Interval

FIELDS = "{speaker}/{item}"
SETS = "pitch,duration"


@pytest.fixture(scope="module")
def tonal(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpora") / "tonal", 0)


@pytest.fixture(scope="module")
def sister(tonal):
    return write_corpus(tonal.with_name("sister"), 1, items=1)


@pytest.fixture(scope="module")
def timed(tonal):
    return write_corpus(tonal.with_name("timed"), 2, cue="length")


@pytest.fixture(autouse=True)
def coarse_figures(monkeypatch):
    from praatprosody.report import canvas

    monkeypatch.setitem(canvas.render.__kwdefaults__, "dpi", 30)


def by(result, name, *columns):
    assert result.read(f"{name}.png").startswith(b"\x89PNG")
    return {" ".join(row[c] for c in columns): row for row in result.table(f"{name}.csv")}


def test_features_are_measured_on_all_words_whatever_is_labelled(tonal, tmp_path):
    copy = shutil.copytree(tonal / "tonal0", tmp_path / "copy")
    words = read_textgrid(copy / "item0.TextGrid").tiers[0]
    labels = [
        (*words.labelled[1][:2], "0"),
        (*words.labelled[2][:2], "odd"),
        (*words.labelled[4][:2], "1"),
    ]
    write_grid(copy / "item0.TextGrid", words.end, {"words": words.labelled, "prominence": labels})
    grid = read_textgrid(copy / "item1.TextGrid")
    (copy / "item1.TextGrid").write_bytes(format_textgrid(without(grid, grid.tiers[1:])))

    whole, part = prominence.features(tonal / "tonal0"), prominence.features(copy)
    rows = part.table("features.csv")
    assert [row["label"] for row in rows] == ["", "0", "", "", "1", *[""] * 11]
    assert [r | {"label": ""} for r in rows] == [
        r | {"label": ""} for r in whole.table("features.csv")
    ]
    assert "1 prominent, 1 not prominent, 1 undecided, 13 not labelled" in said(part)
    assert '"odd" (1)' in said(part)
    assert "nobody has labelled yet: 1, such as item1.wav" in said(part)
    assert float(by(whole, "features-summary", "feature")["pitch_max"]["effect"]) > 3

    model = json.loads(prominence.train(copy).read("model.json"))
    column = "pitch_z_mean_in_1_1"
    expected = np.mean([float(row[column]) for row in rows if row["label"]])
    assert model["centres"][model["columns"].index(column)] == pytest.approx(expected, abs=1e-5)


def test_a_trained_model_marks_new_speech_and_knows_what_it_has_seen(tonal, sister, tmp_path):
    options = {"labels": "tones", "features": SETS, "name": "tonal", "tracker": "praat"}
    trained = prominence.train(tonal, tmp_path / "mine.json", **options)
    assert 'the tier "tones" (10)' in said(trained)
    assert Model.load(tmp_path / "mine.json") == Model.load("tonal")

    new = prominence.evaluate(sister, model="tonal")
    assert float(by(new, "evaluation", "model")["tonal"]["accuracy"]) > 0.95
    assert "was trained on" not in said(new)
    assert new.record["plugins"][0]["spec"].startswith("praat")
    annotated = praatprosody.annotate(sister, model="tonal", coder=None).table("words.csv")
    assert [r["score"] for r in annotated] == [r["score"] for r in new.table("-words.csv")]

    prominence.adapt(sister, tmp_path / "adapted", model="tonal")
    renamed = shutil.copytree(tonal / "tonal1", tmp_path / "renamed")
    seen = prominence.evaluate([renamed, sister], model=tmp_path / "adapted")
    assert "was trained on 7 of these 7 recordings" in said(seen)


def test_evaluate_holds_out_speakers_and_sentences(tonal):
    result = prominence.evaluate(tonal, features=SETS, fields=FIELDS, split_by="item")
    rows = by(result, "evaluation", "model")
    assert "by speaker (5) and item (2)" in said(result)
    assert float(rows["trained"]["accuracy"]) > 0.95
    assert float(rows["trained"]["majority"]) == 5 / 8
    assert float(rows["word duration alone"]["auc"]) < 0.7


def test_labels_that_mean_nothing_cannot_be_learnt(tmp_path):
    """A model of 111 features that had seen its test words would get them right."""
    corpus = write_corpus(tmp_path / "noise", 3, cue="none", speakers=1, items=10)
    result = prominence.evaluate(corpus, fields=FIELDS, penalty=0.01)
    assert "one speaker only" in said(result)
    assert float(by(result, "evaluation", "model")["trained"]["auc_low"]) < 0.55


def test_a_fixed_test_set_is_never_trained_on(tonal, timed, tmp_path):
    shutil.copytree(timed, tmp_path / "copy")
    result = prominence.evaluate([tonal, tmp_path / "copy"], test=timed, features="duration")
    row = by(result, "evaluation", "model")["trained"]
    assert "Left out of training: 80 words, whose recording is also in `test=`" in said(result)
    assert row["words"] == "80"
    assert float(row["accuracy"]) < 0.9
    with pytest.raises(ProsodyError, match="Each item of `inputs=` is also in `test="):
        prominence.evaluate(tonal, test=timed, features="duration", fields=FIELDS, split_by="item")


def test_cross_finds_which_corpora_are_alike(tonal, sister, timed):
    result = prominence.cross([tonal, sister, timed], features=SETS, fields=FIELDS)
    rows = by(result, "cross", "training", "train", "test")
    accuracy = {key: float(row["accuracy"]) for key, row in rows.items()}
    assert len(rows) == 9 + 9 + 3
    assert (
        min(
            accuracy[key] for key in ("full tonal sister", "equal tonal sister", "full timed timed")
        )
        > 0.9
    )
    assert max(accuracy["full tonal timed"], accuracy["all others all others timed"]) < 0.75
    smallest = float(rows["full sister tonal"]["minutes"])
    assert float(rows["equal timed tonal"]["minutes"]) == pytest.approx(smallest, abs=0.01)


def test_ablate_finds_each_corpus_s_cue(tonal, sister, timed):
    fields = "{language}/{speaker}/{item}"
    result = prominence.ablate(tonal.parent, features=SETS, fields=fields, by="language")
    rows = by(result, "ablation", "corpus", "features")
    accuracy = {key: float(row["accuracy"]) for key, row in rows.items()}
    assert min(accuracy["tonal pitch"], accuracy["timed duration"], accuracy["timed all"]) > 0.95
    assert accuracy["tonal duration"] < 0.75


def test_divergence_is_small_between_like_corpora(tonal, sister, timed):
    result = prominence.divergence([tonal, sister, timed])
    rows = by(result, "divergence", "corpus", "other")
    assert float(rows["sister tonal"]["divergence_high"]) < float(
        rows["timed tonal"]["divergence_low"]
    )
    classes = {(row["corpus"], row["feature"]): row for row in result.table("-classes.csv")}
    duration = classes["timed", "duration_word"]
    assert len(classes) == 3 * 4
    assert float(duration["prominent_mean"]) == pytest.approx(0.34, abs=0.015)
    assert float(duration["other_sd"]) == pytest.approx(0.08 / 12**0.5, abs=0.005)


def test_curve_rises_from_a_base_that_does_not_fit(tonal, timed):
    options = {"base": timed, "features": SETS, "minutes": "0.03,5", "draws": 2}
    result = prominence.curve(tonal, **options)
    base, *rows = by(result, "curve", "minutes", "method").values()
    assert [row["method"] for row in rows] == ["alone", "prior", "pool", "daume"] * 2
    assert float(base["accuracy"]) < 0.75 < 0.9 < min(float(row["accuracy"]) for row in rows[4:])
    assert all(0 < float(row["p"]) <= 1 for row in rows if row["method"] != "alone")
    assert "so 5 is left out" in said(result)


def test_adapt_says_whether_it_helped(tonal, sister, timed):
    helped = prominence.adapt(tonal, base=timed, base_labels="tones", features=SETS, method="daume")
    assert "The adapted model is better than the base" in said(helped)
    assert len(by(helped, "model-comparison", "model")) == 6
    assert len(json.loads(helped.read("model.json"))["recordings"]) == 20
    assert "do not show" in said(prominence.adapt(sister, base=tonal, features=SETS))


def test_one_sentence_adapts_but_proves_nothing(tonal):
    result = prominence.adapt(tonal / "tonal0" / "item0.wav")
    assert "too little to tell" in said(result)
    assert "intensity_mean" not in json.loads(result.read("model.json"))["columns"]
    with pytest.raises(ProsodyError, match="too little labelled speech"):
        prominence.evaluate(tonal / "tonal0" / "item0.wav")


def test_checked_syllables_of_a_sound_with_no_words_are_labels(tmp_path):
    write_sentence(tmp_path / "sounds" / "a", 0, count=20)
    (tmp_path / "sounds" / "a.TextGrid").unlink()
    praatprosody.annotate(tmp_path / "sounds", tmp_path / "out", coder=None)
    with pytest.raises(ProsodyError, match="No stretch is checked"):
        prominence.adapt(tmp_path / "out", labels="prominence")

    grid = read_textgrid(tmp_path / "out" / "a.TextGrid")
    marks = find_marks(grid)[""]
    seen = marks.scores.labelled[:12]
    stars = sum(bool(label) for label in marks.labels(seen))
    grid = without(grid, [marks.checked]).with_tier("checked", [Interval(0, seen[-1].end, "ok")])
    (tmp_path / "out" / "a.TextGrid").write_bytes(format_textgrid(grid))
    direct = prominence.adapt(tmp_path / "out")
    assert f"Syllables: {stars} prominent, {12 - stars} not prominent" in said(direct)
    parallel = prominence.adapt(tmp_path / "sounds", textgrids=tmp_path / "out")
    assert parallel.read("model.json") == direct.read("model.json")


@pytest.mark.parametrize(
    ("command", "options", "message"),
    [
        ("train", {"labels": "ToBI"}, r'tier "ToBI".*3 "tones"'),
        ("features", {"labels": "ToBI"}, r'tier "ToBI".*3 "tones"'),
        ("train", {"labels": "words"}, 'not known.*"word0"'),
        ("train", {"prominent": "[01]"}, "No word was read as not prominent"),
        ("train", {"name": "../mine"}, "cannot be called"),
        ("train", {"penalty": 0}, "above 0"),
        ("evaluate", {"split_by": "item"}, 'no column "item"'),
        ("evaluate", {"model": "default", "features": "pitch"}, "scored as it is"),
        ("adapt", {"method": "pool"}, "needs a base corpus"),
        ("cross", {}, "only one labelled corpus"),
        ("divergence", {"columns": "height"}, 'No feature is called "height"'),
        ("curve", {"minutes": "five"}, "cannot be read"),
    ],
)
def test_mistakes_are_explained(tonal, command, options, message):
    with pytest.raises(ProsodyError, match=message):
        getattr(prominence, command)(tonal / "tonal0", **options)


def test_the_command_line_gives_the_same_result_with_two_jobs(cli, tonal, tmp_path):
    options = ["--features", SETS, "--fields", FIELDS, "--seed", 7, "--jobs", 2, "--no-cache"]
    done = cli("prominence", "evaluate", tonal, "--out", tmp_path / "scores.csv", *options)
    assert "word duration alone" in done.stdout
    same = prominence.evaluate(tonal, features=SETS, fields=FIELDS, seed=7)
    assert (tmp_path / "scores.csv").read_bytes() == same.read("evaluation.csv")
    assert (tmp_path / "scores.png").exists()


def test_the_user_s_column_wins_over_ours_of_the_same_name(tonal):
    options = {"features": "duration", "fields": "{speaker}/{word}", "split_by": "word"}
    assert "by speaker (5) and word (2)" in said(prominence.evaluate(tonal, **options))
    table = prominence.ablate(tonal, features="duration", fields="{speaker}/{start}", by="start")
    assert set(table.to_pandas().corpus) == {"item0", "item1"}
    scored = prominence.evaluate(tonal, model="default", fields="{speaker}/{score}")
    words = scored.to_pandas("evaluation-words.csv")
    assert set(words.score_2) == {"item0", "item1"} and words.score.between(0, 1).all()


def test_models_and_feature_sets_are_taken_as_objects(tonal, sister):
    trained = prominence.train(tonal, features=praatprosody.feature_sets(SETS))
    assert trained.model == prominence.train(tonal, features=SETS).model
    scored = prominence.evaluate(sister, model=trained.model).to_pandas("evaluation-words.csv")
    table = prominence.features(sister, features=SETS).to_pandas("features.csv")
    assert trained.model.predict(table) == list(map(str, scored.predicted))
    assert prominence.adapt(sister, model=trained.model).model.about["adapted_from"] == "your model"


@pytest.mark.parametrize(("format", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_a_figure_can_be_had_as_a_vector(sister, tmp_path, format, start):
    result = prominence.ablate(sister, tmp_path, features=SETS, format=format)
    assert (tmp_path / f"ablation.{format}").read_bytes().startswith(start)
    markers = [line.get_marker() for line in result.figure().legends[0].get_lines()]
    assert len(set(markers)) == 3


def test_the_shipped_model_s_set_stands_beside_the_paper_s(tonal, sister):
    (shipped,) = Model.load().versions
    paper = "pitch,intensity,spectral,duration"
    ours, theirs = (prominence.ablate(sister, features=f).table() for f in (None, paper))
    assert ours[:-1] == theirs and ours[-1]["features"] == shipped
    inputs = [tonal / "tonal0", sister / "sister1"]
    ours, theirs, alone = (
        prominence.cross(inputs, features=f).to_pandas() for f in (None, paper, shipped)
    )
    assert ours[theirs.columns].equals(theirs) and ours[f"{shipped}_auc"].equals(alone.auc)
