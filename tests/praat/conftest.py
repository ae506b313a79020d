import pytest
from driving import Praat


@pytest.fixture
def praat(tmp_path, program, cli):
    return Praat(tmp_path, program, cli)
