import subprocess
import sys
from itertools import pairwise

import numpy as np
import parselmouth
import pytest
import soundfile
from making import RATE, SENTENCE, voice, write_grid, write_sound
from parselmouth.praat import call

from praatprosody import Bundle, ProsodyError, annotate, pictures, plot, semitones
from praatprosody.io.textgrid import read_textgrid


def shown(inputs, **options):
    return pictures(inputs, quiet=True, **options)[0]


@pytest.fixture
def long_sound(tmp_path):
    """The sentence every 4 s for half a minute, with a long silence before the last."""
    samples = soundfile.read(SENTENCE)[0]
    words = read_textgrid(SENTENCE.with_suffix(".TextGrid")).tiers[0].labelled
    sound, starts = np.zeros(64 * RATE), [0, 4, 8, 12, 16, 60]
    for start in starts:
        sound[start * RATE :][: len(samples)] = samples
    moved = [(word.start + t, word.end + t, word.text) for t in starts for word in words]
    write_grid(tmp_path / "long.TextGrid", 64, {"words": moved})
    return write_sound(tmp_path / "long.wav", sound)


@pytest.mark.parametrize("coder", ["slopes", "intsint", "slam", "tilt"])
def test_a_picture_has_the_marks_of_annotate(tmp_path, coder):
    result = annotate(SENTENCE, tmp_path, coder=coder, quiet=True)
    tiers = {t.name: t for t in read_textgrid(tmp_path / f"{SENTENCE.stem}.TextGrid").tiers}
    # From the annotated folder, the coder is known without being named.
    for (own,) in (shown(SENTENCE, coder=coder).voices, shown(tmp_path).voices):
        assert [(word.text, word.prominent) for word in own.words] == [
            (row["word"], row["prominent"] == "1") for row in result.table("words.csv")
        ]
        assert [w.score for w in own.words] == [x.text for x in tiers["prominence-score"].labelled]
        assert list(own.symbols) == tiers["melody"].labelled
        assert own.points == (coder == "intsint")
        assert own.stylised.voiced.any()


def test_corrections_are_shown(tmp_path):
    annotate(SENTENCE, tmp_path, quiet=True)
    path = str(tmp_path / f"{SENTENCE.stem}.TextGrid")
    grid, before = parselmouth.read(path), shown(tmp_path).voices[0]
    for tier, item, text in ((3, before.words[1], "*"), (2, before.symbols[0], "mine")):
        number = call(grid, "Get interval at time", tier, (item.start + item.end) / 2)
        call(grid, "Set interval text", tier, number, text)
    grid.save(path)
    assert not before.words[1].prominent
    for model in ("auto", "default"):
        (own,) = shown(tmp_path, model=model).voices
        assert own.words[1].prominent
        assert own.symbols[0].text == "mine" and not own.stylised.voiced.any()


def test_slopes_are_drawn_on_the_voice():
    (own,) = shown(SENTENCE.with_stem("austen_0870")).voices
    assert np.nanmedian(np.abs(semitones(own.stylised.f0) - semitones(own.f0.f0))) < 0.5
    low, high = own.pitch_range
    assert low < np.nanmin(own.f0.f0) and np.nanmax(own.f0.f0) < high
    assert len(own.pitch_ticks) >= 3


def test_objects_keep_their_times_and_syllables_stand_in_for_words():
    sound = parselmouth.Sound(str(SENTENCE))
    sound.shift_times_by(100)
    picture = shown(Bundle(sound), start=101, end=102, coder=None)
    (own,) = picture.voices
    assert (picture.start, picture.end, own.syllables, own.symbols) == (101, 102, True, ())
    assert own.words and all(101 <= word.start < word.end <= 102 for word in own.words)
    assert own.f0.times[[0, -1]] == pytest.approx([101, 101.99])


def test_a_picture_needs_no_matplotlib():
    code = (
        f"import sys, praatprosody; praatprosody.pictures({str(SENTENCE)!r}); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "praatprosody.report.utterance" in modules and "matplotlib" not in modules


def test_lines_hold_every_word_whole_and_skip_silence(long_sound):
    picture = shown(long_sound)
    lines = list(picture.lines())
    assert len(lines) <= 7 and all(end - start <= 4.5 + 1e-6 for start, end in lines)
    assert all(one[1] <= other[0] for one, other in pairwise(lines))
    for word in picture.voices[0].words:
        assert any(start - 0.011 <= word.start and word.end <= end + 0.011 for start, end in lines)


def test_a_long_sound_gets_one_page_unless_more_is_asked(long_sound):
    first = plot(long_sound, format="pdf", quiet=True)
    assert first.outputs == ["long.pdf"] and "Drawn up to" in first.summary[-1]
    assert first.read("long.pdf").startswith(b"%PDF")
    assert plot(long_sound, end=999, quiet=True).outputs == ["long.png", "long.page002.png"]


def test_two_speakers_and_labels_that_stay_text(cli, tmp_path):
    silence = np.zeros(RATE)
    both = np.c_[np.r_[voice([110, 140]), silence], np.r_[silence, voice([260, 200])]]
    sound = write_sound(tmp_path / "in" / "talk.wav", both)
    tiers = {"Ann - words": [(0, 1, r"$\x{ʃə$")], "Борис - words": [(1, 2, "ёж\U00013000")]}
    write_grid(sound.with_suffix(".TextGrid"), 2, tiers)
    done = cli("plot", sound, "--out", tmp_path / "figure.svg")
    assert "Warning" not in done.stderr
    drawing = (tmp_path / "figure.svg").read_text(encoding="utf-8")
    assert all(text in drawing for text in (r"$\x{ʃə$", "ёж", "Борис", "Ann"))
    ann, boris = shown(sound).voices
    assert ann.pitch_range[1] < boris.pitch_range[0]


def test_the_same_input_gives_the_same_file():
    one, two = (plot(SENTENCE, coder="intsint", format="svg", quiet=True) for _ in range(2))
    assert one.contents == two.contents


@pytest.mark.parametrize(
    ("inputs", "name", "wrong", "message"),
    [
        (SENTENCE.parent, "one.png", {}, "Give `out=` a folder"),
        (SENTENCE, "one.png", {"format": "pdf"}, "Leave `format=` out"),
        (SENTENCE, "one.jpg", {}, 'no format "jpg"'),
        (SENTENCE, "out", {"start": 2, "end": 1}, "`start=` must come before"),
    ],
)
def test_mistakes_name_their_remedy(tmp_path, inputs, name, wrong, message):
    with pytest.raises(ProsodyError, match=message):
        plot(inputs, tmp_path / name, **wrong)


def test_a_stretch_outside_the_sound_fails_that_file():
    assert "The sound runs from 0 to" in plot(SENTENCE, start=50, quiet=True).failures[0]


def test_a_journals_figure_has_the_sound_a_fixed_range_and_the_users_tiers(tmp_path):
    time = np.arange(RATE) / RATE
    write_sound(
        tmp_path / "a.wav",
        np.r_[
            voice(150, 0.5), 0.1 * np.sin(2 * np.pi * (2900 * time + 100 * time**2))[: RATE // 2]
        ],
    )
    tiers = {"words": [(0, 0.5, "la")], "gloss": [(0, 0.5, "$the$")], "ToBI": [(0.2, "L+H*")]}
    write_grid(tmp_path / "a.TextGrid", 1, tiers)
    options = {"spectrogram": True, "f0_range": "75-300", "with_tier": ["gloss", "ToBI"]}
    waveform, spectrogram, pitch, rows = plot(tmp_path, **options).figure().axes
    assert (
        pitch.get_ylim() == pytest.approx((75, 300))
        and len(waveform.lines[0].get_xdata()) == 10_000
    )
    levels = spectrogram.images[0].get_array()
    assert 5000 * levels[:, 750].argmax() / (len(levels) - 1) == pytest.approx(2950, abs=60)
    assert {"$the$", "L+H*"} <= {text.get_text() for text in rows.texts}
    with pytest.raises(ProsodyError, match="a floor and a ceiling"):
        plot(tmp_path, f0_range="300-75")


def test_an_overlay_is_stretched_word_by_word(tmp_path):
    for name, (first, second), hertz in (
        ("a", (0.3, 0.7), (100, 100)),
        ("b", (0.9, 0.4), (200, 140)),
    ):
        write_sound(
            tmp_path / f"{name}.wav", np.r_[voice(hertz[0], first), voice(hertz[1], second)]
        )
        words = [(0, first, "one"), (first, first + second, "two")]
        write_grid(tmp_path / f"{name}.TextGrid", first + second, {"words": words})
    (picture,) = pictures(tmp_path, overlay=True)
    other = picture.voices[0].overlay
    assert other.f0[[10, 25, 35, 90]] == pytest.approx([200, 200, 140, 140], rel=0.02)
    (legend,) = plot(tmp_path, tmp_path / "out" / "both.pdf", overlay=True).figure().legends
    assert [text.get_text() for text in legend.texts] == ["a", "b"]
    with pytest.raises(ProsodyError, match="takes two sounds, not 1"):
        plot(tmp_path / "a.wav", overlay=True)
