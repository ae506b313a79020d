"""Real clicks in real windows, on GTK."""

import pytest
from driving import Desktop, opened
from making import EXAMPLES, SENTENCE

import praatprosody as pp
from praatprosody.io.textgrid import grid_from_praat

SELECTED = opened(SENTENCE, SENTENCE.with_suffix(".TextGrid"))
FIRST_FIELD, OK, TIER_MENU = (400, 36), (465, -30), 8
FORM = "Run script"


def annotated():
    return grid_from_praat(pp.annotate(SENTENCE).textgrid())


def test_an_error_dialog_keeps_the_form_open_and_then_the_button_works(praat):
    with Desktop(praat, SELECTED) as desktop:
        desktop.click("Praat Objects", 400, {(6, 3): 293, (6, 4): 327}.get(praat.version, 398))
        desktop.type(FORM, *FIRST_FIELD, "word")
        desktop.click(FORM, *OK)
        desktop.dismiss_error()
        desktop.type(FORM, *FIRST_FIELD, "s")
        desktop.press(FORM)
        assert desktop.grid("austen_0880_prosody") == annotated()
        desktop.window("TextGrid austen_0880_prosody")
        assert "Rises (a-z)" in desktop.ask("answer$ = info$ ()")
        assert len(desktop.asked) == (praat.version >= (7,))


def test_the_editor_commands(praat):
    with Desktop(
        praat, SELECTED, "View & Edit\neditor: object1\nSelect: 1.4, 2.7\nendeditor"
    ) as desktop:
        for _ in range(2):  # the second time there is nothing to add
            desktop.choose("TextGrid austen", TIER_MENU, "Up", "Up")
            desktop.press(FORM)
        assert desktop.grid("austen_0880") == annotated()
        desktop.choose("TextGrid austen", TIER_MENU, "Up")
        desktop.press(FORM)
        said = desktop.ask("select all", "answer$ = info$ () + string$ (numberOfSelected ())")
    symbols = [s.text for s in annotated().tiers[1].labelled if 1.4 <= (s.start + s.end) / 2 <= 2.7]
    assert said.startswith(f"1.400 to 2.700 s: {''.join(symbols)} (")
    assert said.endswith("\n2")


def test_a_hit_opens_zoomed_to_its_place(praat):
    hit = pp.contours.search(EXAMPLES, like="3,0").table("hits.csv")[1]
    with Desktop(
        praat,
        praat.command("search_contours", EXAMPLES, praat.folder / "hits", "3,0", "", 1),
        praat.command("open_hit", 2),
    ) as desktop:
        said = desktop.ask('editor: selected ("TextGrid")', "answer$ = Editor info")
    shown = dict(row.split(": ", 1) for row in said.splitlines() if ": " in row)
    times = [
        float(shown[f"{part} {edge}"].split()[0])
        for part in ("Selection", "Window")
        for edge in ("start", "end")
    ]
    assert shown["Data name"] in hit["file"]
    assert times[:2] == pytest.approx([float(hit["start"]), float(hit["end"])])
    assert times[2] <= times[0] and times[3] - times[2] < times[1] - times[0] + 2
