"""Accent types and phrase ends are written, corrected and checked as stars are."""

import re
import shutil

import pytest
import tgt
from correcting import (
    BOUNDARIES,
    CHECKED,
    TYPES,
    Desk,
    check,
    column,
    constant_model,
    other_models,
    stars,
)
from making import write_grid

import praatprosody as pp
from praatprosody.annotation.pictures import pictures
from praatprosody.annotation.review import review_queue
from praatprosody.io.textgrid import read_textgrid
from praatprosody.labelling.task import PROMINENCE, Task
from praatprosody.speech.marks import find_marks

TIERS = ["melody", "prominence", "prominence-score", "checked", "accent-type", "boundary"]


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path)
    desk.annotate(-1)
    return desk


def cells(result, name):
    return " ".join(cell or "-" for cell in column(result, name))


def checked_for(desk, role):
    marks = find_marks(read_textgrid(desk.output))[""]
    return "".join(str(int(own)) for own in marks.are_checked(marks.scores.labelled, role))


@pytest.mark.parametrize("tier", [None, "none"])
def test_the_shipped_models_give_every_tier_and_column(tmp_path, tier):
    desk = Desk(tmp_path)
    words = pp.annotate(desk.sound, desk.out, tier=tier).to_pandas()
    assert read_textgrid(desk.output).names == ["words", *TIERS]
    assert list(words.accent_type != "") == list(words.prominent == 1)
    assert list(words.boundary_tone != "") == list(words.phrase_final == 1)
    assert list(words.boundary_score >= 0.5) == list(words.phrase_final == 1)
    assert words.phrase_final.iloc[-1] == 1 and words.phrase_index.iloc[0] == 1
    assert words.nuclear.sum() == words[words.prominent == 1].phrase_index.nunique() > 0


def test_corrected_stars_and_phrase_ends_carry_through(desk):
    for word in ("was", "not", "ill", "man"):
        desk.star(word)
    desk.star("not", "H%", BOUNDARIES)
    desk.star("disposed", "*", BOUNDARIES)
    for tone in ("L%", "%"):
        result = desk.annotate(-1, others=other_models(tone=tone))
        assert cells(result, "accent_type") == "- H* H* - H* - - H*"
        assert cells(result, "boundary_tone") == f"- - H% - - {tone} - -"
        assert cells(result, "phrase_index") == "1 1 1 2 2 2 3 3"
        assert cells(result, "nuclear") == "0 0 1 0 1 0 0 1"
    desk.star("not", "")
    desk.star("not", "", BOUNDARIES)
    result = desk.annotate(-1, others=other_models(final=+1))
    assert cells(result, "accent_type") == "- H* - - H* - - H*"
    assert cells(result, "phrase_final") == "1 1 0 1 1 1 1 1"


def test_a_type_outlasts_models_and_brings_its_star(desk):
    desk.star("young", "L*", TYPES)
    assert cells(desk.annotate(-1), "accent_type") == "- - - - - - L* -"
    assert set(column(desk.annotate(+1, others=other_models("L*")), "accent_type")) == {"L*"}
    assert cells(desk.annotate(+1), "accent_type") == "H* H* H* H* H* H* L* H*"
    desk.star("young", "")
    assert cells(desk.annotate(+1), "accent_type") == "H* H* H* H* H* H* - H*"
    assert read_textgrid(desk.output).tiers[TYPES - 1].labelled[6].text == "L*"


def test_a_type_that_a_model_adds_in_a_checked_stretch_is_not_checked(desk):
    desk.star("not")
    check(desk.output, 0, 3)
    for accent in ("H*", "L*"):
        result = desk.annotate(+1, others=other_models(accent))
        assert cells(result, "accent_type") == f"- - {accent} - - - - -"
        assert checked_for(desk, "accent-type") == "11011111"
        assert checked_for(desk, "prominence") == checked_for(desk, "boundary") == "1" * 8
    assert [entry.words for entry in review_queue(desk.out)[0]] == [1]
    check(desk.output, 0, 3)
    assert column(desk.annotate(+1), "accent_type")[2] == "L*" and not review_queue(desk.out)[0]


def test_a_stretch_is_not_checked_for_tiers_that_were_not_there(desk):
    desk.edit("Remove tier", BOUNDARIES)
    desk.edit("Remove tier", TYPES)
    desk.edit("Set interval text", CHECKED, 1, "by me")
    assert checked_for(desk, "boundary") == "0" * 8
    for final in (+1, -1):
        result = desk.annotate(+1, others=other_models(final=final))
        assert set(column(result, "phrase_final")) == {str(int(final > 0))}
        assert (stars(result), checked_for(desk, "prominence")) == ("0" * 8, "1" * 8)
        assert checked_for(desk, "boundary") == checked_for(desk, "accent-type") == "0" * 8
    (stretch,) = read_textgrid(desk.output).tiers[CHECKED - 1].intervals
    assert stretch.text == "by me (except accent-type, boundary)"


def test_a_version_that_was_open_in_praat_during_a_run_brings_only_its_edits(desk):
    desk.annotate(+1)
    opened = desk.output.read_bytes()
    desk.annotate(+1, others=other_models("L*", final=+1))
    desk.output.write_bytes(opened)
    desk.star("he", "H+L*", TYPES)
    result = desk.annotate(+1, others=other_models("L+H*", final=+1))
    assert column(result, "accent_type") == ["H+L*", *["L+H*"] * 7]
    assert set(column(result, "phrase_final")) == {"1"}


def test_undoing_what_a_new_model_changed_is_a_correction(desk):
    desk.star("not")
    desk.annotate(-1)
    before = desk.output.read_bytes()
    desk.annotate(-1, others=other_models("L*"))
    desk.output.write_bytes(before)  # as Praat saves it once the type has been put back
    assert column(desk.annotate(-1, others=other_models("L*")), "accent_type")[2] == "H*"


def test_a_copy_without_the_journal_keeps_its_types_only_where_they_are_known_to_be_edits(desk):
    desk.annotate(+1)
    desk.star("he", "L*", TYPES)
    desk.star("was", "!H*", TYPES)
    shutil.copy(desk.output, desk.input)
    same = desk.annotate(+1, out=desk.folder / "same")
    assert cells(same, "accent_type") == "L* !H* H* H* H* H* H* H*"
    other = desk.annotate(+2, out=desk.folder / "other", others=other_models("L+H*"))
    assert column(other, "accent_type") == ["L+H*", "!H*", *["L+H*"] * 6]
    assert "no journal" in other.text


@pytest.mark.parametrize("digits", [None, 3])
def test_a_program_that_joins_empty_intervals_and_rounds_times_changes_no_mark(desk, digits):
    desk.star("not")
    desk.star("not", "L*", TYPES)
    desk.star("ill", "H%", BOUNDARIES)
    check(desk.output, 0, 0.56)
    grid = tgt.read_textgrid(str(desk.output))  # which leaves the empty intervals out
    text = tgt.io.export_to_long_textgrid(grid)
    desk.output.write_text(re.sub(r"(= \d+\.\d{3})\d+", r"\1", text) if digits else text)
    result = desk.annotate(+1)
    assert cells(result, "accent_type") == "- - L* H* H* H* H* H*"
    assert cells(result, "boundary_tone") == "- - - - H% - - -"
    assert read_textgrid(desk.output).names == ["words", *TIERS]


def test_a_tier_of_the_users_called_boundary_is_left_to_them(tmp_path):
    desk = Desk(tmp_path)
    words = read_textgrid(desk.input).tiers[0].labelled
    write_grid(desk.input, 2.99, {"words": words, "boundary": [(*w[:2], "4") for w in words]})
    desk.annotate(-1)
    desk.edit("Set interval text", BOUNDARIES + 1, 2, "H%")
    assert cells(desk.annotate(-1), "phrase_final") == "1 0 0 0 0 0 0 0"
    grid = read_textgrid(desk.output)
    assert grid.names == ["words", "boundary", *TIERS[:-1], "boundary-2"]
    assert len(grid.tiers[1].labelled) == 8


def test_a_new_model_leaves_those_of_the_other_tasks(desk):
    desk.annotate(+1, others=other_models("L*"))
    result = pp.annotate(desk.out, desk.out, model=constant_model(+1, task="boundary"))
    assert set(column(result, "accent_type")) == {"L*"}
    assert set(column(result, "phrase_final")) == {"1"}
    with pytest.raises(pp.ProsodyError, match="two models for prominence"):
        pp.annotate(desk.sound, model=[constant_model(1), constant_model(2)])


def test_any_task_gets_its_tier_its_column_and_its_corrections(tmp_path):
    desk = Desk(tmp_path)
    focus = Task("focus", "kind", "focus_kind", ("new", "given", "contrast"), within=PROMINENCE)

    def run(*intercept):
        toy = constant_model(list(intercept), task="focus", classes=focus.classes)
        result = pp.annotate(
            desk.sound, desk.out, model={PROMINENCE: constant_model(1), focus: toy}
        )
        return cells(result, "focus_kind")

    assert run(1, 0, 0) == " ".join(["new"] * 8)
    names = read_textgrid(desk.output).names
    assert names[-1] == "kind"
    desk.star("he", "contrast", len(names))
    desk.star("was", "")
    check(desk.output, 2.33, 3)
    assert run(0, 1, 0) == "contrast - given given given given given new"


def test_the_figure_shows_the_tiers_as_they_stand(desk):
    desk.star("not")
    desk.star("not", "L*", TYPES)
    desk.star("man", "H%", BOUNDARIES)
    words = pictures(desk.out)[0].voices[0].words
    assert [(word.accent, word.boundary) for word in words if word.accent or word.phrase_final] == [
        ("L*", ""),
        ("", "H%"),
    ]
    texts = {text.get_text() for axes in pp.plot(desk.out).figure().axes for text in axes.texts}
    assert {"L*", "H%"} <= texts
