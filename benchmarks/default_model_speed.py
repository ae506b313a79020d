"""Measure the intonation network's share of the CPU time of `annotate`.

python benchmarks/default_model_speed.py DATA
"""

import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from labelled_sets import row
from praatprosody_features import intonation
from workloads import sentences, write_speech

import praatprosody as pp


def timed(folder: Path, **options: object) -> tuple[float, float]:
    """Return the seconds of `annotate`, without its imports, and those of the network in it."""
    listen, spent = intonation.listen, []

    def listen_timed(*arguments: object) -> pp.Floats:
        began = time.process_time()
        table = listen(*arguments)
        spent.append(time.process_time() - began)
        return table

    with tempfile.TemporaryDirectory() as out, patch.object(intonation, "listen", listen_timed):
        began = time.process_time()
        pp.annotate(folder, out, jobs=1, cache=False, quiet=True, **options)
        return time.process_time() - began, sum(spent)


def main(data: Path) -> None:
    speech = sentences(data / "prominence" / "lwazi-af")
    row("Sound", "Units", "annotate", "The network", "Adds")
    for files, seconds in ((1, 3600), (300, 4)):
        with tempfile.TemporaryDirectory() as scratch:
            folder = write_speech(speech, Path(scratch, "speech"), files=files, seconds=seconds)
            for units, tier in (("words", "words"), ("syllables", "none")):
                whole, own = min(timed(folder, tier=tier) for _ in range(3))
                times = f"{whole:.2f} s", f"{own:.2f} s", f"{own / (whole - own):.0%}"
                row(f"{files} of {seconds} s", units, *times)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
