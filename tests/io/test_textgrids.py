import subprocess
from itertools import pairwise
from pathlib import Path

import parselmouth
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import make_grid

from praatprosody import ProsodyError
from praatprosody.io.praat_objects import object_from_bytes
from praatprosody.io.textgrid import _read_if_plain, format_textgrid, grid_from_praat, read_textgrid
from praatprosody.praat.reply import literal
from praatprosody.speech.tiers import Grid, Interval, Tier

FORMS = Path(__file__).parent / "forms"
REFUSED = {
    "count_too_small_first_tier": "line 28",
    "count_too_small_last_tier": 'line 42, Praat would lose the label "L%"',
    "decimal_comma": "line 17, the time 0,5 has a decimal comma",
    "points_same_time": 'line 42, Praat would lose the label "L%"',
    "reversed_interval": "xmin 0.5 and xmax 0.4",
    "truncated": "line 23",
    "unescaped_quote": "line 22",
    "utf16le_nobom": "UTF-16 without a byte order mark",
}
READABLE = [path for path in sorted(FORMS.glob("*.TextGrid")) if path.stem not in REFUSED]


def labels(grid):
    return [interval.text for interval in grid.tiers[0].intervals if interval.text]


def test_every_form_that_praat_reads_whole_comes_out_as_it_went_in(tmp_path):
    assert len(READABLE) == 51
    for path in READABLE:
        grid = read_textgrid(path)
        if not path.stem.startswith("zero_length"):
            assert grid == grid_from_praat(parselmouth.read(str(path))), path.name
        (tmp_path / path.name).write_bytes(format_textgrid(grid))
        assert read_textgrid(tmp_path / path.name) == grid, path.name


def test_real_praat_opens_what_we_write_and_loses_nothing(tmp_path, program):
    lines = []
    for path in READABLE:
        (ours := tmp_path / path.name).write_bytes(format_textgrid(read_textgrid(path)))
        lines += [f"Read from file: {literal(ours)}", f"Save as binary file: {literal(ours)}"]
    (tmp_path / "open.praat").write_text("\n".join(lines))
    command = [program("praat"), "--no-pref-files", "--run", tmp_path / "open.praat"]
    subprocess.run(command, check=True)
    for path in READABLE:
        assert read_textgrid(tmp_path / path.name) == read_textgrid(path), path.name


@pytest.mark.parametrize(("name", "cause"), REFUSED.items())
def test_a_file_that_would_lose_something_is_refused_with_the_place(name, cause):
    with pytest.raises(ProsodyError, match=cause):
        read_textgrid(FORMS / f"{name}.TextGrid")


@pytest.mark.parametrize("name", ["utf8_bom", "utf16le", "utf16le_crlf", "utf16be_praat_default"])
def test_ipa_is_the_same_in_every_encoding(name):
    ipa = labels(read_textgrid(FORMS / "utf8_ipa.TextGrid"))
    assert not "".join(ipa).isascii()
    assert labels(read_textgrid(FORMS / f"{name}.TextGrid")) == ipa


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_zero_length_intervals_keep_every_label(tmp_path, encoding):
    items = [
        (0, 0, "ʔ"),
        (0, 1, "Т"),
        (1, 1, "b"),
        (1, 1, ""),
        (1, 1, "c"),
        (1, 2, "d"),
        (2, 2, "e"),
    ]
    words = Tier("words", 0, 2, tuple(Interval(*item) for item in items))
    # The count and the time of this point are equal, like the edges of a zero-length interval.
    tones = Tier("tones", 0, 2, (Interval(1, 1, "H*"),), points=True)
    path = tmp_path / "a.TextGrid"
    path.write_text(format_textgrid(Grid(0, 2, (words, tones))).decode(), encoding=encoding)
    grid = read_textgrid(path)
    assert [item.text for item in grid.tiers[0].intervals] == [item[2] for item in items]
    assert [item.start for item in grid.tiers[0].intervals] == pytest.approx(
        [0, 0, 1, 1, 1, 1, 2], abs=1e-8
    )
    assert grid.tiers[1] == tones


def test_a_header_that_claims_billions_of_intervals_is_refused(tmp_path):
    text = (FORMS / "long.TextGrid").read_text().replace("size = 4", "size = 2000000000")
    (tmp_path / "a.TextGrid").write_text(text)
    with pytest.raises(ProsodyError, match="damaged"):
        read_textgrid(tmp_path / "a.TextGrid")


def test_another_kind_of_file_is_named(tmp_path):
    parselmouth.Sound([0.0, 0.1]).save_as_text_file(str(tmp_path / "a.TextGrid"))
    with pytest.raises(ProsodyError, match="should hold a TextGrid, but holds a Sound"):
        read_textgrid(tmp_path / "a.TextGrid")


text = st.text("\"!=<> \t\n\\'0-,aʃЖ𝄞", max_size=8)


@given(st.lists(st.floats(-5, 100), min_size=2, max_size=8, unique=True), text, st.data())
def test_round_trip(tmp_path_factory, times, name, data):
    times.sort()
    words = [(start, end, data.draw(text)) for start, end in pairwise(times)]
    points = [(time, data.draw(text)) for time in times]
    grid = make_grid(times[-1], {name: words, "points": points}, start=times[0])
    path = tmp_path_factory.getbasetemp() / "round.TextGrid"
    path.write_bytes(format_textgrid(grid))
    assert read_textgrid(path) == grid


def by_praat(content):
    return grid_from_praat(object_from_bytes(content))


def test_a_file_that_is_read_without_praat_is_read_as_praat_does():
    plain = {path: _read_if_plain(path.read_bytes()) for path in FORMS.glob("*.TextGrid")}
    assert plain[FORMS / "long.TextGrid"] and plain[FORMS / "utf16be_praat_default.TextGrid"]
    for path, grid in plain.items():
        assert grid is None or grid == by_praat(path.read_bytes()), path.name
