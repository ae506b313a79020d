import re
import shutil

import pytest
import soundfile
from correcting import CHECKED, MELODY, SCORES, STARS, WORDS, Desk, interval_of
from making import EXAMPLES, write_grid

import praatprosody as pp
from praatprosody.annotation.review import mark_checked, review_queue
from praatprosody.io.models import save_named
from praatprosody.io.textgrid import format_textgrid, read_textgrid
from praatprosody.labelling.model import Model


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path)
    assert desk.marks(-1) == "00000000"
    return desk


def test_corrections_outlast_models_that_agree_and_disagree(desk):
    desk.star("not")
    assert desk.marks(-2) == "00100000"
    assert desk.marks(+1) == "11111111"
    desk.star("he", "")
    assert desk.marks(-1) == "00100000"
    assert desk.marks(+1) == "01111111"
    assert desk.marks(+1, overwrite=True) == "11111111"


def test_checked_stretches_are_kept_and_the_rest_refreshed(desk):
    desk.star("was", "?")
    desk.output.write_bytes(format_textgrid(mark_checked(read_textgrid(desk.output), 0, 1.06)))
    assert desk.marks(+1) == "0?011111"
    rows = desk.annotate(+1).table()
    assert [row["checked"] + row["predicted"] for row in rows] == ["11"] * 3 + ["01"] * 5
    assert read_textgrid(desk.output).tiers[SCORES - 1].labelled[0].text == "0.73"


def test_the_checked_tier_may_be_moved(desk):
    desk.edit("Set interval text", CHECKED, 1, "all")
    desk.edit("Duplicate tier", CHECKED, 1, "checked")
    desk.edit("Remove tier", CHECKED + 1)
    assert desk.marks(+1) == "00000000"


def test_a_score_just_below_a_half_is_no_correction(desk):
    desk.annotate(-0.001)
    desk.star("not")
    assert desk.marks(+1) == "11111111"


def test_every_other_edit_is_kept_too(desk):
    desk.edit("Set interval text", WORDS, interval_of(desk.output, "he"), "He")
    desk.edit("Set interval text", MELODY, 1, "mine")
    desk.edit("Insert point tier", 6, "notes")
    for _ in range(2):
        assert desk.annotate(+1).table()[0]["word"] == "He"
        grid = read_textgrid(desk.output)
        assert grid.names == [
            "words",
            "notes",
            "melody",
            "prominence",
            "prominence-score",
            "checked",
            "accent-type",
            "boundary",
        ]
        assert grid.tiers[2].intervals[0].text == "mine"


def test_an_untouched_melody_follows_the_coder(desk):
    desk.star("not")
    desk.annotate(-1, coder="intsint")
    assert read_textgrid(desk.output).tiers[MELODY - 1].points


@pytest.mark.parametrize("shift", [0.15, -0.2])
@pytest.mark.parametrize("name", ["words", "Word"])
def test_marks_and_checks_follow_their_words_through_a_new_alignment(desk, shift, name):
    desk.star("was")
    desk.star("young")
    desk.output.write_bytes(format_textgrid(mark_checked(read_textgrid(desk.output), 0, 1.06)))
    words = read_textgrid(desk.input).tiers[0].labelled
    moved = [(start + shift, end + shift, f"{text.upper()},") for start, end, text in words]
    write_grid(desk.input, 2.99, {name: moved})
    for _ in range(2):
        assert desk.marks(-2) == "01000010"
        assert "".join(row["checked"] for row in desk.annotate(-2).table()) == "11100000"


def test_marks_follow_their_speaker_when_another_joins(desk):
    desk.star("not")
    words = read_textgrid(desk.input).tiers[0].labelled
    write_grid(desk.input, 2.99, {"A - words": words, "B - words": [(2.8, 2.9, "mm")]})
    for _ in range(2):
        assert desk.marks(-2) == "001000000"
    assert len(read_textgrid(desk.output).tiers) == 14


def test_a_silenced_word_gets_no_star(desk):
    samples, rate = soundfile.read(desk.sound)
    samples[int(1.48 * rate) : int(2.11 * rate)] = 0
    soundfile.write(desk.sound, samples, rate)
    assert desk.marks(+1) == "11111011"


@pytest.mark.parametrize("case", ["both", "pause", "tier removed", "tier copied", "other sound"])
def test_an_edit_that_cannot_be_kept_leaves_the_file_alone(desk, case):
    desk.star("not")
    inputs = None
    if case == "both":
        desk.edit("Set interval text", WORDS, 2, "He")
        desk.edit("Set interval text", WORDS, 2, "she", path=desk.input)
    elif case == "pause":
        desk.edit("Set interval text", STARS, 1, "*")
    elif case == "tier removed":
        desk.edit("Remove tier", SCORES)
    elif case == "tier copied":
        desk.edit("Duplicate tier", STARS, STARS + 1, "prominence")
    else:
        inputs = shutil.copytree(desk.sound.parent, desk.folder / "other")
        shutil.copy(EXAMPLES / "english" / "austen_0930.wav", inputs / "a.wav")
    edited = desk.output.read_bytes()
    assert re.search("overwrite=True|Rename", desk.annotate(+1, inputs).failures[0])
    assert desk.output.read_bytes() == edited


def test_corrections_are_kept_without_the_journal_and_in_a_copy(desk):
    desk.star("not")
    shutil.copy(desk.output, desk.folder / "copy.TextGrid")
    (desk.out / ".praatprosody-journal").unlink()
    desk.annotate(-2)
    assert len(read_textgrid(desk.output).tiers[STARS - 1].labelled) == 1
    shutil.rmtree(desk.out)
    shutil.copy(desk.folder / "copy.TextGrid", desk.input)
    assert desk.marks(-2) == "00100000"
    assert len(read_textgrid(desk.output).tiers) == 7


def test_another_command_does_not_replace_corrections(desk):
    desk.star("not")
    desk.annotate(-1)
    assert "left as it is" in pp.melody.code(desk.sound, desk.out).failures[0]


def test_another_command_keeps_the_results_and_record_of_annotate(desk):
    assert "a result of `annotate()`" in pp.melody.code(desk.sound, desk.out).failures[0]
    pp.track_pitch(desk.sound, desk.out, format="csv")
    assert '"command": "annotate"' in (desk.out / "run-annotate.json").read_text()


def test_a_results_folder_is_renewed_with_the_columns_that_it_was_made_with(desk):
    desk.annotate(-1, fields="{speaker}")
    desk.star("not")
    for _ in range(2):
        rows = desk.annotate(-2, desk.out).table()
        assert "".join(row["prominent"] for row in rows) == "00100000"
    assert pp.annotate(desk.out).record["speakers"]["found"] == "from the column `speaker`"
    assert len(read_textgrid(desk.output).tiers) == 7


def test_a_name_is_not_taken_from_a_model_of_another_kind(tmp_path, monkeypatch):
    monkeypatch.setenv("PRAATPROSODY_HOME", str(tmp_path))
    save_named("mine", "prominence", Model.load().to_bytes())
    with pytest.raises(pp.ProsodyError, match="another kind"):
        pp.melody.train(EXAMPLES, backend="counts", name="mine")


def test_the_review_queue_has_begun_files_first_then_the_least_certain(tmp_path):
    rows = pp.annotate(EXAMPLES, tmp_path).table()
    queue, _ = review_queue(tmp_path)
    scores = [float(row["score"]) for row in rows if row["file"] == queue[0].file]
    assert queue[0].doubt == pytest.approx(
        sum(2 * min(s, 1 - s) for s in scores) / len(scores), abs=0.01
    )
    assert [entry.doubt for entry in queue] == sorted(
        (entry.doubt for entry in queue), reverse=True
    )
    for entry, end in ((queue[0], 99), (queue[-1], 1.0)):
        entry.textgrid.write_bytes(
            format_textgrid(mark_checked(read_textgrid(entry.textgrid), 0, end))
        )
    later, _ = review_queue(tmp_path)
    assert [entry.file for entry in later] == [entry.file for entry in [queue[-1], *queue[1:-1]]]
    assert later[0].start > 0.5 and later[0].sound == EXAMPLES / later[0].file
