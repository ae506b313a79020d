"""What the user corrects in an alignment survives aligning again."""

import shutil

import parselmouth
import pytest
from transcribing import (
    SENTENCES,
    move_boundary,
    rewrite,
    text_of,
    tier_of,
    write_elan,
    write_joined,
)

import praatprosody as pp
from praatprosody import Interval


class Study:
    """Three sentences in one sound, with an ELAN file."""

    def __init__(self, folder):
        self.corpus, self.out = folder / "corpus", folder / "aligned"
        self.grid = self.out / "day.TextGrid"
        self.said, _ = write_joined(self.corpus / "day.wav", [SENTENCES[i] for i in (1, 4, 2)])
        self.transcribe()
        self.align(language="en")

    def transcribe(self):
        write_elan(self.corpus / "day.eaf", {"tx": ("A", None, self.said)})

    def align(self, inputs=None, **options):
        result = pp.align(inputs or self.corpus, self.out, **options)
        assert not result.failures
        return result

    def tier(self, name="words"):
        return tier_of(self.grid, name)

    def edges(self, name="words"):
        return {time for one in self.tier(name) for time in one[:2]}


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path)


def test_a_moved_boundary_stays_through_runs_and_the_phones_follow_it(study):
    time = move_boundary(study.grid, "words", 3, 0.0437)
    parselmouth.read(str(study.grid)).save(str(study.grid))
    words = study.tier()[:8]
    for inputs in (study.corpus, study.out, study.corpus):
        table = study.align(inputs).to_pandas().sort_values("start")
        assert list(table.status) == ["corrected", "fits", "fits"]
        assert study.tier()[:8] == words
        assert time in study.edges("phones") and study.edges() <= study.edges("syllables")
        assert "".join(phone.text for phone in study.tier("phones")[:2]) == "hiː"
    assert list(study.out.glob("replaced/*/day.TextGrid"))


def test_moved_phones_stay_when_the_phones_come_from_elsewhere(study):
    move_boundary(study.grid, "phones", 2, 0.013)
    phones = study.tier("phones")[:20]
    study.align(language="none")
    assert study.tier("phones")[:20] == phones
    assert "".join(phone.text for phone in study.tier("phones")).endswith("disposed")


def test_respelt_and_removed_words_and_added_tiers_stay(study):
    words = study.tier()
    words[4:6] = [Interval(words[4].start, words[5].end, "ill-disposed")]
    del words[0]
    rewrite(study.grid, "words", words)
    rewrite(study.grid, "my notes", [Interval(1, 2, "creaky")])
    for _ in range(2):
        study.align()
        assert study.tier()[:6] == words[:6]
        assert study.tier("phones")[0].start == words[0].start
        assert study.tier("my notes") == [Interval(1, 2, "creaky")]


def test_a_boundary_stays_when_its_utterance_is_transcribed_anew(study):
    start, end, text = study.said[0]
    study.said[0] = start, end, "He was not an ill man"
    study.transcribe()
    study.align()
    time = move_boundary(study.grid, "words", 0, 0.02)
    study.said[0] = start + 0.05, end - 0.05, text
    study.transcribe()
    for _ in range(2):
        study.align()
        assert [word.text for word in study.tier()[:8]] == text.strip(",").split()
        assert study.tier()[0].end == time
        assert study.edges() <= study.edges("phones")


def test_a_transcript_mended_in_the_result_is_aligned(study):
    said = study.tier("tx")
    said[1] = said[1]._replace(text=said[1].text.replace("he might", "she mite"))
    rewrite(study.grid, "tx", said)
    for _ in range(2):
        study.align()
        assert [word.text for word in study.tier()[8:10]] == ["she", "mite"]


def test_overwriting_starts_afresh_and_keeps_a_copy(study):
    before = study.grid.read_bytes()
    move_boundary(study.grid, "words", 3, 0.04)
    edited = study.grid.read_bytes()
    study.align(overwrite=True)
    assert study.grid.read_bytes() == before
    assert [path.read_bytes() for path in study.out.glob("replaced/*/day.TextGrid")] == [edited]


def test_corrections_are_not_given_to_another_recording(study):
    time = move_boundary(study.grid, "words", 3, 0.0437)
    (study.corpus / "day.eaf").unlink()
    shutil.copy(SENTENCES[0], study.corpus / "day.wav")
    (study.corpus / "day.txt").write_text(text_of(SENTENCES[0]))
    assert "another recording" in study.align().text
    assert time not in study.edges()


def test_the_table_covers_the_folder_after_a_run_on_one_new_file(study):
    shutil.copy(SENTENCES[0], study.corpus / "more.wav")
    (study.corpus / "more.txt").write_text(text_of(SENTENCES[0]))
    assert set(study.align(study.corpus / "more.wav").to_pandas().file) == {"day.wav", "more.wav"}


def test_corrections_follow_a_transcript_to_another_kind_of_file(study):
    time = move_boundary(study.grid, "words", 3, 0.0437)
    (study.corpus / "day.eaf").unlink()
    (study.corpus / "day.txt").write_text(" ".join(one.text for one in study.said))
    study.align()
    assert time in study.edges() and len(study.tier()) == 30
