"""Time whole commands on an hour of speech, by CPU time, beside Praat's pitch analysis alone.

Usage: python benchmarks/pitch_speed.py DATA

For Linux and macOS. The speech is joined from the corpora in DATA/prominence.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import parselmouth
from workloads import sentences, write_speech

COMMAND = Path(sys.executable).with_name("praatprosody")
SHAPES = {
    "one WAV, 16 kHz": {"seconds": 3600},
    "900 WAVs of 4 s, 16 kHz": {"seconds": 4, "files": 900},
    "one WAV, 44.1 kHz": {"seconds": 3600, "rate": 44_100},
}
RUNS = [["pitch"], ["pitch", "--format", "csv"], ["annotate"]]


def command_seconds(arguments):
    """With an empty cache and a new results folder."""
    with tempfile.TemporaryDirectory() as scratch:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(
            [COMMAND, *arguments, "--out", Path(scratch, "out"), "--jobs", "1"],
            env=os.environ | {"PRAATPROSODY_CACHE": str(Path(scratch, "cache"))},
            capture_output=True,
            check=True,
        )
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def praats_seconds(folder):
    """Praat's analysis of sound that is already in memory."""
    seconds = 0
    for path in folder.glob("*.wav"):
        sound = parselmouth.Sound(str(path))
        start = time.process_time()
        sound.to_pitch_ac(time_step=0.01, pitch_floor=75, pitch_ceiling=600)
        seconds += time.process_time() - start
    return seconds


def main(data):
    speech = sentences(data / "prominence")
    print("| An hour as | Praat's pitch |", *(f"`{' '.join(run)}` |" for run in RUNS))
    print("|---" * (2 + len(RUNS)) + "|")
    for name, shape in SHAPES.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = write_speech(speech, Path(scratch, "in"), **shape)
            praats = praats_seconds(folder)
            ours = [command_seconds([*run, folder]) for run in RUNS]
        cells = (f"{seconds:.1f} s ({praats / seconds:.1f}x) |" for seconds in ours)
        print(f"| {name} | {praats:.1f} s |", *cells, flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
