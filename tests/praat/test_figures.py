import numpy as np
import pytest

from praatprosody.praat.columns import lined_up
from praatprosody.praat.figures import as_commands
from praatprosody.report.canvas import canvas


def test_the_cells_of_an_image_keep_their_places():
    with canvas(2, 2) as figure:
        figure.set_layout_engine("none")
        axes = figure.add_axes((0, 0, 1, 1))
        axes.set_axis_off()
        axes.imshow(np.array([[[1.0, 0, 0], [0, 1, 0]], [[0, 0, 1], [0, 0, 0]]]))
    painted = (row.split('}", ') for row in as_commands(figure) if row.startswith("Paint"))
    places = {colour[-17:]: list(map(float, edges.split(","))) for colour, edges in painted}
    assert places["1.000,0.000,0.000"] == pytest.approx([0, 72, 72, 144])
    assert places["0.000,0.000,0.000"] == pytest.approx([72, 144, 0, 72])


def test_a_figure_that_would_freeze_praat_is_left_to_its_file():
    with canvas(2, 2) as figure:
        figure.subplots().imshow(np.eye(400))
    assert as_commands(figure) is None


def test_a_table_is_padded_with_spaces_where_letters_are_equally_wide():
    rows = [{"word": "ill", "n": 1}, {"word": "mamma", "n": 22}]
    assert lined_up(rows, 7002).split("\n")[1:4] == ["word   n", "ill    1", "mamma  22"]
