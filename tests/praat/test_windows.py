"""Real clicks in real windows. The places are those of Praat 6.3 on GTK."""

import time

import pytest
from driving import Desktop, line, opened, wait_until
from making import EXAMPLES, SENTENCE

import praatprosody as pp
from praatprosody.annotation.review import review_queue
from praatprosody.io.textgrid import grid_from_praat, read_textgrid

SELECTED = opened(SENTENCE, SENTENCE.with_suffix(".TextGrid"))
ANNOTATE_BUTTON, FIRST_FIELD, TIER_MENU, NEW_MENU = (400, 293), (400, 68), (410, 15), (72, 15)
STOP, SELECTION, WHOLE_FILE = (180, -30), (370, -30), (475, -30)
FORM, PAUSE = "Run script", "Pause: Correct"


def annotated():
    return grid_from_praat(pp.annotate(SENTENCE).textgrid())


def choose(desktop, window, menu, *keys):
    desktop.x("windowfocus", "--sync", desktop.window(window))
    desktop.click(window, *menu)
    time.sleep(0.5)
    desktop.x("key", "--delay", 100, *keys, "Return")


def test_an_error_dialog_keeps_the_form_open_and_then_the_button_works(praat):
    with Desktop(praat, SELECTED) as desktop:
        desktop.click("Praat Objects", *ANNOTATE_BUTTON)
        desktop.type(FORM, *FIRST_FIELD, "word")
        before = set(desktop.find(""))
        desktop.click(FORM, -50, -30)
        dialog = wait_until(lambda: set(desktop.find("")) - before).pop()
        time.sleep(0.3)
        desktop.x("windowfocus", "--sync", dialog, "key", "Return")
        wait_until(lambda: dialog not in desktop.find(""))
        desktop.type(FORM, *FIRST_FIELD, "s")
        desktop.press(FORM)
        assert desktop.grid("austen_0880_prosody") == annotated()


def test_the_editor_commands(praat):
    with Desktop(
        praat, SELECTED, "View & Edit\neditor: object1\nSelect: 1.4, 2.7\nendeditor"
    ) as desktop:
        for _ in range(2):  # the second time there is nothing to add
            choose(desktop, "TextGrid austen", TIER_MENU, "Up", "Up")
            desktop.press(FORM)
        assert desktop.grid("austen_0880") == annotated()
        choose(desktop, "TextGrid austen", TIER_MENU, "Up")
        desktop.press(FORM)
        info = praat.folder / "info.txt"
        desktop.send(
            "said$ = info$ ()\nselect all", f"{line('writeFile', info)}, said$, numberOfSelected ()"
        )
    symbols = [s.text for s in annotated().tiers[1].labelled if 1.4 <= (s.start + s.end) / 2 <= 2.7]
    assert info.read_text().startswith(f"1.400 to 2.700 s: {''.join(symbols)} (")
    assert info.read_text().endswith("\n2")


def test_the_correction_loop_saves_stops_and_resumes(praat):
    out = praat.folder / "out"
    pp.annotate(EXAMPLES / "english", out)
    first, second = review_queue(out)[0][:2]
    with Desktop(praat) as desktop:
        choose(desktop, "Praat Objects", NEW_MENU, "Up", "Right", "Down")
        desktop.type(FORM, *FIRST_FIELD, str(out))
        desktop.click(FORM, -50, -30)
        desktop.window(PAUSE)
        desktop.press(PAUSE, *WHOLE_FILE)
        editor = f"TextGrid {second.textgrid.stem}"
        desktop.window(PAUSE)
        # The middle of the star tier, then a drag over the first half of the sound.
        desktop.x("windowmove", desktop.window(PAUSE), 700, 720)
        desktop.type(editor, 300, 410, "?")
        desktop.x(
            "mousemove",
            130,
            170,
            "mousedown",
            1,
            "sleep",
            0.2,
            "mousemove",
            330,
            170,
            "sleep",
            0.2,
            "mouseup",
            1,
        )
        desktop.press(PAUSE, *SELECTION)
        desktop.press(PAUSE, *STOP)
        wait_until(lambda: not desktop.find(editor))
    queue, _ = review_queue(out)
    assert first.file not in [entry.file for entry in queue]
    assert queue[0].file == second.file and 0 < queue[0].words < second.words
    assert any("?" in mark.text for mark in read_textgrid(second.textgrid).tiers[2].labelled)


def test_corrections_are_saved_even_if_the_editor_was_closed(praat):
    pp.annotate(SENTENCE, out := praat.folder / "out")
    with Desktop(praat) as desktop:
        choose(desktop, "Praat Objects", NEW_MENU, "Up", "Right", "Down")
        desktop.type(FORM, *FIRST_FIELD, str(out))
        desktop.click(FORM, -50, -30)
        desktop.x("windowmove", desktop.window(PAUSE), 700, 720)
        desktop.type("TextGrid austen", 600, 50, "?")  # in the text field: the stars are selected
        desktop.x("key", "ctrl+w")
        wait_until(lambda: not desktop.find("TextGrid austen"))
        desktop.press(PAUSE, *SELECTION)
        desktop.window(PAUSE)
    grid = read_textgrid(out / "austen_0880.TextGrid")
    assert "?" in grid.tiers[2].labelled[0].text and not grid.tiers[4].labelled


def test_a_hit_opens_zoomed_to_its_place(praat):
    hit = pp.contours.search(EXAMPLES, like="3,0").table("hits.csv")[1]
    info = praat.folder / "info.txt"
    with Desktop(
        praat,
        praat.command("search_contours", EXAMPLES, praat.folder / "hits", "3,0", "", 1),
        praat.command("open_hit", 2),
        'editor: selected ("TextGrid")\nsaid$ = Editor info\nendeditor',
        f"{line('writeFile', info)}, said$",
    ):
        shown = dict(row.split(": ", 1) for row in info.read_text().splitlines() if ": " in row)
    times = [
        float(shown[f"{part} {edge}"].split()[0])
        for part in ("Selection", "Window")
        for edge in ("start", "end")
    ]
    assert shown["Data name"] in hit["file"]
    assert times[:2] == pytest.approx([float(hit["start"]), float(hit["end"])])
    assert times[2] <= times[0] and times[3] - times[2] < times[1] - times[0] + 2
