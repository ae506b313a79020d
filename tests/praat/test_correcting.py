"""Going through an annotated folder, in real windows."""

import pytest
from driving import Desktop, line, opened
from making import EXAMPLES, SENTENCE

import praatprosody as pp
from praatprosody.annotation.review import review_queue, to_do
from praatprosody.io.textgrid import read_textgrid
from praatprosody.praat.editor_menus import STEPS
from praatprosody.speech.marks import find_marks

EDITOR, FILE_MENU, INTERVAL_MENU, BOUNDARY_MENU, TIER_MENU = "TextGrid austen", 1, 6, 7, 8
IN_EDITOR = 'select all\neditor: selected ("TextGrid", -1)'
TEXT_FIELD = (600, 50)


def step(desktop, name):
    """Choose a step from the File menu, where Close, and Praat 7's Quit, follow ours."""
    below = 2 if desktop.praat.version >= (7,) else 1
    desktop.choose(EDITOR, FILE_MENU, *["Up"] * (below + len(STEPS) - list(STEPS).index(name)))


def marks(path):
    return find_marks(read_textgrid(path))[""]


def undecided(path):
    return any("?" in mark.text for mark in marks(path).stars.labelled)


def editor_info(desktop):
    said = desktop.ask(IN_EDITOR, "answer$ = Editor info")
    return dict(row.split(": ", 1) for row in said.splitlines() if ": " in row)


def number(info, *endings):
    return next(float(text.split()[0]) for name, text in info.items() if name.endswith(endings))


def test_a_mark_is_saved_though_another_form_came_between(praat):
    pp.annotate(EXAMPLES / "english", out := praat.folder / "out")
    first, second, third = review_queue(out)[0][:3]
    with Desktop(praat, praat.command("correct_folder", out)) as desktop:
        desktop.type(EDITOR, *TEXT_FIELD, "?")  # the stars are selected
        desktop.send(IN_EDITOR, "Select: 0.3, 2.5")
        desktop.choose(EDITOR, TIER_MENU, "Up")
        desktop.press("Run script: Show melody")
        step(desktop, "next")
        desktop.window(f"{second.textgrid.stem}_2_of_5")
        assert undecided(first.textgrid) and not marks(first.textgrid).checked.labelled
        step(desktop, "file")
        desktop.window(f"{third.textgrid.stem}_3_of_5")
        desktop.send(IN_EDITOR, "Select: 0, 1.5", praat.command("review_selection"))
        step(desktop, "previous")
        desktop.window(f"{second.textgrid.stem}_2_of_5")
        step(desktop, "stop")
        desktop.wait(lambda: not desktop.find(EDITOR))
        assert desktop.ask("select all", "answer$ = string$ (numberOfSelected ())") == "0"
    queue, _ = review_queue(out)
    assert second.file not in [entry.file for entry in queue]
    assert queue[0].file == third.file and 0 < queue[0].words < third.words


def test_nothing_is_lost_to_a_closed_window_or_to_another_version_of_the_file(praat):
    pp.annotate(SENTENCE, out := praat.folder / "out")
    path = out / "austen_0880.TextGrid"
    with Desktop(praat, praat.command("correct_folder", out)) as desktop:
        desktop.type(EDITOR, *TEXT_FIELD, "?")
        desktop.x("key", "ctrl+w")
        desktop.wait(lambda: not desktop.find(EDITOR))
        path.write_bytes(theirs := path.read_bytes().replace(b'"young"', b'"Young"'))
        desktop.send(praat.command("correct_folder", out))
        desktop.window(EDITOR)
    assert undecided(path)
    assert [copy.read_bytes() for copy in out.glob("replaced/*/*.TextGrid")] == [theirs]


def test_the_menu_labels_the_selected_word(praat):
    pp.annotate(SENTENCE, out := praat.folder / "out")
    path = out / "austen_0880.TextGrid"
    word = read_textgrid(path).tiers[0].labelled[1]
    with Desktop(praat, praat.command("correct_folder", out)) as desktop:

        def labels():
            own = find_marks(desktop.grid("austen_0880_1_of_1"))[""]
            return [
                own.labels([word], role)[0] for role in ("prominence", "accent-type", "boundary")
            ]

        desktop.send(IN_EDITOR, line("Select", word.start, word.end))
        for menu, ups, expected in (
            (BOUNDARY_MENU, 3, ["", "", "H%"]),
            (INTERVAL_MENU, 1, ["*", "H+L*", "H%"]),
            (INTERVAL_MENU, 8, ["", "", "H%"]),
            (INTERVAL_MENU, 9, ["*", "", "H%"]),
        ):
            desktop.choose(EDITOR, menu, *["Up"] * ups)
            desktop.wait(lambda own=expected: labels() == own)
        desktop.send(IN_EDITOR, praat.command("review_save"))
    row = pp.annotate(out, out).table("words.csv")[1]
    assert (row["prominent"], row["phrase_final"], row["boundary_tone"]) == ("1", "1", "H%")


def test_the_window_has_the_speakers_range_and_later_runs_use_the_repaired_pitch(praat):
    out = praat.folder / "out"
    before = pp.annotate(SENTENCE, out, tracker="fast").to_pandas().f0_mean
    with Desktop(praat, opened(SENTENCE.with_suffix(".TextGrid"), SENTENCE)) as desktop:

        def settings_of_a_new_editor():
            said = desktop.ask(
                "selectObject: 2\nView & Edit\neditor: 2\nanswer$ = Editor info\nClose"
            )
            return [row for row in said.splitlines() if row.startswith("Pitch")]

        usual = settings_of_a_new_editor()
        desktop.send(praat.command("correct_folder", out))
        info = editor_info(desktop)
        low, high = number(info, "h floor", "n) view from"), number(info, "h ceiling", "n) view to")
        assert before.min() / 2 < low < before.min() and before.max() < high < 2 * before.max()
        assert settings_of_a_new_editor() == usual
        desktop.send(IN_EDITOR, praat.command("review_pitch"))
        desktop.send(IN_EDITOR, praat.command("review_save"))
        assert not list(out.glob("*.Pitch"))  # it was only looked at
        desktop.send('select all\neditor: selected ("Pitch")\nSelect: 0, 0.55\nUnvoice')
        desktop.send(IN_EDITOR, praat.command("review_stop"))
    for inputs in (SENTENCE, out):
        after = pp.annotate(inputs, out).to_pandas().f0_mean
        assert before[:1].notna().all() and after[:1].isna().all()
        assert list(after[3:]) == pytest.approx(list(before[3:]))


def test_a_blind_sample_is_gone_through_stretch_by_stretch(praat):
    pp.sample(EXAMPLES / "english", out := praat.folder / "out", words=20)
    queue, _ = review_queue(out)
    with Desktop(praat, praat.command("correct_folder", out)) as desktop:
        for entry in queue:
            grid = read_textgrid(entry.textgrid)
            for stretch in to_do(grid):
                info = editor_info(desktop)
                assert grid.names[int(info["Selected tier"]) - 1] == "prominence"
                assert number(info, "Selection end") == pytest.approx(stretch.end)
                desktop.send(IN_EDITOR, praat.command("review_selection"))
            desktop.send(IN_EDITOR, praat.command("review_next"))
        assert "Evaluate" in desktop.ask("answer$ = info$ ()")
    assert queue and not review_queue(out)[0]
