"""Transcripts as people have them."""

import json

import pytest
from making import write_grid
from transcribing import SENTENCES, share_within, tier_of, write_elan, write_joined

import praatprosody as pp
from praatprosody import Interval
from praatprosody.io.textgrid import read_textgrid
from praatprosody.io.transcripts import read_transcript


@pytest.fixture
def talk(tmp_path):
    """A sound's path, and its three utterances and their words."""
    sound = tmp_path / "in" / "talk.wav"
    return sound, *write_joined(sound, [SENTENCES[i] for i in (1, 2, 4)])


def align(sound, **options):
    result = pp.align(sound.parent, sound.parents[1] / "out", language="en", **options)
    assert not result.failures
    return result.out / "talk.TextGrid"


def within(words, utterances):
    return [w for w in words if any(start <= w.start < end for start, end, _ in utterances)]


def stamp(seconds, mark):
    return f"00:00:{seconds:06.3f}".replace(".", mark)


def late(said):
    """Times as a recogniser gives them: each cue takes the first word of the next."""
    edges = [0.3, said[1].start + 0.6, said[2].start + 0.5, said[2].end + 0.4]
    return [Interval(edges[i], edges[i + 1], one.text) for i, one in enumerate(said)]


def srt(said):
    return "".join(
        f"{i}\r\n{stamp(start, ',')} --> {stamp(end, ',')}\r\n<i>{text[:6]}</i>{text[6:]}\r\n\r\n"
        for i, (start, end, text) in enumerate(said, 1)
    )


def vtt(said):
    return "WEBVTT\n\n" + "".join(
        f"NOTE not spoken\n\ncue-{i}\n{stamp(start, '.')} --> {stamp(end, '.')} line:0\n"
        + text.replace(" ", "\n", 1)
        + "\n\n"
        for i, (start, end, text) in enumerate(said)
    )


def whisper(said, words=()):
    segments = [
        {"start": one.start, "end": one.end, "text": f" {one.text}"}
        | {
            "words": [
                {"word": f" {w.text},", "start": w.start, "end": w.end}
                for w in within(words, [one])
            ]
        }
        for one in said
    ]
    return json.dumps({"text": "...", "segments": segments, "language": "en"})


@pytest.mark.parametrize(("suffix", "write"), [(".srt", srt), (".vtt", vtt), (".json", whisper)])
def test_subtitles_whose_times_cut_words_off(talk, suffix, write):
    sound, said, words = talk
    sound.with_suffix(suffix).write_bytes(write(late(said)).encode("utf-8-sig"))
    assert share_within(tier_of(align(sound), "words"), words) > 0.85


def test_voices_in_subtitles_are_speakers(talk):
    sound, said, words = talk
    named = [
        one._replace(text=f"<v {name}>{one.text}") for one, name in zip(said, "ABA", strict=True)
    ]
    sound.with_suffix(".vtt").write_text(vtt(named).replace("<v\n", "<v "))
    assert share_within(tier_of(align(sound), "B - words"), within(words, said[1:2])) > 0.8


def test_json_of_another_kind_is_no_transcript(talk):
    sound, said, words = talk
    sound.with_suffix(".json").write_text('{"recorder": "H4n", "words": 30}')
    sound.with_suffix(".lab").write_text(" ".join(one.text for one in said))
    assert share_within(tier_of(align(sound), "words"), words) > 0.85


def test_elan_with_references_translations_and_untimed_words(talk):
    sound, said, words = talk
    tiers = {"comments": ("", None, [(0.5, 9.0, "a dog barks outside")])}
    for name, own in (("Ana", said[::2]), ("Bo", said[1:2])):
        tiers[f"ref@{name}"] = name, None, [(a, b, f"talk.{a:.0f}") for a, b, _ in own]
        tiers[f"English@{name}"] = "", f"ref@{name}", ["What it means."] * len(own)
        tiers[f"orth@{name}"] = "", f"ref@{name}", [one.text for one in own]
        tiers[f"words@{name}"] = "", f"orth@{name}", [one.text.split() for one in own]
    write_elan(sound.with_suffix(".eaf"), tiers, origin=-500)
    assert "Run `align()` first" in pp.annotate(sound).text
    path = align(sound)
    assert len(read_textgrid(path).tiers) == len(tiers) + 6
    assert share_within(tier_of(path, "Ana - words"), within(words, said[::2])) > 0.85
    assert pp.annotate(path.parent).to_pandas().groupby("tier").size().to_dict() == {
        "Ana - words": 16,
        "Bo - words": 14,
    }


def test_an_elan_tier_of_any_name_is_preferred_to_those_below_it(talk):
    sound, said, words = talk
    tiers = {"Maria": ("Maria", None, said), "Italiano": ("Maria", "Maria", ["Non lo so."] * 3)}
    write_elan(sound.with_suffix(".eaf"), tiers)
    assert share_within(tier_of(align(sound), "words"), words) > 0.85


def test_utterance_tiers_named_for_their_speakers(talk):
    sound, said, words = talk
    tiers = {
        "Ana": said[::2],
        "Bo": said[1:2],
        "translation": [(*one[:2], "Sí, es así.") for one in said],
    }
    given = write_grid(sound.with_suffix(".TextGrid"), said[-1].end, tiers | {"tones": [(1, "H*")]})
    assert "Run `align()` first" in pp.check(sound).text
    path = align(sound)
    assert read_textgrid(path).tiers[:4] == read_textgrid(given).tiers
    assert share_within(tier_of(path, "Bo - words"), within(words, said[1:2])) > 0.8


def test_of_two_tiers_that_could_be_the_transcript_the_user_chooses_once(talk):
    sound, said, words = talk
    tiers = {"Spanish": [(*one[:2], "Sí, es así.") for one in said], "English": said}
    write_grid(sound.with_suffix(".TextGrid"), said[-1].end, tiers)
    assert "could each hold what was said" in pp.align(sound).failures[0]
    align(sound, tier="English")
    assert share_within(tier_of(align(sound), "words"), words) > 0.85


@pytest.mark.parametrize("suffix", [".eaf", ".json"])
def test_word_times_are_a_word_tier_for_every_command(talk, suffix):
    sound, said, words = talk
    words = [Interval(round(start, 3), round(end, 3), text) for start, end, text in words]
    if suffix == ".eaf":
        write_elan(
            sound.with_suffix(suffix), {"tx@A": ("A", None, said), "wd@A": ("A", "tx@A", words)}
        )
    else:
        sound.with_suffix(suffix).write_text(whisper(said, words))
    marked = sound.parents[1] / "marked"
    for inputs in (sound.parent, marked):
        table = pp.annotate(inputs, marked).to_pandas()
        assert list(zip(table.start, table.end, table.word, strict=True)) == words
    assert len(pp.contours.vectors(sound).to_pandas()) > 20
    assert share_within(tier_of(align(sound), "words"), words) > 0.85


def test_a_word_that_whisper_gives_no_time_is_not_lost(tmp_path):
    words = [Interval(0.1, 0.4, "one"), Interval(0.4, 0.4, "two"), Interval(0.4, 0.9, "three")]
    (tmp_path / "a.json").write_text(whisper([Interval(0, 1, "one two three")], words))
    tier = read_transcript(tmp_path / "a.json", 0, 1).grid.tiers[1]
    assert [word.text for word in tier.labelled] == ["one", "two", "three"]


def test_elan_boundaries_without_a_time(tmp_path):
    words = [(1, None, "one"), (None, None, "two"), (None, 2, "three")]
    tiers = {"tx": ("", None, [(1, 2, "one two three")]), "words": ("", "tx", words)}
    transcript = read_transcript(write_elan(tmp_path / "a.eaf", tiers), 0, 3)
    assert not transcript.word_tiers
    assert transcript.grid.tiers[1].labelled == [(1, 2, "one two three")]


@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        (".eaf", "<ANNOTATION_DOCUMENT><TIER", "is damaged"),
        (".json", '{"segments": [{"start": "x"}]}', "is damaged"),
        (".vtt", "Just a text.", "cannot be read"),
        (".srt", srt([(50, 55, "Far too late.")]), "Check that they belong together"),
        (".lab", "0 1200000 sil\n1200000 3400000 he\n", "holds times and labels"),
    ],
)
def test_a_transcript_that_cannot_be_used_gets_its_cause(talk, suffix, content, cause):
    talk[0].with_suffix(suffix).write_text(content)
    assert cause in pp.align(talk[0]).failures[0]


def test_initials_are_no_markers_and_a_tier_that_is_passed_over_is_named(talk):
    sound, said, _ = talk
    tiers = {"tx@MB": said[:1], "PS - utterances": said[1:2], "Interviewer": said[2:]}
    write_grid(sound.with_suffix(".TextGrid"), said[-1].end, tiers)
    result = pp.align(sound)
    assert set(result.to_pandas().tier) == {"tx@MB", "PS - utterances"}
    assert '"Interviewer" was not taken for speech' in result.text


def test_an_elan_word_tier_of_any_name_is_known_by_its_words(talk):
    sound, said, words = talk
    glosses = [word._replace(text="NOUN") for word in words]
    tiers = {"Satz": ("", None, said), "Art": ("", "Satz", glosses), "Token": ("", "Satz", words)}
    write_elan(sound.with_suffix(".eaf"), tiers)
    assert list(pp.annotate(sound).to_pandas().word) == [word.text for word in words]


def test_a_numeral_that_whisperx_leaves_untimed_gets_its_gap(tmp_path):
    words = [{"word": "in", "start": 0.1, "end": 0.3}, {"word": "1990", "start": None}]
    words.append({"word": "we", "start": 1.2, "end": 1.4})
    segment = {"start": 0, "end": 2, "text": "in 1990 we", "words": words}
    (tmp_path / "a.json").write_text(json.dumps({"segments": [segment]}))
    assert read_transcript(tmp_path / "a.json", 0, 2).grid.tiers[1].labelled[1] == (
        0.3,
        1.2,
        "1990",
    )


def test_no_subtitle_is_lost_in_silence(tmp_path):
    path, text = tmp_path / "a.srt", srt([(0, 1, "One."), (1, 2, "Two."), (2, 3, "Three.")])
    path.write_bytes(text.replace("<i>Two.</i>\r\n", "").encode())
    assert len(read_transcript(path, 0, 3).grid.tiers[0].labelled) == 2
    path.write_bytes(text.replace("00:00:01,000 -->", "00:0a -->").encode())
    with pytest.raises(pp.ProsodyError, match="cannot be read"):
        read_transcript(path, 0, 3)


def test_a_name_typed_in_two_ways_is_one_speaker(tmp_path):
    names = ["Zo\u00eb", "Ann", "Zoe\u0308"]
    cues = (f"00:0{n}.000 --> 00:0{n}.900\n<v {name}>yes\n\n" for n, name in enumerate(names))
    (path := tmp_path / "a.vtt").write_text("WEBVTT\n\n" + "".join(cues), "utf-8")
    assert [len(tier.labelled) for tier in read_transcript(path, 0, 3).grid.tiers] == [2, 1]
