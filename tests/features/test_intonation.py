"""The `intonation` set and the shipped models, on contours whose tune is known."""

import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from praatprosody_features import network
from praatprosody_features.intonation import COLUMNS, OUTPUTS, listen
from praatprosody_features.steps import Contours, hear
from pytest import approx

from praatprosody import hertz
from praatprosody.labelling.model import Model
from praatprosody.labelling.task import ACCENT_TYPE, BOUNDARY, BOUNDARY_TONE, PROMINENCE, TASKS

pytestmark = pytest.mark.filterwarnings("error")

# "the MAN-or of MAR-y the MIN-er": the frames of each syllable, and its loudness.
SYLLABLES = [
    (10, 0.6),
    (24, 1),
    (15, 0.7),
    (11, 0.6),
    (24, 1),
    (15, 0.7),
    (10, 0.6),
    (25, 1),
    (26, 0.7),
]
EDGES = np.array([0, 10, 49, 60, 99, 109, 160.0])
FIRST_FALL = [(0, 2), (8, 2), (22, 9), (45, 0), (160, -2)]
LAST_FALL = [(0, 2), (106, 1), (121, 8), (145, -1), (160, -2)]
LOW_THEN_RISE = [(0, 4), (56, 4), (68, -2), (78, -2), (100, 6), (140, 6), (160, 10)]


def phrase(targets, edges=EDGES):
    loud = np.concatenate([peak * (0.35 + 0.65 * np.hanning(size)) for size, peak in SYLLABLES])
    f0 = hertz(np.interp(np.arange(len(loud)), *np.transpose(targets)))
    return Contours(f0, loud, loud), edges[:-1], edges[1:]


def joined(phrases, pause):
    gap = np.array([np.full(pause, np.nan), np.zeros(pause), np.zeros(pause)])
    contours = np.hstack([part for own, _, _ in phrases for part in (own, gap)])
    edges = [np.array(own[1:]) + (160 + pause) * number for number, own in enumerate(phrases)]
    return Contours(*contours), *np.hstack(edges)


def heard(speech, syllabic=False):
    return listen(network.shipped_weights(), *speech, syllabic)


def labels(task, speech, syllables=False):
    features = dict(zip(COLUMNS, heard(speech, syllables), strict=True))
    return Model.load(task=task, syllables=syllables).predict(features)


@pytest.mark.parametrize("syllabic", [False, True])
def test_numpy_gives_what_pytorch_gave(syllabic):
    with np.load(Path(__file__).with_name("intonation-outputs.npz")) as kept:
        steps = hear(Contours(*kept["contours"]), kept["starts"], kept["ends"], syllabic)
        outputs = network.apply(network.shipped_weights(), steps)
        assert outputs[:, : len(OUTPUTS)] == approx(kept["outputs"][int(syllabic)], abs=1e-3)
    assert outputs.dtype == np.float32
    assert network.WEIGHTS.stat().st_size < 1e6


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
@pytest.mark.parametrize("unit", ["word", "syllable"])
def test_a_model_ships_for_each_task_and_unit(task, unit):
    model = Model.load(task=task, syllables=unit == "syllable")
    assert (model.classes, model.about["unit"]) == (task.classes, unit)


@pytest.mark.parametrize(
    ("targets", "word", "types", "tone"),
    [
        (FIRST_FALL, 1, {"H*+L", "L+H*"}, "L%"),
        (LAST_FALL, 5, {"H*+L", "L+H*"}, "L%"),
        (LOW_THEN_RISE, 3, {"L*+H", "L*"}, "H%"),
        ([*FIRST_FALL[:-1], (140, -1), (160, 5)], 1, {"H*+L", "L+H*"}, "H%"),
    ],
)
def test_the_nucleus_its_type_and_the_end_follow_the_tune(targets, word, types, tone):
    speech = phrase(targets)
    marks = labels(PROMINENCE, speech)
    assert marks[word:] == ["1"] + ["0"] * (5 - word)
    assert labels(ACCENT_TYPE, speech)[word] in types
    assert labels(BOUNDARY, speech)[-1] == "1"
    assert labels(BOUNDARY_TONE, speech)[-1] == tone


def test_without_words_the_accent_is_on_its_syllable():
    speech = phrase(FIRST_FALL, np.cumsum([0.0, *(size for size, _ in SYLLABLES)]))
    assert "".join(labels(PROMINENCE, speech, syllables=True)) == "010000000"


def test_a_phrase_ends_without_a_pause():
    ends = labels(BOUNDARY, joined([phrase(LAST_FALL), phrase([(0, 5), *LAST_FALL[1:]])], 0))
    assert "".join(ends) == "000001000001"


def test_a_phrase_of_one_word_has_an_accent_and_an_end():
    loud = np.hanning(40)
    speech = Contours(hertz(np.linspace(7, 0, 40)), loud, loud), np.array([0.0]), np.array([40.0])
    found = [labels(task, speech) for task in (PROMINENCE, BOUNDARY, BOUNDARY_TONE)]
    assert found == [["1"], ["1"], ["L%"]]


def test_whisper_is_marked_by_length_and_loudness():
    contours, *edges = phrase(LAST_FALL)
    marks = labels(PROMINENCE, (contours._replace(f0=contours.f0 * np.nan), *edges))
    assert marks[::2] == ["0"] * 3
    assert "1" in marks


def test_a_short_voiceless_word_is_not_marked_and_changes_no_other():
    contours, *edges = speech = phrase(LAST_FALL)
    before = labels(PROMINENCE, speech)
    contours.f0[49:60] = np.nan
    assert labels(PROMINENCE, (contours, *edges)) == before


def test_register_and_gain_change_nothing():
    (f0, whole, upper), *edges = speech = phrase(LOW_THEN_RISE)
    other = Contours(f0 * 2.7, whole / 100, upper / 300), *edges
    assert heard(other) == approx(heard(speech), abs=1e-3)


def test_nothing_carries_over_half_a_second_of_silence():
    phrases = [phrase(targets) for targets in (FIRST_FALL, LOW_THEN_RISE, LAST_FALL)]
    alone = np.hstack([heard(each) for each in phrases])
    assert heard(joined(phrases, 50)) == approx(alone, abs=1e-3)


def test_speech_without_a_pause_is_heard_in_pieces_that_leave_no_trace():
    contours, starts, ends = joined([phrase(FIRST_FALL), phrase(LOW_THEN_RISE)] * 120, 0)
    # Words of one step let each layer reach over the most words.
    for speech in ((contours, starts, ends), (contours, *np.arange(1000.0) * 4 + [[0], [4]])):
        whole = network.apply(network.shipped_weights(), hear(*speech, False))
        assert heard(speech)[2:] == approx(whole.T[2:], abs=1e-3)


def test_an_hour_without_a_pause_takes_little_memory():
    speech = joined([phrase(LAST_FALL)] * 2250, 0)
    tracemalloc.start()
    table = heard(speech)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6
    assert table[:, 60:66] == approx(table[:, -66:-60], abs=1e-3)
