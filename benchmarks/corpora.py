"""Get hours of speech from Debian packages, as benchmarks/data/SET/CORPUS/SPEAKER/ITEM.

    python benchmarks/corpora.py [FOLDER OF .deb FILES]

Set A has five corpora of 0.7 to 1.8 hours, and set B five of 0.3 to 0.4. A package that is not in
the folder is fetched with `apt-get download`. Each keeps its credit and licence in `copyright`.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import av
import numpy as np
import soundfile

DATA = Path(__file__).parent / "data"
FIELDS = "{speaker}/{item}"

_CHARACTERS = re.compile(r"[A-Z]*")
_NOT_SPEECH = re.compile(r"silence/|beep|2tone|tt-monkeys\.")


def fillets(unpacked: Path, corpus: Path) -> None:
    """The two fish, `m` and `v`, have an actor each. The other parts are lumped together."""
    for sound in unpacked.rglob("*.ogg"):
        speaker = next((part for part in sound.stem.split("-") if part in ("m", "v")), "others")
        level = sound.parent.parent.name
        if not sound.is_symlink():
            shutil.move(sound, _place(corpus, speaker, f"{level}-{sound.name}"))


def festvox(unpacked: Path, corpus: Path) -> None:
    for sound in unpacked.rglob("*.wav"):
        shutil.move(sound, _place(corpus, "nsh", sound.name))


def drascula(unpacked: Path, corpus: Path) -> None:
    """A line is raw 8-bit sound at 11 kHz, named after its character. `S` is for sound effects."""
    for line in unpacked.rglob("*.ALS"):
        if line.is_symlink():  # borrowed from the English package
            continue
        character = _CHARACTERS.match(line.stem)[0] or "hero"
        samples = np.fromfile(line, np.uint8)[32:-32]  # remains of a header and a trailer
        if character != "S" and len(samples):
            place = _place(corpus, character, f"{line.stem}.flac")
            soundfile.write(place, (samples.astype(np.int16) - 128) * 256, 11_025)


def asterisk(unpacked: Path, corpus: Path) -> None:
    for prompt in unpacked.rglob("*.g722"):
        voice, *name = prompt.relative_to(unpacked / "usr/share/asterisk/sounds").parts
        if _NOT_SPEECH.search(prompt.as_posix()) or not prompt.stat().st_size:
            continue
        with av.open(prompt, format="g722") as container:
            samples = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
        item = "-".join(name).removesuffix(".g722")
        soundfile.write(_place(corpus, voice.rpartition("_")[2], f"{item}.flac"), samples, 16_000)


SETS: dict[str, dict[str, tuple[str, Callable[[Path, Path], None]]]] = {
    "A": {
        "fillets-cs": ("fillets-ng-data-cs", fillets),
        "fillets-nl": ("fillets-ng-data-nl", fillets),
        "festvox-ru": ("festvox-ru", festvox),
        "drascula-en": ("drascula", drascula),
        "drascula-es": ("drascula-spanish", drascula),
    },
    "B": {
        f"asterisk-{language}": (f"asterisk-core-sounds-{language}-g722", asterisk)
        for language in ("en", "es", "fr", "it", "ru")
    },
}


def corpora(name: str, packages: Path = DATA / "packages") -> list[Path]:
    """Return the five folders of set "A" or "B", and first get any that is missing."""
    for corpus, (package, convert) in SETS[name].items():
        if not (DATA / name / corpus).exists():
            _get(package, convert, packages, DATA / name / corpus)
    return [DATA / name / corpus for corpus in SETS[name]]


def _get(package: str, convert: Callable[[Path, Path], None], packages: Path, corpus: Path) -> None:
    packages.mkdir(parents=True, exist_ok=True)
    corpus.parent.mkdir(parents=True, exist_ok=True)
    if not any(packages.glob(f"{package}_*.deb")):
        subprocess.run(["apt-get", "download", package], cwd=packages, check=True)
    with tempfile.TemporaryDirectory(dir=DATA) as scratch:
        unpacked, made = Path(scratch, "unpacked"), Path(scratch, "made")
        subprocess.run(["dpkg", "-x", max(packages.glob(f"{package}_*.deb")), unpacked], check=True)
        convert(unpacked, made)
        shutil.copy(unpacked / "usr/share/doc" / package / "copyright", made)
        made.rename(corpus)


def _place(corpus: Path, speaker: str, name: str) -> Path:
    (corpus / speaker).mkdir(parents=True, exist_ok=True)
    return corpus / speaker / name


if __name__ == "__main__":
    for name in SETS:
        for folder in corpora(name, *map(Path, sys.argv[1:2])):
            sounds = [soundfile.info(sound).duration for sound in folder.glob("*/*")]
            print(f"{name}/{folder.name}: {len(sounds)} files, {sum(sounds) / 3600:.2f} hours")
