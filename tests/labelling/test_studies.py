"""Runs docs/studies.md, on speech resynthesised from the examples."""

import re
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import parselmouth
import pytest
from making import EXAMPLES, RATE, ROOT, write_grid, write_sound
from parselmouth.praat import call, run
from typer.testing import CliRunner

from praatprosody import read_table
from praatprosody.cli.app import make_app
from praatprosody.io.textgrid import format_textgrid, read_textgrid
from praatprosody.speech.marks import find_marks
from praatprosody.speech.tiers import Interval, Tier
from praatprosody.speech.word_tiers import words_of

FOCUS, FIELDWORK = (ROOT / "docs" / "studies.md").read_text("utf-8").split("\n## ")[1:]
SENTENCES = sorted((EXAMPLES / "english").glob("*.wav"))
LONGER, HIGHER = 1.4, 1.3


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("random_initializeWithSeedUnsafelyButPredictably (1)")
    yield
    run("random_initializeSafelyAndUnpredictably ()")


def blocks(section, language):
    return re.findall(rf"```{language}\n(.*?)```", section, re.DOTALL)


def shell(command):
    program, *arguments = shlex.split(command.replace("\\\n", ""))
    done = CliRunner().invoke(make_app(arguments), arguments, catch_exceptions=False)
    assert (program, done.exit_code) == ("praatprosody", 0), done.output
    return done.output


def sentence(path):
    words = words_of(read_textgrid(path.with_suffix(".TextGrid")).tiers[0])
    return parselmouth.Sound(str(path)), words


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


def test_the_focus_experiment_finds_the_effects_that_were_put_in():
    for number, (sound, words) in enumerate(map(sentence, SENTENCES), 1):
        target = max(words[1:-1], key=lambda word: word.end - word.start)
        for condition, longer, higher in (("", 1, 1), ("E", LONGER, HIGHER)):
            stem = Path("focus", f"en_male_A0{number}{condition}")
            made = emphasised(sound, target, longer, higher)
            times = np.array([word[:2] for word in words])
            times += (longer - 1) * (times.clip(target.start, target.end) - target.start)
            moved = [(*edges, word.text) for edges, word in zip(times.tolist(), words, strict=True)]
            tiers = {"words": moved, "target": [(*moved[words.index(target)][:2], "T")]}
            write_sound(stem.with_suffix(".wav"), made.values[0])
            write_grid(stem.with_suffix(".TextGrid"), made.xmax, tiers)

    shell(*blocks(FOCUS, "sh"))
    names = {}
    exec(*blocks(FOCUS, "python"), names)
    ratios = 1 + names["effects"] / names["means"].loc["neutral"]
    assert list(ratios.index) == [("male", f"A0{number}") for number in range(1, 6)]
    assert list(ratios.duration) == pytest.approx([LONGER] * 5, abs=0.001)
    assert ratios.f0_max.median() == pytest.approx(HIGHER, abs=0.05)
    assert names["effects"].score.mean() > 0


def write_interview():
    """A and B take turns, each in two voices, and each has a microphone."""
    turns, tiers, time = [], {"A - words": [], "B - words": []}, 0.0
    for register in (1, 1.1):
        for sound, words in map(sentence, SENTENCES):
            for channel, (tier, f0) in enumerate(zip(tiers.values(), (100, 190), strict=True)):
                made = call(sound, "Change gender", 60, 300, 1, f0 * register, register, 1)
                turns.append(np.outer(made.values[0], np.roll([0.7, 0.05], channel)))
                tier += [(start + time, end + time, text) for start, end, text in words]
                time += made.n_samples / RATE
    write_sound(Path("interview", "day1.wav"), np.concatenate(turns))
    write_grid(Path("interview", "day1.TextGrid"), time, tiers)
    return time


def is_heard(start, end):
    """The fieldworker's ear, which takes more words as prominent than the shipped model does."""
    return end - start > 0.155


def correct(path, until):
    grid = read_textgrid(path)
    edited = {}
    for marks in find_marks(grid).values():
        words = marks.scores.labelled
        labels = [
            "*" * is_heard(*word[:2]) if word.start < until else guess
            for word, guess in zip(words, marks.labels(words), strict=True)
        ]
        labels[-1] = "?"  # a correction outside the checked stretch
        stars = [word._replace(text=label) for word, label in zip(words, labels, strict=True)]
        for tier, items in ((marks.stars, stars), (marks.checked, [Interval(0, until, "ok")])):
            edited[tier.name] = Tier.filled(tier.name, grid.start, grid.end, items)
    tiers = tuple(edited.get(tier.name, tier) for tier in grid.tiers)
    path.write_bytes(format_textgrid(replace(grid, tiers=tiers)))


def test_fieldwork_gets_better_marks_and_keeps_every_correction():
    half = write_interview() / 2
    annotate, adapt, annotate_again = blocks(FIELDWORK, "sh")
    shell(annotate)
    before = list(read_table("marked/words.csv"))
    correct(Path("marked/day1.TextGrid"), half)
    report = shell(adapt)
    assert 'the checked stretches of "A - prominence"' in report
    assert f"Adapted default to {len(before) // 2} words" in report
    assert "The adapted model is better than the base" in report
    assert "hold for them and no others" in report
    shell(annotate_again)
    after = list(read_table("marked/words.csv"))

    def agreement(rows, checked):
        return np.mean(
            [
                row["prominent"] == str(int(is_heard(float(row["start"]), float(row["end"]))))
                for row in rows
                if (float(row["start"]) < half) == checked
            ]
        )

    assert agreement(after, checked=True) == 1
    assert [row["tier"] for row in after if not row["prominent"]] == ["A - words", "B - words"]
    assert agreement(after, checked=False) > agreement(before, checked=False) + 0.1
