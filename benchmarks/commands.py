"""Time every command through the command line, Python and Praat, on minutes and on an hour.

    python benchmarks/commands.py DATA

The speech is joined from DATA/prominence into two groups of speakers, and the labels are the
shipped model's own, marked as checked. Pitch is cached after `pitch`, and all cores are used.
"""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from workloads import sentences, write_speech

import praatprosody as pp
from praatprosody.annotation.review import mark_checked
from praatprosody.io.textgrid import format_textgrid, read_textgrid
from praatprosody.praat.reply import literal

COMMAND = Path(sys.executable).with_name("praatprosody")
SIZES = {"4 min": 12, "1 h": 180}  # files of 10 s in each group


def jobs(corpus, checked):
    """Yield each command, its function, inputs and options, and its Praat script with answers."""
    groups, tier = sorted(checked.glob("?")), {"tier": "words"}
    yield "check", pp.check, [corpus], {}, None
    yield "pitch", pp.track_pitch, [corpus], {"format": "csv", "cache": False}, None
    yield "annotate", pp.annotate, [corpus], {}, ("annotate_folder", "", "", "slopes", "default")
    yield "plot", pp.plot, [corpus / "a" / "0.wav"], {}, None
    for name, form in {
        "features": None,
        "train": ("train_prominence", "", "", "", ""),
        "adapt": ("adapt_prominence", "", "", "", "default", ""),
        "evaluate": ("evaluate_prominence", "", "", "", "default"),
        "curve": None,
    }.items():
        options = {"model": "default"} if name == "evaluate" else {}
        yield f"prominence {name}", getattr(pp.prominence, name), [checked], options, form
    for name in ("cross", "ablate", "divergence"):
        yield f"prominence {name}", getattr(pp.prominence, name), groups, {}, None
    yield "melody code", pp.melody.code, [corpus], {}, None
    yield (
        "melody train",
        pp.melody.train,
        [corpus],
        {},
        ("train_melody", "", "slopes", "word2vec", ""),
    )
    yield (
        "melody compare",
        pp.melody.compare,
        sorted(corpus.iterdir()),
        {},
        ("compare_languages", "", "automatic"),
    )
    yield (
        "melody contours",
        pp.contours.extract,
        [corpus],
        tier,
        ("extract_contours", "words", "", "label"),
    )
    yield "melody vectors", pp.contours.vectors, [corpus], tier, None
    yield (
        "melody search",
        pp.contours.search,
        [corpus],
        {"like": "3,0"},
        ("search_contours", "3,0", ""),
    )
    yield (
        "melody cluster",
        pp.contours.cluster,
        [corpus],
        tier,
        ("cluster_contours", "words", "", 0),
    )


def seconds(call):
    start = time.perf_counter()
    call()
    return f"{time.perf_counter() - start:.1f}"


def process(*command):
    return seconds(partial(subprocess.run, command, check=True, capture_output=True))


def measure(speech, files, scratch):
    corpus, checked, plugin = (
        scratch / "corpus",
        scratch / "checked",
        pp.praat.install(scratch / "plugin"),
    )
    for group in "ab":
        write_speech(speech, corpus / group, files=files, seconds=10)
        pp.annotate(corpus / group, checked / group)
    pp.annotate(corpus, whole := scratch / "whole")
    for path in [*checked.rglob("*.TextGrid"), *whole.rglob("*.TextGrid")]:
        path.write_bytes(format_textgrid(mark_checked(read_textgrid(path), 0, 10)))
    for name, function, inputs, options, form in jobs(corpus, checked):
        inputs, out = [whole if path == checked else path for path in inputs], scratch / name
        flags = [f"--{key}={value}" if value else f"--no-{key}" for key, value in options.items()]
        shell = process(COMMAND, *name.split(), *inputs, "--out", out / "shell", *flags)
        python = seconds(partial(function, inputs, out / "python", **options))
        praat = ""
        if form:
            folder = inputs[0] if len(inputs) == 1 else corpus
            answers = [plugin / f"{form[0]}.praat", folder, out / "praat", *form[1:], 1]
            (script := scratch / "job.praat").write_text(
                f"runScript: {', '.join(map(literal, answers))}"
            )
            praat = process("praat", "--no-pref-files", "--run", script)
        yield name, [shell, python, praat]


def main(data):
    speech, rows = sentences(data / "prominence"), {}
    for files in SIZES.values():
        with tempfile.TemporaryDirectory() as scratch:
            os.environ.update(PRAATPROSODY_CACHE=scratch, PRAATPROSODY_HOME=scratch, BROWSER="true")
            for name, times in measure(speech, files, Path(scratch)):
                rows.setdefault(f"`{name}`", []).extend(times)
    print("| Command |", *(f"{size}: shell | Python | Praat |" for size in SIZES))
    print("|---" * (1 + 3 * len(SIZES)) + "|")
    for name, times in rows.items():
        print("|", " | ".join([name, *times]), "|")


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
