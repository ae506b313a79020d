"""The report, in a real browser."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
from urllib.parse import unquote

from praatprosody import melody

NAMES = ["a,b (c)", "it's $x$ 語", "<script>" if sys.platform != "win32" else "&lt;"]

# Reads the report from a frame, so that the report itself is as users get it.
INSPECTOR = """<script>
async function inspect(page) {
  const texts = query => [...page.querySelectorAll(query)].map(node => node.textContent);
  const sounds = [...page.querySelectorAll("audio")];
  const loaded = sound => new Promise(done => {
    sound.onloadedmetadata = sound.onerror = () => done(sound.duration);
    sound.preload = "auto";
    sound.load();
  });
  console.log("FOUND " + encodeURIComponent(JSON.stringify({
    groups: texts("#groups th[scope=row]"),
    scripts: page.scripts.length,
    outside: texts("[href], [src]:not([src^='data:'])").length,
    images: [...page.images].map(image => image.naturalWidth),
    contours: [...page.querySelectorAll("polyline")].map(line => line.getBBox().width),
    sounds: await Promise.all(sounds.map(loaded)),
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
  })));
  window.close();
}
</script><iframe src="report.html" width="420" onload="inspect(this.contentDocument)"></iframe>"""


def inspected(chromium, folder):
    (folder / "inspector.html").write_text(INSPECTOR)
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync allow-file-access-from-files"
    flags += " enable-logging=stderr" + " no-sandbox" * (
        hasattr(os, "geteuid") and not os.geteuid()
    )
    command = [chromium, *(f"--{flag}" for flag in flags.split())]
    command += [f"--user-data-dir={folder / 'browser'}", (folder / "inspector.html").as_uri()]
    log = subprocess.run(command, capture_output=True, text=True, timeout=40).stderr
    return json.loads(unquote(re.search(r'FOUND ([^"]+)', log)[1]))


def test_the_report_shows_and_plays_and_names_stay_text(program, languages, tmp_path):
    chromium = program("chromium", "chromium-browser", "google-chrome")
    folders = [
        shutil.copytree(language, tmp_path / name)
        for language, name in zip(sorted(languages.iterdir()), NAMES, strict=True)
    ]
    result = melody.compare(folders, tmp_path / "out", resamples=99, examples=1)
    for folder in folders:
        shutil.rmtree(folder)
    page = inspected(chromium, tmp_path / "out")
    assert page["groups"] == NAMES
    assert (page["scripts"], page["outside"], page["overflow"]) == (0, 0, 0)
    assert len(page["images"]) == 3 and min(page["images"]) > 100
    assert len(page["contours"]) == len(page["sounds"]) == len(result.table("typical.csv")) > 3
    assert min(page["contours"]) > 0
    assert all(0.3 < seconds < 2 for seconds in page["sounds"])
    tree = result.read("dendrogram.nwk").decode()
    quoted = re.findall(r"'((?:[^']|'')*)'", tree)
    assert sorted(name.replace("''", "'") for name in quoted) == sorted(NAMES)
    assert all(name in html.unescape(result.read("dendrogram.svg").decode()) for name in NAMES)
