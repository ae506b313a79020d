"""Time praatprosody beside its peers, in one run. For Linux; it takes about twelve minutes.

python benchmarks/speed.py [DATA] [hour] [click] [growth]

With DATA (its `pitch` and `prominence` folders), the trackers are compared too, and the speech is
joined from its corpora. Without it, the speech is the examples, repeated. Times are CPU time,
which other work on the machine changes little; only the gain from a second core is by the clock.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import parselmouth
import pitch
from workloads import sentences, write_speech

import praatprosody as pp
from praatprosody.praat.reply import literal

COMMAND = Path(sys.executable).with_name("praatprosody")
CORES = sorted(os.sched_getaffinity(0))
HOUR = 3600


def timed(*command, cores=1, runs=1):
    """Return a whole process's median CPU seconds, its peak memory in MB, and its seconds."""
    found = []
    for _ in range(runs):
        start, used = time.perf_counter(), children_cpu()
        # Through GNU time, or the peak would include this process's memory before the exec.
        pinned = ["taskset", "-c", ",".join(map(str, CORES[:cores])), "time", "-f", "%M"]
        done = subprocess.run([*pinned, *map(str, command)], capture_output=True, check=True)
        memory = int(done.stderr.split()[-1]) / 1000
        found.append((children_cpu() - used, memory, time.perf_counter() - start))
    return [median(column) for column in zip(*found, strict=True)]


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def annotate(folder, cores=1, runs=1):
    found = []
    for _ in range(runs):
        with tempfile.TemporaryDirectory(dir=folder.parent) as out:
            options = ("--out", out, "--no-cache", "--jobs", cores, "--quiet")
            found.append(timed(COMMAND, "annotate", folder, *options, cores=cores))
    return [median(column) for column in zip(*found, strict=True)]


def praats_pitch(folder):
    """Return the seconds of Praat's analysis alone, on one core, with the sound in memory."""
    os.sched_setaffinity(0, CORES[:1])
    seconds = 0
    for path in folder.iterdir():
        if path.suffix != ".TextGrid":
            sound = parselmouth.Sound(str(path))
            start = time.process_time()
            sound.to_pitch_ac(time_step=0.01, pitch_floor=75, pitch_ceiling=600)
            seconds += time.process_time() - start
    os.sched_setaffinity(0, CORES)
    return seconds


def an_hour(speech, scratch):
    print("\nAn hour of aligned speech, one core: annotate, Praat's pitch alone, times as fast")
    for name, shape in {
        "one WAV": {"seconds": HOUR},
        "one FLAC": {"seconds": HOUR, "suffix": ".flac"},
        "60 WAVs of a minute": {"seconds": 60, "files": 60},
        "360 WAVs of 10 s": {"seconds": 10, "files": 360},
        "900 WAVs of 4 s": {"seconds": 4, "files": 900},
    }.items():
        folder = write_speech(speech, scratch / name, **shape)
        ours, praats = annotate(folder, runs=3)[0], praats_pitch(folder)
        print(f"  {name:24}{ours:6.2f} s{praats:7.2f} s{praats / ours:6.1f}", flush=True)


def a_click(speech, scratch):
    print("\nA sound of 10 s: seconds, and times `import parselmouth, tgt`")
    sound = write_speech(speech, scratch / "click", seconds=10) / "0.wav"
    opening, script = scratch / "open.praat", scratch / "click.praat"
    opening.write_text(
        f"sound = Read from file: {literal(sound)}\n"
        f"Read from file: {literal(sound.with_suffix('.TextGrid'))}\nplusObject: sound\n"
    )
    script.write_text(
        f"{opening.read_text()}"
        f"runScript: {literal(pp.praat.install(scratch / 'plugin') / 'annotate.praat')}, "
        '"", "slopes", "default", "automatic", 0\n'
    )
    call = f"import praatprosody; praatprosody.annotate({str(sound)!r}, cache=False)"
    times = {
        "import parselmouth, tgt": timed(sys.executable, "-c", "import parselmouth, tgt", runs=15),
        "the command line": annotate(sound.parent, runs=15),
        "a Python script": timed(sys.executable, "-c", call, runs=15),
        "Praat, with its start": timed("praat", "--no-pref-files", "--run", script, runs=15),
    }
    start = timed("praat", "--no-pref-files", "--run", opening, runs=15)[0]
    times["a click in an open Praat"] = [times["Praat, with its start"][0] - start]
    for name, (seconds, *_) in times.items():
        print(f"  {name:24}{seconds:6.2f} s{seconds / times['import parselmouth, tgt'][0]:6.1f}")


def growth(speech, scratch):
    print("\nGrowth: seconds and peak memory")
    for name, shape in {
        "a file of 20 min": {"seconds": 1200},
        "a file of 200 min": {"seconds": 12_000},
        "2,000 files of 2 s": {"seconds": 2, "files": 2000},
        "20,000 files of 2 s": {"seconds": 2, "files": 20_000},
        "60 files of a minute": {"seconds": 60, "files": 60},
        "600 files of a minute": {"seconds": 60, "files": 600},
        "3 h, 44.1 kHz stereo WAV": {"seconds": 3 * HOUR, "rate": 44_100, "channels": 2},
        "3 h, 44.1 kHz stereo MP3": {
            "seconds": 3 * HOUR,
            "rate": 44_100,
            "channels": 2,
            "suffix": ".mp3",
        },
    }.items():
        with tempfile.TemporaryDirectory(dir=scratch) as own:
            folder = write_speech(speech, Path(own, "in"), **shape)
            seconds, memory, by_clock = annotate(folder)
            line = f"  {name:26}{seconds:6.1f} s{memory:6.0f} MB"
            if "files" in shape:
                line += f"   two cores: {by_clock / annotate(folder, cores=2)[2]:.2f}x"
            print(line, flush=True)


def main(*arguments):
    """With the names of parts, only those are run."""
    parts = {"hour": an_hour, "click": a_click, "growth": growth}
    chosen = [name for name in arguments if name in parts]
    data = next((Path(name) for name in arguments if name not in parts), None)
    if data and not chosen:
        pitch.main(data)
    speech = sentences(data / "prominence" if data else Path(__file__).parents[1] / "examples")
    for name in chosen or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](speech, Path(scratch))


if __name__ == "__main__":
    main(*sys.argv[1:])
