"""Simulated tunes have their tones where phonology puts them. Nothing here needs PyTorch."""

import shutil
from pathlib import Path
from random import Random

import numpy as np
import pytest
from praatprosody_features import network
from praatprosody_features.intonation import ACCENT_TYPES, BOUNDARY_TONES, COLUMNS, OUTPUTS, listen
from pytest import approx

from praatprosody.io.textgrid import format_textgrid, read_textgrid
from praatprosody.labelling.task import TASKS
from training import mishaps, shipping
from training.batches import Examples
from training.speech import read_speech
from training.teacher import ACCENT_RATE, fit_teacher
from training.tunes import EARLY_ACCENTS, NUCLEAR_TUNES, Accent, Tune
from training.utterance import ACCENT, BOUNDARY, TONE, TYPE, Mark, Utterance

SOUNDS = sorted((Path(__file__).parents[2] / "examples" / "english").glob("*.wav"))
VOWEL, END = (50, 64), 150


def contours(kind, tone):
    """Return a hundred versions of a phrase with one accent."""
    tunes = [Tune([Accent(kind, *VOWEL, 0.9)], tone, END, 8, Random(seed)) for seed in range(100)]
    assert all(np.diff(tune.times).min() > 0 for tune in tunes)
    return np.array([np.interp(np.arange(END + 1), tune.times, tune.levels) for tune in tunes])


def test_the_tables_use_every_class():
    assert set(EARLY_ACCENTS) == {kind for kind, _ in NUCLEAR_TUNES} == set(ACCENT_TYPES)
    assert {tone for _, tone in NUCLEAR_TUNES} == set(BOUNDARY_TONES)


def test_a_low_rising_accent_is_low_in_its_vowel_and_high_after_it():
    levels = contours("L*+H", "%")
    assert levels[:, 55].max() < 0.25
    assert (levels[:, :100].argmax(axis=1) > VOWEL[1]).mean() > 0.95
    assert levels[:, 100].min() > 0.75


@pytest.mark.parametrize("kind", ["H*+L", "L+H*"])
def test_a_high_accent_peaks_in_its_vowel(kind):
    levels = contours(kind, "L%")
    peaks = levels[:, 48:].argmax(axis=1) + 48
    assert np.mean((peaks >= VOWEL[0]) & (peaks <= VOWEL[1] + 1)) > 0.9
    assert levels[:, 110].max() < 0.4


def test_a_falling_low_accent_is_high_before_its_vowel():
    levels = contours("H+L*", "L%")
    assert (levels[:, 35:46].max(axis=1) - levels[:, 60]).min() > 0.45


@pytest.mark.parametrize(("kind", "tone"), NUCLEAR_TUNES)
def test_a_phrase_ends_as_its_boundary_tone_says(kind, tone):
    levels = contours(kind, tone)
    if tone == "L%":
        assert levels[:, -1].max() < 0.5 and levels[:, -1].mean() < 0.1
    elif tone == "H%":
        assert (levels[:, -1] - levels[:, 55:].min(axis=1)).min() > 0.2
    else:
        assert np.abs(levels[:, -1] - levels[:, -9]).max() < 0.25


def test_a_hesitation_moves_the_labels_with_their_words():
    words = np.array([[0, 20], [20, 50], [50, 70], [70, 100.0]])
    accents, ends = [Mark(30, "L*"), Mark(80, "H*")], [Mark(50, "H%"), Mark(100, "L%")]
    utterance = Utterance(np.zeros(100), np.ones((2, 100)), words, words.copy(), accents, ends)
    mishaps.hesitate(utterance, Random(0))
    labels, nan = utterance.labels(utterance.words), np.nan
    assert utterance.words[-1, 1] == len(utterance.pitch) > 100
    assert utterance.words[2, 0] == utterance.words[1, 1]
    assert labels[:, ACCENT].tolist() == labels[:, BOUNDARY].tolist() == [0, 1, 0, 1]
    np.testing.assert_equal(labels[:, [TYPE, TONE]].T, [[nan, 4, nan, 0], [nan, 1, nan, 0]])


@pytest.fixture(scope="module")
def sentences(tmp_path_factory):
    """The examples in SP2's layout, each with its longest word emphasised, and without words."""
    data = tmp_path_factory.mktemp("data")
    scripted, unscripted = data / "prominence" / "sp2-xx", data / "melody" / "xx"
    for folder in (scripted, unscripted):
        folder.mkdir(parents=True)
    for number, sound in enumerate(SOUNDS):
        grid = read_textgrid(sound.with_suffix(".TextGrid"))
        words = grid.tiers[0].labelled
        longest = max(words, key=lambda word: word.end - word.start) if number else None
        marks = [word._replace(text=str(int(word == longest))) for word in words]
        grid = grid.with_tier("prominence", marks).with_tier("target", [])
        (scripted / f"{sound.stem}.TextGrid").write_bytes(format_textgrid(grid))
        shutil.copy(sound, scripted)
        shutil.copy(sound, unscripted)
    return read_speech(data)


def test_the_teacher_marks_the_usual_share_of_a_neutral_sentence(sentences):
    assert [each.scripted for each in sentences] == [True] * 5 + [False] * 5
    assert np.mean(fit_teacher(sentences)(sentences[0]) >= 0) == approx(ACCENT_RATE, abs=0.05)


def test_a_seed_fixes_the_examples_and_each_is_heard_alone(sentences):
    (steps, labels), (again, _), (other, _) = (Examples(sentences, n).batch(60) for n in (1, 1, 2))
    assert np.array_equal(steps.inputs, again.inputs)
    assert not np.array_equal(steps.inputs, other.inputs)
    assert np.isfinite(steps.inputs).all()
    assert len(labels) == len(steps.counts)
    assert steps.stretches[-1] >= 60


def test_the_shipped_network_hears_tunes_on_carriers_that_it_has_not_met(sentences):
    steps, labels = Examples(sentences, 0).batch(200)
    simulated = np.isfinite(labels[:, BOUNDARY])
    outputs = network.apply(network.shipped_weights(), steps)
    for task in (ACCENT, BOUNDARY):
        assert np.mean((outputs[simulated, task] > 0) == labels[simulated, task]) > 0.8


def test_the_embedding_is_standard_and_adds_to_the_outputs():
    random = np.random.default_rng(0)
    last_layer = random.normal(1, 1, (500, 40)) @ random.normal(0, 1, (40, 40))
    weights = {"out.weight": random.normal(0, 1, (40, len(OUTPUTS))), "out.bias": np.zeros(12)}
    weights = shipping.with_embedding(weights, last_layer)
    table = last_layer @ weights["out.weight"] + weights["out.bias"]
    assert table[:, 12:].mean(axis=0) == approx(0, abs=1e-3)
    assert np.cov(table.T)[12:] == approx(np.eye(len(COLUMNS))[12:], abs=1e-3)


def test_the_models_pass_on_what_the_network_says(sentences):
    weights, sentence = network.shipped_weights(), sentences[0]
    made = {(own.task, unit): own for own, unit in shipping.models(weights, sentences)}
    table = listen(weights, sentence.contours, *sentence.words.T, False)
    features = dict(zip(COLUMNS, table, strict=True))
    marked = made["prominence", False].logits(features) >= 0
    assert marked.mean() == approx(ACCENT_RATE, abs=0.05)
    assert len(made) == 2 * len(TASKS)
    assert made["boundary", False].logits(features) == approx(table[2], abs=1e-3)
    assert made["accent-type", False].logits(features) == approx(table[3:9].T, abs=1e-3)
