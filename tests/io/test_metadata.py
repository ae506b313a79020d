import datetime

import openpyxl
import pytest

import praatprosody as pp
from praatprosody.io.metadata import read_metadata


@pytest.mark.parametrize(
    "text",
    [
        "file,speaker,age\nanna/1.wav,Zoë,31.5\n",
        "\ufeffFile;Speaker;age\r\n\r\nANNA\\1.WAV;Zoë;31,5\r\n;;\r\n",
        "My corpus; 2024\n\nfile\tspeaker\tage\nanna/1\t Zoe\u0308 \t31.5\n",
        'sep=,\n,Filename,speaker,age,\n,"1.TextGrid",Zoë,31.5,\n',
    ],
)
def test_metadata_as_spreadsheets_save_it(tmp_path, text):
    (tmp_path / "m.csv").write_bytes(text.encode())
    _, rows = read_metadata(tmp_path / "m.csv").of("/corpus/anna/1.wav")
    assert rows == {"": {"speaker": "Zoë", "age": "31.5"}}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"name,age\na,1\n", 'no column "file"'),
        (b"file,age\na,1\na.wav,2\n", "Line 3 .* other values"),
        (b"file,town\na,York, UK\n", "Line 2 .* under no heading"),
        (b"file,age,Age\na,1,2\n", "same heading"),
        (bytes(range(256)), "is not text"),
    ],
)
def test_ambiguous_metadata_is_refused(tmp_path, content, cause):
    (tmp_path / "m.csv").write_bytes(content)
    with pytest.raises(pp.ProsodyError, match=cause):
        read_metadata(tmp_path / "m.csv")


@pytest.mark.parametrize(
    ("encoding", "separator", "names"),
    [
        ("cp1252", ";", ["Jörg", "Zoë"]),
        ("cp1250", ";", ["Jiří", "Dvořák"]),
        ("cp1251", ";", ["Иван", "Мария"]),
        ("mac_roman", ",", ["Jörg", "Zoë"]),
        ("utf-16", "\t", ["Jörg", "ə"]),
    ],
)
def test_text_in_the_encodings_that_excel_saves(tmp_path, encoding, separator, names):
    text = "file,speaker\r\nausten_0880.wav,{}\r\nausten_0890.wav,{}\r\n".format(*names)
    (tmp_path / "m.csv").write_bytes(text.replace(",", separator).encode(encoding))
    assert [
        rows[""]["speaker"] for rows in read_metadata(tmp_path / "m.csv").rows.values()
    ] == names


def test_a_workbook_with_a_title_numbers_dates_and_merged_cells(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the recordings"])
    sheet = book.create_sheet()
    day = datetime.date(2024, 2, 1)
    for row in [], ["File", "speaker", "age", "day"], [1, "Zoë", 31, day], [2, None, 31.5]:
        sheet.append(row)
    sheet.merge_cells("B3:B4")
    book.save(tmp_path / "m.xlsx")
    assert read_metadata(tmp_path / "m.xlsx").rows == {
        "1": {"": {"speaker": "Zoë", "age": "31", "day": "2024-02-01"}},
        "2": {"": {"speaker": "Zoë", "age": "31.5", "day": ""}},
    }
    book.copy_worksheet(sheet)
    book.save(tmp_path / "m.xlsx")
    with pytest.raises(pp.ProsodyError, match="Several sheets"):
        read_metadata(tmp_path / "m.xlsx")
    (tmp_path / "m.xlsx").write_bytes(b"PK")
    with pytest.raises(pp.ProsodyError, match="cannot be read as a workbook"):
        read_metadata(tmp_path / "m.xlsx")


@pytest.mark.parametrize(("other", "read"), [("3", "1,200"), ("3,5", "1.200")])
def test_a_comma_between_tabs_is_a_decimal_mark_only_if_a_number_shows_it(tmp_path, other, read):
    (tmp_path / "m.txt").write_text(f"file\tsize\na\t1,200\nb\t{other}\n", encoding="utf-16")
    assert read_metadata(tmp_path / "m.txt").rows["a"][""]["size"] == read
