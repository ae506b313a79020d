import numpy as np
import pytest
from making import RATE, SENTENCE, make_grid, voice, write_grid, write_sound

import praatprosody as pp
from praatprosody.corpus.run import Run
from praatprosody.io.textgrid import grid_from_praat
from praatprosody.speech.word_tiers import find_word_tiers

FIRST, SECOND = [(0.1, 0.5, "one"), (0.5, 0.9, "two")], [(1.1, 1.5, "three"), (1.5, 1.9, "four")]


def tiers_found(tiers, *wanted):
    return [(tier.name, tier.owner) for tier in find_word_tiers(make_grid(2, tiers), wanted)]


@pytest.mark.parametrize("name", ["words", "Words", "word", "ORT-MAU", "TokensAlign", " words "])
def test_usual_names(name):
    assert tiers_found({"phones": FIRST, name: FIRST, "content_words": FIRST}) == [(name, "")]


@pytest.mark.parametrize(
    "form", ["{} - words", "{} - word", "wd@{}", "{}_words", "word - {}", "transcript - {}"]
)
def test_two_speakers(form):
    one, other = form.format("A"), form.format("B")
    assert tiers_found({one: FIRST, other: SECOND}) == [(one, "A"), (other, "B")]
    assert tiers_found({one: FIRST, other: SECOND}, other) == [(other, "B")]


def test_names_are_alternatives_for_the_same_speech_and_speakers_otherwise():
    assert tiers_found({"Mots": FIRST, "Text": FIRST}, "sanat", "Text", "Mots") == [("Text", "")]
    assert tiers_found({"Ann": FIRST, "Bo": SECOND}, "Ann", "Bo") == [("Ann", "Ann"), ("Bo", "Bo")]


def test_a_speaker_who_only_talks_over_the_other_is_still_a_speaker():
    assert len(tiers_found({"Ann": FIRST + SECOND, "Bo": [(0.2, 0.4, "mm")]}, "Ann", "Bo")) == 2


def test_an_ambiguous_word_tier_lists_the_tiers():
    with pytest.raises(pp.ProsodyError, match='1 "words", 2 "ORT"'):
        tiers_found({"words": FIRST, "ORT": FIRST})
    grid = make_grid(2, {"words": FIRST})
    twice = type(grid)(0, 2, grid.tiers * 2)
    with pytest.raises(pp.ProsodyError, match="by name or number"):
        find_word_tiers(twice, ["words"])
    assert len(find_word_tiers(twice, ["2"])) == 1


@pytest.mark.parametrize(
    ("end", "tiers", "cause"),
    [
        (3, {"words": [(0.1, 2.9, "he was not an ill disposed man")]}, "holds utterances"),
        (3, {"words": [(i / 14, (i + 1) / 14, "AH0") for i in range(20)]}, "holds phones"),
        (5, {"words": [(4, 4.5, "late")]}, '"late" at 4.00 s lies outside'),
        (1, {"words": FIRST}, "from 0.00 to 1.00 s, but the sound from 0.00 to 3.00 s"),
        (
            3,
            {
                "Word": [(*word[:2], "C") for word in FIRST + SECOND],
                "Text": FIRST + SECOND,
            },
            '"Text" may hold the words',
        ),
    ],
)
def test_a_grid_that_does_not_fit_is_named(tmp_path, end, tiers, cause):
    write_sound(tmp_path / "a.wav", voice(120, 3))
    write_grid(tmp_path / "a.TextGrid", end, tiers)
    assert cause in pp.annotate(tmp_path).failures[0]


def test_an_excerpt_that_kept_its_times(tmp_path):
    write_sound(tmp_path / "a.wav", voice([100, 200], 5))
    write_grid(tmp_path / "a.TextGrid", 2, {"words": SECOND}, start=1)
    assert float(pp.annotate(tmp_path).table()[0]["f0_mean"]) == pytest.approx(126, abs=1)


@pytest.fixture
def interview(tmp_path):
    """A at 110 Hz on the right, B at 190 Hz on the left. They overlap, and each bleeds."""
    low, high = np.r_[voice(110, 1.2), np.zeros(12_800)], np.r_[np.zeros(RATE), voice(190, 1)]
    write_sound(tmp_path / "a.wav", np.c_[0.1 * (high + 0.2 * low), low + 0.2 * high])
    tiers = {"A - words": [*FIRST, (0.9, 1.2, "so")], "B - words": SECOND, "C - words": []}
    write_grid(tmp_path / "a.TextGrid", 2, tiers)
    return tmp_path


def test_each_speaker_is_measured_on_their_own_channel_and_words(interview):
    result = pp.annotate(interview)
    rows = result.table()
    assert [float(row["f0_mean"]) for row in rows] == pytest.approx([110] * 3 + [190] * 2, rel=0.02)
    assert [row["speaker"] for row in rows] == ["a/A"] * 3 + ["a/B"] * 2
    assert [row["overlap"] for row in rows] == ["0", "0", "0.1", "0.1", "0"]
    assert result.record["files"][0]["channels"].items() >= {("A - words", 2), ("B - words", 1)}
    grid = grid_from_praat(result.textgrid())
    assert grid.tiers[grid.names.index("B - melody")].labelled[0].start >= 1.09
    assert result.record["speakers"]["count"] == 2


def test_an_interval_on_a_shared_tier_belongs_to_the_speaker_in_it(interview):
    tiers = {"A - words": FIRST, "B - words": SECOND, "target": [FIRST[0], SECOND[1]]}
    write_grid(interview / "a.TextGrid", 2, tiers)
    (interview / "m.csv").write_text("file,tier,speaker\na,A - words,ann\na,B - words,bo\n")
    result = pp.contours.extract(
        interview, tier="target", metadata=interview / "m.csv", format=None
    )
    rows = result.table("intervals.csv")
    assert [row["speaker"] for row in rows] == ["ann", "bo"]
    assert [float(row["semitones_mean"]) for row in rows] == pytest.approx([0, 0], abs=0.2)


def test_a_pitch_file_that_lacks_a_speaker_is_refused(interview):
    write_sound(interview / "pitch" / "a.wav", np.r_[voice(110, 1), np.zeros(RATE)])
    pp.track_pitch(interview / "pitch", interview / "pitch")
    failure = pp.annotate(interview / "a.wav", pitch=interview / "pitch", channel=0).failures[0]
    assert 'next to nothing for "B - words"' in failure


def test_channel_overrides(interview):
    assert set(pp.annotate(interview, channel=1).record["files"][0]["channels"].values()) == {1}
    assert "no channel 3" in pp.annotate(interview, channel=3).failures[0]


@pytest.mark.parametrize("gains", [(1, 1), (0, 1), (1, -1)])
@pytest.mark.parametrize("with_words", [True, False])
def test_a_silent_or_inverted_channel_changes_nothing(tmp_path, gains, with_words):
    samples = np.r_[voice([100, 150]), np.zeros(RATE)]
    for name, sound in (("mono", samples), ("stereo", np.outer(samples, gains))):
        write_sound(tmp_path / name / "a.wav", sound, subtype="FLOAT")
        if with_words:
            write_grid(tmp_path / name / "a.TextGrid", 2, {"words": FIRST})
    assert pp.annotate(tmp_path / "stereo").contents == pp.annotate(tmp_path / "mono").contents


def identity(analysis):
    (one,) = analysis.voices
    return round(one.speaker.f0_mean), one.identity.group


def test_a_speaker_is_pooled_within_a_parent_folder_and_never_across(tmp_path):
    for path, f0 in {"cs/s1/a/1": 100, "cs/s1/b/1": 225, "de/s1/a/1": 300}.items():
        write_sound(tmp_path / f"{path}.wav", voice(f0))
    with Run("test", tmp_path, None, fields="{language}/{speaker}/{day}/{item}") as run:
        f0, groups = zip(*(value for _, value in run.analyse(identity)), strict=True)
    assert f0 == pytest.approx([150, 150, 300], abs=2)
    assert set(groups) == {"s1"}
    assert run.result.record["speakers"]["count"] == 2


def test_fields_metadata_and_tiers_reach_the_table(interview):
    (interview / "m.csv").write_text(
        "file;tier;speaker;word\na;A;ann;x\na;B - words;bo;y\na;C;cy;z\n"
    )
    options = {"fields": "(?P<item>.)", "metadata": interview / "m.csv", "with_tier": "A - words"}
    rows = pp.annotate(interview, **options).table()
    names = ("word", "speaker", "item", "word_2", "A - words")
    assert [rows[0][name] for name in names] == ["one", "ann", "a", "x", "one"]
    assert [rows[-1][name] for name in names] == ["four", "bo", "a", "y", ""]


def test_a_point_tier_gives_the_labels_inside_each_word(tmp_path):
    write_sound(tmp_path / "a.wav", voice(120))
    write_grid(tmp_path / "a.TextGrid", 1, {"words": FIRST, "tones": [(0.2, "H*"), (0.5, "L-")]})
    assert [row["tones"] for row in pp.annotate(tmp_path, with_tier="tones").table()] == [
        "H* L-",
        "",
    ]


SCORED = [(start, end, "0.87") for start, end, _ in FIRST]


@pytest.mark.parametrize(
    ("tiers", "found"),
    [
        ({"words_confidence": SCORED, "words_x": FIRST}, [("words_x", "")]),
        ({"words_ipa": FIRST, "words_orth": FIRST}, [("words_orth", "")]),
        ({"pos - words": FIRST[:1], "plain - words": FIRST}, [("plain - words", "")]),
        (
            {"words_text@A": FIRST, "words_ipa@A": FIRST, "words_text@B": SECOND},
            [("words_text@A", "A"), ("words_text@B", "B")],
        ),
        (
            {"A_words_conf": SCORED, "A_words_text": FIRST, "B_words_text": SECOND},
            [("A_words_text", "A"), ("B_words_text", "B")],
        ),
    ],
)
def test_tiers_with_the_same_boundaries_are_one_speakers_layers(tiers, found):
    assert tiers_found(tiers) == found


@pytest.mark.parametrize(("form", "count"), [("{} - {}", 2), ("{}@{}", 2), ("{}@{}", 1)])
def test_each_speaker_has_their_own_other_tiers(tmp_path, form, count):
    write_sound(tmp_path / "a.wav", voice(120, 2))
    speakers = [("ann", FIRST), ("bob", SECOND)][:count]
    tiers = {form.format("word", who): words for who, words in speakers}
    tiers |= {form.format("ph", who): [(0, 2, who)] for who, _ in speakers}
    write_grid(tmp_path / "a.TextGrid", 2, tiers)
    rows = pp.annotate(tmp_path, with_tier="ph").table("words.csv")
    assert [row["ph"] for row in rows] == ["ann", "ann", "bob", "bob"][: 2 * count]


def median_of_each(analysis):
    return {own.turns.owner: round(own.speaker.f0_median, -1) for own in analysis.voices}


@pytest.mark.parametrize("need", ["words", "any"])
@pytest.mark.parametrize("form", ["tx@{}", "{} - utterances", "Satz@{}", "{}"])
def test_speakers_on_utterance_tiers_are_not_pooled(tmp_path, form, need):
    write_sound(tmp_path / "a.wav", np.r_[voice(110), voice(220)])
    tiers = {form.format("A"): [(0, 1, "who is it")], form.format("B"): [(1, 2, "it is me")]}
    write_grid(
        tmp_path / "a.TextGrid",
        2,
        tiers | {"ft@A": [(0, 1, "wer ist da")]} if "@" in form else tiers,
    )
    with Run("test", tmp_path, None, need=need) as run:
        assert [value for _, value in run.analyse(median_of_each)] == [{"A": 110, "B": 220}]


def test_a_translation_is_no_second_speaker(tmp_path):
    write_sound(tmp_path / "a.wav", voice(110, 2))
    write_grid(
        tmp_path / "a.TextGrid", 2, {"de": [(0, 2, "wer ist da")], "en": [(0, 2, "who is it")]}
    )
    assert pp.annotate(tmp_path).record["speakers"]["count"] == 1


def test_speaker_id_has_a_value_for_each_speaker_that_was_counted(tmp_path):
    for path in ("cs/male/1", "cs/male/2", "de/male/1"):
        write_sound(tmp_path / f"{path}.wav", voice(120))
        write_grid(tmp_path / f"{path}.TextGrid", 1, {"words": FIRST[:1]})
    for inputs, fields in (
        (tmp_path, "{}/{speaker}/{}"),
        ([tmp_path / "cs", tmp_path / "de"], "{speaker}/{}"),
    ):
        rows = pp.annotate(inputs, fields=fields).table("words.csv")
        assert [row["speaker_id"] for row in rows] == ["cs/male", "cs/male", "de/male"]
        assert {row["speaker"] for row in rows} == {"male"}


@pytest.mark.parametrize("form", ["pitch", "pitchtier"])
def test_each_microphone_keeps_its_own_pitch_file(interview, tmp_path_factory, form):
    folder = tmp_path_factory.mktemp("pitch")
    written = pp.track_pitch(interview, folder, format=form).outputs
    assert [name.split(".")[0] for name in written[:2]] == ["a_ch1", "a_ch2"]
    result = pp.annotate(interview, pitch=folder)
    rows, tracked = result.table("words.csv"), pp.annotate(interview).table("words.csv")
    assert [row["f0_mean"] for row in rows] == [row["f0_mean"] for row in tracked]
    assert [row["pitch_source"][:5] for row in rows] == ["a_ch2"] * 3 + ["a_ch1"] * 2
    assert result.record["unused"] == []


def test_one_pitch_file_is_not_given_to_two_microphones(interview):
    pp.track_pitch(interview, interview / "mix", channel=0)
    failures = pp.annotate(interview / "a.wav", pitch=interview / "mix").failures
    assert "one pitch for them all" in failures[0]


def test_a_tier_that_only_one_speaker_has_is_empty_for_the_other(interview):
    tiers = {"word - ann": FIRST, "word - bob": SECOND, "phone - ann": [(0, 2, "a")]}
    write_grid(interview / "a.TextGrid", 2, tiers)
    rows = pp.annotate(interview, with_tier="phone").table("words.csv")
    assert [row["phone"] for row in rows] == ["a", "a", "", ""]
    assert 'no tier "tone"' in pp.annotate(interview, with_tier="tone").failures[0]


def test_syllables_of_speakers_on_utterance_tiers_get_tiers_of_their_own(tmp_path):
    speech = pp.read_recording(SENTENCE).read()
    write_sound(tmp_path / "in" / "a.wav", np.r_[speech, speech])
    tiers = {"tx@A": [(0.2, 2.8, "he was not")], "tx@B": [(3.1, 5.8, "an ill disposed man")]}
    write_grid(tmp_path / "in" / "a.TextGrid", 5.98, tiers)
    first = pp.annotate(tmp_path / "in", tmp_path / "out").table("words.csv")
    assert {(row["speaker"], float(row["start"]) > 3) for row in first} == {("a/A", 0), ("a/B", 1)}
    assert "B - prominence" in pp.read_textgrid(tmp_path / "out" / "a.TextGrid").names
    assert pp.annotate(tmp_path / "out", tmp_path / "two").table("words.csv") == first


def test_utterances_without_spaces_keep_speakers_apart_too(tmp_path):
    write_sound(tmp_path / "a.wav", np.r_[voice(110), voice(220)])
    write_grid(tmp_path / "a.TextGrid", 2, {"tx@A": [(0, 1, "你好吗")], "tx@B": [(1, 2, "很好")]})
    with Run("test", tmp_path, None, need="any") as run:
        assert [value for _, value in run.analyse(median_of_each)] == [{"A": 110, "B": 220}]
    assert "No tier has a usual name" in pp.annotate(tmp_path).failures[0]
