"""Pauses by their spelling and by their sound, silence inside words, and bleeps."""

import numpy as np
import pytest
import soundfile
from making import RATE, SENTENCE, write_grid, write_sound

import praatprosody as pp
from praatprosody.speech.pauses import is_pause

SPEECH = soundfile.read(SENTENCE)[0]
WORDS = pp.read_textgrid(SENTENCE.with_suffix(".TextGrid")).tiers[0].labelled
CUT = WORDS[1].end  # after "he was"
# A second of the room's own noise is put in there.
PAUSED = np.insert(SPEECH, round(CUT * RATE), np.resize(SPEECH[: RATE // 5], RATE))
BEFORE, AFTER = WORDS[:2], [pp.Word(w.start + 1, w.end + 1, w.text) for w in WORDS[2:]]
TEXTS = [word.text for word in WORDS]


def annotate(folder, words, samples=PAUSED, **options):
    write_sound(folder / "a.wav", samples)
    write_grid(folder / "a.TextGrid", len(samples) / RATE, {"words": words})
    return pp.annotate(folder / "a.wav", **options)


def column(result, name):
    return [row[name] for row in result.table("words.csv")]


def numbers(result, name):
    return [float(text or "nan") for text in column(result, name)]


@pytest.mark.parametrize(
    "label",
    [
        "<IVER>",
        "<<fp>uh>",
        "{B_TRANS}",
        "[noise].",
        "（笑）",
        "(0.5)",
        "。",
        "#",
        "!SIL",
        "&=laughs",
    ],
)
def test_brackets_and_bare_punctuation_are_no_words(label):
    assert is_pause(label)


@pytest.mark.parametrize("label", ["<unk>", "[haʊs]", "(be)cause", "NA", "%", "sil", "!Kung", "你"])
def test_what_may_be_a_word(label):
    assert not is_pause(label)


@pytest.mark.parametrize("label", ["silence", "AP", "sil", "<IVER>", "Stille", "пауза"])
def test_any_label_on_a_silence_gives_the_results_of_none(tmp_path, label):
    clean = annotate(tmp_path, BEFORE + AFTER).table("words.csv")
    result = annotate(tmp_path, [*BEFORE, (CUT, CUT + 1, label), *AFTER])
    assert result.table("words.csv") == clean
    assert f'Taken for pauses: "{label}" (1).' in " ".join(result.record["summary"])


def test_a_word_that_is_spelt_like_a_pause_is_told_by_its_sound(tmp_path):
    spoken = [*AFTER[:-2], AFTER[-2]._replace(text="pau"), AFTER[-1]._replace(text="sil")]
    result = annotate(tmp_path, [*BEFORE, (CUT, CUT + 1, "sil"), *spoken])
    assert column(result, "word") == [*TEXTS[:-2], "pau", "sil"]


def test_the_user_can_declare_the_pauses(tmp_path):
    words = [*BEFORE, (CUT, CUT + 1, "<x>"), *AFTER]
    assert column(annotate(tmp_path, words, pauses="he,was"), "word") == TEXTS[2:]
    assert column(annotate(tmp_path, words, pauses=["none", "he"]), "word")[:2] == ["was", "<x>"]


@pytest.mark.parametrize(
    "words",
    [
        [BEFORE[0], BEFORE[1]._replace(end=CUT + 1), *AFTER],
        [*BEFORE, AFTER[0]._replace(start=CUT), *AFTER[1:]],
    ],
)
def test_silence_at_a_words_edge_is_a_pause_and_not_length(tmp_path, words):
    clean, result = annotate(tmp_path, BEFORE + AFTER), annotate(tmp_path, words)
    assert column(result, "prominent") == column(clean, "prominent")
    for name in ("duration", "pause_after"):
        assert numbers(result, name) == pytest.approx(numbers(clean, name), abs=0.04, nan_ok=True)
    assert numbers(result, "end") == pytest.approx([word.end for word in words])


@pytest.mark.parametrize(
    ("hertz", "shape"), [(1000, np.asarray), (440, np.asarray), (500, np.sign)]
)
def test_a_bleep_is_a_word_with_no_star_and_no_f0(tmp_path, hertz, shape):
    index = TEXTS.index("disposed")
    first, stop = (round(time * RATE) for time in WORDS[index][:2])
    samples = SPEECH.copy()
    samples[first:stop] = 0.3 * shape(
        np.sin(2 * np.pi * hertz * np.arange(first, stop) / RATE + 0.1)
    )
    fresh, cached = (annotate(tmp_path, WORDS, samples) for _ in range(2))
    row = fresh.table("words.csv")[index]
    assert (row["word"], row["prominent"], row["f0_max"]) == ("disposed", "0", "")
    assert np.nanmax(numbers(fresh, "f0_max")) < 200
    assert cached.table("words.csv") == fresh.table("words.csv")


def test_the_words_of_a_quiet_passage_stay_words(tmp_path):
    gains, length = [1] * 4 + [0.02] * 4 + [1] * 4, len(SPEECH) / RATE
    words = [(w.start + n * length, w.end + n * length, w.text) for n in range(12) for w in WORDS]
    result = annotate(tmp_path, words, np.concatenate([gain * SPEECH for gain in gains]))
    assert column(result, "word") == TEXTS * 12
    assert numbers(result, "duration") == pytest.approx([end - start for start, end, _ in words])
