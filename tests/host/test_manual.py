"""The manual's examples, run as a reader would run them."""

import re
import shlex
import shutil

import pytest
from driving import Praat
from making import EXAMPLES, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def commands(page):
    lines = "".join(blocks(page, "sh")).splitlines()
    return [
        shlex.split(line, comments=True)[1:] for line in lines if line.startswith("praatprosody ")
    ]


@pytest.fixture
def desk(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_command_line_page(cli, tmp_path):
    for command in commands("command-line.md"):
        cli(*command, cwd=tmp_path)
    assert (tmp_path / "out" / "words.csv").exists()
    assert (tmp_path / "pitch" / "russian" / "aelita_0003.csv").exists()


@pytest.mark.parametrize(
    "page",
    [
        "annotating.md",
        "recordings.md",
        "melody.md",
        "coders.md",
        "alignment.md",
        "contours.md",
        "measures.md",
        "profile.md",
        "figures.md",
        "pitch.md",
    ],
)
def test_the_pages_that_work_on_the_examples(cli, desk, page):
    for command in commands(page):
        assert "The results are in" in cli(*command).stdout
    assert list(desk.rglob("run.json"))
    exec("\n".join(blocks(page, "python")), {})


def test_the_python_page(desk):
    names = {}
    exec("\n".join(blocks("python.md", "python")), names)
    assert "disposed" in names["prominent"]
    assert len(names["rows"]) == 8 and len(names["stars"]) > 0
    assert 60 < names["speaker"].f0_median < 110


def test_the_plugin_tutorial(cli, desk):
    plugin, check = blocks("plugins.md", "python")
    assert plugin == (ROOT / "plugins" / "example" / "praatprosody_levels.py").read_text()
    (desk / "plugins").mkdir()
    (desk / "plugins" / "praatprosody_levels.py").write_text(plugin)
    for command in commands("plugins.md"):
        cli(*command, env={"PRAATPROSODY_HOME": desk})
    assert "levels:band=2" in (desk / "model" / "model.json").read_text()
    exec(plugin + check, {})


def test_the_script_on_the_praat_page(cli, desk, program):
    (script,) = blocks("praat-scripts.md", "praat")
    assert re.match(r"[1-7] prominent words", Praat(desk, program, cli).run(script))
    assert (desk / "examples_annotated" / "words.csv").exists()


def test_every_link_leads_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        ):
            path = page.parent / target if target else page
            assert path.exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
                assert anchor in anchors, f"{page.name}: {target}#{anchor}"
