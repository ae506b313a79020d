"""`align` on real speech, against word times that another aligner made."""

import shutil
from itertools import pairwise, product
from string import ascii_lowercase

import numpy as np
import parselmouth
import pytest
import soundfile
from making import RATE, SENTENCE, write_grid, write_sound
from transcribing import (
    SENTENCES,
    copy_transcribed,
    share_within,
    text_of,
    tier_of,
    words_in,
    write_joined,
)

import praatprosody as pp
from praatprosody.io.textgrid import read_textgrid
from praatprosody.speech.phones import find_vowels


@pytest.fixture
def folder(tmp_path):
    return copy_transcribed(tmp_path / "in")


@pytest.fixture
def one(tmp_path):
    """The transcript of a folder with one sentence."""
    return copy_transcribed(tmp_path / "in", [SENTENCE]) / f"{SENTENCE.stem}.txt"


def aligned(transcript, tier="words", **options):
    out = transcript.parents[1] / "out"
    assert not pp.align(transcript.parent, out, **options).failures
    return tier_of(out / f"{transcript.stem}.TextGrid", tier)


def texts(intervals):
    return [one.text for one in intervals]


@pytest.mark.parametrize(("language", "least"), [("en", 0.88), (None, 0.82)])
def test_words_syllables_and_phones(folder, tmp_path, language, least):
    result = pp.align(folder, tmp_path / "out", language=language)
    found, true = [], []
    for sound in SENTENCES:
        grid = read_textgrid(tmp_path / "out" / f"{sound.stem}.TextGrid")
        assert grid.names == ["utterances", "words", "syllables", "phones"]
        assert texts(grid.tiers[0].labelled) == [text_of(sound)]
        for upper, lower in pairwise(grid.tiers[1:]):
            assert {i.start for i in upper.intervals} <= {i.start for i in lower.intervals}
        found += grid.tiers[1].labelled
        true += words_in(sound)
    assert share_within(found, true) > least
    table = result.to_pandas()
    assert table.fit.is_monotonic_increasing and set(table.status) == {"fits"}


def test_one_sentence_is_enough(one):
    assert share_within(aligned(one, language="English"), words_in(SENTENCE)) > 0.8
    path = one.parents[1] / "out" / f"{one.stem}.TextGrid"
    assert texts(tier_of(path, "syllables"))[5:7] == ["dɪs", "pəʊzd"]
    assert find_vowels(texts(tier_of(path, "phones"))) == {"iː", "ɒ", "ɪ", "əʊ", "ʌ", "a"}


@pytest.mark.parametrize(
    "text",
    [
        "хи воз нот эн ил диспоузд янг мэн",
        "χι ουοζ νοτ αν ιλ ντισποζντ γιανγκ μαν",
        "[hi wəz ˈnɑt ən ˈɪl dɪˈspoʊzd jʌŋ ˈmæn]",
        "ही वज़ नॉट ऐन इल डिस्पोज़्ड यंग मैन",
    ],
)
def test_letters_of_any_alphabet(one, text):
    one.write_text(text, "utf-16")
    found = aligned(one)
    assert texts(found) == text.strip("[]").split()
    true = [
        word._replace(text=own.text) for word, own in zip(words_in(SENTENCE), found, strict=True)
    ]
    assert share_within(found, true, 0.1) > 0.8


@pytest.mark.parametrize("language", ["en", None])
def test_remarks_numbers_and_unknown_words_do_not_derail_it(folder, tmp_path, language):
    true = []
    for sound in SENTENCES:
        words = words_in(sound)
        words[2], words[-2] = words[2]._replace(text="xxx"), words[-2]._replace(text="7")
        a, b, c, *rest = texts(words)
        text = f'"{a} [clears throat] {b} -- {c} (laughs), {" ".join(rest)}!" <noise>'
        (folder / f"{sound.stem}.txt").write_text(text)
        true += words
    out = pp.align(folder, tmp_path / "out", language=language).out
    found = [word for s in SENTENCES for word in tier_of(out / f"{s.stem}.TextGrid", "words")]
    assert share_within(found, true, 0.1) > 0.8


def test_a_dictionary_gives_the_phones_and_missing_words_are_named(one, tmp_path):
    dictionary = tmp_path / "english.dict"
    dictionary.write_text(
        "he\tHH IY1\nwas\t0.2\t0.1\t1.0\t1.0\tW AA1 Z\nwas\t0.99\t0.1\t1.0\t1.0\tW AH0 Z\n"
        "NOT  N AA1 T\nan\tAH0 N\nill\tIH1 L\ndisposed\tD IH0 S P OW1 Z D\nyoung\tY AH1 NG\n"
    )
    result = pp.align(one.parent, tmp_path / "out", dictionary=dictionary)
    path = tmp_path / "out" / f"{one.stem}.TextGrid"
    assert texts(tier_of(path, "syllables"))[:2] == ["HH IY1", "W AH0 Z"]
    assert share_within(tier_of(path, "words"), words_in(SENTENCE)) > 0.8
    assert "phones were guessed: man." in result.text
    with pytest.raises(pp.ProsodyError, match=r"with the dictionary english\.dict"):
        pp.align(one.parent, model=tmp_path / "out")


def test_swapped_transcripts_are_reported(folder):
    one, other = (folder / f"{sound.stem}.txt" for sound in SENTENCES[2:4])
    one.write_text(text_of(SENTENCES[3]))
    other.write_text(text_of(SENTENCES[2]))
    result = pp.align(folder, language="en")
    table = result.to_pandas()
    assert list(table.status) == ["doubtful"] * 2 + ["fits"] * 3
    assert set(table.file[:2]) == {f"{one.stem}.wav", f"{other.stem}.wav"}
    assert "does not fit the sound of austen_0" in result.text


def test_transcripts_that_are_all_one_file_out_are_reported(folder):
    for sound, before in zip(SENTENCES, np.roll(SENTENCES, 1), strict=True):
        (folder / f"{sound.stem}.txt").write_text(text_of(before))
    assert "fits" not in set(pp.align(folder).to_pandas().status)


def test_a_saved_model_gives_the_same_again_and_whatever_else_is_in_the_run(folder, tmp_path):
    first = pp.align(folder, tmp_path / "out", language="en", name="reader")
    name = f"{SENTENCE.stem}.TextGrid"
    for model in (tmp_path / "out", "reader", first.model):
        assert pp.align(folder / SENTENCE.name, model=model).read(name) == first.read(name)
    with pytest.raises(pp.ProsodyError, match="learnt with en"):
        pp.align(folder, model="reader", language="de")
    (tmp_path / "bad.json").write_bytes(first.read("model.json").replace(b'"h",', b""))
    with pytest.raises(pp.ProsodyError, match="damaged"):
        pp.align(folder, model=tmp_path / "bad.json")


def test_the_shell_python_and_any_number_of_jobs_agree(folder, tmp_path, cli):
    cli("align", folder, "--out", tmp_path / "out", "--jobs", 2, "--language", "en")
    result = pp.align(folder, jobs=1, language="en")
    assert all(
        (tmp_path / "out" / name).read_bytes() == result.read(name) for name in result.outputs
    )


def test_objects_are_aligned_on_their_own_timeline():
    sound = parselmouth.Sound(str(SENTENCE))
    sound.shift_times_by(10)
    result = pp.align(pp.Bundle(sound, transcript=text_of(SENTENCE).split()), language="en")
    words = result.textgrid().to_tgt().get_tier_by_name("words")
    found = [pp.Interval(word.start_time, word.end_time, word.text) for word in words]
    assert share_within(found, words_in(SENTENCE, 10)) > 0.8


def test_a_long_undivided_transcript_with_a_gap_in_it(tmp_path):
    utterances, true = write_joined(tmp_path / "in" / "story.wav", SENTENCES * 4)
    gap = utterances.pop(7)
    transcript = tmp_path / "in" / "story.txt"
    transcript.write_text("\n".join(texts(utterances)))
    true = [word for word in true if not gap.start < word.start < gap.end]
    assert share_within(aligned(transcript, language="en"), true) > 0.85
    assert len(list(pp.read_table(tmp_path / "out" / "alignment.csv"))) > 4


def test_the_output_is_an_input_and_the_transcript_alone_is_sent_here(folder, tmp_path):
    for command in (pp.annotate, pp.check):
        assert "Run `align()` first" in command(folder).text
    pp.align(folder, tmp_path / "out", fields="{book}_{item}")
    words = pp.annotate(tmp_path / "out", tmp_path / "marked").to_pandas()
    assert list(words.word[words.item == "0880"]) == text_of(SENTENCE).strip(",").split()
    assert len(pp.contours.extract(tmp_path / "out", tier="syllables", format=None).outputs) > 1


def test_a_word_tier_that_is_there_is_kept_and_ours_is_read(corpus, tmp_path):
    pp.align(corpus, tmp_path / "out")
    for name in ("english/austen_0880.TextGrid", "russian/aelita_0003.TextGrid"):
        given = read_textgrid(corpus / name).tiers
        assert read_textgrid(tmp_path / "out" / name).tiers[: len(given)] == given
    assert set(pp.annotate(tmp_path / "out").to_pandas().tier) == {"words-2", "words"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("他不是一个性情不好的年轻人。", "Put a space between words"),
        ("เขาไม่ใช่ชายหนุ่มที่มีนิสัยไม่ดี", "Put a space between words"),
        ("... [silence]", "has no words"),
        ("word " * 100, "cannot be said in 3.0 s"),
        (None, "There is no transcript"),
    ],
)
def test_what_cannot_be_aligned_fails_alone(folder, text, cause):
    transcript = folder / f"{SENTENCE.stem}.txt"
    transcript.write_text(text, "utf-8") if text else transcript.unlink()
    for sound in SENTENCES[2:]:
        (folder / sound.name).unlink()
    result = pp.align(folder)
    assert len(result.failures) == 1 and cause in result.failures[0]
    assert list(result.to_pandas().file) == [SENTENCES[0].name]


def test_an_utterance_with_too_little_time_and_one_in_silence(tmp_path):
    write_sound(tmp_path / "a.wav", np.r_[soundfile.read(SENTENCE)[0], np.zeros(2 * RATE)])
    said = [(0, 2.99, text_of(SENTENCE)), (3, 3.004, "Well"), (3.1, 3.2, "extraordinarily so")]
    write_grid(tmp_path / "a.TextGrid", 4.99, {"said": [*said, (3.5, 4.9, "nobody says this")]})
    statuses = list(pp.align(tmp_path).to_pandas().status)
    assert statuses == ["not aligned", "not aligned", "doubtful", "fits"]


def test_a_transcript_past_the_limit_is_refused_before_the_sound_is_analysed(one, monkeypatch):
    write_sound(one.with_suffix(".wav"), np.zeros(31 * 60 * 2000, np.int16), 2000)
    monkeypatch.delattr("praatprosody.alignment.reading.mel_spectra")
    assert "31 minutes, and the limit is 30" in pp.align(one.parent).failures[0]


def test_an_unknown_language_lists_the_known_ones(one):
    shutil.rmtree(one.parent)
    with pytest.raises(pp.ProsodyError, match=r"letters as phones.*cy, da, de"):
        pp.align(one.parent, language="Griko")


def test_letters_that_say_nothing_of_their_sounds_are_learnt(tmp_path):
    """Four voices give enough speech, and each letter is replaced by the next."""
    cipher = str.maketrans(ascii_lowercase, ascii_lowercase[1:] + "a")
    bundles, true = [], []
    for number, (speed, sound) in enumerate(product((0.9, 0.97, 1.04, 1.1), SENTENCES)):
        words = [
            (w.start / speed, w.end / speed, w.text.translate(cipher)) for w in words_in(sound)
        ]
        true += [pp.Interval(*word) for word in words]
        samples = soundfile.read(sound)[0], round(RATE * speed)
        bundles.append(pp.Bundle(samples, name=f"{number:02}", transcript=[w[2] for w in words]))
    out = pp.align(bundles, tmp_path).out
    found = [word for path in sorted(out.glob("*.TextGrid")) for word in tier_of(path, "words")]
    assert share_within(found, true, 0.1) > 0.6
