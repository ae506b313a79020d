import re
import shlex
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from driving import opened
from making import SENTENCE

from praatprosody.io.text import read_text
from praatprosody.praat.systems import cmd_prefix, plugin_folders


@pytest.mark.parametrize(
    ("system", "home", "environment", "expected"),
    [
        ("linux", PurePosixPath("/h"), {}, ["/h/.praat-dir", "/h/.config/praat"]),
        ("linux", PurePosixPath("/h"), {"XDG_CONFIG_HOME": "/x"}, ["/h/.praat-dir", "/x/praat"]),
        (
            "darwin",
            PurePosixPath("/h"),
            {},
            ["/h/Library/Preferences/Praat Prefs", "/h/Library/Application Support/Praat"],
        ),
        ("win32", PureWindowsPath("C:/h"), {"APPDATA": r"D:\r"}, [r"C:\h\Praat", r"D:\r\Praat"]),
    ],
)
def test_each_systems_folders(system, home, environment, expected):
    assert [str(folder.parent) for folder in plugin_folders(system, home, environment)] == expected


def test_the_command_survives_cmd_dropping_its_outer_quotes():
    python, job = r"C:\Users\Zoë & Bo\python.exe", r"C:\Users\Zoë & Bo/.praatprosody-job-1"
    whole = f'{cmd_prefix(python)} "{job}""'
    assert whole[0] == whole[-1] == '"'
    words = shlex.split(whole[1:-1], posix=False)
    assert (words[0], words[-2], words[-1]) == (
        f'"{python}"',
        "praatprosody.praat.bridge",
        f'"{job}"',
    )


def test_every_script_that_is_named_exists(praat):
    scripts = {path.name: read_text(path) for path in praat.plugin.glob("*.praat")}
    everything = "\n".join(scripts.values())
    named = set(re.findall(r'(?:"|^ *include )(\w+\.praat)(?!\.)', everything, re.M))
    assert len(named) > 40 and named <= scripts.keys()


def test_the_doctor_notices_an_old_copy_that_hides_the_plugin_from_praat_7(praat):
    doctor = "praat", "doctor", "--praat", praat.path
    assert "Praat annotated an example" in praat.shell(*doctor).stdout
    stale = praat.home / ".config" / "praat" / praat.plugin.name
    (stale / "setup.praat").write_text("")
    assert f"{stale} is out of date" in praat.shell(*doctor, status=1).stdout


def test_without_trust_praat_7_gives_its_own_message(praat):
    script = opened(SENTENCE), praat.command("to_pitch", "fast", "")
    said = praat.run(*script, trusted=False, fails=praat.version >= (7,))
    assert ("not allowed without --FULL-TRUST" in said) == (praat.version >= (7,))


def test_uninstall_removes_only_what_we_wrote(praat):
    (praat.plugin / "mine.praat").touch()
    praat.shell("praat", "uninstall")
    assert [path.name for path in praat.plugin.iterdir()] == ["mine.praat"]
    assert "praatprosody praat install" in praat.shell("praat", "doctor", status=1).stdout
