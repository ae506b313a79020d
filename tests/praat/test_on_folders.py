import shutil

import parselmouth
import pytest
from driving import line, wait_until
from making import EXAMPLES
from parselmouth.praat import call

import praatprosody as pp
from praatprosody.annotation.review import mark_checked
from praatprosody.io.textgrid import format_textgrid, read_textgrid


def as_rows(path):
    table = parselmouth.read(str(path))
    columns = range(1, call(table, "Get number of columns") + 1)
    names = [call(table, "Get column label", column) for column in columns]
    rows = range(1, call(table, "Get number of rows") + 1)
    return [{name: call(table, "Get value", row, name) for name in names} for row in rows]


def assert_same_tables(praat, results, *command):
    out = praat.folder / f"shell-{len(list(praat.folder.glob('shell-*')))}"
    praat.shell(*command, "--out", out)
    expected = {f"Table {path.stem}": list(pp.read_table(path)) for path in out.glob("*.csv")}
    assert expected
    assert {name: as_rows(path) for name, path in results.items()} == {
        name: rows for name, rows in expected.items() if rows
    }


def test_annotate_runs_on_its_own_and_its_results_are_loaded_later(praat, corpus):
    (folder := praat.home / "data" / "plugins").mkdir(parents=True)
    # A plugin that holds the job up for as long as the test likes.
    (folder / "gate.py").write_text(
        "import os, sys, time\n"
        f"while 'background' in sys.argv[0] and not os.path.exists({str(praat.folder / 'go')!r}):\n"
        "    time.sleep(0.05)\n"
    )
    form = (corpus, "", "", "{speaker}/{item}", "slopes", "default", 0)
    said = praat.run(
        praat.command("annotate_folder", *form),
        praat.command("last_job"),
        praat.command("stop_job"),
    )
    assert "runs on its own" in said and "0% done" in said and "stops after" in said
    (praat.folder / "go").touch()
    wait_until(lambda: list(praat.home.glob("data/jobs/*/end.json")))
    assert "was stopped" in praat.run(praat.command("last_job"), fails=True)
    (folder / "gate.py").unlink()
    results = praat.results(
        praat.command("annotate_folder", *form[:-1], 1), "Remove", praat.command("last_job")
    )
    assert_same_tables(praat, results, "annotate", corpus, "--fields", "{speaker}/{item}")
    assert len(list((praat.folder / "corpus_annotated").rglob("*.TextGrid"))) == 6


def test_prominence_models_are_trained_adapted_and_used_by_name(praat):
    checked = praat.folder / "checked"
    pp.annotate(EXAMPLES, checked)
    for path in checked.rglob("*.TextGrid"):
        path.write_bytes(format_textgrid(mark_checked(read_textgrid(path), 0, 99)))
    form = (checked, "", "", "", "")
    for script, answers, command in (
        ("train_prominence", ["own"], ["train"]),
        ("adapt_prominence", ["default", "my ears"], ["adapt"]),
        ("evaluate_prominence", ["my ears"], ["evaluate", "--model", "my ears"]),
    ):
        results = praat.results(praat.command(script, *form, *answers, 1))
        assert_same_tables(praat, results, "prominence", *command, checked)
    assert (
        "option default\n        option my ears\n        option own\n"
        in (praat.plugin / "annotate.praat").read_text()
    )


def test_a_melody_model_and_its_neighbours(praat):
    assert "no melody model yet" in praat.run(
        praat.command("neighbours", "3,0", "(none trained yet)"), fails=True
    )
    results = praat.results(
        praat.command(
            "train_melody", EXAMPLES, praat.folder / "m", "", "slopes", "counts", "mine", 1
        )
    )
    assert_same_tables(praat, results, "melody", "train", EXAMPLES, "--backend", "counts")
    picture = praat.folder / "picture"
    results = praat.results(
        praat.command("neighbours", "-2,0", "mine"), line("Save as praat picture file", picture)
    )
    assert_same_tables(praat, results, "melody", "neighbours", "mine", "-2,0")
    assert b"semitones" in picture.read_bytes().lower()


@pytest.mark.parametrize(
    ("script", "answers", "command"),
    [
        (
            "extract_contours",
            ["words", "", "file"],
            ["contours", "--tier", "words", "--by", "file"],
        ),
        ("search_contours", ["3,0", ""], ["search", "--like", "3,0"]),
        ("cluster_contours", ["words", "", 3], ["cluster", "--tier", "words", "--clusters", 3]),
    ],
)
def test_contours(praat, script, answers, command):
    results = praat.results(praat.command(script, EXAMPLES, praat.folder / "results", *answers, 1))
    assert_same_tables(praat, results, "melody", *command, EXAMPLES)


def test_comparing_languages_opens_the_report(praat):
    groups = [praat.folder / "languages" / name for name in ("one", "two")]
    for group in groups:
        for copy in range(3):
            shutil.copytree(EXAMPLES / "english", group / str(copy))
    shutil.copytree(EXAMPLES / "russian", groups[1] / "3")
    pp.melody.train(groups[0], f"{groups[0]}_melody_model", backend="counts")  # is no language
    browser = praat.folder / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > {praat.folder}/opened\n')
    browser.chmod(0o755)
    praat.env["BROWSER"] = str(browser)
    results = praat.results(
        praat.command("compare_languages", groups[0].parent, "", "", "automatic", 1)
    )
    assert_same_tables(praat, results, "melody", "compare", *groups)
    wait_until((praat.folder / "opened").exists)
    report = praat.folder / "languages_comparison" / "report.html"
    assert (praat.folder / "opened").read_text().strip() == report.as_uri()


def test_a_relative_path_is_refused(praat):
    command = praat.command("annotate_folder", "corpus", "", "", "", "slopes", "default", 1)
    assert "not a full path" in praat.run(command, fails=True)
