import pytest
from making import EXAMPLES

from praatprosody import melody


@pytest.fixture(scope="session")
def coded(tmp_path_factory):
    """The examples as `melody code` writes them. Copy it before changing it."""
    out = tmp_path_factory.mktemp("coded")
    assert not melody.code(EXAMPLES, out, fields="{speaker}/{item}", quiet=True).failures
    return out


@pytest.fixture(scope="session")
def trained(coded, tmp_path_factory):
    out = tmp_path_factory.mktemp("models") / "read"
    melody.train(coded, out, backend="counts")
    return out
