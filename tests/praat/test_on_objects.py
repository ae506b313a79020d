import shutil

import parselmouth
import pytest
from driving import line, opened
from making import EXAMPLES, SENTENCE, voice, write_grid, write_sound
from parselmouth.praat import call

import praatprosody as pp
from praatprosody.io.textgrid import read_textgrid

GRID = SENTENCE.with_suffix(".TextGrid")
RUSSIAN = EXAMPLES / "russian" / "aelita_0003.wav"
DEFAULTS = ("", "slopes", "default", "automatic", 0)
AWKWARD = "it's \"ʃ\" 'pi' $x\\ “ж”"


def from_shell(praat, *command):
    praat.shell(*command, "--out", praat.folder / "out")
    return praat.folder / "out"


def test_annotate_pairs_by_name_and_matches_the_command_line(praat):
    out = from_shell(praat, "annotate", SENTENCE, RUSSIAN)
    results = praat.results(
        opened(SENTENCE, RUSSIAN, RUSSIAN.with_suffix(".TextGrid"), GRID),
        praat.command("annotate", *DEFAULTS[:-1], 1),
        "kept# = selected# ()",
        "select all",
        "assert numberOfSelected () = 7",
        "selectObject: object3",
        'assert do ("Get number of tiers") = 1',
        "selectObject: kept#",
    )
    for name in ("austen_0880", "aelita_0003"):
        ours = read_textgrid(results[f"TextGrid {name}_prosody"])
        assert ours == read_textgrid(out / f"{name}.TextGrid")
    table, rows = (
        parselmouth.read(str(results["Table words"])),
        list(pp.read_table(out / "words.csv")),
    )
    assert [call(table, "Get value", i + 1, "score") for i in range(len(rows))] == [
        row["score"] for row in rows
    ]


def test_a_long_sound_and_mark_prominence(praat):
    expected = read_textgrid(from_shell(praat, "annotate", SENTENCE) / GRID.name)
    results = praat.results(
        f"sound = {line('Open long sound file', SENTENCE)}",
        line("Read from file", GRID),
        "plusObject: sound",
        praat.command("mark_prominence", "words", "default", "automatic", 0),
    )
    grid = read_textgrid(results["TextGrid austen_0880_prosody"])
    assert grid.tiers == (expected.tiers[0], *expected.tiers[2:])


def test_a_sound_that_starts_late_keeps_its_times(praat):
    expected = read_textgrid(from_shell(praat, "annotate", SENTENCE) / GRID.name)
    shifted = [opened(SENTENCE, GRID)]
    shifted += [f"selectObject: object{i}\nShift times by: 100" for i in (0, 1)] + [
        "plusObject: object0"
    ]
    results = praat.results(*shifted, praat.command("annotate", *DEFAULTS))
    grid = read_textgrid(results["TextGrid austen_0880_prosody"])
    for ours, theirs in zip(grid.tiers, expected.tiers, strict=True):
        assert [item.text for item in ours.intervals] == [item.text for item in theirs.intervals]
        assert [item.end - 100 for item in ours.intervals] == pytest.approx(
            [item.end for item in theirs.intervals]
        )
    results = praat.results(*shifted, praat.command("stylise", "", "slopes", "", "automatic"))
    assert {name.split()[0] for name in results} == {"Sound", "PitchTier"}
    assert {call(parselmouth.read(str(path)), "Get start time") for path in results.values()} == {
        100
    }


def test_code_stylise_and_to_pitch_match_the_command_line(praat):
    out = from_shell(praat, "melody", "code", SENTENCE, "--coder", "slopes:level=1", "--stylise")
    from_shell(praat, "pitch", SENTENCE, "--tracker", "praat:floor=60,ceiling=300")
    form = ("", "slopes", "level=1", "automatic")
    coded = praat.results(opened(SENTENCE, GRID), praat.command("code_melody", *form))
    assert read_textgrid(coded["TextGrid austen_0880_slopes"]) == read_textgrid(out / GRID.name)
    stylised = praat.results(opened(SENTENCE, GRID), praat.command("stylise", *form))
    pitch = praat.results(
        opened(SENTENCE), praat.command("to_pitch", "praat", "floor=60, ceiling=300")
    )
    for ours, theirs in (
        (stylised["PitchTier austen_0880_stylised_slopes"], "austen_0880_stylised.PitchTier"),
        (pitch["Pitch austen_0880"], "austen_0880.Pitch"),
    ):
        assert parselmouth.read(str(ours)) == parselmouth.read(str(out / theirs))


def test_a_selected_pitch_is_used(praat):
    results = praat.results(
        opened(SENTENCE, GRID),
        'tier = Create PitchTier: "flat", 0, 2.99\nAdd point: 0, 123\nAdd point: 2.99, 123',
        "plusObject: object0, object1",
        praat.command("annotate", *DEFAULTS[:-1], 1),
    )
    assert (
        call(parselmouth.read(str(results["Table austen_0880_words"])), "Get mean", "f0_mean")
        == 123
    )
    assert "Your own pitch was used" in praat.said


def test_users_text_stays_text_and_preferences_stay_as_they_were(praat):
    sound = write_sound(praat.folder / AWKWARD / "a.wav", voice([100, 150]))
    grid = write_grid(sound.with_suffix(".TextGrid"), 1, {AWKWARD: [(0.1, 0.6, f"{AWKWARD}\n%_")]})
    results = praat.results(
        f"sound = {line('Open long sound file', sound)}",
        line("Read from file", grid),
        "plusObject: sound",
        praat.command("draw", 0, 0, AWKWARD, "slopes", "default"),
        praat.command("annotate", AWKWARD, *DEFAULTS[1:-1], 1),
        line("writeFile", praat.folder / "probe", "ʃ"),
    )
    assert read_textgrid(results["TextGrid a_prosody"]).tiers[0] == read_textgrid(grid).tiers[0]
    assert (
        call(parselmouth.read(str(results["Table a_words"])), "Get value", 1, "word")
        == f"{AWKWARD}\n%_"
    )
    praat.run(line("writeFile", praat.folder / "usual", "ʃ"))
    assert (praat.folder / "probe").read_bytes() == (praat.folder / "usual").read_bytes()


def test_draw_shows_the_words_and_leaves_the_pen_alone(praat):
    before, after = praat.run(
        opened(SENTENCE, GRID),
        "Red\nLine width: 3",
        'info$ = Picture info\nwriteInfoLine: info$, "---"',
        praat.command("draw", 0, 0, "", "slopes", "default"),
        "info$ = Picture info\nappendInfoLine: info$",
        "assert numberOfSelected () = 2",
        line("Save as praat picture file", praat.folder / "picture"),
    ).split("---")
    pen = ("Outer", "Font", "Line", "Red", "Green", "Blue")
    assert [row for row in before.splitlines() if row.startswith(pen)] == [
        row for row in after.splitlines() if row.startswith(pen)
    ]
    drawn = (praat.folder / "picture").read_bytes()
    assert all(word.text.encode() in drawn for word in read_textgrid(GRID).tiers[0].labelled)


def test_draw_makes_a_journals_figure_of_two_sounds(praat):
    other = SENTENCE.with_stem("austen_0930")
    praat.run(
        opened(SENTENCE, GRID, other, other.with_suffix(".TextGrid")),
        praat.command("draw_figure", 0, 0, "", "words", "60-200", "yes", "yes", "none", "default"),
        "assert numberOfSelected () = 4\nselect all\nassert numberOfSelected () = 4",
        line("Save as praat picture file", praat.folder / "picture"),
    )
    drawn = (praat.folder / "picture").read_bytes()
    assert drawn.count(b"disposed") == 2 and b"4 kHz" in drawn and b"rings: austen" in drawn


def test_an_error_is_one_message_with_the_remedy(praat):
    message = praat.run(
        opened(SENTENCE, GRID), praat.command("annotate", "mots", *DEFAULTS[1:]), fails=True
    )
    assert 'no interval tier "mots". The tiers are: 1 "words". Choose with "Word tier".' in message
    assert "runner" not in message
    (praat.plugin / "python.txt").write_text("/moved/python")
    message = praat.run(opened(SENTENCE), praat.command("annotate", *DEFAULTS), fails=True)
    assert "/moved/python" in message and "praatprosody praat install" in message
    assert (
        "starts another Python"
        in praat.shell("praat", "doctor", "--praat", praat.path, status=1).stdout
    )


def test_a_new_plugin_is_in_the_forms_after_a_refresh(praat):
    (folder := praat.home / "data" / "plugins").mkdir(parents=True)
    shutil.copy(EXAMPLES.parent / "plugins" / "example" / "praatprosody_levels.py", folder)
    coding = [opened(SENTENCE), praat.command("code_melody", "", "levels", "", "automatic")]
    praat.run(*coding, fails=True)
    results = praat.results(praat.command("refresh"), *coding)
    melody = read_textgrid(results["TextGrid austen_0880_levels"]).tiers[0]
    assert {symbol.text for symbol in melody.labelled} <= {"H", "M", "L"} and melody.labelled
