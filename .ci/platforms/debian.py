"""Packages of a newer Debian, unpacked in a folder. Nothing is installed on this system."""

from pathlib import Path
from shutil import rmtree

from processes import Unavailable, prepare

LIBRARIES = "usr/lib/x86_64-linux-gnu"
_KEYS = "/usr/share/keyrings/debian-archive-keyring.gpg"


def unpack(suite: str, folder: Path, *packages: str, dependencies: bool = True) -> Path:
    """Fetch packages from the archive that this system uses. Return the root of their files."""
    if prepare("dpkg", "--print-architecture") != "amd64":
        raise Unavailable("This needs an x86-64 processor.")
    apt, root = folder / "apt", folder / "root"
    for place in ("lists/partial", "archives/partial", "none"):
        (apt / place).mkdir(parents=True)
    (apt / "status").touch()
    (apt / "sources.list").write_text(f"deb [signed-by={_KEYS}] {_archive()} {suite} main\n")
    settings = {
        "Dir::Etc::sourcelist": apt / "sources.list",
        "Dir::Etc::sourceparts": apt / "none",
        "Dir::State::lists": apt / "lists",
        "Dir::State::status": apt / "status",
        "Dir::Cache": apt,
        "APT::Sandbox::User": "root",
        "APT::Install-Recommends": "false",
        "Acquire::Retries": 3,
        "Debug::NoLocking": "true",
    }
    apt_get = ["apt-get", "-qq", *(f"--option={name}={value}" for name, value in settings.items())]
    prepare(*apt_get, "update", "--error-on=any")
    fetch = ["install", "--download-only"] if dependencies else ["download"]
    prepare("env", f"--chdir={apt / 'archives'}", *apt_get, *fetch, *packages)

    for name in ("bin", "sbin", "lib", "lib64"):
        (root / "usr" / name).mkdir(parents=True)
        (root / name).symlink_to(f"usr/{name}")
    extract = 'for p in "$1"/*.deb; do dpkg-deb --fsys-tarfile "$p" | tar -x "${@:2}"; done'
    options = ["--keep-directory-symlink", f"--directory={root}"]
    prepare("bash", "-euo", "pipefail", "-c", extract, "bash", apt / "archives", *options)
    rmtree(apt)
    return root


def _archive() -> str:
    known = prepare("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()
    if not known:
        raise Unavailable("apt knows no Debian archive. This needs Debian, after `apt-get update`.")
    return known[0]
