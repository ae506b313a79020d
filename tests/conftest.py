import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import settings
from making import EXAMPLES

from praatprosody import registry

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("quick")


def pytest_ignore_collect(collection_path, config):
    """With `-m portable`, leave the other files unread: they may import what only Linux has."""
    if config.option.markexpr == "portable" and collection_path.match("test_*.py"):
        return b"mark.portable" not in collection_path.read_bytes() or None
    return None


@pytest.fixture(autouse=True, scope="session")
def own_folders(tmp_path_factory):
    """Keep the tests away from the cache, plugins and models of whoever runs them."""
    os.environ["PRAATPROSODY_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["PRAATPROSODY_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(autouse=True)
def no_plugins_left_behind():
    """A plugin that a test passes as an object stays in the list for the rest of the process."""
    yield
    entries = registry.plugins().entries
    entries[:] = [entry for entry in entries if entry.origin != registry.SCRIPT]


@pytest.fixture
def corpus(tmp_path):
    """A copy of the examples, free to be changed."""
    return shutil.copytree(EXAMPLES, tmp_path / "corpus")


@pytest.fixture(scope="session")
def cli():
    """Run the real command, and check its exit status and that it shows no traceback."""

    def run(*arguments, status=0, env=None, **options):
        command = [sys.executable, "-m", "praatprosody", *map(str, arguments)]
        environment = os.environ | {name: str(value) for name, value in (env or {}).items()}
        done = subprocess.run(command, capture_output=True, text=True, env=environment, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def program():
    """Find a system program, or skip the test. In CI, a missing program is a failure."""

    def find(*names):
        path = next(filter(None, map(shutil.which, names)), None)
        if path is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
        return path

    return find
