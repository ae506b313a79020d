import os
import subprocess
import sys
import venv
import zipfile

from making import ROOT


def test_the_wheel_and_an_outsiders_plugin_in_a_clean_environment(tmp_path, program):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run(
        [*pip, "wheel", "--no-deps", ROOT, ROOT / "plugins" / "example"], cwd=tmp_path, check=True
    )
    (wheel,) = tmp_path.glob("praatprosody-*.whl")
    packages = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert all(package.startswith("praatprosody") for package in packages)

    venv.create(tmp_path / "venv", symlinks=True)
    tools = tmp_path / "venv" / "bin"
    install = ["--python", tools / "python", "install", "--no-compile", *tmp_path.glob("*.whl")]
    subprocess.run([*pip, *install], check=True)
    (home := tmp_path / "home").mkdir()

    def run(*arguments):
        environment = {"HOME": str(home), "PATH": os.defpath}
        command = [tools / "praatprosody", *arguments]
        return subprocess.check_output(command, cwd=home, env=environment, text=True)

    assert "levels  [praatprosody-levels 0.1.0]" in run("plugins")
    run("examples")
    assert "Files annotated: 6" in run("annotate", "examples", "--out", "out", "--coder", "levels")
    run("praat", "install")
    assert "option levels" in (home / ".praat-dir/plugin_praatprosody/annotate.praat").read_text()
    assert "Praat annotated an example" in run("praat", "doctor", "--praat", program("praat"))
