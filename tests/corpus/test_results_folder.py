"""A results folder keeps a person's work, its options and its tables through any run."""

import shutil
import threading
from pathlib import Path

import numpy as np
import parselmouth
import pytest
import soundfile
from correcting import STARS, WORDS, Desk, check, column, move_boundary, stars
from making import EXAMPLES, write_grid
from parselmouth.praat import call

import praatprosody as pp
from praatprosody.io.textgrid import read_textgrid
from praatprosody.speech.marks import find_marks
from praatprosody.speech.word_tiers import words_of

OTHER = EXAMPLES / "english" / "austen_0930.wav"


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path)
    assert desk.marks(-1) == "00000000"
    return desk


def put(sound, path):
    path.parent.mkdir(exist_ok=True)
    for suffix in (".wav", ".TextGrid"):
        shutil.copyfile(sound.with_suffix(suffix), path.with_suffix(suffix))


def grids(folder):
    found = (path.relative_to(folder) for path in folder.rglob("*.TextGrid"))
    return sorted(path.as_posix() for path in found if path.parts[0] != "replaced")


@pytest.mark.parametrize("name", ["out", "two"])
@pytest.mark.parametrize("from_corpus", [True, False])
@pytest.mark.portable
def test_a_corrected_folder_of_release_0_1_0_opens_whole(tmp_path, name, from_corpus):
    shutil.copytree(Path(__file__).with_name("results-0.1.0"), tmp_path, dirs_exist_ok=True)
    (tmp_path / "corpus").mkdir()
    for stem in ("austen_0880", "austen_0930"):
        put(EXAMPLES / "english" / stem, tmp_path / "corpus" / "english" / stem)
    out = tmp_path / name
    # That release did not note which words the corpus had, so in "two" they must be the same.
    if from_corpus and name == "two":
        grid = tmp_path / "corpus" / "english" / "austen_0880.TextGrid"
        grid.write_text(grid.read_text().replace('"he"', '"He"'))
    for _ in range(2):
        result = pp.annotate(tmp_path / "corpus" if from_corpus else out, out)
        marks = stars(result)
        assert (marks[:3], marks[8]) == ("100", "1")
        assert "".join(column(result, "checked")) == "111" + "0" * 13
        assert column(result, "word")[0] == column(result, "words")[0] == "He"
        assert set(column(result, "pitch_source")) == {"praat"}
        assert set(column(result, "language")) == {"english"}
        first, second = (read_textgrid(out / grid) for grid in grids(out))
        assert first.tiers[1].labelled[0].text == "creak"
        assert first.tiers[2].points
        assert name == "two" or second.tiers[1].labelled[0].text == "mine"  # lost in "two" then


def test_corrections_that_came_from_another_results_folder_are_kept(desk):
    two = desk.folder / "two"
    desk.star("not")
    desk.edit("Set interval text", WORDS, 2, "He")
    assert desk.marks(-1, desk.out, two) == "00100000"
    for inputs in (None, two, None):
        result = desk.annotate(-2, inputs, two)
        assert (stars(result), column(result, "word")[0]) == ("00100000", "He")


def test_corrections_made_in_two_folders_are_joined(desk):
    two = desk.folder / "two"
    desk.star("not")
    desk.annotate(-1, desk.out, two)
    desk.star("man", path=two / "a.TextGrid")
    desk.star("he")
    desk.star("not", "?")
    assert desk.marks(-1, desk.out, two) == "10?00001"


@pytest.mark.parametrize("name", ["words.csv", "run.json"])
def test_an_edited_table_is_put_aside_and_the_run_goes_on(desk, name):
    (desk.out / name).write_text("my notes")
    result = desk.annotate(-1)
    assert stars(result) == "00000000" and desk.copies() == [b"my notes"]
    assert f"copied to {next((desk.out / 'replaced').iterdir())}: 1 ({name})" in result.text
    assert "copied" not in desk.annotate(-1).text


@pytest.mark.parametrize(
    ("command", "name"),
    [(pp.annotate, "a.TextGrid"), (pp.melody.code, "a.TextGrid"), (pp.track_pitch, "a.Pitch")],
)
@pytest.mark.portable
def test_what_overwrite_replaces_is_first_copied(tmp_path, command, name):
    desk = Desk(tmp_path)
    command(desk.sound, desk.out)
    (desk.out / name).write_bytes(edited := (desk.out / name).read_bytes() + b"\n")
    result = command(desk.sound, desk.out, overwrite=True)
    assert result.failures == [] and desk.copies() == [edited] and "copied to" in result.text


def test_the_copies_are_no_part_of_the_folder_but_open_as_one(desk):
    desk.star("not")
    assert desk.marks(-1, overwrite=True) == "00000000"
    assert desk.marks(-1, desk.out) == desk.marks(-1, desk.folder) == "00000000"
    copies = next((desk.out / "replaced").iterdir())
    assert desk.marks(-1, copies) == "00100000"


def another_recording(desk, kind):
    samples, rate = soundfile.read(desk.sound)
    if kind == "sentence":
        put(OTHER, desk.sound)
    elif kind == "take":  # as long as the first, and with the same words
        soundfile.write(desk.sound, soundfile.read(OTHER)[0][: len(samples)], rate)
    else:
        soundfile.write(desk.sound, with_higher_end(samples, rate), rate)


def with_higher_end(samples, rate):
    manipulation = call(parselmouth.Sound(samples, rate), "To Manipulation", 0.01, 60, 300)
    tier = call(manipulation, "Extract pitch tier")
    call(tier, "Multiply frequencies", 1, 3, 1.4)
    call([manipulation, tier], "Replace pitch tier")
    return call(manipulation, "Get resynthesis (overlap-add)").values[0]


@pytest.mark.parametrize("kind", ["sentence", "take", "melody"])
@pytest.mark.parametrize("from_results", [False, True])
def test_another_recording_under_a_corrected_name_inherits_nothing(desk, kind, from_results):
    desk.star("not")
    check(desk.output, 0, 3)
    edited = desk.output.read_bytes()
    another_recording(desk, kind)
    assert "another recording" in desk.annotate(-1, desk.out, desk.folder / "two").failures[0]
    result = desk.annotate(-1, desk.out if from_results else None)
    assert stars(result) == "".join(column(result, "checked")) == "00000000"
    assert "another recording" in result.text and desk.copies() == [edited]


def test_a_recording_that_was_cleaned_up_keeps_its_marks(desk):
    desk.star("not")
    samples, rate = soundfile.read(desk.sound)
    samples[int(1.3 * rate) : int(1.48 * rate)] = 0
    noise = np.random.default_rng(0).normal(0, 2e-4, len(samples))
    soundfile.write(desk.sound.with_suffix(".flac"), 0.5 * samples + noise, rate)
    desk.sound.unlink()
    assert desk.marks(-1) == "00100000"


@pytest.mark.parametrize("tiers", [[WORDS], [STARS], [WORDS, STARS], range(1, 8)])
@pytest.mark.parametrize(("time", "starred"), [(2.56, "man"), (2.56, "young"), (2.15, "young")])
def test_a_moved_boundary_moves_no_mark(desk, tiers, time, starred):
    desk.star(starred)
    check(desk.output, 0, 2.33)
    move_boundary(desk.output, tiers, 2.33, time)
    expected = "00000001" if starred == "man" else "00000010"
    grid = read_textgrid(desk.output)  # as training reads it
    labels = find_marks(grid)[""].labels(words_of(grid.tiers[0]))
    assert "".join("1" if label else "0" for label in labels) == expected
    for _ in range(2):
        result = desk.annotate(-1)
        assert (stars(result), "".join(column(result, "checked"))) == (expected, "11111110")


@pytest.mark.parametrize("intercept", [-1, +1])
def test_splitting_and_joining_words_makes_no_correction(desk, intercept):
    desk.annotate(intercept)
    desk.edit("Remove boundary at time", WORDS, 2.33)
    desk.edit("Insert boundary", WORDS, 1.7)
    desk.edit("Set interval text", WORDS, 9, "posed")
    assert desk.marks(-intercept) == ("1" if intercept < 0 else "0") * 8


def test_a_word_that_was_a_pause_when_its_stretch_was_checked_is_not_checked(desk):
    desk.annotate(-1, pauses="not")
    check(desk.output, 0, 3)
    for _ in range(2):
        result = desk.annotate(+1, pauses="")
        assert (stars(result), "".join(column(result, "checked"))) == ("00100000", "11011111")


def test_marks_on_words_are_not_taken_for_marks_on_syllables(desk):
    syllables = desk.annotate(-1, desk.out, desk.folder / "two", tier="none")
    assert column(syllables, "start") == column(pp.annotate(desk.sound, tier="none"), "start")
    desk.star("not")
    assert "this run marks syllables" in desk.annotate(-1, tier="none").failures[0]


def test_marks_on_syllables_go_to_the_words_that_are_aligned_later(tmp_path):
    desk = Desk(tmp_path)
    desk.annotate(-1, tier="none")
    starts = [item.start for item in read_textgrid(desk.output).tiers[STARS - 1].intervals]
    desk.edit("Set interval text", STARS, sum(start < 0.8 for start in starts), "*")
    assert desk.marks(-1, tier="words") == "00100000"


def test_a_corrected_pitch_follows_its_sound(tmp_path):
    desk = Desk(tmp_path)
    for form in ("pitch", "pitchtier"):
        pp.track_pitch(desk.sound, desk.out, format=form)
    (desk.out / "a.Pitch").write_bytes(edited := (desk.out / "a.Pitch").read_bytes() + b"\n")
    pp.track_pitch(desk.sound.rename(desk.sound.with_name("b.wav")), desk.out, format="csv")
    assert sorted(path.name for path in desk.out.glob("[ab].*")) == [
        "b.Pitch",
        "b.PitchTier",
        "b.csv",
    ]
    assert (desk.out / "b.Pitch").read_bytes() == edited


def test_a_folder_remembers_its_options_until_others_are_given(desk):
    desk.annotate(+1, coder="intsint", tracker="praat", with_tier="words", fields="{item}")
    table = (desk.out / "words.csv").read_bytes()
    for inputs, out in (
        (desk.out, desk.out),
        (desk.sound, desk.out),
        (desk.out, desk.folder / "b"),
    ):
        result = pp.annotate(inputs, out)
        assert (out / "words.csv").read_bytes() == table and "intsint" in result.text
        assert read_textgrid(out / "a.TextGrid").tiers[1].points
    result = pp.annotate(desk.out, desk.out, model="default", with_tier="", fields="", tracker="")
    assert result.table() == pp.annotate(desk.sound).table()
    assert read_textgrid(desk.output).tiers[1].points


@pytest.mark.parametrize(("command", "table"), [(pp.annotate, "words"), (pp.melody.code, "codes")])
def test_the_tables_describe_the_folder_whatever_part_is_given(corpus, command, table):
    out = corpus.parent / "out"
    command(corpus, out, coder="intsint", fields="{language}/{speaker}_{item}")
    whole, names = (out / f"{table}.csv").read_bytes(), grids(out)
    for inputs in (
        corpus / "english" / "austen_0890.wav",
        corpus / "russian",
        corpus.parent,
        out,
        out / "english",
        out / "russian" / "aelita_0003.TextGrid",
    ):
        assert command(inputs, out).failures == []
        assert (out / f"{table}.csv").read_bytes() == whole and grids(out) == names


def test_the_table_follows_the_other_files_of_the_folder(desk):
    second = desk.sound.with_name("b.wav")
    put(OTHER, second)
    assert desk.marks(-1, second) == "0" * 16
    desk.star("not")
    assert desk.marks(-1, second) == "00100000" + "0" * 8
    (desk.out / "words.csv").write_text("saved by Excel")
    assert desk.marks(-1, second) == "00100000" + "0" * 8
    desk.sound.unlink()
    assert desk.marks(+1, second) == "00100000" + "1" * 8
    desk.output.unlink()
    assert desk.marks(+1, second) == "1" * 8


@pytest.mark.portable
def test_results_follow_sounds_that_are_moved_renamed_or_swapped(desk):
    corpus = desk.sound.parent
    put(OTHER, corpus / "b.wav")
    desk.annotate(-1)
    desk.star("not")
    put(desk.sound, corpus / "b.wav")
    put(OTHER, desk.sound)
    assert desk.marks(-1) == "0" * 8 + "00100000"
    put(corpus / "b.wav", corpus / "sub" / "c.wav")
    for path in corpus.glob("b.*"):
        path.unlink()
    assert desk.marks(-1) == "0" * 8 + "00100000"
    assert grids(desk.out) == ["a.TextGrid", "sub/c.TextGrid"]
    moved = corpus.rename(desk.folder / "moved")
    with pytest.raises(pp.ProsodyError, match="in its new place"):
        desk.annotate(-1, desk.out)
    assert desk.marks(-1, moved, textgrids=desk.out) == "0" * 8 + "00100000"
    assert desk.marks(-1, moved) == desk.marks(-1, desk.out) == "0" * 8 + "00100000"


def test_a_parallel_tree_of_textgrids_is_remembered(tmp_path):
    desk = Desk(tmp_path)
    write_grid(tmp_path / "grids" / "a.TextGrid", 2.99, {"mine": [(0.2, 0.6, "one")]})
    desk.annotate(-1, textgrids=tmp_path / "grids", tier="mine")
    assert column(desk.annotate(-1), "word") == ["one"]


@pytest.mark.parametrize("mine", ["checked", "corrected"])
@pytest.mark.parametrize("theirs", ["checked", "corrected"])
def test_two_people_who_disagree_are_not_joined_in_silence(desk, mine, theirs):
    other = desk.folder / "other"
    desk.annotate(+1, out=other)
    for path, how, label in ((desk.output, mine, "?"), (other / "a.TextGrid", theirs, "")):
        check(path, 0.56, 1.06) if how == "checked" else desk.star("not", label, path=path)
    before = desk.output.read_bytes()
    result = desk.annotate(-1, other)
    if (mine, theirs) == ("checked", "corrected"):  # both say that it has no accent
        assert stars(result) == "00000000"
    else:
        assert '"not" at 0.56 s' in result.failures[0] and desk.output.read_bytes() == before


def test_a_mark_that_was_taken_over_may_be_changed_in_either_folder(desk):
    two = desk.folder / "two"
    desk.star("not")
    check(desk.output, 0, 3)
    desk.annotate(-1, desk.out, two)
    desk.star("he")
    desk.star("not", "", path=two / "a.TextGrid")
    for inputs in (desk.out, None, desk.out):
        assert desk.marks(-1, inputs, two) == "10000000"
    desk.star("not", "?")
    assert "both are a person's" in desk.annotate(-1, desk.out, two).failures[0]


def test_a_word_that_a_mended_transcript_puts_elsewhere_loses_its_mark(tmp_path):
    desk = Desk(tmp_path)
    words = read_textgrid(desk.input).tiers[0].labelled
    write_grid(desk.input, 2.99, {"words": [*words[:2], (0.56, 1.06, "an"), *words[4:]]})
    desk.annotate(-1)
    desk.star("an")
    check(desk.output, 0, 3)
    write_grid(desk.input, 2.99, {"words": words})
    result = desk.annotate(-1)
    assert (stars(result), "".join(column(result, "checked"))) == ("00000000", "11001111")
    assert 'such as "an"' in result.text and len(desk.copies()) == 1


@pytest.mark.parametrize("from_results", [False, True])
def test_a_corrected_word_tier_outlasts_a_new_run_of_align(tmp_path, from_results):
    desk, aligned = Desk(tmp_path), tmp_path / "aligned"
    desk.input.unlink()
    desk.sound.with_suffix(".txt").write_text("he was not an ill disposed young man")
    pp.align(desk.sound, aligned)
    desk.annotate(-1, aligned)
    end = next(t for t in read_textgrid(desk.output).tiers if t.name == "words").labelled[2].end
    move_boundary(
        desk.output, [read_textgrid(desk.output).names.index("words") + 1], end, end - 0.003
    )
    desk.sound.with_suffix(".txt").write_text("He was not an ill disposed young man")
    pp.align(desk.sound, aligned)
    result = desk.annotate(-1, desk.out if from_results else aligned)
    assert float(column(result, "end")[2]) == pytest.approx(end - 0.003)
    assert "in place of the new alignment" in result.text


def test_a_damaged_journal_costs_no_mark_and_no_file_outside_the_folder(desk):
    desk.star("not")
    journal = desk.out / ".praatprosody-journal"
    lines = journal.read_text().split("\n")
    astray = next(line for line in lines if "a.TextGrid" in line).replace(
        '"name": "a.', '"name": "../in/a.'
    )
    journal.write_text("\r\n".join([*lines, astray, '{"name": "b"}', "[1]", '{"na']))
    before = desk.input.read_bytes()
    assert desk.marks(-1) == "00100000" and desk.input.read_bytes() == before


@pytest.mark.portable
def test_a_second_run_into_one_folder_is_refused(desk, cli):
    seen = []

    def meanwhile(stage, share):
        if not seen:
            seen.append(cli("pitch", desk.sound, "--out", desk.out, status=2).stderr)
            thread = threading.Thread(target=other_thread)
            thread.start()
            thread.join()

    def other_thread():
        try:
            desk.annotate(+1)
        except pp.ProsodyError as error:
            seen.append(str(error))

    assert desk.marks(-1, progress=meanwhile) == "00000000"
    assert ["Another run is writing" in message for message in seen] == [True, True]
    assert desk.marks(+1) == "11111111"


def test_a_table_that_is_open_in_excel_is_named(desk, monkeypatch):
    def replace(self, target):
        if target.name == "words.csv":  # as Windows refuses it
            raise PermissionError(13, "Access is denied", str(self))
        return original(self, target)

    original = Path.replace
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace)
        (failure,) = desk.annotate(+1).failures
    assert f"{desk.out / 'words.csv'} cannot be replaced" in failure and "Close it" in failure
    assert "partial" not in failure and desk.marks(+1) == "11111111" and desk.copies() == []
