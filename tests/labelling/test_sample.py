"""A blind sample, and labels that were not given blind."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from labelling.speaking import said, write_corpus, write_sentence
from making import write_grid
from sklearn import metrics

import praatprosody
from praatprosody import ProsodyError, prominence
from praatprosody.annotation.review import mark_checked, review_queue
from praatprosody.io.textgrid import format_textgrid, read_textgrid
from praatprosody.speech.tiers import Tier

FIELDS = "{speaker}/{item}"


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpora") / "talk", 0, items=3, cue="length")


def go_through(folder, hears=None, role="prominence"):
    """Do what Praat's loop does, with a simulated ear that is given each word's duration."""
    for entry in review_queue(folder)[0]:
        grid = read_textgrid(entry.textgrid)
        if hears:
            old = grid.tiers[grid.names.index(role)]
            marks = [own._replace(text=hears(own.end - own.start)) for own in old.intervals]
            new = Tier.filled(role, grid.start, grid.end, marks)
            grid = replace(grid, tiers=tuple(new if own is old else own for own in grid.tiers))
        entry.textgrid.write_bytes(format_textgrid(mark_checked(grid, grid.start, grid.end)))


def longer_than(limit):
    return lambda seconds: "*" * (seconds > limit)


def test_a_sample_is_seeded_even_across_speakers_and_shows_no_marks(recordings, tmp_path):
    praatprosody.annotate(recordings, tmp_path / "marked", fields=FIELDS)
    drawn = praatprosody.sample(tmp_path / "marked", tmp_path / "blind", words=80).to_pandas()
    assert list(drawn.groupby("speaker").words.sum()) == [16] * 5
    for path in (tmp_path / "blind").rglob("*.TextGrid"):
        grid = read_textgrid(path)
        assert grid.names == ["words", "tones", "prominence", "sample", "checked"]
        assert not grid.tiers[2].labelled
    again, other = (
        praatprosody.sample(recordings, fields=FIELDS, words=80, seed=seed) for seed in (0, 1)
    )
    assert again.to_pandas().equals(drawn) and not other.to_pandas().equals(drawn)
    with pytest.raises(ProsodyError, match="needs a new folder"):
        praatprosody.sample(recordings, tmp_path / "marked")
    with pytest.raises(ProsodyError, match="No stretch of the sample is checked"):
        prominence.evaluate(tmp_path / "blind")


def test_two_annotators_are_compared_with_the_model_and_each_other(recordings, tmp_path):
    praatprosody.sample(recordings, tmp_path, fields=FIELDS, words=80, annotators=2)
    go_through(tmp_path / "annotator-1", longer_than(0.25))
    assert len(review_queue(tmp_path)[0]) == 10
    go_through(tmp_path / "annotator-2", longer_than(0.2))
    result = prominence.evaluate(tmp_path)
    words = result.to_pandas("evaluation-words.csv")
    first, second = (own for _, own in words.groupby("annotator"))
    rows = result.to_pandas("evaluation.csv").query("model == 'default'")
    for row, own in zip(rows.itertuples(), (first, second), strict=True):
        assert row.accuracy == pytest.approx(np.mean(own.label == own.predicted))
        assert row.kappa == pytest.approx(metrics.cohen_kappa_score(own.label, own.predicted), 1e-5)
    between = result.to_pandas("evaluation-annotators.csv").iloc[0]
    assert between.kappa == pytest.approx(
        metrics.cohen_kappa_score(first.label, second.label), 1e-5
    )
    assert between.kappa_low < between.kappa < between.kappa_high <= 1
    methods = result.read("evaluation-methods.txt").decode()
    assert "Two annotators labelled a random sample of 80 words from 5 speakers" in methods
    assert f"with a kappa of {between.kappa:.2f} (95% CI {between.kappa_low:.2f} to" in methods
    assert len(result.figure().legends[0].get_texts()) == 5


def test_a_sample_that_has_been_annotated_is_no_longer_blind(recordings, tmp_path):
    praatprosody.sample(recordings, tmp_path / "blind", words=30)
    go_through(tmp_path / "blind", longer_than(0.25))
    praatprosody.annotate(tmp_path / "blind", tmp_path / "seen", coder=None)
    result = prominence.evaluate(tmp_path / "seen", model="default")
    assert "agreement" in result.to_pandas("evaluation.csv")


def test_only_the_drawn_stretches_of_a_long_file_count(tmp_path):
    write_sentence(tmp_path / "talk" / "long", 0, count=150, cue="length")
    drawn = praatprosody.sample(tmp_path / "talk", tmp_path / "blind", task="boundary", words=50)
    stretches = drawn.to_pandas()
    assert (stretches.end - stretches.start).max() <= 10 and stretches.words.sum() < 100
    assert review_queue(tmp_path / "blind")[0][0].start == stretches.start.min()
    go_through(tmp_path / "blind", lambda seconds: "L%" * (seconds > 0.25), "boundary")
    trained = prominence.train(tmp_path / "blind", task="boundary", features="duration")
    assert trained.model.about["words"] == stretches.words.sum()
    assert "Phrase ends were labelled" in said(
        prominence.evaluate(tmp_path / "blind", model="default")
    )


def test_a_sound_without_words_is_sampled_by_syllables(tmp_path):
    write_sentence(tmp_path / "talk" / "a", 0, count=30, cue="length")
    (tmp_path / "talk" / "a.TextGrid").unlink()
    count = praatprosody.sample(tmp_path / "talk", tmp_path / "blind").to_pandas().words.sum()
    go_through(tmp_path / "blind", longer_than(0.25))
    assert f"sample of {count} syllables from 1 recording" in said(
        prominence.evaluate(tmp_path / "blind")
    )


def test_each_speaker_of_a_dialogue_has_their_own_tiers(tmp_path):
    write_sentence(tmp_path / "talk" / "a", 0, count=20, cue="length")
    words = read_textgrid(tmp_path / "talk" / "a.TextGrid").tiers[0]
    tiers = {"A - words": words.labelled[:10], "B - words": words.labelled[10:]}
    write_grid(tmp_path / "talk" / "a.TextGrid", words.end, tiers)
    praatprosody.sample(tmp_path / "talk", tmp_path / "blind")
    go_through(tmp_path / "blind", longer_than(0.25), "B - prominence")
    labels = prominence.evaluate(tmp_path / "blind").to_pandas("evaluation-words.csv")
    stars = labels.groupby("tier").label.sum()
    assert len(labels) == 20 and stars["A - words"] == 0 < stars["B - words"]


def test_the_hidden_marks_are_those_of_the_folder_s_own_model(recordings, tmp_path):
    model = prominence.train(recordings, features="duration").model
    praatprosody.annotate(recordings, tmp_path / "marked", model=model, coder=None)
    go_through(tmp_path / "marked" / "talk0")
    drawn = praatprosody.sample(tmp_path / "marked", tmp_path / "blind", words=999)
    assert "checked, and that were not drawn from: 3" in said(drawn)
    shutil.rmtree(tmp_path / "marked")
    go_through(tmp_path / "blind", longer_than(0.25))
    row = prominence.evaluate(tmp_path / "blind").to_pandas("evaluation.csv").iloc[0]
    assert row.model.endswith("model-prominence.json") and (row.words, row.accuracy) == (96, 1)
    other = prominence.evaluate(tmp_path / "blind", model="default")
    assert "hides are those of" in said(other)


@pytest.fixture(scope="module")
def corrected(recordings):
    folder = recordings.with_name("corrected")
    praatprosody.annotate(recordings, folder, fields=FIELDS, coder=None)
    go_through(folder)
    return folder


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("evaluate", {"model": "default"}),
        ("evaluate", {"features": "duration"}),
        ("adapt", {"features": "duration"}),
        ("curve", {"features": "duration", "draws": 1}),
        ("ablate", {"features": "duration"}),
        ("cross", {"features": "duration", "by": "item"}),
    ],
)
def test_agreement_with_marks_that_were_seen_is_never_called_accuracy(corrected, command, options):
    result = getattr(prominence, command)(corrected, **options)
    tables = [result.read(name).decode() for name in result.outputs if name.endswith(".csv")]
    figure = result.figure().to_bytes("svg").decode()
    assert "accuracy" not in " ".join([result.text, figure, *tables]).lower()
    assert "in sight of a model's marks" in said(result)
    assert any("agreement_low" in table for table in tables)


def test_training_on_corrections_and_testing_on_other_labels_gives_accuracy(corrected, tmp_path):
    test = write_corpus(tmp_path / "other", 1, speakers=2, cue="length")
    result = prominence.evaluate(corrected, test=test, features="duration")
    assert "accuracy" in result.to_pandas("evaluation.csv")
