"""The report, in a real browser."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
from urllib.parse import unquote

import pytest
from pypdf import PdfReader

from praatprosody import melody

NAMES = [
    "a,b (c) " + "Northern_Highland_speech" * 3,
    "it's $x$ 語",
    "<script>" if sys.platform != "win32" else "&lt;",
]

# Reads the report from a frame, so that the report itself is as users get it.
INSPECTOR = """<script>
async function inspect(page) {
  const all = query => [...page.querySelectorAll(query)];
  const sounds = all("audio");
  const until = (sound, event) => new Promise(done => sound.addEventListener(event, done));
  const box = (sound, part) => sound.closest("figure").querySelector(part).getBoundingClientRect();
  const cursor = sound => box(sound, ".cursor").x;
  const [first, second] = sounds, before = cursor(second);
  first.loop = true;
  await first.play();
  await second.play();
  await until(second, "ended");
  await new Promise(requestAnimationFrame);
  const playing = sounds.filter(sound => !sound.paused).length;
  const axes = box(second, ".axis");
  console.log("FOUND " + encodeURIComponent(JSON.stringify({
    groups: all("#groups th[scope=row]").map(node => node.textContent),
    scripts: page.scripts.length,
    links: all("[href], [src]:not([src^='data:'])").map(node => node.getAttribute("href")),
    images: [...page.images].map(image => image.naturalWidth),
    lines: all(".f0").map(line => line.getBBox().width),
    shaded: all(".stretch").map(area => area.getBBox().width),
    names: sounds.map(sound => sound.ariaLabel),
    playing,
    cursor: (cursor(second) - before) / axes.width,
    right: Math.max(...all("td, th, p, figure").map(node => node.getBoundingClientRect().right)),
  })));
  window.close();
}
</script><iframe src="report.html" width="390" height="600" onload="inspect(this.contentDocument)">
</iframe>"""


@pytest.fixture(scope="module")
def result(languages, tmp_path_factory):
    """A report whose sounds are gone, so that it must hold all that it plays."""
    folder = tmp_path_factory.mktemp("report")
    groups = [
        shutil.copytree(language, folder / name)
        for language, name in zip(sorted(languages.iterdir()), NAMES, strict=True)
    ]
    made = melody.compare(groups, folder / "out", resamples=199, examples=2, skip=0.1)
    for group in groups:
        shutil.rmtree(group)
    return made


@pytest.fixture
def chromium(program, tmp_path):
    def open_page(page, *more):
        flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
        flags += " disable-component-update disable-sync allow-file-access-from-files mute-audio"
        flags += " autoplay-policy=no-user-gesture-required enable-logging=stderr"
        flags += " no-sandbox" * (hasattr(os, "geteuid") and not os.geteuid())
        command = [program("chromium", "chromium-browser", "google-chrome")]
        command += [f"--{flag}" for flag in (*flags.split(), f"user-data-dir={tmp_path}", *more)]
        return subprocess.run(
            [*command, page.as_uri()], capture_output=True, text=True, timeout=120
        )

    return open_page


def test_on_a_phone_all_is_in_view_and_one_clip_plays_at_a_time(result, chromium):
    (result.out / "inspector.html").write_text(INSPECTOR)
    log = chromium(result.out / "inspector.html").stderr
    page = json.loads(unquote(re.search(r'FOUND ([^"]+)', log)[1]))
    assert page["groups"] == NAMES
    assert page["scripts"] == 1
    assert page["right"] <= 390
    assert {link for link in page["links"] if link[0] != "#"} == set(result.outputs) - {
        "report.html",
        "run.json",
    }
    assert len(page["images"]) == 1 and min(page["images"]) > 100
    clips = len(result.table("typical.csv"))
    assert len(page["lines"]) == len(page["shaded"]) == len(set(page["names"])) == clips > 3
    assert min(page["lines"]) > 50 and min(page["shaded"]) > 0
    assert page["playing"] == 0
    assert page["cursor"] == pytest.approx(1, abs=0.1)


def test_in_print_nothing_is_lost_and_contours_stay_under_their_group(result, chromium, tmp_path):
    chromium(
        result.out / "report.html", f"print-to-pdf={tmp_path / 'r.pdf'}", "no-pdf-header-footer"
    )
    printed = "\n".join(page.extract_text() for page in PdfReader(tmp_path / "r.pdf").pages)
    pairs, _, listening = printed.partition("What to listen for")
    for p in result.to_pandas("distances.csv").p_holm[:3]:
        assert f"{p:.3f}" in pairs
    assert pairs.count("●") > 3
    # A clip's caption starts with its group's folder.
    starts = "|".join(re.escape(name[:4]) for name in NAMES)
    lines = re.findall(rf"^({starts})", listening.partition("The recordings")[0], re.MULTILINE)
    order = [[name[:4] for name in NAMES].index(line) for line in lines]
    assert order == sorted(order) and len(order) >= 3 + len(result.table("typical.csv")) // 2


def test_the_methods_name_every_option(result):
    methods = result.read("report.html").decode().partition('id="methods"')[2]
    assert "The first 0.1 s of each file were left out." in methods
    for option in "skip", "paired", "core", "linkage", "resamples", "seed", "recorded_alike":
        assert f"{option} <code>" in methods


def test_names_stay_text_in_the_tree(result):
    quoted = re.findall(r"'((?:[^']|'')*)'", result.read("dendrogram.nwk").decode())
    assert sorted(name.replace("''", "'") for name in quoted) == sorted(NAMES)
    assert all(name in html.unescape(result.read("dendrogram.svg").decode()) for name in NAMES[1:])


def test_two_groups_get_no_tree(languages):
    two = melody.compare([languages / "rising", languages / "falling"], resamples=99, examples=0)
    assert b"<img" not in two.read("report.html")
