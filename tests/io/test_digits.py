import numpy as np
import pytest

from praatprosody.io.digits import decimal, lines, only, text


@pytest.mark.parametrize("places", range(8))
def test_numbers_are_written_as_python_writes_them(places):
    random = np.random.default_rng(places)
    values = random.choice([-1, 1], 2000) * 10 ** random.uniform(-8, 9, 2000)
    values = np.r_[values, 0, 0.5, 9.9999999, 9999, 10_000, 10_001, 1e8].astype(np.float32)
    written = lines([decimal(values, places), text("\n")]).decode()
    assert written.split() == [f"{value:.{places}f}" for value in values.tolist()]


def test_parts_can_be_left_out_of_some_lines():
    values = np.array([1.5, 20, 300])
    parts = [decimal(values, 0), only(values > 10, text(", "), decimal(values, 1)), text("\r\n")]
    assert lines(parts) == b"2\r\n20, 20.0\r\n300, 300.0\r\n"
