"""The forms that the menus open, answered as a script that Paste history wrote would."""

import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
from driving import Desktop, line, opened
from making import EXAMPLES, SENTENCE

import praatprosody as pp
from praatprosody.commands import COMMANDS
from praatprosody.io.textgrid import grid_from_praat, read_textgrid
from praatprosody.labelling.model import Model
from praatprosody.labelling.task import ACCENT_TYPE, BOUNDARY
from praatprosody.praat.forms import commands_with_forms, script_name
from praatprosody.praat.job import full_path
from praatprosody.praat.picture import Page
from praatprosody.praat.wording import in_form_terms

GRID = SENTENCE.with_suffix(".TextGrid")


def fields(praat, script):
    """Return each field's label with its starting answer, and with its choices."""
    form = (praat.plugin / f"{script}.praat").read_text().split("endform")[0]
    folder = (praat.plugin / "last_folder.praat").read_text("utf-16").strip()
    found = {}
    for row in form.replace("include last_folder.praat", folder).splitlines()[1:]:
        kind, _, rest = row.strip().partition(" ")
        name, _, answer = rest.partition(" ")
        if kind == "option":
            list(found.values())[-1].append(rest)
        elif kind and kind != "comment":
            is_number = kind in ("boolean", "integer", "real")
            answers = [float(answer.split()[0]) if is_number else answer]
            found[name.partition("_(")[0]] = [] if kind == "optionmenu" else answers
    return found


def answered(praat, script, **changes):
    """A menu's choice is given by its first word."""
    known = fields(praat, script)
    answers = {name: choices[0] for name, choices in known.items()}
    for name, value in changes.items():
        answers[name] = next((c for c in known[name] if str(c).startswith(f"{value}:")), value)
    return praat.command(script, *answers.values())


def test_every_command_is_in_the_menu_and_no_message_speaks_python_or_shell(praat):
    menu = (praat.plugin / "folder_menu.praat").read_text()
    with_forms = [command for command, _ in commands_with_forms()]
    assert {command.name for command in COMMANDS if command not in with_forms} == {
        "melody neighbours"
    }
    for command in with_forms:
        assert menu.count(f'"{script_name(command)}"') == 1
        assert not re.search(r"`|--\w", (praat.plugin / script_name(command)).read_text())
    for command in COMMANDS:
        assert in_form_terms(f"`{command.python_name}()`", "").startswith('"New > Prosody > ')


def test_the_longest_form_fits_a_small_laptop(praat):
    def rows(path):
        return len(re.findall(r"^ +(?!option )\w", path.read_text().split("endform")[0], re.M))

    longest = max(praat.plugin.glob("folder_*.praat"), key=rows)
    (praat.plugin / "setup.praat").write_text(
        f'Add menu command: "Objects", "New", "Longest...", "", 0, "{longest.name}"\n'
    )
    with Desktop(praat) as desktop:
        desktop.choose("Praat Objects", 2, "Up")
        size = desktop.x("getwindowgeometry", "--shell", desktop.focus("Run script"))
    assert 400 < int(re.search(r"HEIGHT=(\d+)", size)[1]) < 768 - 90  # a title and a task bar


def test_the_folder_is_asked_for_once(praat):
    corpus = shutil.copytree(EXAMPLES / "english", praat.folder / "it's 'pi' ʃ")
    results = praat.folder / f"{corpus.name}_annotated"
    (table := praat.folder / "table.csv").write_text(
        "file,mood\n" + "".join(f"{sound.name},calm\n" for sound in corpus.glob("*.wav"))
    )
    waiting = {"Wait_for_the_result": 1}
    praat.run(
        answered(
            praat,
            "folder_annotate",
            Folder=corpus,
            Metadata_table=table,
            Melody_coder="tier",
            Coder_options="tier=words",
            **waiting,
        )
    )
    for script in ("menu_correct_folder", "folder_prominence_adapt", "folder_profile"):
        assert fields(praat, script)["Folder"] == [str(results)]
    said = praat.run(answered(praat, "folder_annotate", **waiting))
    assert f"The results are in {results}\n" in said and "`" not in said
    assert {row["mood"] for row in pp.read_table(results / "words.csv")} == {"calm"}
    words, melody, *_ = read_textgrid(results / GRID.name).tiers
    assert melody.labelled == words.labelled


def test_a_coder_that_needs_an_option_names_its_field(praat):
    form = answered(praat, "menu_annotate", Melody_coder="tier")
    said = praat.run(opened(SENTENCE, GRID), form, fails=True)
    assert 'write tier=VALUE under "Coder options"' in said


def test_the_forms_on_objects_take_saved_models_of_any_task(praat):
    (folder := praat.home / "data" / "models").mkdir(parents=True)
    paths = {"ends": folder / "ends.json", "types": folder / "types.json"}
    for task, path in zip((BOUNDARY, ACCENT_TYPE), paths.values(), strict=True):
        model = Model.load(task=task)
        replace(model, weights=(-np.array(model.weights)).tolist()).save(path)
    praat.run(praat.command("refresh"))
    assert "ends: yours, for boundary" in fields(praat, "menu_annotate")["Model"]
    form = answered(praat, "menu_annotate", Model="ends", Further_models="types")
    results = praat.results(opened(SENTENCE, GRID), form)
    assert set(results) == {"Sound austen_0880", "TextGrid austen_0880_prosody"}
    grid = read_textgrid(results["TextGrid austen_0880_prosody"])
    assert grid == grid_from_praat(pp.annotate(SENTENCE, model=list(paths.values())).textgrid())
    assert grid != grid_from_praat(pp.annotate(SENTENCE, model=paths["ends"]).textgrid())


def test_a_figure_is_lines_and_text_below_the_users_drawing(praat):
    before, after = praat.folder / "before", praat.folder / "after"
    said = praat.run(
        'Select outer viewport: 0, 6, 0, 2.5\nText: 0.5, "centre", 0.5, "half", "mine"\nRed',
        line("Save as praat picture file", before),
        answered(
            praat,
            "folder_melody_contours",
            Folder=EXAMPLES / "english",
            Results_folder=praat.folder / "out",
            Draw_means_by="file",
            Figure_format="pdf",
            Wait_for_the_result=1,
        ),
        line("Save as praat picture file", after),
        "info$ = Picture info\nappendInfoLine: info$",
    )
    assert Page.read(before.read_bytes()).used == pytest.approx(2.5)
    assert "Outer viewport top: 2.5 inches" in said and "Red: 0.8" in said
    assert b"mine" in after.read_bytes() and b"austen" in after.read_bytes()
    assert after.stat().st_size < 100_000


@pytest.mark.parametrize("typed", ['"{}"', '/plugin/"{}"', "{}"])
def test_a_pasted_path_loses_its_quotation_marks(tmp_path, typed):
    assert full_path(typed.format(tmp_path)) == tmp_path
