import shutil
from dataclasses import replace

import parselmouth
import pytest
from making import EXAMPLES, SENTENCE
from parselmouth.praat import call

import praatprosody as pp
from praatprosody.annotation.review import mark_checked, review_queue
from praatprosody.io.textgrid import format_textgrid, read_textgrid
from praatprosody.prominence.model import ProminenceModel

WORDS, MELODY, STARS, SCORES, CHECKED = range(1, 6)


class Desk:
    """One sentence, annotated by models that mark every word or none."""

    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"
        (folder / "in").mkdir()
        self.sound = shutil.copy(SENTENCE, folder / "in" / "a.wav")
        self.input = shutil.copy(SENTENCE.with_suffix(".TextGrid"), folder / "in" / "a.TextGrid")
        self.output = self.out / "a.TextGrid"

    def annotate(self, intercept, inputs=None, **options):
        model = ProminenceModel(["duration"], "fast", ["duration_word"], [0], [1], [0], intercept)
        (self.folder / "model.json").write_bytes(model.to_bytes())
        return pp.annotate(inputs or self.sound.parent, self.out, model=self.folder, **options)

    def marks(self, intercept, **options):
        result = self.annotate(intercept, **options)
        assert result.failures == []
        return "".join(row["prominent"] or "?" for row in result.table())

    def edit(self, *command, path=None):
        grid = parselmouth.read(str(path or self.output))
        call(grid, *command)
        grid.save_as_short_text_file(str(path or self.output))

    def star(self, word, label="*"):
        self.edit("Set interval text", STARS, interval_of(self.output, word), label)


def interval_of(path, word):
    return [item.text for item in read_textgrid(path).tiers[0].intervals].index(word) + 1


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
        ]
        assert grid.tiers[2].intervals[0].text == "mine"


def test_an_untouched_melody_follows_the_coder(desk):
    desk.star("not")
    desk.annotate(-1, coder="intsint")
    assert read_textgrid(desk.output).tiers[MELODY - 1].points


def test_a_star_follows_its_word_through_a_new_alignment(desk):
    desk.star("an")
    desk.edit("Shift times by", 0.15, path=desk.input)
    grid = read_textgrid(desk.input)
    words = grid.tiers[0].labelled
    desk.input.write_bytes(
        format_textgrid(replace(grid, start=0, end=2.99, tiers=()).with_tier("words", words))
    )
    assert desk.marks(-1) == "00010000"


@pytest.mark.parametrize("case", ["both", "pause", "tier removed", "other sound"])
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
    else:
        inputs = shutil.copytree(desk.sound.parent, desk.folder / "other")
        shutil.copy(EXAMPLES / "english" / "austen_0930.wav", inputs / "a.wav")
    edited = desk.output.read_bytes()
    assert "--overwrite" in desk.annotate(+1, inputs).failures[0]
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
    assert len(read_textgrid(desk.output).tiers) == 5


def test_another_command_does_not_replace_corrections(desk):
    desk.star("not")
    desk.annotate(-1)
    assert "left as it is" in pp.melody.code(desk.sound, desk.out).failures[0]


def test_an_edited_table_is_left_alone(desk):
    (desk.out / "words.csv").write_text("my notes")
    assert "words.csv was edited" in desk.annotate(-1).failures[0]
    assert (desk.out / "words.csv").read_text() == "my notes"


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
