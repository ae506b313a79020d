import csv
import subprocess
import zipfile

import pandas
import pytest
from making import ROOT, voice, write_grid, write_sound

import praatprosody as pp
from praatprosody.io.tables import LongTable, Rows

WORDS = ["=SUM(A1)", "=C", "+1", "-ing", "@home", "NA", "null", 'ʃ"ж,', "<script>x", "two\nlines"]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    folder = tmp_path_factory.mktemp("words")
    write_sound(folder / "in" / "a.wav", voice([100, 150], 3))
    words = [(0.3 * i, 0.3 * i + 0.25, word) for i, word in enumerate(WORDS)]
    write_grid(folder / "in" / "a.TextGrid", 3, {"words": words})
    pp.annotate(folder / "in", folder / "out")
    return folder / "out" / "words.csv"


def documented(start):
    lines = (ROOT / "docs" / "files.md").read_text(encoding="utf-8").splitlines()
    return next(line for line in lines if line.startswith(start))


def test_our_reader_gets_every_word_back(table):
    assert table.read_bytes().startswith(b"\xef\xbb\xbffile,tier,speaker,index,start,end,word,")
    assert [row["word"] for row in pp.read_table(table)] == WORDS


def test_the_documented_line_reads_it_in_pandas(table, monkeypatch):
    monkeypatch.chdir(table.parent)
    names = {"pandas": pandas}
    exec(documented("words = pandas.read_csv"), names)
    assert list(names["words"]["word"]) == WORDS
    assert names["words"]["pause_before"].isna().tolist() == [True] + [False] * 9


def test_the_documented_line_reads_it_in_r(table, program, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    code = (
        documented("words <- read.csv")
        + '; cat(is.na(words$word[6]), names(words)[1], words$word, sep="|")'
    )
    done = subprocess.run([program("Rscript"), "-e", code], cwd=table.parent, capture_output=True)
    assert done.stdout.decode().split("|") == ["FALSE", "file", *WORDS]


def test_libreoffice_finds_no_formula(table, program, tmp_path):
    (tmp_path / "control.csv").write_text("=SUM(A2)\n")
    profile = f"-env:UserInstallation={tmp_path.as_uri()}/profile"
    command = [program("soffice"), profile, "--headless", "--convert-to", "ods"]
    subprocess.run([*command, table, "control.csv"], cwd=tmp_path, check=True, capture_output=True)
    control, ours = (
        zipfile.ZipFile(tmp_path / f"{name}.ods").read("content.xml")
        for name in ("control", "words")
    )
    assert b"table:formula=" in control
    assert b"table:formula=" not in ours
    assert b"=SUM(A1)" in ours


def test_parts_with_other_columns_make_one_table():
    table = LongTable(None)
    table.append(Rows(("a", "b"), "1, =x\r\n"))
    table.append(Rows(("c", "a"), "2,3\r\n"))
    lines = b"".join(table.chunks()).decode("utf-8-sig").splitlines()
    table.close()
    assert list(csv.reader(lines)) == [["a", "b", "c"], ["1", " =x", ""], ["3", "", "2"]]
