"""Runs docs/focus-study.md, on speech resynthesised from the examples."""

import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
import parselmouth
import pytest
from making import EXAMPLES, ROOT, write_grid, write_sound
from parselmouth.praat import call, run

from praatprosody import read_table, read_textgrid
from praatprosody.speech.word_tiers import words_of

PAGE = (ROOT / "docs" / "focus-study.md").read_text("utf-8")
LONGER, HIGHER = 1.4, 1.3


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def emphasised(sound, target, longer, higher):
    manipulation = call(sound, "To Manipulation", 0.01, 60, 300)
    pitch, duration = (call(manipulation, f"Extract {name} tier") for name in ("pitch", "duration"))
    call(pitch, "Multiply frequencies", target.start, target.end, higher)
    for edge, inwards in ((target.start, 0.001), (target.end, -0.001)):
        call(duration, "Add point", edge - inwards, 1)
        call(duration, "Add point", edge + inwards, longer)
    call([manipulation, pitch], "Replace pitch tier")
    call([manipulation, duration], "Replace duration tier")
    return call(manipulation, "Get resynthesis (overlap-add)")


def write_experiment():
    for speaker, register in (("s01", 1), ("s02", 1.15), ("s03", 1.3), ("s04", 1.45)):
        for number, path in enumerate(sorted((EXAMPLES / "english").glob("*.wav"))[1:], 1):
            sound = call(
                parselmouth.Sound(str(path)), "Change gender", 60, 300, 1, 95 * register, 1, 1
            )
            words = words_of(read_textgrid(path.with_suffix(".TextGrid")).tiers[0])
            target = max(words[1:-1], key=lambda word: word.end - word.start)
            for condition, longer, higher in (("broad", 1, 1), ("narrow", LONGER, HIGHER)):
                stem = Path("focus", speaker, f"A0{number}_{condition}")
                made = emphasised(sound, target, longer, higher)
                times = np.array([word[:2] for word in words])
                times += (longer - 1) * (times.clip(target.start, target.end) - target.start)
                moved = [
                    (*edges, word.text) for edges, word in zip(times.tolist(), words, strict=True)
                ]
                tiers = {"words": moved, "target": [(*moved[words.index(target)][:2], "T")]}
                write_sound(stem.with_suffix(".wav"), made.values[0])
                write_grid(stem.with_suffix(".TextGrid"), made.xmax, tiers)


def test_the_study_finds_the_effects_that_were_put_in(cli, program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("random_initializeWithSeedUnsafelyButPredictably (1)")
    write_experiment()
    run("random_initializeSafelyAndUnpredictably ()")
    for command in blocks("sh"):
        cli(*shlex.split(command)[1:])
    assert all(
        Path(name).read_bytes().startswith(b"%PDF")
        for name in ("example.pdf", "results/mean-contours.pdf")
    )
    rows = [row for row in read_table("results/differences.csv") if row["point"] == "10"]
    assert [float(row["difference"]) for row in rows] == pytest.approx(
        [0, 12 * np.log2(HIGHER), 0], abs=0.7
    )

    names = {}
    exec(*blocks("python"), names)
    ratios = 1 + names["effects"] / names["means"].loc["broad"].groupby("speaker_id").mean()
    assert list(ratios.duration) == pytest.approx([LONGER] * 4, abs=0.001)
    assert ratios.f0_max.median() == pytest.approx(HIGHER, abs=0.05)

    (model,) = blocks("r")
    Path("model.R").write_text(
        model + 'cat(summary(model)$s.table["s(curve_position):conditionnarrow", 4])'
    )
    done = subprocess.run([program("Rscript"), "model.R"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert float(done.stdout.split()[-1]) < 0.001
