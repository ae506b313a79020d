"""Runs docs/fieldwork.md, on an interview resynthesised from the examples."""

import re
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import parselmouth
import pytest
from making import RATE, ROOT, write_sound
from parselmouth.praat import call, run
from transcribing import (
    SENTENCES,
    move_boundary,
    share_within,
    text_of,
    tier_of,
    words_in,
    write_elan,
)
from typer.testing import CliRunner

from praatprosody import read_table
from praatprosody.cli.app import make_app
from praatprosody.io.textgrid import format_textgrid, read_textgrid
from praatprosody.speech.marks import find_marks
from praatprosody.speech.tiers import Interval, Tier

PAGE = (ROOT / "docs" / "fieldwork.md").read_text("utf-8")
COMMANDS = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("random_initializeWithSeedUnsafelyButPredictably (1)")
    yield
    run("random_initializeSafelyAndUnpredictably ()")


def shell(command):
    program, *arguments = shlex.split(command)
    done = CliRunner().invoke(make_app(arguments), arguments, catch_exceptions=False)
    assert (program, done.exit_code) == ("praatprosody", 0), done.output
    return done.output


def write_interview():
    """A and B take turns, each in two voices, and each has a microphone."""
    turns, said, words, time = [], {"A": [], "B": []}, {"A": [], "B": []}, 0.0
    for register in (1, 1.1):
        for path in SENTENCES:
            sound = parselmouth.Sound(str(path))
            for channel, (speaker, f0) in enumerate(zip(said, (100, 190), strict=True)):
                made = call(sound, "Change gender", 60, 300, 1, f0 * register, register, 1)
                turns.append(np.outer(made.values[0], np.roll([0.7, 0.05], channel)))
                words[speaker] += words_in(path, time)
                said[speaker].append((time, time := time + made.n_samples / RATE, text_of(path)))
    write_sound(Path("interview", "day1.wav"), np.concatenate(turns))
    tiers = {}
    for speaker, own in said.items():
        tiers[f"tx@{speaker}"] = speaker, None, own
        tiers[f"ft@{speaker}"] = speaker, f"tx@{speaker}", ["Une traduction libre."] * len(own)
    write_elan(Path("interview", "day1.eaf"), tiers)
    return words, time / 2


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
    truth, half = write_interview()
    align, align_again, annotate, adapt, annotate_again = COMMANDS
    assert "Utterances: 20." in shell(align)
    aligned = Path("aligned/day1.TextGrid")
    for speaker, words in truth.items():
        assert share_within(tier_of(aligned, f"{speaker} - words"), words, 0.1) > 0.85
    moved = move_boundary(aligned, "B - words", 3, 0.04)
    assert "as you corrected them: 1." in shell(align_again)
    shell(annotate)
    before = list(read_table("marked/words.csv"))
    assert [float(row["end"]) for row in before if row["tier"] == "B - words"][3] == pytest.approx(
        moved
    )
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
