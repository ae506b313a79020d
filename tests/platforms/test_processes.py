"""Workers, threads and the way in from Praat."""

import ctypes
import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest
from making import EXAMPLES, SENTENCE

import praatprosody as pp
from praatprosody.praat.systems import cmd_prefix
from praatprosody.threads import _ACCELERATE, can_limit, one_thread

pytestmark = pytest.mark.portable

# As people write scripts: with no `if __name__ == "__main__"`, and NumPy imported first.
SCRIPT = """
import sys
import numpy
from threadpoolctl import threadpool_info, threadpool_limits
import praatprosody as pp

def threads(*_):
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

threadpool_limits(2)
during = set()
alone = pp.annotate(sys.argv[1], jobs=1, cache=False, progress=lambda *_: during.update(threads()))
shared = pp.annotate(sys.argv[1], jobs=2, cache=False)
assert len(alone.outputs) > 3 and alone.contents == shared.contents
print(*during, *threads())
"""


def test_a_script_gives_the_same_at_any_jobs(tmp_path):
    (script := tmp_path / "study.py").write_text(SCRIPT)
    said = subprocess.check_output([sys.executable, script, EXAMPLES / "english"], text=True)
    assert said.split() == ["1", "2"] or (sys.platform == "darwin" and not said.split())


@pytest.mark.skipif(sys.platform != "darwin", reason="Accelerate is Apple's")
def test_accelerate_has_one_thread_during_a_run():
    if int(platform.mac_ver()[0].split(".")[0]) < 15:
        pytest.skip("before macOS 15 the work goes to a new process")
    threading = ctypes.CDLL(_ACCELERATE).BLASGetThreading
    before = threading()
    with one_thread():
        assert can_limit() and threading() == 1
    assert threading() == before


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    """The plugin's folder for Praat 6, after an install into a new home."""
    home = tmp_path / "José"
    for name in ("HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(home if name in ("HOME", "USERPROFILE") else home / "data"))
    pp.praat.install()
    folder = {"win32": "Praat", "darwin": "Library/Preferences/Praat Prefs"}.get(sys.platform)
    return home / (folder or ".praat-dir") / "plugin_praatprosody"


def test_the_doctor_finds_the_plugin_and_an_old_praat(plugin, tmp_path):
    old = tmp_path / ("Praat.bat" if os.name == "nt" else "praat")
    old.write_text("@echo Praat 5.4.08\n" if os.name == "nt" else "#!/bin/sh\necho Praat 5.4.08\n")
    old.chmod(0o755)
    *others, last = pp.praat.doctor(old)
    assert others and all(finding.good for finding in others)
    assert not last.good and "Update it" in last.message
    assert plugin in pp.praat.uninstall() and not plugin.exists()


def test_a_job_is_answered_through_the_shell(tmp_path):
    """Do what runner.praat does on Windows in Praat before 6.4.44."""
    stem = tmp_path / "ʃ (1)" / "job"
    stem.parent.mkdir()
    job = f"command\tto_pitch\r\nversion\t6427\r\nobject\tLongSound ʃ\t1\t{SENTENCE}\r\n"
    Path(f"{stem}-job.txt").write_bytes(job.encode("utf-16"))
    line = f'{cmd_prefix(sys.executable)} "{stem}""'
    subprocess.run(
        f"cmd.exe /c {line}" if os.name == "nt" else ["sh", "-c", line[1:-1]], check=True
    )
    assert Path(f"{stem}-reply.praat").exists() and not Path(f"{stem}-error.txt").exists()
