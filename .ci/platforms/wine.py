"""The tests marked `portable`, on Windows Python and Windows wheels under Wine."""

import os
import shutil
import sys
from pathlib import Path

from debian import LIBRARIES, unpack
from processes import ROOT, check, is_ready, prepare, renewing

PYTHON = "3.11"  # the oldest that we support, which lacks most on Windows

# Wine's other dependencies are for windows, sound and video. Wine asks for FreeType at every start,
# but with FreeType and no fonts it hangs when Parselmouth makes its hidden window.
_PACKAGES = "wine64 libwine libz-mingw-w64 libunwind8 liblzma5 libgcc-s1 libc6 libc-bin"
_FOR_TESTS = ("pip", "pytest", "hypothesis", "openpyxl")
_WINE = "/usr/lib/wine/wine64"
_SERVER = "/usr/lib/wine/wineserver64"
_ENVIRONMENT = {
    "HOME": "/tmp",
    "USER": "José Müller",  # names the home folder, and so the temporary one too
    "LC_ALL": "C.UTF-8",
    "PRAATPROSODY_TEST_DRIVE": "E:",
    "WINEPREFIX": "/prefix",
    "WINESERVER": _SERVER,
    "WINEDEBUG": "-all",
    "WINEPATH": r"Z:\venv\Scripts;Z:\python;Z:\python\Library\bin",
    # Wine's own ucrtbase lacks a function that NumPy calls. The rest are turned off.
    "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winedbg.exe,winemenubuilder.exe,explorer.exe=",
}
# The mounts and all processes belong to namespaces that end with this shell.
_ENTER = """
mount --rbind /dev "$ROOT/dev"
mount -t proc proc "$ROOT/proc"
unshare --root="$ROOT" --wd=/project "$@"
[ -z "$WAIT_FOR" ] || unshare --root="$ROOT" "$WAIT_FOR" --wait
"""


def test(folder: Path) -> str:
    root = folder / "root"
    prepare(*_unshare(), "true")
    if not is_ready(folder):
        with renewing(folder):
            _set_up(folder)
    install(root)
    _make_empty_drive(root)
    return check(*python(root, "-m", "pytest", "--quiet", "-m", "portable")).splitlines()[-1]


def install(root: Path) -> None:
    """Copy the project in, and let Windows' pip install its wheel, with praatprosody.exe."""
    project = root / "project"
    shutil.rmtree(project)
    shutil.copytree(ROOT, project, ignore=_not_source)
    uv = [sys.executable, "-m", "uv", "--quiet"]
    prepare(*uv, "build", "--wheel", "--python", sys.executable, project)
    target = ["--python-platform=windows", f"--python-version={PYTHON}", "--python", sys.executable]
    target += ["--target", str(root / "venv/Lib/site-packages")]
    prepare(*uv, "pip", "install", *target, "-r", project / "pyproject.toml", *_FOR_TESTS)
    prepare(*python(root, "-c", "import numpy, parselmouth"))  # if not, Wine is at fault
    (wheel,) = (project / "dist").glob("*.whl")
    pip = ["-m", "pip", "install", "--no-index", "--no-deps", "--no-compile", "--force-reinstall"]
    check(*python(root, *pip, f"dist/{wheel.name}"))


def python(root: Path, *arguments: str) -> list[str]:
    return _wine(root, r"Z:\venv\Scripts\python.exe", *arguments)


def _set_up(folder: Path) -> None:
    conda = ["micromamba", "create", "--quiet", "--yes", "--root-prefix", str(folder / "conda")]
    conda += ["--channel=conda-forge", "--override-channels", "--platform=win-64", "--always-copy"]
    prepare(*conda, "--prefix", folder / "python", f"python={PYTHON}")
    shutil.rmtree(folder / "conda")
    # That is where pip went, as if for Linux. To Windows it is the same folder as Lib.
    shutil.rmtree(folder / "python/lib", ignore_errors=True)

    root = unpack("trixie", folder, *_PACKAGES.split(), dependencies=False)
    (folder / "python").rename(root / "python")
    for name in ("dev", "proc", "tmp", "etc", "project"):
        (root / name).mkdir(exist_ok=True)
    (root / "etc/passwd").write_text("root:x:0:0::/tmp:/bin/sh\n")
    (root / "etc/hosts").write_text(f"127.0.0.1 localhost {os.uname().nodename}\n")
    # Installing libwine would do this: it takes MinGW's zlib, and marks it as Wine's own.
    zlib = bytearray((root / "usr/x86_64-w64-mingw32/lib/zlib1.dll").read_bytes())
    zlib[64:96] = b"Wine builtin DLL".ljust(32, b"\0")
    (root / LIBRARIES / "wine/x86_64-windows/zlib1.dll").write_bytes(zlib)

    prepare(*_wine(root, "wineboot", "--init", saving=True))
    prepare(*_wine(root, r"Z:\python\python.exe", "-m", "venv", "--without-pip", r"Z:\venv"))


def _make_empty_drive(root: Path) -> None:
    shutil.rmtree(root / "stick", ignore_errors=True)
    (root / "stick").mkdir()
    (letter := root / "prefix/dosdevices/e:").unlink(missing_ok=True)
    letter.symlink_to("/stick")


def _wine(root: Path, *command: str, saving: bool = False) -> list[str]:
    """With `saving`, wait until Wine's server has ended by itself and written its registry."""
    environment = _ENVIRONMENT | {"ROOT": str(root), "WAIT_FOR": _SERVER if saving else ""}
    settings = [f"{name}={value}" for name, value in environment.items()]
    clean = ["env", "--ignore-environment", f"PATH={os.defpath}", *settings]
    return [*_unshare(), *clean, "sh", "-ec", _ENTER, "sh", _WINE, *command]


def _unshare() -> list[str]:
    as_root = ["--map-root-user"] if os.geteuid() else []
    return ["unshare", *as_root, "--mount", "--pid", "--fork", "--kill-child"]


def _not_source(folder: str, names: list[str]) -> list[str]:
    made = ("out", "dist", "data") if Path(folder) in (ROOT, ROOT / "benchmarks") else ()
    hidden = [name for name in names if name.startswith(".") and Path(folder) == ROOT]
    return [*hidden, *made, "__pycache__"]
