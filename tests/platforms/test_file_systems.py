"""Names, drives, locks and open files, which each system treats in its own way."""

import os
import shutil
import subprocess
import sys
import unicodedata
from contextlib import contextmanager
from pathlib import Path

import parselmouth
import pytest
import soundfile
from correcting import Desk, column
from making import SENTENCE
from openpyxl import Workbook

import praatprosody as pp
from praatprosody.corpus.journal import read_journal
from praatprosody.errors import explain

pytestmark = pytest.mark.portable
on_windows = pytest.mark.skipif(os.name != "nt", reason="only Windows behaves so")

WORDS = ["he", "was", "not", "an", "ill", "disposed", "young", "man"]
GRID = SENTENCE.with_suffix(".TextGrid")


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path)
    assert desk.marks(-1) == "00000000"
    return desk


@contextmanager
def held_open(path, sharing):
    """Open a file as Office does. With `sharing` 1 others may read it, and with 0 not even that."""
    import _winapi as windows

    access = windows.GENERIC_READ | windows.GENERIC_WRITE
    handle = windows.CreateFile(str(path), access, sharing, 0, windows.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        windows.CloseHandle(handle)


@pytest.mark.parametrize("name", [unicodedata.normalize("NFD", "café"), "ʃ 語 (it's 100%) & 𝄞"])
def test_every_kind_of_input_under_an_awkward_name(tmp_path, name):
    (folder := tmp_path / name).mkdir()
    samples, rate = soundfile.read(SENTENCE)
    parselmouth.read(str(GRID)).save_as_binary_file(str(tmp_path / "grid"))
    parselmouth.Sound(str(SENTENCE)).to_pitch().save_as_binary_file(str(tmp_path / "pitch"))
    book = Workbook()
    book.active.append(["file", "group"])
    for kind in ("flac", "mp3", "wav"):
        soundfile.write(folder / f"{name}{kind}.{kind}", samples, rate)
        shutil.copy(tmp_path / "grid", folder / f"{name}{kind}.TextGrid")
        book.active.append([name + kind, kind])
    shutil.copy(tmp_path / "pitch", folder / f"{name}wav.Pitch")
    book.save(table := folder / f"{name}.xlsx")

    out = tmp_path / f"{name} out"
    for result in (pp.annotate(folder, out, metadata=table), pp.annotate(out, out)):
        assert column(result, "word") == WORDS * 3
        assert column(result, "group")[::8] == ["flac", "mp3", "wav"]
        assert len(set(column(result, "pitch_source"))) == 2
    # Windows would refuse this if we had left a file open.
    shutil.rmtree(folder)
    shutil.rmtree(out)


@on_windows
def test_a_table_that_is_open_in_excel(desk):
    before = (table := desk.out / "words.csv").read_bytes()
    with held_open(table, 1):
        (failure,) = desk.annotate(+1).failures
    with held_open(table, 0), pytest.raises(PermissionError) as refusal:
        desk.annotate(+1)
    for message in (failure, explain(refusal.value)):
        assert str(table) in message and "Excel" in message and "Close it" in message
    assert table.read_bytes() == before and not list(desk.out.glob("*partial"))
    assert desk.marks(+1) == "11111111" and desk.copies() == []


@on_windows
def test_metadata_that_is_open_in_excel(desk):
    book = Workbook()
    book.active.append(["file", "group"])
    book.active.append(["a", "one"])
    book.save(table := desk.sound.with_name("people.xlsx"))
    table.with_name("~$people.xlsx").write_bytes(b"\4Jose" + bytes(160))
    with held_open(table, 1):
        assert set(column(desk.annotate(-1, metadata=table), "group")) == {"one"}
    with held_open(table, 0), pytest.raises(PermissionError) as refusal:
        desk.annotate(-1, metadata=table)
    assert "people.xlsx is open in another program" in explain(refusal.value)


HOLDER = """
import os, sys, pathlib
from praatprosody.corpus.folder import OutputFolder
folder = OutputFolder(pathlib.Path(sys.argv[1]), "pitch", overwrite=False)
folder.open()
print(flush=True)
sys.stdin.read()
os._exit(1)
"""


def test_one_run_has_a_folder_at_a_time_and_a_crashed_one_leaves_no_lock(desk):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLDER, desk.out], **pipes) as other:
        assert other.stdout.readline()
        with pytest.raises(pp.ProsodyError, match="Another run is writing"):
            desk.annotate(+1)
    assert desk.marks(+1) == "11111111"


def test_capitals_make_no_other_file(desk):
    if not (shouted := desk.folder / "IN").exists():
        pytest.skip("this file system tells capitals apart")
    before = desk.input.read_bytes()
    assert "is an input" in desk.annotate(-1, out=shouted, overwrite=True).failures[0]
    assert desk.input.read_bytes() == before
    desk.star("ill")
    for inputs in (shouted, shouted / "A.WAV", [shouted / "A.WAV", desk.sound]):
        assert desk.marks(-1, inputs, desk.folder / "OUT") == "00001000"
    assert column(pp.annotate(shouted / "A.WAV"), "word") == WORDS


def test_a_project_that_goes_to_another_system_finds_its_sounds(desk):
    """The absolute paths will not hold there, so the relative ones must."""
    notes = read_journal(desk.out)["a.TextGrid"][-1]["notes"]
    assert (notes["sound"][0], notes["textgrid"][0]) == ("../in/a.wav", "../in/a.TextGrid")
    for name in ("a.TextGrid", "run.json"):
        assert b"\r" not in (desk.out / name).read_bytes()
    assert b"\r\r" not in (desk.out / "words.csv").read_bytes()


@pytest.fixture
def drive():
    """PRAATPROSODY_TEST_DRIVE names an empty drive, such as E:."""
    if "PRAATPROSODY_TEST_DRIVE" not in os.environ:
        pytest.skip("needs a drive of its own")
    return Path(os.environ["PRAATPROSODY_TEST_DRIVE"] + os.sep)


def test_memory_sticks(drive, desk):
    def put(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for file in (SENTENCE, GRID):
            shutil.copyfile(file, folder / f"a{file.suffix}")
        return folder

    for name in ("", "System Volume Information", "$RECYCLE.BIN/S-1-5-21", ".Trashes"):
        put(drive / name)
    (drive / "._a.wav").write_bytes(b"\0\5\26\7" + bytes(100))  # a Mac leaves these
    out = desk.folder / "from-stick"
    for inputs in (drive, out):
        assert column(pp.annotate(inputs, out), "file") == ["a.wav"] * 8

    here, letter = desk.sound.parent, drive.drive[0]
    assert column(pp.annotate([drive, here]), "file")[::8] == [f"{letter}/a.wav", "in/a.wav"]
    twin = put(drive / here.relative_to(here.anchor))
    files = column(pp.annotate([twin, here]), "file")[::8]
    assert files == [f"{letter}/in/a.wav", f"{here.drive[0]}/in/a.wav"]
