"""The transcribed speech that the aligner's network is fitted on, from unpacked Debian packages."""

import gzip
import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import av
import numpy as np

from praatprosody.alignment.espeak import pronounce
from praatprosody.alignment.spectra import RATE
from praatprosody.io.audio import read_recording
from praatprosody.speech.recording import Samples

MINUTES = 20  # of each set
_DIALOGUE = re.compile(r'dialogId\("([^"]+)".*\s+dialogStr\("(.*)"\)')
_ASTERISK = {"en": "en-US", "es": "es-419", "fr": "fr", "it": "it", "ru": "ru"}


Spoken = tuple[Samples, tuple[tuple[str, ...], ...]]


def sets(root: Path) -> Iterator[tuple[str, list[Spoken]]]:
    """Yield each set's name and its utterances, each as samples and the phones of its words."""
    share = root / "usr/share"
    for code, language in _ASTERISK.items():
        yield f"asterisk-{code}", _read(_asterisk(share, code), language)
    yield "festvox-ru", _read(_festvox(share), "ru")
    czech = list(_fillets(share, "cs"))
    main = [item for item in czech if re.search("-[mv]-", item[0].name)]
    yield "fillets-cs", _read(main, "cs")
    yield "fillets-cs-others", _read(set(czech) - set(main), "cs")
    yield "fillets-nl", _read(_fillets(share, "nl"), "nl")


def _asterisk(share: Path, code: str) -> Iterator[tuple[Path, str]]:
    folder = next((share / "asterisk/sounds").glob(f"{code}_*"))
    script = share / f"doc/asterisk-core-sounds-{code}/core-sounds-{code}.txt.gz"
    for name, text in re.findall(
        r"(?m)^([\w/-]+): (.+)", gzip.decompress(script.read_bytes()).decode()
    ):
        yield folder / f"{name}.g722", text


def _festvox(share: Path) -> Iterator[tuple[Path, str]]:
    script = next(share.glob("festival/voices/russian/*/etc/txt.done.data"))
    for name, text in re.findall(r'\( (\w+) "(.*)" \)', script.read_text("utf-8")):
        yield script.parents[1] / f"wav/{name}.wav", text.replace("+", "")


def _fillets(share: Path, code: str) -> Iterator[tuple[Path, str]]:
    game = share / "games/fillets-ng"
    for script in game.glob(f"script/*/dialogs_{code}.lua"):
        for name, text in _DIALOGUE.findall(script.read_text("utf-8")):
            yield game / f"sound/{script.parent.name}/{code}/{name}.ogg", text


def _read(listed: Iterable[tuple[Path, str]], language: str) -> list[Spoken]:
    items = sorted(item for item in listed if item[0].exists())
    random.Random(0).shuffle(items)
    utterances, seconds = [], 0.0
    for path, text in items:
        if re.search(r"[\d\[(<*#%]", text) or path.stat().st_size < 4500:
            continue
        samples = _samples(path)
        words = [pronounce(word, language) for word in re.findall(r"\w[\w']*", text.lower())]
        duration = len(samples) / RATE
        if duration < 15 and all(words) and 4 < sum(map(len, words)) / duration < 20:
            utterances.append((samples, tuple(words)))
            seconds += duration
        if seconds > 60 * MINUTES:
            break
    return utterances


def _samples(path: Path) -> Samples:
    if path.suffix != ".g722":
        return read_recording(path).read(RATE)
    with av.open(str(path), format="g722") as file:
        frames = [frame.to_ndarray()[0] for frame in file.decode(audio=0)]
    return np.asarray(np.concatenate(frames) / 2**15, np.float32)
